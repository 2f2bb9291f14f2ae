"""`arena.compare`."""

from dataclasses import replace

from arena.api.setup import BotSource, named_bot, players_for, practice_settings, solvable_rule_sets
from arena.config.lookup import Source
from arena.config.tournament import Config
from arena.entries.bot import Bot
from arena.score.comparison import BUDGET_SECONDS, Comparison, HeadToHead, compare_bots
from arena.score.questions import parts_of
from arena.tournament.head_to_head import contested, head_to_head


def compare(old: BotSource, new: BotSource, config: Source | None = None, *, confine: str | None = None) -> Comparison:
    """Say whether the new bot is better than the old one. If their scores are equal, they play each other.

    Args:
        old: The earlier bot: a bundled bot's name, a path, a function or a class.
        new: The later bot, in any of those forms.
        config: A config's path, name or dict. By default it is practice.yaml if that is here, and otherwise `dice`.
        confine: "auto", "required" or "off", in place of the config's setting.
    """
    found = practice_settings(config, confine)
    parts = [part for part in parts_of(solvable_rule_sets(found), found.seed, found.limits) if part.rules.solve]
    bots = _as_old_and_new(named_bot(old, found.encoding), named_bot(new, found.encoding))
    with players_for(found, bots) as (player_cache, [old_bot, new_bot]):
        scores = compare_bots(player_cache, old_bot, new_bot, parts, found.rule_sets)
        are_equal = scores.verdict == "same" or not scores.rounds
        if not (are_equal and contested(found.rule_sets)):
            return scores
        games = head_to_head(player_cache, old_bot, new_bot, found, BUDGET_SECONDS)
    return replace(scores, verdict=games.verdict, games=games, problems=games.problems | scores.problems)


def play_each_other(old: Bot, new: Bot, config: Config, seconds: float) -> HeadToHead:
    """The games of `compare` alone. None are played if the config has no matches."""
    with players_for(config, _as_old_and_new(old, new)) as (player_cache, [old_bot, new_bot]):
        return head_to_head(player_cache, old_bot, new_bot, config, seconds)


def _as_old_and_new(old: Bot, new: Bot) -> list[Bot]:
    return [replace(old, name="old"), replace(new, name="new")]
