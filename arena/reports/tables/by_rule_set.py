"""One table of bots by rule set. An overall figure would mix games that a bot was not written for with its own."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.game.model import has_levels
from arena.reports.tables.columns import cell, title
from arena.reports.tables.text import Table
from arena.standings.tables import Standings
from arena.text.language import _, paragraph, translated

_MOST_BOTS = 50


class ByRuleSet(NamedTuple):
    caption: str
    table: Table


def by_rule_set(
    standings: Standings, bots: Sequence[str], most_rule_sets: int, names: Mapping[str, str] | None = None
) -> ByRuleSet | None:
    """There is no such table for a single rule set, nor for levels, which have their own. `names` are public."""
    if len(standings.rule_sets) < 2 or has_levels(standings.rule_sets.values()):
        return None
    by_score = standings.ranked_by(standings.leaderboard)[0] == "score"
    column = "score" if by_score else "win_rate"
    shown, rule_sets = bots[:_MOST_BOTS], list(standings.rule_sets)[:most_rule_sets]
    values = [standings.leaderboards[name].set_index("bot")[column] for name in rule_sets]
    headers = [title("bot"), *rule_sets]
    rows = [[names[bot] if names else bot, *(cell(column, each[bot]) for each in values)] for bot in shown]
    align = "l" + "r" * len(rule_sets)
    about = descriptions(standings)
    if any(bot in about for bot in shown):
        rows = [[*row, about.get(bot, "")] for bot, row in zip(shown, rows, strict=True)]
        headers, align = [*headers, _("About the bot")], align + "l"

    caption = [
        _("Each bot's score under each rule set.") if by_score else _("Each bot's win rate under each rule set.")
    ]
    if len(shown) < len(bots):
        caption.append(_("These are the first {shown} of {count:,} bots.", shown=len(shown), count=len(bots)))
    if len(rule_sets) < len(standings.rule_sets):
        caption.append(_("leaderboard.md has all {count:,} rule sets.", count=len(standings.rule_sets)))
    return ByRuleSet(paragraph(caption), Table(headers, rows, align))


def descriptions(standings: Standings) -> dict[str, str]:
    """What the bots say of themselves. A pupil's docstring may hold their name or id, so it is left out."""
    manifest = standings.manifest
    return {
        bot.name: translated(bot.description)
        for bot in manifest.bots
        if bot.description and (bot.bundled or not (manifest.aliases or bot.submission.students))
    }
