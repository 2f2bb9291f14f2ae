"""A bot's score on one screen: the number, a grid, and the one thing to work on."""

from collections.abc import Sequence
from statistics import fmean

from arena.reports.tables.text import escaped, points, table
from arena.store.records import Forfeit
from arena.store.scores import SMALL, FaultCount, Miss, PartScore, total_score
from arena.text.language import N_, _
from arena.text.problems import Problem
from arena.text.wording import one_line, spans

_BAND_TITLES = (N_("Small piles"), N_("Large piles"), N_("Huge piles"))
_GRID_ROWS = 10
_RIGHT = 90  # a part's score, from which the bot is said to know it
_GUESSING = 25  # and below which it is said to guess


def score_screen(parts: Sequence[PartScore], previous: float | None = None, markdown: bool = False) -> str:
    score = total_score(parts)
    if score is None:
        return _("There is no score, since no position of these games has both a winning and a losing move.")
    text = escaped if markdown else one_line
    headline = _("Score: {score} of 100, where guessing gets 0.", score=points(score))
    sections = [f"**{headline}**" if markdown else headline]
    if previous is not None:
        sections[0] += "\n" + change_in_words(previous, score)
    sections += [score_grid(parts, markdown), text(advice(parts))]
    if reason := falsely_pure(parts):
        sections.append(text(_("Your bot {problem}.", problem=str(reason))))
    return "\n\n".join(sections)


def change_in_words(previous: float, score: float) -> str:
    if score == previous:
        return _("That is the same as the time before.")
    if score > previous:
        return _("That is up {change} from {previous}.", change=points(score - previous), previous=points(previous))
    return _("That is down {change} from {previous}.", change=points(previous - score), previous=points(previous))


def band_title(band: int) -> str:
    return _(_BAND_TITLES[band])


def score_grid(parts: Sequence[PartScore], markdown: bool = False) -> str:
    """Of many rule sets, only the weakest."""
    by_rules = _scores_by_rules(parts)
    shown = set(sorted(by_rules, key=by_rules.__getitem__)[:_GRID_ROWS])
    bands = sorted({part.band for part in parts if part.questions})
    scores = {(part.rules_name, part.band): part.score for part in parts}
    rows = [[name, *(points(scores.get((name, band))) for band in bands)] for name in by_rules if name in shown]
    grid = table([_("Rules"), *map(band_title, bands)], rows, "l" + "r" * len(bands), markdown)
    if len(shown) == len(by_rules):
        return grid
    note = _("These are the weakest {shown} of {count:,} rule sets.", shown=len(shown), count=len(by_rules))
    return f"{grid}\n\n{note}"


def advice(parts: Sequence[PartScore]) -> str:
    """One sentence on what costs the most."""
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

    failed = [part for part in parts if part.faults]
    if failed and sum(_faults(part) + part.unanswered for part in failed) > wrong / 2:
        part = min(failed, key=lambda part: part.band)
        return _("Mend this first: {cause}", cause=cause_in_words(part.rules_name, max(part.faults, key=_size)))
    if sum(part.unanswered for part in parts) > wrong / 4:
        return _("It runs out of time before it has answered everything: build a table once, in prepare(rules).")
    if _mean(parts) < _GUESSING / 2 and max(part.score or 0 for part in parts) < _RIGHT:
        return _("It is close to guessing: work out who wins each small pile, from 0 upwards, and play by that.")
    by_rules = _scores_by_rules(small or parts)
    known = [name for name, score in by_rules.items() if score >= _RIGHT]
    guessed = [name for name, score in by_rules.items() if score < _GUESSING]
    if known and guessed:
        return _(
            "It is right at {known:and 3}, guessing at {guessed:and 3}: work the moves out from the rules it is given.",
            known=known,
            guessed=guessed,
        )
    weakest = min((part for part in small + larger if part.misses or part.unanswered), key=lambda part: part.score or 0)
    if not weakest.misses:
        return _("It runs out of time at {rules}: make it faster there.", rules=weakest.rules_name)
    return miss_in_words(weakest.rules_name, weakest.misses[0])


def miss_in_words(rules: str, miss: Miss) -> str:
    where = place_in_words(rules, miss.pile, miss.last)
    if not miss.answer:
        return _("Look at {place}: it faults there, where {winning:or} wins.", place=where, winning=spans(miss.winning))
    return _(
        "Look at {place}: it plays {answer:or}, but only {winning:or} wins.",
        place=where,
        answer=spans(miss.answer),
        winning=spans(miss.winning),
    )


def place_in_words(rules: str, pile: int | None, last: int | None) -> str:
    if not pile:
        return rules
    if not last:
        return _("{rules}, pile {pile}", rules=rules, pile=pile)
    return _("{rules}, pile {pile} after {last}", rules=rules, pile=pile, last=last)


def cause_in_words(rules: str, cause: Forfeit | FaultCount) -> str:
    place = place_in_words(rules, cause.pile, cause.last)
    return _("{problem} ({place})", problem=one_line(str(cause.problem)), place=place)


def falsely_pure(parts: Sequence[PartScore]) -> Problem | None:
    return next((part.falsely_pure for part in parts if part.falsely_pure), None)


def _scores_by_rules(parts: Sequence[PartScore]) -> dict[str, float]:
    by_rules: dict[str, list[PartScore]] = {}
    for part in parts:
        if part.questions:
            by_rules.setdefault(part.rules_name, []).append(part)
    return {name: _mean(own) for name, own in by_rules.items()}


def _mean(parts: Sequence[PartScore]) -> float:
    return fmean(part.score or 0 for part in parts)


def _faults(part: PartScore) -> int:
    return sum(map(_size, part.faults))


def _size(failure: FaultCount) -> int:
    return failure.questions
