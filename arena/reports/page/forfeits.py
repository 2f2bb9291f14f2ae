"""Forfeits as the public page tells them: the kind alone, since a problem's arguments may quote a bot's code."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from arena.game.endings import Ending
from arena.store.reader import Reader
from arena.store.records import Forfeit
from arena.text.language import N_, _
from arena.text.problems import Problem, entries

_NO_BOT = N_("The entry holds no bot")
_NOT_COMPILED = N_("It did not compile")
_BY_CODE = {
    "no_files": _NO_BOT,
    "no_bot_file": _NO_BOT,
    "no_choose": _NO_BOT,
    "several_bot_files": N_("The entry holds several files that could be the bot"),
    **dict.fromkeys(["syntax_error", *entries.STRAY_CHARACTERS], N_("It has a syntax error")),
    "compile_error": _NOT_COMPILED,
    "compile_too_slow": _NOT_COMPILED,
    "bad_card": N_("Its card has a mistake"),
    "unfit_card": N_("Its card does not fit the rules"),
}
_BY_ENDING = {
    Ending.ILLEGAL.word: N_("It gave an illegal answer"),
    Ending.CRASH.word: N_("It crashed in play"),
    Ending.TIMEOUT.word: N_("It ran out of time"),
    Ending.MEMORY.word: N_("It used too much memory"),
}


def forfeit_data(store: Reader, bots: Sequence[str]) -> dict[str, Any]:
    """A row is a place in `bots`, one among the rule sets with matches, one in `kinds`, and the games forfeited."""
    places = {bot: place for place, bot in enumerate(bots)}
    played = [rule_set.name for rule_set in store.manifest.rule_sets if rule_set.has_matches]
    rule_numbers = {name: number for number, name in enumerate(played)}
    games: dict[tuple[int, int, str], float] = defaultdict(int)
    for note in store.notes():
        for cause in note.causes:
            games[places[note.bot], rule_numbers[note.rules_name], _kind(cause)] += cause.games
    kinds = sorted({kind for bot, rules, kind in games})
    rows = [(bot, rules, kinds.index(kind), count) for (bot, rules, kind), count in sorted(games.items())]
    return {"kinds": [_(kind) for kind in kinds], "rows": rows}


def _kind(cause: Forfeit) -> str:
    code = _root(cause.problem).code
    if code in _BY_CODE:
        return _BY_CODE[code]
    if code in entries.TEMPLATES:
        return N_("The entry could not be read")
    if cause.kind == Ending.CRASH.word and (cause.pile is None or cause.problem.code == "not_loaded"):
        return N_("It did not load")
    return _BY_ENDING[cause.kind]


def _root(problem: Problem) -> Problem:
    reason = dict(problem.arguments).get("reason")
    return _root(reason) if isinstance(reason, Problem) else problem
