"""Rule sets, for people."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from arena.game.rules import Rules
from arena.text.language import N_, _, paragraph, plural
from arena.text.wording import runs, spans

_LONGEST_LIST = 12
_MOST_NAMED = 6

# By whether a repeat is barred, and the opposite.
_TAKE = {
    (False, False): N_("Take {moves:or}."),
    (True, False): N_("Take {moves:or}, but not the last move."),
    (False, True): N_("Take {moves:or}, but not {sum} minus the last move."),
    (True, True): N_("Take {moves:or}, but not the last move or {sum} minus the last move."),
}
_ADD = {
    (False, False): N_("Add {moves:or}."),
    (True, False): N_("Add {moves:or}, but not the last move."),
    (False, True): N_("Add {moves:or}, but not {sum} minus the last move."),
    (True, True): N_("Add {moves:or}, but not the last move or {sum} minus the last move."),
}


def describe(rules: Rules) -> str:
    sentences = [_moves(rules), *_memory(rules), *_supply(rules), *_followers(rules), *_opening(rules), *_end(rules)]
    return paragraph(sentences)


def named_moves(moves: Sequence[int]) -> list[str]:
    """For a sentence's list: a few moves one by one, and more as ranges in words."""
    return [str(move) for move in moves] if len(moves) <= _MOST_NAMED else _in_words(moves)


def _moves(rules: Rules) -> str:
    template = (_ADD if rules.counts_up else _TAKE)[rules.forbid_repeat, rules.forbid_opposite]
    return _(template, moves=_in_words(rules.moves), sum=rules.moves[0] + rules.moves[-1])


def _memory(rules: Rules) -> Iterable[str]:
    if rules.seat_moves:
        yield _(
            "The first player may only play {first:or}, and the second only {second:or}.",
            first=_in_words(rules.moves_of("first")),
            second=_in_words(rules.moves_of("second")),
        )
    if rules.forbid_own_repeat:
        yield _("You may not repeat your own last move.")
    if rules.growth == 1:
        yield _("A move may not be larger than the last move.")
    elif rules.growth:
        yield _("A move may be at most {times:,} times the last move.", times=rules.growth)


def _supply(rules: Rules) -> Iterable[str]:
    moves_by_times = defaultdict(list)
    for move, times in rules.supply:
        moves_by_times[times].append(move)
    for times, moves in moves_by_times.items():
        if times == 0:
            yield _("Nobody may play {moves:or}.", moves=_in_words(moves))
        elif len(moves) == len(rules.moves):
            yield plural(
                "Each move can be played only once in a game.",
                "Each move can be played {count:,} times in a game, by both players together.",
                count=times,
            )
        elif len(moves) == 1:
            yield plural(
                "The move {move} can be played only once in a game.",
                "The move {move} can be played {count:,} times in a game, by both players together.",
                count=times,
                move=moves[0],
            )
        else:
            yield plural(
                "Each of {moves:and} can be played only once in a game.",
                "Each of {moves:and} can be played {count:,} times in a game, by both players together.",
                count=times,
                moves=_in_words(moves),
            )


def _followers(rules: Rules) -> Iterable[str]:
    for last, following in rules.only_after[:_LONGEST_LIST]:
        if following:
            yield _("After {last}, only {moves:or}.", last=last, moves=spans(following))
        else:
            yield _("After {last}, no move is allowed.", last=last)
    if len(rules.only_after) > _LONGEST_LIST:
        yield _("More moves are restricted: {count} in all.", count=len(rules.only_after))


def _opening(rules: Rules) -> Iterable[str]:
    if rules.forbid_whole_pile and rules.counts_up:
        yield _("The first move may not reach the goal.")
    elif rules.forbid_whole_pile:
        yield _("The first move may not take the whole pile.")
    if rules.roll:
        yield _("The first move is drawn at random.")


def _end(rules: Rules) -> Iterable[str]:
    if rules.overshoot and rules.counts_up:
        yield _("A move may pass the goal, and nobody can move once the goal is reached or passed.")
    elif rules.overshoot:
        yield _("A move may exceed the counters that are left, and then takes them all.")
    yield _("Whoever cannot move wins.") if rules.misere else _("Whoever cannot move loses.")


def _in_words(moves: Iterable[int]) -> list[str]:
    texts = []
    for run in runs(moves):
        if len(run) == 1:
            texts.append(str(run[0]))
        elif run.step == 1:
            texts.append(_("{low} to {high}", low=run[0], high=run[-1]))
        else:
            texts.append(_("{low} to {high} in steps of {step}", low=run[0], high=run[-1], step=run.step))
    return texts
