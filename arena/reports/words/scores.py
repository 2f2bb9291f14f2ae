"""Sentences on a bot's score, above all the one thing to work on."""

from collections.abc import Sequence
from statistics import fmean

from arena.entries.grouping import grouped
from arena.store.scores import SMALL, PartScore
from arena.text.language import N_, _
from arena.text.wording import points

_BAND_TITLES = (N_("Small piles"), N_("Large piles"), N_("Huge piles"))
_RIGHT = 90  # a part's score, from which the bot is said to know it
_GUESSING = 25  # and below which it is said to guess


def change_in_words(previous: float, score: float) -> str:
    if score == previous:
        return _("That is the same as the time before.")
    if score > previous:
        return _("That is up {change} from {previous}.", change=points(score - previous), previous=points(previous))
    return _("That is down {change} from {previous}.", change=points(previous - score), previous=points(previous))


def band_title(band: int) -> str:
    return _(_BAND_TITLES[band])


def advice(parts: Sequence[PartScore]) -> str:
    """One sentence on what costs the most. Empty if a fault or a wrong position, told elsewhere, says it all."""
    parts = [part for part in parts if part.questions]
    wrong = sum(part.questions - part.right for part in parts)
    if wrong < 1e-6:
        return _("It is right in every position that was asked: there is nothing left to work on.")
    small = [part for part in parts if part.band == SMALL]
    larger = [part for part in parts if part.band != SMALL]
    if small and larger and _mean(small) >= _RIGHT and _mean(larger) < _RIGHT:
        if sum(part.unanswered + _faults(part) for part in larger) > wrong / 2:
            return _(
                "It is right on small piles, but fails or is too slow on huge ones: find where your table repeats."
            )
        if _mean(larger) < _GUESSING:
            return _("It is right on small piles, guessing on huge ones: find where your table of small piles repeats.")

    if any(part.faults for part in parts):
        return ""
    if sum(part.unanswered for part in parts) > wrong / 4:
        return _("It runs out of time before it has answered everything: build a table once, in prepare(rules).")
    if _mean(parts) < _GUESSING / 2 and max(part.score or 0 for part in parts) < _RIGHT:
        if any(isinstance(miss.pile, tuple) for part in parts for miss in part.misses):
            return _("It is close to guessing: work out who wins each small position, and play by that.")
        return _("It is close to guessing: work out who wins each small pile, from 0 upwards, and play by that.")
    by_rules = grouped(small or parts, lambda part: part.rules_name)
    known = [name for name, own in by_rules.items() if _mean(own) >= _RIGHT]
    guessed = [name for name, own in by_rules.items() if _mean(own) < _GUESSING]
    if known and guessed:
        return _(
            "It plays {known:and 3} well, but only guesses at {guessed:and 3}. Work the moves out from the rules.",
            known=known,
            guessed=guessed,
        )
    weakest = min((part for part in small + larger if part.misses or part.unanswered), key=lambda part: part.score or 0)
    return (
        "" if weakest.misses else _("It runs out of time at {rules}: make it faster there.", rules=weakest.rules_name)
    )


def _mean(parts: Sequence[PartScore]) -> float:
    return fmean(part.score or 0 for part in parts)


def _faults(part: PartScore) -> int:
    return sum(fault.questions for fault in part.faults)
