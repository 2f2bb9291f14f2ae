"""Converts the values in a store of format 2 or 3. Their tables are today's, and format 3 only added to format 2."""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from arena.config.lookup import bundled
from arena.game.notation import from_data, spans_of
from arena.store.rates import has_moved
from arena.store.records import TOTALS, pack_starts, unpack_totals
from arena.store.runs import ClaimId, Standing, pack_verdicts
from arena.store.schema import LatestRun, insert, pack_json, unpack_json

Data = dict[str, Any]

_PART_KEYS = {"rules": "rules_name", "failures": "faults", "hopeless": "always_fatal"}
_GAME_KEYS = ("rules", "start", "first", "second", "moves", "winner", "ending", "known")


def convert(db: sqlite3.Connection) -> None:
    latest = LatestRun.read(db)
    manifest = converted_manifest(json.loads(latest.manifest)) if latest.manifest else {}
    latest.manifest = json.dumps(manifest) if manifest else None
    latest.write(db)
    for number, rules, starts, games, round_ in _taken_out(db, "slices"):
        insert(db, "slices", number, rules, pack_starts(_starts(starts)), games, round_)
    for number, key, part in _taken_out(db, "scores"):
        insert(db, "scores", number, key, pack_json(converted_part(unpack_json(part))))
    _retire_shared_forfeits(db)
    is_exact = bool(manifest.get("exact")) and not manifest.get("opponents")
    before: dict[str, Standing] = {}
    for number, date, compared_with, settings, verdicts, packed in _taken_out(db, "runs"):
        columns = unpack_json(packed)
        standings = {row.bot: row for row in _standings(columns)}
        if "win_rate_move" not in columns:
            standings |= _with_moves(before, standings, is_exact)
        by_claim = dict(_verdict(*row) for row in unpack_json(verdicts))
        rows = pack_json(list(standings.values()))
        insert(db, "runs", number, date, compared_with, settings, pack_verdicts(by_claim), rows)
        before = standings


def converted_manifest(manifest: Data) -> Data:
    manifest["bots"] = manifest.pop("entrants")
    if isinstance(manifest.get("rank_by"), str):
        manifest["rank_by"] = [manifest["rank_by"]]
    # Look-alikes shared a digest. That of one of Arena's own bots is now the bot's path.
    published = json.loads(Path(__file__).with_name("published_bots.json").read_bytes())
    for bot in manifest["bots"]:
        student = bot.pop("student", None)
        submission = bot.setdefault("submission", {"students": [student] if student else []})
        digest = submission.pop("likeness", "")
        submission["look_alike_group"] = published.get(digest, digest)
        paths = submission.get("feedback_paths", ())
        # Moodle needs the last underscore, up to its version 4.0.
        submission["feedback_paths"] = [path.replace("submission_file/", "submission_file_/") for path in paths]
    return manifest


def converted_part(part: Data) -> Data:
    """Convert the data of a `PartScore`, which a live contest keeps in its marks too."""
    converted = {_PART_KEYS.get(key, key): value for key, value in part.items()}
    if lost := part.get("lost_game"):
        converted["lost_game"] = lost | {"game": [lost["game"][key] for key in _GAME_KEYS]}
    return converted


def _retire_shared_forfeits(db: sqlite3.Connection) -> None:
    """Two bots that could not play each won half of their games. Such a block stays readable, and is played again."""
    forfeits, games = TOTALS.index("forfeits"), TOTALS.index("games")
    for number, _key, *row, _checksum in db.execute("SELECT * FROM blocks WHERE notes IS NOT NULL").fetchall():
        [sides] = unpack_totals(row[3])
        if (2 * sides[:, forfeits] == sides[:, games]).all():
            db.execute("DELETE FROM blocks WHERE id = ?", [number])
            insert(db, "blocks", number, None, *row)


def _taken_out(db: sqlite3.Connection, table: str) -> list[tuple[Any, ...]]:
    """Empty the table, and return its rows without their checksums."""
    rows = [row[:-1] for row in db.execute(f"SELECT * FROM {table} ORDER BY id")]
    db.execute(f"DELETE FROM {table}")
    return rows


def _starts(packed: bytes | str) -> list[Any]:
    if isinstance(packed, str):
        return list(map(from_data, packed.split(",")))
    return list(np.frombuffer(packed, "<i8").tolist())


def _verdict(
    bot: str, rules: str | None, spans: list[Any], seat: Any, verdict: str, score_at_least: float | None = None
) -> tuple[ClaimId, str]:
    if rules is None:  # only the claim's English title was kept
        bot, _at, rules = bot.partition(" at ")
    starts = [start for span in spans for start in (_starts(span) if isinstance(span, str) else range(*span))]
    return ClaimId(bot, rules, tuple(spans_of(starts)), seat, score_at_least), verdict


def _standings(columns: Data) -> Iterator[Standing]:
    for values in zip(*columns.values(), strict=True):
        row: Data = {"win_rate_move": None} | dict(zip(columns, values, strict=True))
        row.setdefault("settled_name", row["bot"] if row["bot"] in bundled("bots") else "")
        yield Standing(**row)


def _with_moves(
    before: dict[str, Standing], now: dict[str, Standing], is_exact: bool
) -> Iterator[tuple[str, Standing]]:
    """Only whole win rates were kept. Two of them are comparable if none of the bot's opponents has changed."""
    versions = [{(row.bot, row.version) for row in run.values()} for run in (before, now)]
    changed = {bot for bot, _version in versions[0] ^ versions[1]}
    for bot in before.keys() & now.keys():
        was, is_now = (row.rate(row.wins) for row in (before[bot], now[bot]))
        if changed <= {bot} and has_moved(was, is_now, is_exact, comparisons=len(now)):
            yield bot, now[bot]._replace(win_rate_move=(was.share, is_now.share))
