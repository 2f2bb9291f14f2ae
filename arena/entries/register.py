"""Entries whose owners are known, as a live contest's are. Nothing is guessed from their names.

The contest hands them to its runs as values. For the command line it writes them to a folder, with a register.
"""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from arena.entries.bot import Bot
from arena.entries.entry import entry
from arena.entries.roster.matching import RosterIndex
from arena.entries.roster.students import Student
from arena.entries.source.archives import files_in
from arena.errors import ArenaError
from arena.files import file_name
from arena.text.language import _


@dataclass(frozen=True)
class Owners:
    alias: str
    students: tuple[Student, ...]


@dataclass(frozen=True)
class Register:
    students: tuple[Student, ...]  # the whole class
    owners: dict[str, Owners]  # by the name of a bot, whose `file_name` is its folder's
    ignored: tuple[str, ...] = ()  # files and folders that are nobody's entry

    def to_json(self) -> str:
        return json.dumps(self, default=vars, ensure_ascii=False)

    def others_in(self, folder: Path) -> frozenset[str]:
        names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
        return frozenset(names - set(map(file_name, self.owners)) - set(self.ignored))


@dataclass(frozen=True)
class KnownEntries:
    folder: Path  # a line of `bots` that names it gets these bots
    register: Register
    bots: Mapping[str, Bot]
    others: frozenset[str]  # the names of what else lies in the folder, and is to be read as in any folder

    def accounts_for(self, path: Path) -> bool:
        inside = path.relative_to(self.folder).parts if path.is_relative_to(self.folder) else ()
        return bool(inside) and inside[0] not in self.others

    def owned_bots(self) -> list[Bot]:
        owners = self.register.owners
        return [
            bot.with_submission(students=owners[name].students, alias=owners[name].alias)
            for name, bot in self.bots.items()
        ]


def register_path(folder: Path) -> Path:
    return folder.parent / f"{folder.name}.register.json"


def read_register(folder: Path) -> Register | None:
    """Returns None if the folder has no register."""
    path = register_path(folder)
    if not os.path.isfile(path):  # noqa: PTH113 (unlike `Path.is_file`, it never raises)
        return None
    from cattrs import BaseValidationError, structure  # slow to import, and few folders have a register

    try:
        return structure(json.loads(path.read_bytes()), Register)
    except (OSError, ValueError, BaseValidationError):
        raise ArenaError(_("{path} is damaged. Start the contest's site, which writes it again.", path=path)) from None


def read_known_entries(folder: Path, encoding: str | None, notify: Callable[[str], None]) -> KnownEntries | None:
    register = read_register(folder)
    if register is None:
        return None
    bots = {}
    for name in register.owners:
        place = folder / file_name(name)
        if place.is_dir():
            bots[name] = entry(name, [file.moved(place.name, *file.parts) for file in files_in(place, encoding)])
    if missing := [name for name in register.owners if name not in bots]:
        notify(
            _(
                "{folder} lacks the entries of {names:and}. Start the contest's site, which writes them again.",
                folder=folder,
                names=missing,
            )
        )
    return KnownEntries(folder, register, bots, register.others_in(folder))


def with_roster(register: Register, roster: RosterIndex, notify: Callable[[str], None]) -> Register:
    """A config's own roster says who is in the class, and how their names and ids are written."""
    moved = []

    def as_listed(student: Student) -> Student:
        listed = roster.with_id(student.id)
        if len(listed) != 1:
            return student
        if listed[0].team != student.team:
            moved.append(listed[0].name)
        return replace(student, id=listed[0].id, name=listed[0].name)

    owners = {
        name: replace(each, students=tuple(map(as_listed, each.students))) for name, each in register.owners.items()
    }
    if moved:
        notify(
            _(
                "The roster gives {names:and} another team than the contest's site did. The site's teams count "
                "until you start it again.",
                names=moved,
            )
        )
    excluded = {listed for student in register.students if student.excluded for listed in roster.with_id(student.id)}
    students = tuple(replace(student, excluded=student in excluded) for student in roster.students)
    return replace(register, students=students, owners=owners)
