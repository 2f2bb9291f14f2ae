"""Reads the latest finished run, and the standings of all runs."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.errors import ArenaError
from arena.store.manifest import Manifest
from arena.store.records import TOTALS, Forfeit, Game, Record, Slice, unpack_wins

_WINS_AT_ONCE = 100_000


class Run(NamedTuple):
    number: int
    date: str
    settings: dict[str, str]
    verdicts: dict[str, str]


class FirstWins(NamedTuple):
    rules: str
    starts: tuple[int, ...]
    pairs: NDArray[np.int64]  # as numbers of `bots`
    wins: NDArray[np.float64]  # of the first seat: by pair, by who of the two has it, and by start


class Note(NamedTuple):
    bot: str
    rules: str
    causes: list[Forfeit]
    output: str


class Reader:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self.salt, manifest = connection.execute("SELECT salt, manifest FROM folder").fetchone()
        if manifest is None:
            raise ArenaError("The run in this folder has not finished. Give its 'arena run' command again to go on.")
        self.manifest = Manifest.from_json(manifest)
        self.rules = {rule_set.name: rule_set.rules for rule_set in self.manifest.rule_sets}
        self.bots = [entrant.name for entrant in self.manifest.entrants]

    @cached_property
    def parts(self) -> dict[int, Slice]:
        """In the order of the config."""
        rows = self._db.execute(
            "SELECT id, rules, starts, games, round FROM parts WHERE id IN (SELECT part FROM blocks WHERE published) "
            "ORDER BY first_start, round"
        )
        shared: dict[bytes, tuple[int, ...]] = {}
        parts = {
            number: Slice(rules, shared.setdefault(starts, tuple(np.frombuffer(starts, "<i8").tolist())), games, round_)
            for number, rules, starts, games, round_ in rows
        }
        order = {name: place for place, name in enumerate(self.rules)}
        return dict(sorted(parts.items(), key=lambda item: order[item[1].rules]))

    @cached_property
    def blocks(self) -> pd.DataFrame:
        """`part`, `rules`, `one` and `other` by block, in an order that does not depend on how they were played."""
        rows = self._db.execute("SELECT id, part, one, other FROM blocks WHERE published")
        numbers = {name: number for number, name in enumerate(self.bots)}
        places = {part: place for place, part in enumerate(self.parts)}
        rule_numbers = {name: number for number, name in enumerate(self.rules)}
        table = np.fromiter(
            (
                (block, part, places[part], rule_numbers[self.parts[part].rules], numbers[one], numbers[other])
                for block, part, one, other in rows
            ),
            np.dtype((np.int64, 6)),
        )
        frame = pd.DataFrame(table, columns=["block", "part", "place", "rules", "one", "other"])
        return frame.sort_values(["rules", "one", "other", "place"]).drop(columns="place").set_index("block")

    @cached_property
    def sides(self) -> pd.DataFrame:
        """A row of totals for each bot in each block."""
        rows = self._db.execute(f"SELECT block, side, {', '.join(TOTALS)} FROM sides ORDER BY block, side")
        totals: np.ndarray = np.fromiter(rows, np.dtype((np.float64, 2 + len(TOTALS)))).reshape(-1, 2, 2 + len(TOTALS))
        blocks = self.blocks
        totals = totals[np.searchsorted(totals[:, 0, 0], blocks.index)].reshape(-1, 2 + len(TOTALS))
        pairs = blocks[["one", "other"]].to_numpy()
        names = {
            "block": blocks.index.to_numpy().repeat(2),
            "rules": pd.Categorical.from_codes(blocks["rules"].to_numpy().repeat(2), pd.Index(self.rules)),
            "bot": pd.Categorical.from_codes(pairs.ravel(), pd.Index(self.bots)),
            "opponent": pd.Categorical.from_codes(pairs[:, ::-1].ravel(), pd.Index(self.bots)),
        }
        return pd.DataFrame(names | {total: totals[:, 2 + column] for column, total in enumerate(TOTALS)})

    def first_wins(self) -> Iterator[FirstWins]:
        """The results by start, in batches. Parts with the same starts are added up."""
        rounds: dict[tuple[str, tuple[int, ...]], list[int]] = {}
        for number, part in self.parts.items():
            rounds.setdefault((part.rules, part.starts), []).append(number)
        rows_of_part = self.blocks.groupby("part").indices
        ids, pairs = self.blocks.index.to_numpy(), self.blocks[["one", "other"]].to_numpy()
        for (rules, starts), numbers in rounds.items():
            size = max(1, _WINS_AT_ONCE // len(starts))
            for at in range(0, len(rows_of_part[numbers[0]]), size):
                batches = [rows_of_part[number][at : at + size] for number in numbers]
                wins = np.zeros((len(batches[0]), 2, len(starts)))
                for rows in batches:
                    query = f"SELECT id, first_wins FROM blocks WHERE id IN ({','.join(map(str, ids[rows]))})"
                    packed = dict(self._db.execute(query).fetchall())
                    joined = b"".join(packed[block] for block in ids[rows].tolist())
                    wins += unpack_wins(joined, self.manifest.exact).reshape(wins.shape)
                yield FirstWins(rules, starts, pairs[batches[0]], wins)

    def notes(self) -> Iterator[Note]:
        noted = [block for (block,) in self._db.execute("SELECT DISTINCT block FROM notes")]
        blocks, rule_names = self.blocks[self.blocks.index.isin(noted)], list(self.rules)
        for block, _, rules, *pair in blocks.itertuples():
            rows = self._db.execute("SELECT side, causes, output FROM notes WHERE block = ?", [block]).fetchall()
            for side, causes, output in rows:
                forfeits = [Forfeit(**cause) for cause in json.loads(causes)]
                yield Note(self.bots[pair[side]], rule_names[rules], forfeits, output)

    def record(self, block: int) -> tuple[Record, Slice, tuple[str, str]]:
        query = "SELECT record, part, one, other FROM games JOIN blocks ON id = block WHERE block = ?"
        packed, number, one, other = self._db.execute(query, [block]).fetchone()
        part = self.parts[number]
        return Record.unpack(packed, self.rules[part.rules]), part, (one, other)

    def games(self) -> Iterator[Game]:
        if self.manifest.exact:
            raise ArenaError("This run used --exact, so it holds chances and no games. Export 'results' instead.")
        for block in self.blocks.index:
            record, part, pair = self.record(block)
            yield from record.games(self.rules[part.rules], part, pair)

    def last_runs(self, count: int) -> list[Run]:
        """The latest first."""
        rows = self._db.execute("SELECT * FROM runs ORDER BY id DESC LIMIT ?", [count])
        return [Run(row[0], row[1], json.loads(row[2]), json.loads(zlib.decompress(row[3]))) for row in rows]

    def standings_since(self, run: int = 0) -> pd.DataFrame:
        columns = ["run", "date", "bot", "digest", "rank", "games", "wins", "forfeits"]
        query = (
            f"SELECT {', '.join(columns)} FROM standings JOIN runs ON id = run WHERE run >= ? ORDER BY run, rank, bot"
        )
        frame = pd.DataFrame(self._db.execute(query, [run]).fetchall(), columns=columns)
        return frame.assign(win_rate=frame["wins"] / frame["games"])

    def former_bots(self) -> set[str]:
        return {bot for (bot,) in self._db.execute("SELECT DISTINCT bot FROM standings")} - set(self.bots)
