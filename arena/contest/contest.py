"""The parts of a contest, and the changes to who enters what."""

import math
import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PureWindowsPath
from typing import Literal

from arena.background.children import Children
from arena.config.tournament import Config
from arena.contest.class_list import ClassList, Pupil, read_class_list, roster_bytes
from arena.contest.codes import TEACHER, Codes
from arena.contest.contestants import Contestant
from arena.contest.database import Database
from arena.contest.drafts import Drafts
from arena.contest.entrants import Entrants
from arena.contest.entry_files import EntryFiles
from arena.contest.folder import Folder, stamp
from arena.contest.followed_file import FollowedFile
from arena.contest.identities import ClassChanges, Rulings
from arena.contest.marking import Upload
from arena.contest.marks import Marks
from arena.contest.practice import Practice
from arena.contest.versions import Version, Versions
from arena.entries.source.archives import is_clutter
from arena.errors import ArenaError
from arena.files import file_name, replace_file
from arena.text.language import _
from arena.text.wording import one_line

_LONGEST_STEM = 40
_LONGEST_SUFFIXES = 12


class Closed(ArenaError):
    """The deadline has passed."""


class Outdated(ArenaError):
    """A form was made from files that have changed since."""


class Contest:
    def __init__(self, folder: Folder, database: Database, markers: Children) -> None:
        self.folder = folder
        self.database = database
        self.lock = threading.RLock()  # while it is held, no entry, exclusion or class list changes
        if database.setting("secret") is None:
            database.set(secret=secrets.token_hex(32), salt=secrets.token_hex(16))
        self.salt = bytes.fromhex(database.setting("salt"))
        self.codes = Codes(database)
        self.entrants = Entrants(database, self.salt)
        self.versions = Versions(database)
        self.marks = Marks(database)
        self.drafts = Drafts(database)
        self._practice = Practice(folder.practice, self.versions, self.marks, markers)
        self.queue = self._practice.queue
        self.class_list = ClassList()
        self.faults: dict[str, str] = {}  # by the job that failed
        self.mended: list[str] = []  # what was damaged, and has been made again
        self.files = EntryFiles(folder, self.versions, self.entrants.all().values(), self.mended.append)
        self.practice_file = self._practice.file
        self.roster_file = FollowedFile(partial(stamp, folder.roster), self._load_roster)
        for file in (self.practice_file, self.roster_file):
            file.refresh()
            if file.fault:
                raise ArenaError(file.fault)
        self.marks.look_for_damage()
        self.versions.look_for_damage()
        self.files.mend_uploads()
        self._export()

    @property
    def practice(self) -> Config:
        return self._practice.config

    @property
    def practice_number(self) -> int:
        return self._practice.number

    def follow_folder(self) -> None:
        """Take up what the teacher changed by hand. While a file is faulty, its last good state holds."""
        with self.lock:
            were_read = [self.practice_file.refresh(), self.roster_file.refresh()]
            self.files.mend_uploads()
            if any(were_read) or self.files.faults or self.files.were_touched():
                self._export()

    def check_open(self, entrant: int) -> None:
        if not self.entrants.get(entrant).is_open:
            raise Closed(_("The deadline has passed, so your entry can no longer be changed."))

    def hand_in(self, entrant: int, sender: int, typed_name: str, content: bytes) -> int:
        """Return the new version's number. Once this returns, the upload is on the disk.

        The teacher may hand in at any time, and that version becomes the entry.
        """
        if sender != TEACHER:
            self.check_open(entrant)
        if not content.strip():
            raise ArenaError(_("This is empty. Write your bot, or choose the file that holds it."))
        with self.lock:
            own = self.entrants.get(entrant)
            under_extension = (own.common_deadline or math.inf) < time.time() <= (own.extension or 0)
            with self.queue.changing(), self.database.transaction():
                number = self.versions.add(entrant, sender, Upload(_safe_name(typed_name), content), under_extension)
                if sender == TEACHER:
                    self.entrants.change(entrant, "chosen", None)
            self._export()
        return number

    def choose(self, entrant: int, number: int | None) -> None:
        self.check_open(entrant)
        with self.lock:
            if number is not None and number not in {version.number for version in self.versions.of(entrant)}:
                raise ArenaError(_("There is no version {number}.", number=number))
            with self.queue.changing():
                self.entrants.change(entrant, "chosen", number)
            self._export()

    def entries(self) -> dict[int, Version]:
        """The versions that play, by entrant."""
        playing = {key for key, entrant in self.entrants.all().items() if entrant.is_listed and not entrant.excluded}
        return {key: version for key, version in self.versions.current().items() if key in playing}

    def contestants(self) -> list[Contestant]:
        """The class as it stands, with lateness by today's deadline."""
        entrants, entries = self.entrants.all(), self.entries()
        found = []
        for key, pupils in self.class_list.members.items():
            entrant = entrants[key]
            entry = entries[key].entered(entrant.common_deadline, entrant.extension) if key in entries else None
            found.append(Contestant(entrant.name, entrant.title, entrant.alias, pupils, entry, bool(entrant.excluded)))
        return found

    def set_deadline(self, moment: float | None) -> None:
        with self.lock:
            self.database.set(deadline=moment)
            self._export()

    def change(self, entrant: int, column: Literal["extension", "excluded"], value: object) -> None:
        with self.lock:
            self.entrants.change(entrant, column, value)
            self._export()

    def changes_by(self, pupils: Sequence[Pupil], rulings: Rulings | None = None) -> ClassChanges:
        """What `set_class_list` would change. A pupil who has a key is that pupil, whatever else has changed."""
        as_saved = read_class_list(roster_bytes(pupils), self.folder.roster.name, self.practice)
        rows = [replace(row, key=pupil.key) for row, pupil in zip(as_saved, pupils, strict=False)]
        return self.entrants.changes_by(rows if len(rows) == len(pupils) else as_saved, rulings or {})

    def set_class_list(self, pupils: Sequence[Pupil]) -> ClassChanges:
        with self.lock:
            changes = self.changes_by(pupils)
            self.folder.keep_copy(self.folder.roster)
            replace_file(self.folder.roster, roster_bytes(changes.pupils))
            self._enrol(changes)
            self._export()
        return changes

    def unexplained_leavers(self) -> list[Pupil]:
        """The pupils who went from roster.csv, and not through the site, until the teacher has seen it."""
        keys = self.database.setting("leavers") or []
        return [pupil for pupil in self.entrants.pupils(is_listed=False) if pupil.key in keys]

    def replace_code(self, person: int) -> None:
        with self.lock:
            self.codes.issue([person])
            self.codes.write(self.folder, self.class_list.pupils.values())

    def _load_roster(self) -> None:
        """If the file leaves it open who is who, the class stays as it was."""
        path = self.folder.roster
        rows = read_class_list(path.read_bytes(), path.name, self.practice) if path.exists() else []
        changes = self.entrants.changes_by(rows, {})
        if changes.undecided:
            self._enrol(self.entrants.changes_by(self.entrants.pupils(is_listed=True), {}))
            self.faults[path.name] = _(
                "roster.csv gives new ids to pupils who share a name: {names:and 5}. The earlier list holds until you "
                "upload that file under Class list, and say who is who.",
                names=sorted({pupil.name for pupil in changes.undecided}),
            )
            return
        if changes.removed:
            self.database.set(leavers=[pupil.key for pupil in self.unexplained_leavers() + changes.removed])
        self._enrol(changes)

    def _enrol(self, changes: ClassChanges) -> None:
        self.entrants.enrol(changes)
        self.codes.issue_missing([TEACHER, *(pupil.key for pupil in changes.pupils)])
        self.class_list = ClassList(changes.pupils)
        self.faults.pop(self.folder.roster.name, None)
        self.codes.write(self.folder, changes.pupils)
        if changes.pupils:
            self.folder.name_roster_in_final()

    def _export(self) -> None:
        self.register = self.files.write(self.contestants())


def _safe_name(typed: str) -> str:
    """The name keeps its two last suffixes, as of `bot.py.txt`, however long the rest is."""
    path = PureWindowsPath(one_line(typed))  # some browsers send the whole path
    suffixes = "".join(path.suffixes[-2:])[-_LONGEST_SUFFIXES:]
    name = file_name(path.name.removesuffix(suffixes)[:_LONGEST_STEM] + suffixes)
    return name if name and not is_clutter(name) else file_name(f"bot{suffixes}")
