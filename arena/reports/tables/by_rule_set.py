"""The bots by rule set or by level. An overall figure would mix games that a bot was not written for with its own."""

from collections.abc import Mapping
from typing import NamedTuple

from arena.game.model import has_levels
from arena.reports.tables.text import Table, TableColumn
from arena.score.levels import class_levels
from arena.standings.columns import COLUMNS
from arena.standings.tables import Standings
from arena.store.reader import Reader
from arena.text.language import _, paragraph, translated
from arena.text.wording import points

_MOST_BOTS = 50


class ByRuleSet(NamedTuple):
    caption: str
    table: Table


def by_rule_set(
    standings: Standings, bots: list[str], most_rule_sets: int, names: Mapping[str, str] | None = None
) -> ByRuleSet | None:
    """There is no such table for a single rule set, nor for levels, which have their own. `names` are public."""
    if len(standings.rule_sets) < 2 or has_levels(standings.rule_sets.values()):
        return None
    by_score = standings.ranking.by[0] == "score"
    column = COLUMNS["score" if by_score else "win_rate"]
    shown, rule_sets = bots[:_MOST_BOTS], list(standings.rule_sets)[:most_rule_sets]
    columns: list[TableColumn] = [(_("Bot"), "l", [names[bot] for bot in shown] if names else shown)]
    for name in rule_sets:
        rows = standings.by_rule_set[name].leaderboard.set_index("bot").loc[shown].to_dict("records")
        columns.append((name, "r", list(map(column.cell, rows))))
    about = descriptions(standings)
    columns.append((_("About the bot"), "l", [about.get(bot, "") for bot in shown]))

    caption = [
        _("Each bot's score under each rule set.") if by_score else _("Each bot's win rate under each rule set.")
    ]
    if len(shown) < len(bots):
        caption.append(_("These are the first {shown} of {count:,} bots.", shown=len(shown), count=len(bots)))
    if len(rule_sets) < len(standings.rule_sets):
        caption.append(_("leaderboard.md has all {count:,} rule sets.", count=len(standings.rule_sets)))
    return ByRuleSet(paragraph(caption), Table.of(columns))


def entries_by_level(store: Reader) -> Table | None:
    """Bundled bots count only if no others played. None if there are no levels."""
    entries = [bot.name for bot in store.manifest.bots if bot.is_entrant] or store.bots
    rows = []
    for each in class_levels((store.scores.get(name, ()) for name in entries), store.manifest.rule_sets):
        worth, passed = ("-", "-") if each.passed is None else (f"{each.level.points:g}", str(each.passed))
        rows.append([each.level.title, worth, passed, each.working, points(each.mean)])
    headers = [_("Level"), _("Points"), _("Passed it"), _("Working on it"), _("Mean score")]
    return Table(headers, rows, "lrrrr") if rows else None


def descriptions(standings: Standings) -> dict[str, str]:
    """What the bots say of themselves. A pupil's docstring may hold their name or id, so it is left out."""
    manifest = standings.manifest
    return {
        bot.name: translated(bot.description)
        for bot in manifest.bots
        if bot.description and (bot.bundled or not (manifest.aliases or bot.submission.students))
    }
