"""The positions that a bot got wrong, told under the level's title and in the game's own terms."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.game.model import Last, RuleSet, Start
from arena.game.notation import spans_of
from arena.reports.words.scores import place_in_words
from arena.score.levels import PASSED
from arena.store.scores import SMALL, Miss, PartScore
from arena.text.language import _, paragraph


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
    """A race's board shows the total, so its positions are told by that, and not by what is left."""
    game = rule_set.rules
    if not (game.counts_up and isinstance(pile, int)):
        return place_in_words(title, pile, last)
    goal = next(iter(starts_leading_to(rule_set, pile, last)), pile)
    place = _("{rules}, with a total of {total:,} of {goal:,}", rules=title, total=goal - pile, goal=goal)
    return _("{place} after adding {last}", place=place, last=last) if last and game.last_move_matters else place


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
    words = {"place": place_in(rule_set, title, miss.pile, miss.last), "answer": spans_of(miss.answer)}
    if miss.is_guess:
        sentence = _(
            "Look at {place}: no row of the card decides there, so it is guessing. Only {winning} wins.",
            place=words["place"],
            winning=game.moves_in_words(miss.winning),
        )
    elif game.counts_up:
        winning = game.moves_in_words(miss.winning)
        sentence = _("Look at {place}: it adds {answer:or}, but only {winning} wins.", winning=winning, **words)
    else:
        sentence = _(
            "Look at {place}: it plays {answer:or}, but only {winning:or} wins.",
            winning=spans_of(miss.winning),
            **words,
        )
    if tells_rules:
        sentence = paragraph([sentence, _("Its rules: {rules}", rules=game.describe())])
    return WrongPosition(sentence, rule_set, miss, can_be_played=part.band == SMALL and game.subtraction is not None)
