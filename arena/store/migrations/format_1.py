"""Copies a store of format 1, which had other tables and no checksums, into the tables of format 3."""

import json
import sqlite3
import struct
import zlib
from collections import defaultdict
from typing import cast

import numpy as np

from arena.game.boards.arrays import Ints
from arena.game.endings import Ending
from arena.game.model import OnePileGame
from arena.game.notation import spans_of
from arena.game.positions import PilePosition
from arena.store.manifest import ClaimVerdict, Manifest
from arena.store.migrations.format_3 import converted_manifest
from arena.store.records import TOTALS, Forfeit, Record, Remarks, pack_totals, unpack_wins
from arena.store.runs import VERSION_DIGITS
from arena.store.schema import Damaged, LatestRun, create_tables, insert, pack_json
from arena.store.serialising import from_data, pack_notes
from arena.store.stored_moves import Amounts
from arena.text.language import listed, speaking
from arena.text.problems import problem
from arena.text.wording import runs

_TABLES = ("notes", "sides", "games", "blocks", "parts", "standings", "runs", "folder")
_STANDING_COLUMNS = ("bot", "version", "rank", "games", "wins", "forfeits", "score", "extra_variance")


def convert(db: sqlite3.Connection) -> None:
    for table in _TABLES:
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    create_tables(db)
    try:
        _copy_all(db)
    except (ValueError, TypeError, LookupError, AttributeError, struct.error, zlib.error):
        raise Damaged from None  # format 1 has no checksums, so its damage shows as values that make no sense
    for table in _TABLES:
        db.execute(f"DROP TABLE old_{table}")


def _copy_all(db: sqlite3.Connection) -> None:
    salt, manifest_text = db.execute("SELECT salt, manifest FROM old_folder").fetchone()
    manifest = from_data(converted_manifest(json.loads(manifest_text)), Manifest) if manifest_text else None
    for row in db.execute("SELECT id, rules, starts, games, round FROM old_parts"):
        insert(db, "slices", *row)
    for row in db.execute("SELECT block, record FROM old_games"):
        insert(db, "games", *row)
    _copy_blocks(db, manifest)
    count = _copy_runs(db, manifest.claims if manifest else ())
    published = [block for (block,) in db.execute("SELECT id FROM old_blocks WHERE published ORDER BY id")]
    LatestRun(salt, manifest_text, published, runs=count, last_reported=count or None).write(db)
    if manifest:
        _check_published(db, manifest)


def _check_published(db: sqlite3.Connection, manifest: Manifest) -> None:
    """From now on checksums vouch for these blocks, so refuse those whose games do not add up to their results."""
    bots = {bot.name for bot in manifest.bots}
    rules = {rule_set.name: rule_set.one_pile for rule_set in manifest.rule_sets}
    for one, other, name, starts, games, first_wins, packed in db.execute(
        "SELECT one, other, rules, starts, games, first_wins, record FROM old_blocks "
        "JOIN old_parts ON old_parts.id = part JOIN old_games ON block = old_blocks.id WHERE published"
    ):
        wins = unpack_wins(first_wins, manifest.exact)
        start_of_each = np.tile(np.frombuffer(starts, "<i8"), 2)
        if not {one, other} <= bots or len(wins) != len(start_of_each):
            raise Damaged
        if not manifest.exact:
            record = Record.unpack(packed, rules[name])
            first_seat_won = (record.winners == 0).reshape(len(wins), games)
            if (first_seat_won.sum(axis=1) != wins).any():
                raise Damaged
            _check_moves(record, rules[name], start_of_each.repeat(games))


def _check_moves(record: Record, rules: OnePileGame, starts: Ints) -> None:
    """The moves of a game that was played out must lead to a pile with no legal move. Few altered ones would."""
    assert isinstance(record.moves, Amounts)
    taken = record.moves.amounts()
    taken_so_far = np.append(0, taken.cumsum())
    ends = record.lengths.cumsum()
    piles = starts - (taken_so_far[ends] - taken_so_far[ends - record.lengths])
    if (piles < 0).any():
        raise Damaged
    played_out = (record.endings == Ending.NO_MOVE) & (record.lengths > 0) & (piles > 0)
    for pile, last in set(zip(piles[played_out].tolist(), taken[ends[played_out] - 1].tolist(), strict=True)):
        if rules.legal(rules.after(PilePosition(pile + last), last)):  # the rules of format 1 recall only the last move
            raise Damaged


