"""Converts site format 1. It knew pupils by their ids, and entrants by their folders' names."""

import json
import shutil
import sqlite3
from contextlib import suppress
from typing import Any

from arena.api.results import reading
from arena.config.lookup import find_config
from arena.contest.class_list import NO_KEY, TEACHER_ID, ClassList, Pupil
from arena.contest.codes import TEACHER
from arena.contest.database import Database, create_tables
from arena.contest.folder import FIRST_ENTRIES, Folder, content_digest
from arena.contest.migrations.rosters import students_by_entry
from arena.contest.versions import Versions
from arena.entries.register import Register
from arena.errors import ArenaError
from arena.files import file_name
from arena.text.language import LANGUAGES

_TABLES = ("settings", "codes", "entrants", "uploads", "versions", "marks", "drafts")
_STARTERS = {name.partition(".")[0] for name in FIRST_ENTRIES}
_COLUMNS = ("rank", "bot", "score", "win_rate", "bundled", "alias")  # a count of opponents may follow


def convert(database: Database, folder: Folder) -> None:
    """Nobody is on the class list after it, until reading roster.csv finds them again."""
    with database.transaction() as connection:
        for table in _TABLES:
            connection.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
        create_tables(connection)
        connection.execute("INSERT INTO settings SELECT * FROM old_settings")
        _copy_people(connection)
        _copy_work(connection, database.setting("deadline"))
        entrants = dict(database.rows("SELECT name, key FROM entrants WHERE key IN (SELECT entrant FROM versions)"))
        for name in ("ladder", "frozen_ladder"):
            rows = [row for row in database.setting(name) or [] if row[1] not in _STARTERS - entrants.keys()]
            database.set(**{name: _table(rows, entrants, titles={})})
        if database.setting("final"):
            connection.execute("INSERT INTO finals VALUES (1, ?)", [json.dumps(_final(database, folder, entrants))])
        connection.execute("DELETE FROM settings WHERE name IN ('final', 'final_is_revealed')")
        for table in _TABLES:
            connection.execute(f"DROP TABLE old_{table}")


def _final(database: Database, folder: Folder, entrants: dict[str, int]) -> dict[str, Any]:
    """There was one final, as a setting. It kept no record of its exclusions or its config, so today's count."""
    old, versions = database.setting("final"), Versions(database)
    listed = students_by_entry(folder, with_replaced=False)
    students, bot_lines = [student for some in listed.values() for student in some], []
    results = folder.data / "final"
    if results.is_dir():
        shutil.copytree(results, folder.kept_final(1) / "results", dirs_exist_ok=True)
    with suppress(ArenaError), reading(results) as store:
        students = list(store.manifest.roster)
    with suppress(ArenaError):
        bot_lines = [line.use for line in find_config(folder.final).bots]

    played = {entrants[name]: digest for name, digest in old["digests"].items() if name in entrants}
    barred = database.rows("SELECT name, key FROM entrants WHERE excluded ORDER BY key")
    excluded = [key for name, key in barred if name in listed and key not in played]
    register = Register((), {}, (*FIRST_ENTRIES, *entrants))
    pupils = dict(database.rows("SELECT id, key FROM pupils"))
    titles = {name: some[0].team or some[0].name for name, some in listed.items()}
    return {
        "number": 1,
        "finished": old["finished"],
        "table": _table(old["placings"], entrants, titles),
        "notices": dict.fromkeys(LANGUAGES, old["notices"]),
        "rule_sets": old["rule_sets"],
        "bot_lines": bot_lines,
        "basis": {
            "entries": played | {key: entry.digest for key, entry in versions.current().items() if key in excluded},
            "other_bots": folder.digest_of_bots(bot_lines, register),
            "class_list": ClassList([Pupil(each.id, each.name, each.team) for each in students]).digest,
            "excluded": excluded,
            "config": content_digest(folder.final),
        },
        "entrant_of": {
            pupils[each.id]: entrants[file_name(each.team or each.id)]
            for each in students
            if each.id in pupils and file_name(each.team or each.id) in entrants
        },
        "versions": {key: each.number for key in played for each in versions.of(key) if each.digest == played[key]},
        "is_revealed": bool(database.setting("final_is_revealed")),
    }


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
    connection.execute("INSERT INTO marks (digest, details) SELECT digest, details FROM old_marks")


def _table(rows: list[list[Any]], entrants: dict[str, int], titles: dict[str, str]) -> dict[str, Any]:
    placings = [dict(zip(_COLUMNS, row, strict=False)) for row in rows]
    for placing in placings:
        placing |= {"entrant": entrants.get(placing["bot"]), "title": titles.get(placing["bot"], placing["bot"])}
    return {"rows": placings, "opponents": rows[0][6] if rows and len(rows[0]) > 6 else None}
