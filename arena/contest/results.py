"""What the teacher takes from a final's results. Each function is a job for a child."""

from pathlib import Path
from typing import Any, NamedTuple

from arena.api.export import exported
from arena.api.results import reading
from arena.game.endings import Ending
from arena.game.review import review
from arena.reports.feedback.archive import feedback_zip
from arena.reports.grades.gradebooks import filled_gradebook
from arena.reports.replays import Replay, replay_data
from arena.reports.words.rules import describe
from arena.standings.tables import Standings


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
    replay = Replay.of(game, review(rules, game.start, game.moves, game.known), names)
    return Meeting(describe(rules), len(games), replay_data([replay]))
