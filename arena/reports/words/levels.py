"""Sentences on a level: its rules, and what a bot has earned there."""

from collections.abc import Iterable

from arena.game.bands import largest_pile
from arena.game.model import RuleSet
from arena.game.notation import spans_of
from arena.score.levels import LevelScore
from arena.text.language import _, paragraph, plural
from arena.text.wording import points


def is_secret(rule_set: RuleSet) -> bool:
    """Are its rules or its starts secret? Output that may be published then holds none of its games."""
    return rule_set.has_drawn_starts or _has_secret_rules(rule_set)


def public_rule_sets(rule_sets: Iterable[RuleSet]) -> set[str]:
    return {rule_set.name for rule_set in rule_sets if not is_secret(rule_set)}


def _has_secret_rules(rule_set: RuleSet) -> bool:
    return bool(rule_set.level and rule_set.level.is_secret)


def rule_set_in_words(rule_set: RuleSet) -> str:
    """A rule set's rules and starts, as far as they may be published."""
    rules = _("Its rules are secret.") if _has_secret_rules(rule_set) else rule_set.rules.describe()
    if rule_set.has_drawn_starts:
        return paragraph([rules, _("Its starts are drawn at random, and are secret.")])
    return paragraph([rules, _("Starts: {starts:and}.", starts=spans_of(rule_set.starts))])


def level_rules(level: LevelScore) -> str:
    """A level's rules in words. Of secret rule sets it tells only their number and their kind."""
    first, count = level.rule_sets[0], len(level.rule_sets)
    if level.level.is_secret:
        sentences = [
            plural(
                "A secret rule set, which the bot is told when it plays.",
                "{count:,} secret rule sets, which the bot is told when it plays.",
                count=count,
            ),
            *first.rules.outline(),
        ]
    elif count > 1:
        sentences = [_("{count:,} rule sets, such as this one.", count=count), first.rules.describe()]
    else:
        sentences = [first.rules.describe()]
    if level.is_duel:
        sentences.append(_("This is a duel: it earns no points, and the bots play each other for their ratings."))
    elif first.rules.counts_up:
        sentences.append(_("The goal is at most {largest:,}.", largest=first.starts[-1]))
    elif not (first.has_drawn_starts or first.rules.has_picture):
        largest = max(map(largest_pile, first.starts))
        sentences.append(_("A pile starts with at most {largest:,}.", largest=largest))
    return paragraph(sentences)


def earned_in_words(level: LevelScore) -> str:
    if level.earned is None:
        return "-"
    return _("{earned} of {points:g}", earned=points(level.earned), points=level.level.points)