def _copy_blocks(db: sqlite3.Connection, manifest: Manifest | None) -> None:
    doubtful = _doubtful_blocks(db, manifest)
    for block, key, slice_id, one, other, first_wins in db.execute(
        "SELECT id, key, part, one, other, first_wins FROM old_blocks"
    ):
        sides = db.execute(f"SELECT {', '.join(TOTALS)} FROM old_sides WHERE block = ? ORDER BY side", [block])
        totals = pack_totals(*sides)
        remarks = [Remarks([], ""), Remarks([], "")]
        for side, causes, output in db.execute("SELECT side, causes, output FROM old_notes WHERE block = ?", [block]):
            remarks[side] = Remarks([_forfeit(**cause) for cause in json.loads(causes)], output)
        kept_key = None if block in doubtful else key
        insert(db, "blocks", block, kept_key, slice_id, one, other, totals, first_wins, pack_notes(remarks))


def _doubtful_blocks(db: sqlite3.Connection, manifest: Manifest | None) -> set[int]:
    """Find the blocks whose keys lack something that decides their games today. They will be played again."""
    matches = defaultdict(list)
    query = "SELECT old_blocks.id, rules, one, other FROM old_blocks JOIN old_parts ON old_parts.id = part"
    for block, *match in db.execute(query):
        matches[tuple(match)].append(block)
    with_forfeits = {block for (block,) in db.execute("SELECT block FROM old_sides WHERE forfeits > 0")}
    lacked_guards = manifest is not None and manifest.confinement == "partial"
    had_match_clock = manifest is not None and bool(manifest.limits.match_seconds)
    doubtful = set()
    for blocks in matches.values():
        if lacked_guards or with_forfeits.intersection(blocks) or (had_match_clock and len(blocks) > 1):
            doubtful.update(blocks)
    return doubtful


def _forfeit(kind: str, games: float, message: str, detail: str, pile: int | None, last: int | None) -> Forfeit:
    return Forfeit(kind, games, problem("verbatim", text=message), detail, pile, last)


def _copy_runs(db: sqlite3.Connection, claims: tuple[ClaimVerdict, ...]) -> int:
    """Returns how many there are."""
    ids_by_title = {_title(claim): _id(claim) for claim in claims}
    number = 0
    for number, date, settings, by_title in db.execute("SELECT id, date, settings, verdicts FROM old_runs ORDER BY id"):
        verdicts = [
            (*ids_by_title.get(title, (title, None, [], None)), verdict)
            for title, verdict in json.loads(zlib.decompress(by_title)).items()
        ]
        rows = db.execute(
            "SELECT bot, substr(digest, 1, ?), rank, games, wins, forfeits, NULL, 0 FROM old_standings "
            "WHERE run = ? ORDER BY rank, bot",
            [VERSION_DIGITS, number],
        )
        standings = dict(zip(_STANDING_COLUMNS, zip(*rows, strict=True), strict=True))
        insert(db, "runs", number, date, number - 1 or None, settings, pack_json(verdicts), pack_json(standings))
    return number


def _id(claim: ClaimVerdict) -> tuple[object, ...]:
    ranges = [(span.start, span.stop, span.step) for span in runs(cast(tuple[int, ...], claim.rule_set.starts))]
    return claim.bot, claim.rule_set.name, ranges, claim.seat


def _title(claim: ClaimVerdict) -> str:
    """Format 1 knew a claim by this English title."""
    title = f"{claim.bot} at {claim.rule_set.name}"
    if claim.rule_set.starts:
        with speaking("en"):
            title += f", starts {listed(spans_of(claim.rule_set.starts), most=4)}"
    if claim.seat:
        title += f", {claim.seat} seat"
    return title
