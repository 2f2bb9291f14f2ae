"""The live contest's ladder and final. Both are ordinary runs, of the entries in the contest's folder."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from arena.api.export import exported
from arena.api.results import reading
from arena.api.run import run
from arena.config.tournament import Config
from arena.contest.marking import guarded
from arena.entries.lineup import lineup_of
from arena.game.endings import Ending
from arena.game.review import review
from arena.reports.feedback.archive import feedback_zip
from arena.reports.grades.gradebooks import filled_gradebook
from arena.reports.replays import Replay, replay_data
from arena.reports.words.rules import describe
from arena.standings.tables import Standings
from arena.store.database import connect, locked
from arena.store.schema import LatestRun


class Placing(NamedTuple):
    rank: int
    bot: str
    score: float | None
    win_rate: float | None
    bundled: bool
    alias: str = ""  # all that pupils may see of its name
    opponents: int | None = None  # about how many it met, if pairs were sampled


class Played(NamedTuple):
    placings: list[Placing]
    notices: list[str]  # on how the entries were read


def play_contest(config: Config, folder: Path, workers: int, salt: bytes) -> Played:
    """With the site's salt, the reports use the aliases that pupils know."""
    with locked(folder), connect(folder, create=True) as connection, connection:
        replace(LatestRun.read(connection), salt=salt).write(connection)
    notices: list[str] = []
    lineup_of(config, notices.append)
    board = run(guarded(config), folder, workers=workers).leaderboard
    with reading(folder) as store:
        bundled = {entrant.name: entrant.bundled for entrant in store.manifest.bots}
        opponents = store.manifest.opponents
    placings = [
        Placing(
            rank=int(row["rank"]),
            bot=row["bot"],
            score=_number(row["score"]),
            win_rate=_number(row["win_rate"]),
            bundled=bundled[row["bot"]],
            opponents=opponents,
        )
        for row in board.to_dict("records")
    ]
    return Played(placings, notices)


def grades_file(folder: Path, kind: str) -> bytes:
    with reading(folder) as store:
        return b"".join(exported(store, folder, "grades", Path(f"grades.{kind}")))


def gradebook(folder: Path, sheet: bytes, file_name: str, column: str, points: float) -> tuple[bytes, list[str]]:
    with reading(folder) as store:
        return filled_gradebook(Standings(store), sheet, file_name, column, points)


def feedback_archive(folder: Path) -> bytes:
    with reading(folder) as store:
        content, _notices = feedback_zip(Standings(store))
    return content


class Meeting(NamedTuple):
    rules_in_words: str
    games: int
    replay: dict[str, Any] | None


def meeting(folder: Path, one: str, other: str, names: dict[str, str], rules_name: str, number: int) -> Meeting:
    """One game of two bots. Those that were played to their end come first, and of those the smallest starts."""
    with reading(folder) as store:
        pair = sorted([store.bots.index(one), store.bots.index(other)])
        blocks = store.blocks
        blocks = blocks[(blocks["one"] == pair[0]) & (blocks["other"] == pair[1])]
        rules = store.rules[rules_name]
        games = []
        for block in blocks[blocks["rules"] == list(store.rules).index(rules_name)].index:
            record, games_slice, players = store.record(block)
            games += record.games(rules, games_slice, players)
    if not games:
        return Meeting(describe(rules), 0, None)
    game = sorted(games, key=lambda game: (game.ending != Ending.NO_MOVE, game.start))[number % len(games)]
    replay = Replay.of(game, review(rules, game.start, game.moves), names)
    return Meeting(describe(rules), len(games), replay_data([replay]))


def _number(cell: float) -> float | None:
    return None if pd.isna(cell) else float(cell)
