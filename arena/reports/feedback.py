"""A private note for each entrant. It shows nothing of another entry's code or output."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from arena.game.endings import Ending
from arena.reports.games_in_words import better_moves, moves_table, outcome, standing
from arena.reports.rankings import COLUMNS, cause_in_words
from arena.reports.rules_in_words import describe
from arena.reports.tables import amount, escaped, fenced, percent, table
from arena.standings.examples import Example
from arena.standings.tables import Conduct, Standings
from arena.wording import printable

_RATES = ("Win rate", "Conversion", "Steals", "Accuracy")


def feedback_notes(
    standings: Standings, examples: Mapping[str, list[Example]], names: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    boards = {"All": standings.leaderboard} | (standings.leaderboards if len(standings.rule_sets) > 1 else {})
    rows = {title: board.set_index("bot").to_dict("index") for title, board in boards.items()}
    for bot in standings.bots:
        own = {title: by_bot[bot] for title, by_bot in rows.items()}
        rank = standings.leaderboard["rank"][standings.leaderboard["bot"] == bot].item()
        parts = [f"# Feedback for {escaped(bot)}"]
        parts.append(f"In {escaped(standings.manifest.name)}, your bot has rank {rank} of {len(standings.bots)}.")
        parts += [f"On the published page it is called **{names[bot]}**."] * (names[bot] != bot)
        parts += [_standing_table(own), "\n".join(f"- **{name}**: {COLUMNS[name]}" for name in _RATES)]
        parts += conduct_sections(standings.conduct[bot], markdown=True)
        parts += lost_game_sections(examples[bot], {**names, bot: bot}, markdown=True)
        yield bot, "\n\n".join(parts) + "\n"


def conduct_sections(conduct: Conduct, markdown: bool) -> list[str]:
    text, block = (escaped, fenced) if markdown else (str, str.rstrip)
    parts = [_heading("Forfeits", markdown)] * bool(conduct.forfeits)
    for kind, (rules, cause) in conduct.forfeits.items():
        parts.append(text(f"Games lost to '{kind}': {amount(cause.games)}. The first: {cause_in_words(rules, cause)}"))
        parts += [block(printable(cause.detail))] * bool(cause.detail)
    if conduct.output:
        parts += [_heading("What your bot printed, in part", markdown), block(printable(conduct.output))]
    return parts


def lost_game_sections(examples: Sequence[Example], names: Mapping[str, str], markdown: bool) -> list[str]:
    text, parts = escaped if markdown else str, []
    for example in examples:
        if example.lost:
            game, rules = example.game, example.review.rules
            players = names[game.first], names[game.second]
            slip = next(turn for turn in example.review.blunders if turn.seat == example.seat)
            adjudicated = "The game reached the move limit, and the solver gave it to the opponent."
            parts += [
                _heading(text(f"A game it should have won: {game.rules} from {game.start:,}"), markdown),
                describe(rules),
                f"At move {slip.number:,} {standing(rules, game.start, slip.pile)}. "
                f"Your bot played {slip.move}, but {better_moves(slip)}.",
                moves_table(example.review, players, slip.number, markdown),
                adjudicated if game.ending == Ending.ADJUDICATED else text(outcome(example.review, players)),
            ]
    return parts


def _heading(title: str, markdown: bool) -> str:
    return f"## {title}" if markdown else f"== {title} =="


def _standing_table(rows: dict[str, dict[Any, Any]]) -> str:
    cells = [
        [
            *(title, row["rank"], amount(row["games"])),
            *(percent(row[name.lower().replace(" ", "_")]) for name in _RATES),
            amount(row["forfeits"]),
        ]
        for title, row in rows.items()
    ]
    return table(["Rules", "Rank", "Games", *_RATES, "Forfeits"], cells, "lrrrrrrr", markdown=True)
