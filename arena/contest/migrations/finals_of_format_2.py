"""Gives each final of site format 2 its own record.

A finished final was a row of `site.db` and a folder. A stopped one was a setting and a store of scores. A folder may
also have no row, if an older `site.db` was restored. The final's store tells who played in each case.
"""

import json
import shutil
from contextlib import suppress
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

from arena.api.results import reading
from arena.contest import runs
from arena.contest.class_list import NO_KEY, Pupil
from arena.contest.contestants import Contestant, register_of
from arena.contest.database import Database
from arena.contest.final_folder import Basis, Final, FinalFolder
from arena.contest.finals import files_of_final
from arena.contest.folder import FIRST_ENTRIES, Folder, content_digest
from arena.contest.kept_finals import save_final, unused_number
from arena.contest.marking import Upload
from arena.contest.versions import EnteredVersion
from arena.entries.grouping import grouped
from arena.entries.register import Register, read_register, register_path
from arena.entries.roster.students import Student
from arena.errors import ArenaError
from arena.files import file_name, replace_file
from arena.standings.tables import Standings
from arena.store.database import STORE, connect, has_store
from arena.store.manifest import Manifest
from arena.store.serialising import from_data, to_data

Data = dict[str, Any]

_NO_BASIS = to_data(Basis({}, "", "", [], ""))


def convert(database: Database, folder: Folder) -> None:
    records = {number: json.loads(record) for number, record in database.rows("SELECT number, record FROM finals")}
    scores, games = folder.data / "final-scores", folder.data / "final"
    if has_store(scores):
        number = unused_number(folder, records)
        records[number], place = database.setting("begun_final") or {}, FinalFolder(folder.kept_final(number))
        shutil.copytree(scores, place.scores)
        place.playing.mkdir(exist_ok=True)
        for path in games.glob(f"{STORE}*"):
            shutil.copy(path, place.playing)
        database.set(wanted_final=number if database.setting("final_is_wanted") else None)
    with database.transaction() as connection:
        connection.execute("DELETE FROM finals")
        connection.execute("DELETE FROM settings WHERE name IN ('begun_final', 'final_is_wanted')")
    unlisted = [int(place.parent.name) for place in folder.finals.glob("*/results") if place.parent.name.isdecimal()]
    for number in {*records, *unlisted}:
        place = FinalFolder(folder.kept_final(number))
        if place.record.exists():  # it is of today's format, and is listed again when the site starts
            continue
        final = _converted(database, folder, place, number, records.get(number, {}))
        if records.get(number):
            save_final(database, place, final)
        else:
            replace_file(place.record, json.dumps(to_data(final)))
    for working_folder in (scores, games):
        shutil.rmtree(working_folder, ignore_errors=True)
    (folder.data / "final-progress.json").unlink(missing_ok=True)


def _converted(database: Database, folder: Folder, place: FinalFolder, number: int, old: Data) -> Final:
    store_folder = place.results if place.results.is_dir() else place.scores
    began = old.get("finished") or store_folder.stat().st_mtime
    deadline = database.setting("deadline")
    known = {"bot_lines": [], "game_files": [], "rule_sets": [], "basis": _NO_BASIS} | old
    added: Data = {"number": number, "name": "", "began": began, "contestants": []}
    final = from_data(known | added | {"deadline": deadline if deadline and deadline < began else None}, Final)
    final = replace(final, was_shown=bool(final.finished) or not old)  # it may have been revealed, and hidden again
    if not has_store(store_folder):
        return final
    with suppress(ArenaError):  # a damaged store says so when its grades are asked for
        with connect(store_folder, create=True):  # this migrates it, so that reading it needs no room on the disk
            pass
        with reading(store_folder) as store:
            final = replace(final, contestants=_contestants(database, place, store.manifest, final, old))
            if not old and store_folder == place.results:
                table = runs.table_of(Standings(store), final.contestants)
                with_matches = [each.name for each in store.manifest.rule_sets if each.has_matches]
                final = replace(final, finished=began, table=table, rule_sets=with_matches)
            _add_files(folder, place, final, store.manifest)
    return final


