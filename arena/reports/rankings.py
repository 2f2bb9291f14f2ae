"""The leaderboard and the win rates, for a terminal and as Markdown."""

import pandas as pd

from arena.language import listed
from arena.reports.rules_in_words import describe
from arena.reports.tables import amount, escaped, percent, table
from arena.standings.tables import Conduct, Standings
from arena.store.records import Forfeit
from arena.wording import counted, one_line, spans

SHOWN_BOTS = 50
_MATRIX_BOTS = 20
_NAMED_COLUMNS = 12

COLUMNS = {
    "Win rate": "The share of its games that the bot won. Rank goes by this.",
    "95% interval": "The range in which the win rate would very likely lie after endless games.",
    "Elo": "A rating fitted to all results: 400 points more means ten wins for each loss.",
    "Conversion": "Of the games that it began in a winning position, the share that it won.",
    "Steals": "Of the games that it began in a losing position, the share that it won anyway.",
    "Accuracy": "Of its moves in winning positions, the share that kept the win.",
    "Forfeits": "Games lost by an illegal answer, a crash, or too much time or memory.",
}


def leaderboard_table(board: pd.DataFrame, markdown: bool = False, full: bool = False, most: int = SHOWN_BOTS) -> str:
    rows = board.head(most).to_dict("records")
    columns: dict[str, list[object]] = {"Rank": [row["rank"] for row in rows], "Bot": [row["bot"] for row in rows]}
    if full:
        columns |= {name: [amount(row[name.lower()]) for row in rows] for name in ("Games", "Wins")}
    columns["Win rate"] = [percent(row["win_rate"]) for row in rows]
    if full:
        columns["95% interval"] = [f"{percent(row['win_rate_low'])} to {percent(row['win_rate_high'])}" for row in rows]
    columns["Elo"] = [f"{row['elo']:.0f}" for row in rows]
    columns |= {name: [percent(row[name.lower()]) for row in rows] for name in ("Conversion", "Steals", "Accuracy")}
    columns["Forfeits"] = [amount(row["forfeits"]) for row in rows]
    text = table(list(columns), zip(*columns.values(), strict=True), "rl" + "r" * (len(columns) - 2), markdown)
    return text + (f"\n\nThese are the first {most} of {len(board):,} bots." if len(board) > most else "")


def cause_in_words(rules: str, cause: Forfeit) -> str:
    position = f", pile {cause.pile}" + (f" after {cause.last}" if cause.last else "") if cause.pile else ""
    return f"{one_line(str(cause.problem))} ({rules}{position})"


def forfeits_in_words(bot: str, conduct: Conduct) -> str:
    kinds = ", ".join(f"{amount(cause.games)} {kind}" for kind, (_, cause) in conduct.forfeits.items())
    return f"{bot} ({kinds}): {cause_in_words(*next(iter(conduct.forfeits.values())))}"


def summary(standings: Standings) -> str:
    """What the terminal shows after a run."""
    lines = [_scope(standings), "", leaderboard_table(standings.leaderboard)]
    faulty = [bot for bot in standings.leaderboard["bot"] if standings.conduct[bot].forfeits]
    lines += ["", "Forfeits, with the first cause:"] * bool(faulty)
    lines += [f"  {forfeits_in_words(bot, standings.conduct[bot])}" for bot in faulty[:SHOWN_BOTS]]
    lines += [f"  and {len(faulty) - SHOWN_BOTS:,} more bots: see their feedback."] * (len(faulty) > SHOWN_BOTS)
    if claims := standings.manifest.claims:
        surprises = sum(not claim.as_expected for claim in claims)
        verdict = f"{surprises} NOT as expected: see 'arena verify --config'" if surprises else "all as expected"
        lines += ["", f"Claims: {len(claims)} checked, {verdict}."]
    return "\n".join(lines)


def leaderboard_markdown(standings: Standings) -> str:
    board = standings.leaderboard
    parts = [f"# Leaderboard: {escaped(standings.manifest.name)}", escaped(_scope(standings))]
    parts.append(leaderboard_table(board, markdown=True, full=True, most=len(board)))
    parts.append("\n".join(f"- **{name}**: {meaning}" for name, meaning in COLUMNS.items()))
    for name, rule_set in standings.rule_sets.items():
        parts += [f"## {escaped(name)}", f"{describe(rule_set.rules)} Starts: {listed(spans(rule_set.starts))}."]
        parts.append(leaderboard_table(standings.leaderboards[name], markdown=True, full=True))
    return "\n\n".join(parts) + "\n"


def winrates_markdown(standings: Standings) -> str:
    parts = [f"# Win rates: {escaped(standings.manifest.name)}", "How often the row's bot beat the column's."]
    if len(standings.bots) > _MATRIX_BOTS:
        parts.append(f"These are the first {_MATRIX_BOTS} of {len(standings.bots):,} bots. winrates.csv has them all.")
    names = list(standings.leaderboard["bot"].head(_MATRIX_BOTS))
    order = [standings.bots.index(name) for name in names]
    numbered = len(names) > _NAMED_COLUMNS
    headers = [str(number) for number in range(1, len(names) + 1)] if numbered else names
    labels = [f"{number}. {name}" for number, name in enumerate(names, 1)] if numbered else names
    for rules in [None] * (len(standings.rule_sets) > 1) + list(standings.rule_sets):
        rates = standings.head_to_head(rules)[order][:, order]
        rows = [[label, *map(percent, row)] for label, row in zip(labels, rates.tolist(), strict=True)]
        parts += [
            f"## {escaped(rules or 'All rule sets')}",
            table(["Bot", *headers], rows, "l" + "r" * len(names), True),
        ]
    return "\n\n".join(parts) + "\n"


def _scope(standings: Standings) -> str:
    manifest, games = standings.manifest, standings.leaderboard["games"].sum() // 2
    how = "exact chances" if manifest.exact else f"seed {manifest.seed}"
    sizes = (counted(len(standings.bots), "bot"), counted(len(standings.rule_sets), "rule set"), counted(games, "game"))
    return f"{manifest.name}: {', '.join(sizes)}, {how}."
