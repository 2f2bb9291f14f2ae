"""`arena.compare`."""

from dataclasses import replace

from arena.api.setup import BotSource, named_bot, players_for, practice_settings, solvable_rule_sets
from arena.config.lookup import Source
from arena.game.solving.reach import require_solving
from arena.score.comparison import Comparison, compare_bots
from arena.score.questions import parts_of


def compare(old: BotSource, new: BotSource, config: Source | None = None, *, confine: str | None = None) -> Comparison:
    """Is the new bot's score better than the old one's? The config is by default that of `arena check`."""
    found = practice_settings(config, confine)
    parts = [part for part in parts_of(solvable_rule_sets(found), found.seed, found.limits) if part.rules.solve]
    if not parts:
        require_solving(found.rule_sets[0])
    bots = [replace(named_bot(bot, found.encoding), name=name) for name, bot in (("old", old), ("new", new))]
    with players_for(found, bots) as (player_cache, [old_bot, new_bot]):
        return compare_bots(player_cache, old_bot, new_bot, parts, found.rule_sets)
