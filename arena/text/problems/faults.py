"""Why a bot did not load, or forfeited a game, by code. The bot is the subject of each sentence."""

from arena.text.language import N_

# A Python bot's host may report these two groups, each with a `text`.
CRASHES = {
    "raised": N_("{text}"),
    "syntax_error": N_("{text}"),
    "recursion": N_("recursed too deep ({text}): fill a table in a loop instead, from small piles upwards"),
    "called_input": N_(
        "called input(), but nobody types here ({text}): "
        "put your own game under 'if __name__ == \"__main__\":', and read only 'state' in choose"
    ),
    "started_process": N_(
        "tried to use another process ({text}): a bot has only one, so work without multiprocessing or subprocess"
    ),
    "for_one_pile": N_(
        "seems written for one pile ({text}): in this game state.pile and state.last are None, "
        "state.piles is the position, and a move is one of the positions in state.legal"
    ),
    "state_as_pile": N_(
        "uses its argument as a number or a list, but it is a state, and state.pile is the number of counters left. "
        "Write '{text}'"
    ),
    "state_as_piles": N_(
        "uses its argument as a number or a list, but it is a state, and state.piles is the tuple of piles. "
        "Write '{text}'"
    ),
    "no_such_field": N_(
        "reads a name that a state does not have. A state has pile, piles, legal, last, after(move), key, seat, "
        "seconds, rng and rules. Perhaps write '{text}'"
    ),
    "called_start": N_(
        "calls arena.start, which a bot cannot do, since it plays without Arena. For a state, call "
        "rules.start(pile) in prepare(rules), or state.rules.start(pile) in choose. Remove or change the line '{text}'"
    ),
    "called_arena": N_(
        "calls one of Arena's functions, which a bot cannot do, since it plays without Arena. "
        "Remove the line '{text}', or put it under 'if __name__ == \"__main__\":'"
    ),
    "no_choose": N_("the file defines no choose(state), and no class Bot with choose(self, state)"),
    "misspelt_choose": N_("the file defines no choose(state): rename the function '{text}' to 'choose'"),
    "wrong_signature": N_("cannot be called as {text}"),
    "wrong_params": N_("with its params, cannot be called as {text}"),
    "many_crashes": N_("one of many crashes in a row"),
}
BAD_ANSWERS = {
    "illegal": N_("answered {text}, which is not legal here"),
    "not_a_move": N_("answered {text}, which is not a move or a list of moves"),
    "not_piles": N_(
        "answered {text}, which is not a position: this game has several piles, "
        "so a move is the tuple of piles that it leaves, as in state.legal"
    ),
    "illegal_piles": N_(
        "answered {text}, which is not legal here: with several piles, a move is one of the positions in state.legal"
    ),
    "pile_and_count": N_(
        "answered {text}, which is not legal here, and looks like (pile, count): a move is the piles that it leaves. "
        "With piles numbered from 0, write 'left = list(state.piles); left[pile] -= count; return left'"
    ),
    "needless_pile": N_("answered {text}, which looks like (pile, count): there is one pile, so write 'return count'"),
    "answered_none": N_("answered None: end choose with 'return' and the move. Printing the move is not enough"),
    "answered_text": N_("answered {text}, which is text: return the number itself, without quotes or str()"),
    "many_illegal": N_("one of many illegal answers in a row"),
}

_OTHERS = {
    # Limits
    "slow_move": N_("took more than {seconds:g} s over one move"),
    "slow_load": N_(
        "took more than {seconds:g} s to load: "
        "if the file plays a game of its own, put that under 'if __name__ == \"__main__\":'"
    ),
    "slow_prepare": N_("took more than {seconds:g} s to load: make prepare(rules) do less"),
    "slow_first_answer": N_("took more than {seconds:g} s to give its first answer"),
    "match_time": N_("used up its {seconds:g} s for the match"),
    "memory": N_("used more than its {megabytes} MB of memory"),
    "out_of_memory": N_("ran out of memory"),
    "threads": N_("started more than {most} threads"),
    "scratch": N_("wrote more than {megabytes} MB or {files:,} files"),
    # Processes and programs
    "program_raised": N_("{text}"),
    "closed_output": N_("closed its output before it answered"),
    "exited": N_("exited with status {status} before it answered"),
    "killed": N_("died before it answered: {signal}"),
    "tampered": N_("tampered with its connection to the referee"),
    "speaks_protocol": N_(
        "reads its questions from the input, as a program does: "
        "define choose(state) instead, or enter it in the config as 'command: [python, {file}]'"
    ),
    "never_flushes": N_(
        "answers only when its input ends: answer each question as it comes, and flush the output after each answer"
    ),
    "reads_all_input": N_(
        "waits for all its input before it answers: answer each line as it comes, with readline, as the starter does"
    ),
    "only_one_pile": N_(
        "plays only one pile, and this game has several: to play it, print the line 'arena: several piles' "
        "before the first answer, and read the questions that the line protocol then sends"
    ),
    "surplus_answers": N_("wrote more answers than there were questions: print debug numbers to standard error"),
    "silent_program": N_(
        "{reason}. Does it read each question, answer with one number on a line of its own, and flush?"
    ),
    "ended_program": N_("{reason}. A program must go on answering until its input ends."),
    # The entry as a whole
    "not_loaded": N_("did not load: {reason}"),
    "unfit_card": N_("{reason}"),
    "pure_but_draws": N_(
        "says 'pure = True' but draws random numbers, so it plays as an ordinary bot: "
        "return a list of moves and let the referee draw, or remove that line"
    ),
    "pure_but_varies": N_(
        "says 'pure = True' but answers differently when it is asked again, so it plays as an ordinary bot: "
        "make the answer depend on the position alone, or remove that line"
    ),
}

TEMPLATES = CRASHES | BAD_ANSWERS | _OTHERS
