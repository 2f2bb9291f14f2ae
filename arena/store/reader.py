"""Reads the latest finished run, and the standings of all runs."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.errors import ArenaError
from arena.game.model import Start
from arena.store.database import unfinished
from arena.store.manifest import Manifest, won_starts
from arena.store.records import (
    TOTALS,
    Conduct,
    PlayedGame,
    Record,
    Remarks,
    Slice,
    unpack_starts,
    unpack_totals,
    unpack_wins,
)
from arena.store.runs import PastRun, Standing, unpack_verdicts
from arena.store.schema import LatestRun, unpack_json
from arena.store.scores import PartScore, total_score
from arena.store.serialising import from_data
from arena.text.language import _

_WINS_AT_ONCE = 100_000
_BLOCKS_AT_ONCE = 10_000


class FirstWins(NamedTuple):
    rules_name: str
    starts: tuple[Start, ...]
    games: NDArray[np.int64]  # by pair, for each start and seat. Games that neither bot could play are left out
    pairs: NDArray[np.int64]  # as numbers of `bots`
    wins: NDArray[np.float64]  # of the first seat: by pair, by who of the two has it, and by start


class Reader:
    def __init__(self, connection: sqlite3.Connection, run: LatestRun | None = None) -> None:
        """`run` is one that has not been published yet."""
        self._db = connection
        self._latest = run or LatestRun.read(connection)
        if self._latest.manifest is None:
            raise unfinished()
        self.salt = self._latest.salt
        self.manifest = from_data(json.loads(self._latest.manifest), Manifest)
        self.rule_sets = {rule_set.name: rule_set for rule_set in self.manifest.rule_sets}
        self.rules = {rule_set.name: rule_set.rules for rule_set in self.manifest.rule_sets}
        self.bots = [bot.name for bot in self.manifest.bots]

    @property
    def latest_run(self) -> int:
        """The number of the latest run, or 0. The writer's own reader sees a run as soon as it is recorded."""
        return self._db.execute("SELECT max(id) FROM runs").fetchone()[0] or 0

    @property
    def identity(self) -> tuple[object, ...]:
        """This value differs between any two runs, even in a folder that was emptied or restored meanwhile."""
        dates = [run.date for run in self.runs_since(self.latest_run)]
        return self.salt, self.latest_run, dates, self._latest.manifest

    @cached_property
    def blocks(self) -> pd.DataFrame:
        """A row for each block, with `slice`, `rules`, `one` and `other` as numbers, in an order that never varies."""
        bot_numbers = {name: number for number, name in enumerate(self.bots)}
        rule_numbers = {name: number for number, name in enumerate(self.rules)}
        published = set(self._latest.blocks)
        rows = (
            (block, slice_, bot_numbers[one], bot_numbers[other])
            for block, slice_, one, other in self._db.execute("SELECT id, slice, one, other FROM blocks")
            if block in published
        )
        frame = pd.DataFrame(np.fromiter(rows, np.dtype((np.int64, 4))), columns=["block", "slice", "one", "other"])
        frame["rules"] = frame["slice"].map(
            {number: rule_numbers[slice_.rules_name] for number, slice_ in self._slices.items()}
        )
        frame["place"] = frame["slice"].map({number: place for place, number in enumerate(self._slices)})
        return frame.sort_values(["rules", "one", "other", "place"]).drop(columns="place").set_index("block")

    @cached_property
    def sides(self) -> pd.DataFrame:
        """A row of totals for each bot in each block."""
        blocks = self.blocks
        ids = blocks.index.to_numpy()
        totals = np.empty((len(ids), 2, len(TOTALS)))
        stored_order = np.argsort(ids)
        for at in range(0, len(ids), _BLOCKS_AT_ONCE):
            rows = stored_order[at : at + _BLOCKS_AT_ONCE]
            totals[rows] = unpack_totals(b"".join(self._column("totals", ids[rows])))
        pairs = blocks[["one", "other"]].to_numpy()
        frame = pd.DataFrame(totals.reshape(-1, len(TOTALS)), columns=list(TOTALS), copy=False)
        return frame.assign(
            block=ids.repeat(2),
            rules=pd.Categorical.from_codes(blocks["rules"].to_numpy().repeat(2), pd.Index(self.rules)),
            bot=pd.Categorical.from_codes(pairs.ravel(), pd.Index(self.bots)),
            opponent=pd.Categorical.from_codes(pairs[:, ::-1].ravel(), pd.Index(self.bots)),
        )

    @cached_property
    def scores(self) -> dict[str, list[PartScore]]:
        """The parts of each bot's score, for the bots that have any."""
        packed = dict(self._db.execute("SELECT id, part FROM scores"))
        return {
            bot: [from_data(unpack_json(packed[part]), PartScore) for part in parts]
            for bot, parts in self._latest.scores.items()
        }

    @cached_property
    def total_scores(self) -> dict[str, float | None]:
        return {bot: total_score(self.scores.get(bot, ()), self.manifest.rule_sets) for bot in self.bots}

    @cached_property
    def previous_scores(self) -> dict[str, float | None]:
        """The scores in the run that this one is compared with."""
        before = self.run(self.latest_run).compared_with if self.latest_run else None
        return {bot: each.score for bot, each in self.run(before).standings.items()} if before else {}

    def first_seat_wins(self, rules_name: str) -> list[bool] | None:
        """For each of the rule set's starts, whether the first seat can force a win. None if it is not solved."""
        rule_set = self.rule_sets[rules_name]
        if not rule_set.rules.solve:
            return None
        return self.manifest.won_starts.get(rules_name) or won_starts(rule_set)

    def first_wins(self) -> Iterator[FirstWins]:
        """The results by start, in batches. Slices with the same starts are added up."""
        rows_of_slice: dict[Any, Any] = self.blocks.groupby("slice").indices
        rounds: dict[tuple[str, tuple[Start, ...]], list[int]] = {}
        for number, slice_ in self._slices.items():
            rounds.setdefault((slice_.rules_name, slice_.starts), []).append(number)
        ids = self.blocks.index.to_numpy()
        pairs = self.blocks[["one", "other"]].to_numpy()
        for (rules, starts), numbers in rounds.items():
            size = min(_BLOCKS_AT_ONCE, max(1, _WINS_AT_ONCE // len(starts)))
            for at in range(0, len(rows_of_slice[numbers[0]]), size):
                batches = [rows_of_slice[number][at : at + size] for number in numbers]
                wins = np.zeros((len(batches[0]), 2, len(starts)))
                games = np.zeros(len(wins), np.int64)
                for number, rows in zip(numbers, batches, strict=True):
                    games += self._slices[number].games * self._is_contested[rows]
                    packed = b"".join(self._column("first_wins", ids[rows]))
                    wins += unpack_wins(packed, self.manifest.exact).reshape(wins.shape)
                yield FirstWins(rules, starts, games, pairs[batches[0]], wins)

    def notes(self) -> Iterator[tuple[str, str, Remarks]]:
        """The bot, the rule set and the remarks, for each side of a block that forfeited or printed."""
        noted = [block for (block,) in self._db.execute("SELECT id FROM blocks WHERE notes IS NOT NULL")]
        blocks = self.blocks[self.blocks.index.isin(noted)]
        rule_names = list(self.rules)
        matches = zip(blocks["rules"], blocks["one"], blocks["other"], strict=True)
        for (rules, *pair), notes in zip(matches, self._column("notes", blocks.index.to_numpy()), strict=True):
            for bot, remarks in zip(pair, from_data(json.loads(notes), list[Remarks]), strict=True):
                if remarks.causes or remarks.output:
                    yield self.bots[bot], rule_names[rules], remarks

    @cached_property
    def conduct(self) -> dict[str, Conduct]:
        conduct = {bot: Conduct() for bot in self.bots}
        for bot, rules_name, remarks in self.notes():
            conduct[bot].add(rules_name, remarks.causes, remarks.output)
        return conduct

    def record(self, block: int) -> tuple[Record, Slice, tuple[str, str]]:
        query = "SELECT record, slice, one, other FROM games JOIN blocks USING (id) WHERE id = ?"
        packed, number, one, other = self._db.execute(query, [int(block)]).fetchone()
        slice_ = self._slices[number]
        return Record.unpack(packed, self.rules[slice_.rules_name]), slice_, (one, other)

    def records(self) -> Iterator[tuple[Record, Slice, tuple[str, str]]]:
        if self.manifest.exact:
            raise ArenaError(_("This run used --exact, so it holds chances and no games. Export 'results' instead."))
        return map(self.record, self.blocks.index[self._is_contested])

    def games(self, blocks: Iterable[int] | None = None) -> Iterator[PlayedGame]:
        for record, slice_, pair in self.records() if blocks is None else map(self.record, blocks):
            yield from record.games(self.rules[slice_.rules_name], slice_, pair)

    def run(self, number: int) -> PastRun:
        query = "SELECT date, compared_with, settings, verdicts, standings FROM runs WHERE id = ?"
        date, compared_with, settings, verdicts, packed = self._db.execute(query, [number]).fetchone()
        standings = {row[0]: Standing(*row) for row in unpack_json(packed)}
        return PastRun(number, date, compared_with, json.loads(settings), unpack_verdicts(verdicts), standings)

    def runs_since(self, first: int) -> Iterator[PastRun]:
        return map(self.run, range(max(1, first), self.latest_run + 1))

    def standings_since(self, run: int = 1) -> pd.DataFrame:
        """A row for each run and bot, with `run`, `date`, `win_rate` and the fields of `Standing`."""
        rows = [(each.number, each.date, *row) for each in self.runs_since(run) for row in each.standings.values()]
        frame = pd.DataFrame(rows, columns=["run", "date", *Standing._fields]).astype({"score": float, "rank": "Int64"})
        return frame.assign(win_rate=frame["wins"] / frame["games"])

    def settled_names(self) -> dict[str, str]:
        """Each bot there has ever been, in the order in which they came, with the `settled_name` that it last had."""
        return {bot: row.settled_name for run in self.runs_since(1) for bot, row in sorted(run.standings.items())}

    def former_bots(self) -> set[str]:
        """The bots that have left since reports were last written."""
        before = self.run(self.latest_run).compared_with
        return {bot for run in self.runs_since(before or 1) for bot in run.standings} - set(self.bots)

    @cached_property
    def _is_contested(self) -> NDArray[np.bool_]:
        """By block: could either bot play? If not, both forfeited every game."""
        return np.asarray(self.sides["wins"].to_numpy().reshape(-1, 2).any(axis=1), bool)

    @cached_property
    def _slices(self) -> dict[int, Slice]:
        """The latest run's slices, in the order of the config and then of their starts."""
        published = set(self._latest.blocks)
        used = {number for block, number in self._db.execute("SELECT id, slice FROM blocks") if block in published}
        unpack = cache(unpack_starts)  # so that the rounds of the same starts share one tuple
        rows = self._db.execute("SELECT id, rules, starts, games, round FROM slices")
        slices = {id_: Slice(rules, unpack(starts), *rest) for id_, rules, starts, *rest in rows if id_ in used}
        places = {name: place for place, name in enumerate(self.rules)}
        return dict(
            sorted(slices.items(), key=lambda item: (places[item[1].rules_name], item[1].starts[0], item[1].round))
        )

    def _column(self, column: str, blocks: NDArray[np.int64]) -> Iterator[Any]:
        """The column's value for each of these blocks, in their order."""
        for at in range(0, len(blocks), _BLOCKS_AT_ONCE):
            ids = blocks[at : at + _BLOCKS_AT_ONCE].tolist()
            values = dict(self._db.execute(f"SELECT id, {column} FROM blocks WHERE id IN ({','.join(map(str, ids))})"))
            yield from map(values.__getitem__, ids)
