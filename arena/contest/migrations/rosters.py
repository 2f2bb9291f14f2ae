"""The class lists that a folder holds, from which the migrations learn what format 1 did not store."""

from contextlib import suppress

from arena.config.lookup import find_config
from arena.contest.folder import Folder
from arena.entries.grouping import grouped
from arena.entries.roster.class_list import parse_roster
from arena.entries.roster.students import Student
from arena.errors import ArenaError
from arena.files import file_name


def students_by_entry(folder: Folder, with_replaced: bool) -> dict[str, list[Student]]:
    """Group the students by the name of their folder in `entries/`. The latest list that has a name counts."""
    encoding = find_config(folder.practice).encoding
    lists = []
    for path in sorted(folder.replaced.glob(f"*/{folder.roster.name}")) if with_replaced else ():
        with suppress(ArenaError):
            lists.append(parse_roster(path.read_bytes(), path.name, encoding))
    if folder.roster.exists():
        lists.append(parse_roster(folder.roster.read_bytes(), folder.roster.name, encoding))
    found: dict[str, list[Student]] = {}
    for students in lists:
        found |= grouped(students, lambda student: file_name(student.team or student.id))
    return found
