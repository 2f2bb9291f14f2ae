"""Keeps the class list, `roster.csv` and the pupils' codes in step."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from arena.contest.class_list import ClassList, Pupil, read_class_list, roster_bytes
from arena.contest.codes import TEACHER, Codes
from arena.contest.database import Database
from arena.contest.entrants import Entrants
from arena.contest.folder import Folder
from arena.contest.identities import ClassChanges, Rulings
from arena.contest.practice import Practice
from arena.contest.versions import Versions
from arena.files import replace_file


@dataclass
class Enrolment:
    folder: Folder
    database: Database
    entrants: Entrants
    versions: Versions
    codes: Codes
    practice: Practice
    lock: AbstractContextManager[object]
    class_list: ClassList = field(default_factory=ClassList)

    def load(self) -> None:
        """Take up `roster.csv` as it is now."""
        path = self.folder.roster
        rows = read_class_list(path.read_bytes(), path.name, self.practice.config) if path.exists() else []
        changes = self.entrants.changes_by(rows, self.versions.counts().keys())
        if changes.removed:
            self.database.set(leavers=[pupil.key for pupil in self.unexplained_leavers() + changes.removed])
        self._enrol(changes)

    def changes_by(self, pupils: Sequence[Pupil], rulings: Rulings | None = None) -> ClassChanges:
        """What `save` would change. A pupil who has a key is that pupil, whatever else has changed."""
        as_saved = read_class_list(roster_bytes(pupils), self.folder.roster.name, self.practice.config)
        rows = [replace(row, key=pupil.key) for row, pupil in zip(as_saved, pupils, strict=False)]
        with_versions = self.versions.counts().keys()
        return self.entrants.changes_by(rows if len(rows) == len(pupils) else as_saved, with_versions, rulings)

    def save(self, pupils: Sequence[Pupil]) -> ClassChanges:
        changes = self.changes_by(pupils)
        if self.folder.roster.is_file():
            self.folder.keep_copy(self.folder.roster)
        replace_file(self.folder.roster, roster_bytes(changes.pupils))
        self._enrol(changes)
        return changes

    def unexplained_leavers(self) -> list[Pupil]:
        """The pupils who went from roster.csv, and not through the site, until the teacher has seen it."""
        keys = [key for key in self.database.setting("leavers") or [] if key not in self.class_list.by_key]
        return [pupil for pupil in map(self.entrants.pupil, keys) if pupil]

    def replace_code(self, person: int) -> None:
        with self.lock:
            self.codes.issue([person])
            self._write_codes()

    def _enrol(self, changes: ClassChanges) -> None:
        class_list = ClassList(changes.pupils)
        self.entrants.enrol(changes)
        self.codes.issue_missing([TEACHER, *class_list.by_key])
        self.class_list = class_list
        self._write_codes()
        if class_list.pupils:
            self.folder.name_roster_in_final()

    def _write_codes(self) -> None:
        self.codes.write(self.folder, {key: (pupil.id, pupil.name) for key, pupil in self.class_list.by_key.items()})
