"""changes.md: short enough to paste into a chat."""

from arena.language import listed
from arena.reports.tables import amount, escaped, percent
from arena.standings.changes import Changes

_MOST_ITEMS = 6


def changes_markdown(name: str, changes: Changes) -> str:
    heading = f"# {escaped(name)}: run {changes.run.number}, {changes.run.date[:10]}\n\n"
    if changes.before is None:
        return heading + "This is the first run, so there is nothing to compare it with.\n"
    forfeits = changes.forfeits.items()
    groups = {
        "New bots": [f"{bot} (rank {rank}, {percent(rate)})" for bot, (rank, rate) in changes.new.items()],
        "Changed bots": changes.changed,
        "Removed bots": changes.removed,
        "Changed settings": changes.settings,
        "New forfeits": [f"{bot} ({amount(now)}, was {amount(was)})" for bot, (was, now) in forfeits if now],
        "No longer forfeiting": [bot for bot, (_, now) in forfeits if not now],
        "Changed verdicts": [
            f"{claim} (now {now or 'not claimed'}, was {was or 'not claimed'})"
            for claim, (was, now) in changes.verdicts.items()
        ],
        "Win rate fell": [_move(bot, rates) for bot, rates in changes.moves.items() if rates[1] < rates[0]],
        "Win rate rose": [_move(bot, rates) for bot, rates in changes.moves.items() if rates[1] > rates[0]],
    }
    lines = [
        f"- **{title}**: {listed(map(escaped, items), most=_MOST_ITEMS)}" for title, items in groups.items() if items
    ]
    since = f"run {changes.before.number} of {changes.before.date[:10]}"
    if not lines:
        return heading + f"No changes since {since}.\n"
    if changes.moves and (changes.new or changes.removed):
        lines += ["", "The field is not the same, which by itself moves win rates."]
    return heading + f"Since {since}:\n\n" + "\n".join(lines) + "\n"


def _move(bot: str, rates: tuple[float, float]) -> str:
    return f"{bot} ({percent(rates[0])} to {percent(rates[1])})"
