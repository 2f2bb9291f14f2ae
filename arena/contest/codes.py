"""The personal codes with which people sign in."""

import hashlib
import secrets
import unicodedata
from collections.abc import Iterable

import pandas as pd

from arena.contest.class_list import TEACHER_ID, Pupil
from arena.contest.database import Database
from arena.contest.folder import Folder
from arena.files import replace_file
from arena.reports.tables.exports import csv_bytes

TEACHER = -1  # a person is the teacher, or the key of a pupil

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # without 0, O, 1, I and L
_GROUPS = 3
_GROUP_LENGTH = 5  # 74 bits in all


class Codes:
    """A pupil who is taken off the class list keeps their code, so a slip still works if they are put back."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._load()

    def of(self, person: int) -> str:
        return self._codes[person]

    def owner(self, typed: str) -> int | None:
        return self._owners.get(_digest(typed))

    def issue_missing(self, people: Iterable[int]) -> None:
        if missing := [person for person in people if person not in self._codes]:
            self.issue(missing)

    def issue(self, people: Iterable[int]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO codes VALUES (?, ?)", [(each, _new()) for each in people])
        self._load()

    def write(self, folder: Folder, pupils: Iterable[Pupil]) -> None:
        people = [Pupil(TEACHER_ID, TEACHER_ID, key=TEACHER), *pupils]
        rows = [(person.id, person.name, self.of(person.key)) for person in people]
        content = csv_bytes(pd.DataFrame(rows, columns=["id", "name", "code"]), mark=True)
        if folder.codes.is_file() and folder.codes.read_bytes() == content:
            folder.codes.chmod(0o600)
            return
        draft = folder.data / folder.codes.name  # where nobody else can open it before its mode is set
        replace_file(draft, content)
        draft.chmod(0o600)
        draft.replace(folder.codes)

    def _load(self) -> None:
        self._codes: dict[int, str] = dict(self._database.rows("SELECT person, code FROM codes"))
        self._owners = {_digest(code): person for person, code in self._codes.items()}


def _new() -> str:
    groups = ["".join(secrets.choice(_ALPHABET) for _ in range(_GROUP_LENGTH)) for _ in range(_GROUPS)]
    return "-".join(groups)


def _digest(typed: str) -> bytes:
    """Case, spaces, dashes and full-width letters do not matter, and a look-up's time tells nothing of a code."""
    plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).upper()))
    return hashlib.sha256(plain.encode()).digest()
