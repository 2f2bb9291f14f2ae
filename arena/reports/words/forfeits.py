"""Why a bot forfeited, for every report but its own feedback."""

import re

from arena.game.endings import Ending
from arena.game.model import RuleSet
from arena.reports.feedback.positions import place_in
from arena.reports.words.levels import public_rule_sets
from arena.store.manifest import Manifest
from arena.store.records import Forfeit
from arena.store.scores import FaultCount
from arena.text.language import N_, _
from arena.text.problems import entries
from arena.text.wording import one_line

_TRACEBACK_LINE = re.compile(r'^ *File "[^"\n]*", line (\d{1,7})\b', re.MULTILINE)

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


def quotable_rule_sets(manifest: Manifest) -> set[str]:
    """The rule sets at which a published page may show what a bot raised. Under aliases there are none."""
    return set() if manifest.aliases else public_rule_sets(manifest.rule_sets)


def cause_in_words(rule_set: RuleSet, cause: Forfeit | FaultCount) -> str:
    place = place_in(rule_set, rule_set.name, cause.pile, cause.last)
    return _("{problem} ({place})", problem=one_line(str(cause.problem)), place=place)


def forfeit_in_words(rule_set: RuleSet, cause: Forfeit, may_quote: bool) -> str:
    """The cause, the line and the rule set. A problem's own words may quote the bot's code, or name its author."""
    words = one_line(str(cause.problem)) if may_quote else _(kind_of(cause))
    place = place_in(rule_set, rule_set.name, cause.pile, cause.last) if may_quote else rule_set.name
    if lines := _TRACEBACK_LINE.findall(cause.detail):
        return _("{problem} (line {line}; {place})", problem=words, line=lines[-1], place=place)
    return _("{problem} ({place})", problem=words, place=place)


def kind_of(cause: Forfeit) -> str:
    """A template that quotes nothing of the bot."""
    code = cause.problem.root.code
    if code in _BY_CODE:
        return _BY_CODE[code]
    if code in entries.TEMPLATES:
        return N_("The entry could not be read")
    if cause.kind == Ending.CRASH.word and (cause.pile is None or cause.problem.code == "not_loaded"):
        return N_("It did not load")
    return _BY_ENDING[cause.kind]
