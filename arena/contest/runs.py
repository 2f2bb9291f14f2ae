"""The ladder's and the final's runs. Each is an ordinary run, in a child process of its own, of entries as values."""

import math
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from arena.api.messages import Watcher, watched_by
from arena.api.results import reading
from arena.api.run import run_lineup
from arena.background.child import Child
from arena.config.tournament import RANK_COLUMNS, Config, RankColumn
from arena.contest.contestants import Contestant
from arena.contest.marking import Upload, bot_of, guarded
from arena.contest.marks import read_mark
from arena.entries.lineup import lineup_of
from arena.entries.register import KnownEntries, Register
from arena.reports.aliases import aliases_of
from arena.standings.ranks import rank_bots
from arena.standings.tables import Standings
from arena.store.database import UnreadableStore, connect, has_store, locked
from arena.store.manifest import Manifest
from arena.store.reader import Reader
from arena.store.records import Conduct
from arena.text.language import _


@dataclass(frozen=True)
class Placing:
    bot: str
    alias: str  # all that pupils may see of its name
    title: str = ""  # for the teacher
    entrant: int | None = None  # None for a bundled bot, or one that the teacher put into the folder
    bundled: bool = False
    ranked: bool = True  # false for a mere opponent
    rank: int | None = None
    may_be_luck: bool = False  # its lead over the next rank
    score: float | None = None
    win_rate: float | None = None
    elo: float | None = None
    playoff: float | None = None
    errors: dict[str, float] = field(default_factory=dict)  # as `rank_bots` needs them
    version: str = ""  # the digest of the upload that the row is about
    awaits_games: bool = False


@dataclass(frozen=True)
class Table:
    rows: list[Placing] = field(default_factory=list)
    opponents: int | None = None  # about how many each bot met, if pairs were sampled
    ranked_by: list[RankColumn] = field(default_factory=list)
    has_matches: bool = True

    @property
    def finalists(self) -> int:
        return sum(row.playoff is not None for row in self.rows)


@dataclass(frozen=True)
class Handover:
    """All that a run needs of the contest, as it stood at one moment."""

    config: Config
    folder: Path  # `entries/`
    register: Register
    others: frozenset[str]  # what the teacher has put there
    contestants: Sequence[Contestant]
    uploads: Mapping[str, Upload]  # of the bots that play, by name
    salt: bytes
    marks: Mapping[str, bytes] = field(default_factory=dict)  # as they are stored, since they are slow to read


class Played(NamedTuple):
    table: Table
    notices: list[str]  # on how the entries were read
    mended: list[str]
    conduct: dict[str, Conduct]  # by bot, for those who forfeited a game


def start(job: Callable[[], object]) -> Child:
    """A run is not safe inside a threaded server. If it is interrupted, the next goes on from its store."""
    child = Child(__name__)
    child.begin(job)
    return child


def play(
    handover: Handover, folder: Path, workers: int, watcher: Watcher | None = None, scores_folder: Path | None = None
) -> Played:
    """Scores are put into the `scores_folder` before the matches begin. If it has them already, they stand."""
    config = guarded(handover.config)
    if config.roster and config.roster.resolve() == (config.folder / "roster.csv").resolve():
        config = replace(config, roster=None)  # the register has the class list
    notices: list[str] = []
    bots = {name: bot_of(upload, config, name) for name, upload in handover.uploads.items()}
    lineup = lineup_of(config, notices.append, KnownEntries(handover.folder, handover.register, bots, handover.others))

    known_scores = {bot: list(read_mark(mark).parts) for bot, mark in handover.marks.items()}
    if scores_folder and scores_folder.is_dir():
        if has_store(scores_folder):  # a bot that is near a time limit might score otherwise a second time
            with reading(scores_folder) as store:
                known_scores = store.scores
        scores_folder = None
    mended = _remove_if_damaged(folder)
    with watched_by(watcher or (lambda _progress: None)):  # never the server's terminal
        run_lineup(
            config, lineup, folder, workers, known_scores=known_scores, salt=handover.salt, scores_folder=scores_folder
        )
    with reading(folder) as store:
        conduct = {bot: each for bot, each in store.conduct.items() if each.forfeits}
        return Played(table_of(Standings(store), handover.contestants), notices, mended, conduct)


def aliases_in(store: Reader) -> dict[str, str]:
    """All that pupils may see of each bot's name, whatever the config says of aliases."""
    aliases = {bot.name: bot.submission.alias if bot.is_entrant else bot.name for bot in store.manifest.bots}
    return aliases | aliases_of(store.salt, [name for name, alias in aliases.items() if not alias], aliases.values())


def table_of(standings: Standings, contestants: Sequence[Contestant]) -> Table:
    manifest, aliases = standings.manifest, aliases_in(standings.store)
    by_alias = {each.alias: each for each in contestants}
    rows = []
    for bot, merit in zip(manifest.bots, standings.merits(), strict=True):
        results: dict[str, Any] = {column: _number(merit[column]) for column in (*RANK_COLUMNS, "playoff")}
        results |= {"ranked": merit["ranked"], "errors": merit["errors"]}
        row = Placing(bot.name, aliases[bot.name], bot.name, bundled=bot.bundled, **results)
        if (owner := by_alias.get(bot.submission.alias)) and owner.entry:
            row = replace(row, title=owner.title, entrant=owner.entry.entrant, version=owner.entry.digest)
        rows.append(row)
    return ranked_table(rows, manifest.opponents, manifest)


def ranked_table(rows: list[Placing], opponents: int | None, config: Config | Manifest) -> Table:
    """Equal results are listed by alias, so that their order tells nothing of the names."""
    ranks, ranked_by, within_luck = rank_bots([vars(row) for row in rows], config.rank_by, is_sampled=bool(opponents))
    rows = [replace(row, rank=rank, may_be_luck=rank in within_luck) for row, rank in zip(rows, ranks, strict=True)]
    rows.sort(key=lambda row: (row.rank or math.inf, row.alias))
    return Table(rows, opponents, ranked_by, any(rule_set.has_matches for rule_set in config.rule_sets))


def _remove_if_damaged(folder: Path) -> list[str]:
    """All that these folders hold is derived. Returns what the teacher should be told."""
    if not has_store(folder):
        return []
    try:
        with locked(folder), connect(folder, create=True):
            return []
    except UnreadableStore:
        shutil.rmtree(folder)
        return [_("The stored games in {folder} were damaged, so they were played again.", folder=folder)]


def _number(cell: float) -> float | None:
    return None if pd.isna(cell) else float(cell)
