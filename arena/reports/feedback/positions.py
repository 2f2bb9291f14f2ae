"""The positions that a bot got wrong, told under the level's title and in the game's own terms."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.game.model import Last, RuleSet, Start
from arena.game.notation import spans_of, written
from arena.reports.words.games import last_moves
from arena.score.levels import PASSED
from arena.store.scores import SMALL, Miss, PartScore
from arena.text.language import N_, _, paragraph


class WrongPosition(NamedTuple):
    sentence: str
    rule_set: RuleSet
    miss: Miss
    can_be_played: bool


def title_of(rule_set: RuleSet, rule_sets: Sequence[RuleSet]) -> str:
    """The title of its level, numbered if the level has several rule sets. Without a title, its name."""
    level = rule_set.level
    if not (level and level.titles):
        return rule_set.name
    names = [each.name for each in rule_sets if each.level == level]
    if len(names) == 1:
        return level.title
    return _("{title} no. {number}", title=level.title, number=names.index(rule_set.name) + 1)


def place_in(rule_set: RuleSet, title: str, pile: Start | None, last: Last) -> str:
    """Name a position that `place_of` gave. A race's board shows the total, so that is told, and not what is left."""
    if not pile:
        return title
    if isinstance(pile, tuple) and isinstance(last, tuple) and any(last):
        return _("{rules}, position {piles} after {last}", rules=title, piles=written(pile), last=last_moves(last))
    if isinstance(pile, tuple):
        return _("{rules}, position {piles}", rules=title, piles=written(pile))
    game = rule_set.rules
    if game.counts_up:
        goal = next(iter(starts_leading_to(rule_set, pile, last)), pile)
        place = _("{rules}, with a total of {total:,} of {goal:,}", rules=title, total=goal - pile, goal=goal)
        return _("{place} after adding {last}", place=place, last=last) if last and game.last_move_matters else place
    if last:
        return _("{rules}, pile {pile} after {last}", rules=title, pile=pile, last=last)
    return _("{rules}, pile {pile}", rules=title, pile=pile)


def starts_leading_to(rule_set: RuleSet, pile: int, last: Last) -> list[int]:
    """The starts of one pile that are large enough to come to this position, the nearest first."""
    least = pile + last if isinstance(last, int) else pile
    return [start for start in rule_set.starts if isinstance(start, int) and start >= least]


def misses_that_teach(parts: Sequence[PartScore]) -> list[tuple[PartScore, Miss]]:
    """The wrong answers, those at small piles first, unless the bot has passed those."""
    ordered = sorted(parts, key=lambda part: ((part.score or 0) >= PASSED, part.band, part.score or 0))
    return [(part, miss) for part in ordered for miss in part.misses if miss.answer]


def wrong_position(rule_set: RuleSet, title: str, part: PartScore, miss: Miss, tells_rules: bool) -> WrongPosition:
    game = rule_set.rules
    place, answer = place_in(rule_set, title, miss.pile, miss.last), spans_of(miss.answer)
    winning: object = game.moves_in_words(miss.winning)
    if miss.is_guess:
        template = N_("Look at {place}: no row of the card decides there, so it is guessing. Only {winning} wins.")
    elif game.counts_up:
        template = N_("Look at {place}: it adds {answer:or}, but only {winning} wins.")
    else:
        template = N_("Look at {place}: it plays {answer:or}, but only {winning:or} wins.")
        winning = spans_of(miss.winning)
    sentence = _(template, place=place, answer=answer, winning=winning)
    if tells_rules:
        sentence = paragraph([sentence, _("Its rules: {rules}", rules=game.describe())])
    return WrongPosition(sentence, rule_set, miss, can_be_played=part.band == SMALL and game.subtraction is not None)
