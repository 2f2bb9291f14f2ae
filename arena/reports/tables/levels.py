"""Where the entries stand at each level."""

from arena.reports.tables.text import Table
from arena.score.levels import ClassLevel, class_levels
from arena.store.reader import Reader
from arena.text.language import _
from arena.text.wording import points


def entries_by_level(store: Reader) -> Table | None:
    """Bundled bots count only if no others played. None if there are no levels."""
    entries = [bot.name for bot in store.manifest.bots if bot.is_entrant] or store.bots
    levels = class_levels((store.scores.get(name, ()) for name in entries), store.manifest.rule_sets)
    if not levels:
        return None
    headers = [_("Level"), _("Points"), _("Passed it"), _("Working on it"), _("Mean score")]
    return Table(headers, list(map(_row, levels)), "lrrrr")


def _row(each: ClassLevel) -> list[object]:
    if each.passed is None:
        return [each.level.title, "-", "-", each.working, "-"]
    return [each.level.title, f"{each.level.points:g}", each.passed, each.working, points(each.mean)]