def _contestants(
    database: Database, place: FinalFolder, manifest: Manifest, final: Final, old: Data
) -> list[Contestant]:
    entrant_of = {int(pupil): entrant for pupil, entrant in old.get("entrant_of", {}).items()}
    rows = database.rows("SELECT id, name, team, key FROM pupils")
    pupils = [
        replace(pupil, entrant=entrant_of[pupil.key]) for pupil in starmap(Pupil, rows) if pupil.key in entrant_of
    ]
    aliases = dict(database.rows("SELECT key, alias FROM entrants"))
    by_alias = {alias: key for key, alias in aliases.items()}
    placed = {row.bot: row.alias for row in final.table.rows if row.entrant is not None}
    contestants = []
    for bot in manifest.bots:
        alias, students = bot.submission.alias or placed.get(bot.name), bot.submission.students
        if alias and students:
            entrant = by_alias.get(alias, NO_KEY)
            members = [_pupil(each, [pupil for pupil in pupils if pupil.entrant == entrant]) for each in students]
            number = old.get("versions", {}).get(str(entrant), 0)
            entry = _entry(database, place.entries / file_name(bot.name), final.basis.entries.get(entrant))
            flags = students[0].late, students[0].extension
            entered = entry and EnteredVersion(entrant, number, entry.file_name, entry.digest, *flags)
            contestants.append(
                Contestant(bot.name, students[0].team or students[0].name, alias, members, entered, False)
            )
    played = {pupil.id for each in contestants for pupil in each.pupils}
    taken = {pupil.key for each in contestants for pupil in each.pupils}
    others = [pupil for pupil in pupils if pupil.key not in taken]
    absent = [student for student in manifest.roster if student.id not in played]
    for name, some in grouped(absent, lambda student: student.team or student.id).items():
        members = [_pupil(each, others) for each in some]
        alias = aliases.get(members[0].entrant, name)
        contestants.append(Contestant(name, some[0].team or some[0].name, alias, members, None, some[0].excluded))
    return contestants


def _pupil(student: Student, candidates: list[Pupil]) -> Pupil:
    """The record had only keys, and the store has only the ids and names of its day."""
    same_name = [pupil for pupil in candidates if pupil.name == student.name]
    same_id = [pupil for pupil in same_name or candidates if pupil.id == student.id]
    known = next((found[0] for found in (same_id, same_name, candidates) if len(found) == 1), Pupil("", ""))
    return Pupil(student.id, student.name, student.team, known.key, known.entrant)


def _entry(database: Database, place: Path, digest: str | None) -> Upload | None:
    """The upload that played. It is written to its place if it is only in `site.db`."""
    query = "SELECT file_name, CAST(content AS BLOB) FROM versions JOIN uploads USING (digest) WHERE digest = ? LIMIT 1"
    for name, content in database.rows(query, digest):
        if not (place / name).exists():
            replace_file(place / name, content)
        return Upload(name, content)
    return next((Upload(path.name, path.read_bytes()) for path in place.glob("*") if path.is_file()), None)


def _add_files(folder: Folder, place: FinalFolder, final: Final, manifest: Manifest) -> None:
    """Add what it takes to play the final again. The teacher's own bots were not kept, so today's stand for them."""
    owners = register_of(final.contestants).owners
    if not register_path(place.entries).exists():
        replace_file(register_path(place.entries), Register(manifest.roster, owners).to_json())
    candidates = [place.config, folder.final, *folder.replaced.glob(f"*/{folder.final.name}")]
    digest = final.basis.config[:64] or content_digest(place.config)
    config = next((path for path in candidates if path.exists() and content_digest(path) == digest), None)
    if config is None:
        return
    register = read_register(folder.entries) or Register((), owners, FIRST_ENTRIES)
    files = files_of_final(folder.final, replace(register, owners=register.owners | owners), config.read_bytes())
    for name, content in files.items():
        if name == place.config.name or not (place.root / name).exists():
            replace_file(place.root / name, content)
