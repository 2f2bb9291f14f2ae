"""Brings a folder of site format 1 up to date. It knew pupils by their ids, and entrants by their folders' names."""

import json
import shutil
import sqlite3
from contextlib import suppress
from dataclasses import replace
from typing import Any

from arena.api.results import reading
from arena.config.lookup import find_config
from arena.contest.class_list import NO_KEY, ClassList, Pupil
from arena.contest.codes import TEACHER, TEACHER_ID
from arena.contest.contest import Contest
from arena.contest.database import Database, create_tables
from arena.contest.finals import RESULTS, Final, basis_of, save_final
from arena.contest.folder import FIRST_ENTRIES, Folder
from arena.contest.marking import Mark
from arena.contest.marks import insert_mark
from arena.contest.runs import Placing, Table
from arena.errors import ArenaError
from arena.store.migrations.format_3 import converted_part
from arena.store.scores import PartScore, total_score
from arena.store.serialising import from_data, to_data
from arena.text.language import LANGUAGES

_TABLES = ("settings", "codes", "entrants", "uploads", "versions", "marks", "drafts")
_STARTERS = {name.partition(".")[0] for name in FIRST_ENTRIES}


def migrate(database: Database, folder: Folder) -> None:
    """In one transaction. Nobody is on the class list after it, until reading roster.csv finds them again."""
    folder.keep_copy(folder.database)
    with database.transaction() as connection:
        for table in _TABLES:
            connection.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
        create_tables(connection)
        connection.execute("INSERT INTO settings SELECT * FROM old_settings")
        connection.execute("DELETE FROM settings WHERE name IN ('marked_under', 'ladder_state')")
        _copy_people(connection)
        _copy_work(connection, database.setting("deadline"))
        entrants = dict(database.rows("SELECT name, key FROM entrants WHERE key IN (SELECT entrant FROM versions)"))
        for name in ("ladder", "frozen_ladder"):
            rows = [row for row in database.setting(name) or [] if row[1] not in _STARTERS - entrants.keys()]
            database.set(**{name: to_data(_table(rows, entrants))})
        for table in _TABLES:
            connection.execute(f"DROP TABLE old_{table}")


def adopt_final(contest: Contest) -> None:
    """Format 1 had one final, as a setting. Call this once the class list is read, since a final now rests on it."""
    database, folder = contest.database, contest.folder
    old = database.setting("final")
    if not old:
        return
    entrants = contest.entrants.all()
    keys = {entrants[key].name: key for key in contest.versions.counts()}
    played = {keys[name]: digest for name, digest in old["digests"].items() if name in keys}
    table = _table(old["placings"], keys)
    rows = [replace(row, title=entrants[row.entrant].title) if row.entrant else row for row in table.rows]

    class_list, bot_lines = contest.class_list, []
    if folder.final_results.is_dir():
        shutil.copytree(folder.final_results, folder.kept_final(1) / RESULTS, dirs_exist_ok=True)
    with suppress(ArenaError), reading(folder.final_results) as store:
        class_list = ClassList([Pupil(student.id, student.name, student.team) for student in store.manifest.roster])
    with suppress(ArenaError):
        bot_lines = [line.use for line in find_config(folder.final).bots]
    # It kept no record of its exclusions or its config, so those count as they are now.
    now = basis_of(contest, bot_lines, game_files=[])
    excluded = {key: digest for key, digest in now.entries.items() if key in now.excluded and key not in played}
    basis = replace(now, entries=played | excluded, class_list=class_list.digest)
    basis = replace(basis, excluded=[key for key in now.excluded if key not in played])

    final = Final(
        number=1,
        finished=old["finished"],
        table=replace(table, rows=rows),
        notices=dict.fromkeys(LANGUAGES, old["notices"]),
        rule_sets=old["rule_sets"],
        bot_lines=bot_lines,
        basis=basis,
        entrant_of={
            contest.class_list.pupils[pupil.id].key: keys[pupil.entrant_name]
            for pupil in class_list.pupils.values()
            if pupil.id in contest.class_list.pupils and pupil.entrant_name in keys
        },
        versions={
            key: version.number
            for key, digest in played.items()
            for version in contest.versions.of(key)
            if version.digest == digest
        },
        is_revealed=bool(database.setting("final_is_revealed")),
    )
    with database.transaction() as connection:
        save_final(database, final)
        connection.execute("DELETE FROM settings WHERE name IN ('final', 'final_is_revealed')")


def _copy_people(connection: sqlite3.Connection) -> None:
    connection.execute(
        """INSERT INTO pupils (key, id, name, team, entrant, is_listed)
        SELECT rowid, person, person, '', ?, 0 FROM old_codes WHERE person != ?""",
        (NO_KEY, TEACHER_ID),
    )
    connection.execute(
        "INSERT INTO codes SELECT CASE person WHEN ? THEN ? ELSE rowid END, code FROM old_codes", (TEACHER_ID, TEACHER)
    )
    connection.execute(
        """INSERT INTO entrants (key, name, title, alias, is_team, members, is_listed, chosen, extension, excluded)
        SELECT rowid, name, name, alias, 0, '[]', 0, chosen, extension, excluded FROM old_entrants"""
    )


def _copy_work(connection: sqlite3.Connection, deadline: float | None) -> None:
    connection.execute("INSERT INTO uploads SELECT * FROM old_uploads")
    connection.execute(
        """INSERT INTO versions
        SELECT key, number, (SELECT key FROM pupils WHERE id = pupil), received, file_name, size, digest,
            coalesce(received > ? AND received <= extension, 0)
        FROM old_versions JOIN entrants ON entrants.name = old_versions.entrant""",
        (deadline,),
    )
    connection.execute(
        """INSERT INTO drafts (pupil, file_name, saved, source)
        SELECT key, file_name, saved, source FROM old_drafts JOIN pupils ON pupils.id = old_drafts.pupil"""
    )
    for digest, details in connection.execute("SELECT digest, CAST(details AS BLOB) FROM old_marks").fetchall():
        with suppress(ValueError):  # a damaged one is made again, as all of them are
            parts = from_data(list(map(converted_part, json.loads(details)["parts"])), tuple[PartScore, ...])
            insert_mark(connection, digest, Mark(parts, total_score(parts)), is_stale=True)


def _table(rows: list[list[Any]], entrants: dict[str, int]) -> Table:
    """A row was the rank, the bot, its score and win rate, whether it is bundled, its alias, and perhaps a count."""
    placings = [Placing(*row[:6], entrant=entrants.get(row[1]), title=row[1]) for row in rows]  # type: ignore[misc]
    return Table(placings, opponents=rows[0][6] if rows and len(rows[0]) > 6 else None)
