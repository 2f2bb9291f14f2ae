"""Converts site format 2, which may still hold what it took over from format 1."""

import json
import zlib
from importlib import resources

from arena.contest.database import Database
from arena.contest.folder import Folder, text_in
from arena.contest.handout import digest
from arena.contest.marking import Mark
from arena.contest.marks import insert_mark
from arena.contest.materials import HANDOUT
from arena.contest.migrations import finals_of_format_2
from arena.contest.migrations.rosters import students_by_entry
from arena.contest.versions import Versions
from arena.files import file_name, replace_file
from arena.store.migrations.format_3 import converted_part
from arena.store.scores import PartScore, total_score
from arena.store.serialising import from_data
from arena.text.language import LANGUAGES

_UNEDITED_HANDOUTS = ("51d8c17b", "20eea045")  # digests of those that could not follow practice.yaml


def convert(database: Database, folder: Folder) -> None:
    _convert_marks(database)
    _name_ladder_versions(database)
    _find_members(database, folder)
    _renew_handout(folder)
    _add_notes(folder)
    finals_of_format_2.convert(database, folder)


def _convert_marks(database: Database) -> None:
    """Old marks are shown until they have been made again. A damaged one is left out."""
    rows = database.rows("SELECT digest, score, CAST(details AS BLOB), checksum FROM marks")
    with database.transaction() as connection:
        connection.execute("DELETE FROM marks")
        connection.execute("DELETE FROM settings WHERE name IN ('marked_under', 'ladder_state')")
        for upload, score, details, checksum in rows:
            if checksum not in (None, zlib.crc32(ascii((upload, score, details)).encode())):  # format 1 had none
                continue
            try:
                parts = tuple(from_data(converted_part(part), PartScore) for part in json.loads(details)["parts"])
            except (ValueError, LookupError):
                continue
            insert_mark(connection, upload, Mark(parts, total_score(parts) if score is None else score), is_stale=True)


def _name_ladder_versions(database: Database) -> None:
    """A row stood for the current entry. A frozen one that had no score yet now gets that entry's."""
    entries = Versions(database).current()
    for name in ("ladder", "frozen_ladder"):
        table = database.setting(name)
        for row in table["rows"] if table else ():
            if entry := entries.get(row["entrant"]):
                row |= {"version": entry.digest, "awaits_games": row["score"] is None and row["win_rate"] is None}
        database.set(**{name: table})


def _find_members(database: Database, folder: Folder) -> None:
    """An entrant that has not been listed since format 1 has no members. Its name and its versions tell them."""
    entrants = database.rows("SELECT key, name FROM entrants WHERE members = '[]'")
    listed = students_by_entry(folder, with_replaced=True) if entrants else {}
    pupils = dict(database.rows("SELECT id, key FROM pupils ORDER BY key DESC"))
    alone = {file_name(pupil_id): key for pupil_id, key in pupils.items()}
    for key, name in entrants:
        if students := listed.get(name):
            is_team, members = bool(students[0].team), [pupils[each.id] for each in students if each.id in pupils]
        elif name in alone:
            is_team, members = False, [alone[name]]
        else:
            senders = database.rows("SELECT DISTINCT sender FROM versions WHERE entrant = ? AND sender > 0", key)
            is_team, members = True, [sender for (sender,) in senders]
        with database.transaction() as connection:
            query = "UPDATE entrants SET is_team = ?, members = ? WHERE key = ?"
            connection.execute(query, (is_team, json.dumps(members), key))


def _renew_handout(folder: Folder) -> None:
    path = folder.root / HANDOUT
    if digest(text_in(path)) in _UNEDITED_HANDOUTS:
        folder.keep_copy(path)
        replace_file(path, (resources.files("arena") / "contest" / "templates" / HANDOUT).read_bytes())


def _add_notes(folder: Folder) -> None:
    """A final of format 1 has its feedback only in the language of its reports."""
    for note in folder.data.glob("finals/*/results/feedback/*.md"):
        for tag in LANGUAGES:
            if not (path := note.parents[2] / "notes" / tag / note.name).exists():
                replace_file(path, note.read_bytes())
