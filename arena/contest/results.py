"""What the teacher takes from a final's results. Each function is a job for a child."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from arena.api.export import exported
from arena.api.results import reading
from arena.contest.runs import aliases_in
from arena.entries.roster.students import Student
from arena.game.endings import Ending
from arena.game.model import SEATS
from arena.game.notation import as_piles
from arena.reports.aliases import public_names
from arena.reports.feedback.archive import feedback_zip
from arena.reports.feedback.note import feedback_notes
from arena.reports.grades.gradebooks import filled_gradebook
from arena.reports.replays import Replay, replay_data
from arena.standings.examples import examples
from arena.standings.tables import Standings
from arena.store.reader import Reader
from arena.store.records import PlayedGame
from arena.text.language import LANGUAGES, speaking


def grades_file(folder: Path, kind: str) -> bytes:
    with reading(folder) as store:
        return b"".join(exported(store, folder, "grades", Path(f"grades.{kind}")))


def gradebook(
    folder: Path, sheet: bytes, file_name: str, column: str, points: float, today: dict[str, Student]
) -> tuple[bytes, list[str]]:
    with reading(folder) as store:
        return filled_gradebook(Standings(store), sheet, file_name, column, points, today)


def feedback_archive(folder: Path) -> bytes:
    with reading(folder) as store:
        content, _notices = feedback_zip(Standings(store))
    return content


def notes_in_each_language(folder: Path) -> Iterator[tuple[str, str, str]]:
    """The language, the bot and its feedback."""
    with reading(folder) as store:
        standings, chosen, names = Standings(store), examples(store), public_names(store)
        for tag in LANGUAGES:
            with speaking(tag):
                notes = list(feedback_notes(standings, chosen, names))
            yield from ((tag, bot, note) for bot, note in notes)


class Meeting(NamedTuple):
    pair: tuple[str, str]
    met: list[str]  # all whom the first of the pair met
    rules_in_words: str
    games: int
    replay: dict[str, Any] | None


def meeting(folder: Path, bots: list[str], names: dict[str, str], rules_name: str, number: int) -> Meeting:
    """One game of the first two of these bots that met."""
    with reading(folder) as store:
        rules = store.rules[rules_name]
        blocks_of = defaultdict(list)
        blocks = store.blocks[store.blocks["rules"] == list(store.rules).index(rules_name)]
        for block, one, other in zip(blocks.index, blocks["one"], blocks["other"], strict=True):
            blocks_of[frozenset([store.bots[one], store.bots[other]])].append(block)
        pairs = ((earlier, bot) for place, bot in enumerate(bots) for earlier in bots[:place])
        pair = next((pair for pair in pairs if frozenset(pair) in blocks_of), (bots[0], bots[-1]))
        met = [bot for bot in store.bots if frozenset([pair[0], bot]) in blocks_of]
        games = _games_in(store, blocks_of[frozenset(pair)])
    if not games:
        return Meeting(pair, met, rules.describe(), 0, None)
    replay = Replay.of(games[number % len(games)], rules, names)
    return Meeting(pair, met, rules.describe(), len(games), replay_data([replay]))


class Opponent(NamedTuple):
    alias: str
    won: int
    lost: int
    forfeited: int  # of the lost games


class OwnGames(NamedTuple):
    opponents: list[Opponent]  # the hardest first
    losses: int = 0  # against the chosen opponent
    rules_in_words: str = ""
    loss: dict[str, Any] | None = None


def games_of(folder: Path, alias: str, against: str, number: int) -> OwnGames:
    """One bot's results by opponent, and one of its losses to the bot whose alias is `against`. No name is in them."""
    with reading(folder) as store:
        aliases = aliases_in(store)
        bot, other = (next((name for name in aliases if aliases[name] == each), "") for each in (alias, against))
        sides = store.sides[store.sides["bot"] == bot]
        totals = sides.groupby("opponent", observed=True)[["wins", "games", "forfeits"]].sum().round().astype(int)
        opponents = [
            Opponent(aliases[name], wins, games - wins, forfeits) for name, wins, games, forfeits in totals.itertuples()
        ]
        opponents.sort(key=lambda each: (-each.lost, each.alias))
        games = _games_in(store, sides[sides["opponent"] == other]["block"])
    lost = [game for game in games if (game.first if game.winner == "first" else game.second) != bot]
    if not lost:
        return OwnGames(opponents)
    game = lost[number % len(lost)]
    rules, seat = store.rules[game.rules_name], SEATS[game.second == bot]
    replay = Replay.of(game, rules, aliases, learner=seat)
    return OwnGames(opponents, len(lost), rules.describe(), replay_data([replay]))


def _games_in(store: Reader, blocks: Iterable[int]) -> list[PlayedGame]:
    """Games that were played to their end come first, and of those the smallest starts."""
    return sorted(store.games(blocks), key=lambda game: (game.ending != Ending.NO_MOVE, as_piles(game.start)))
