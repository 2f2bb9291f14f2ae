"""The parts of a contest, and the changes to who enters what."""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from arena.background.children import Children
from arena.config.tournament import Config
from arena.contest.class_list import ClassList, Pupil
from arena.contest.codes import TEACHER, Codes
from arena.contest.contestants import Contestant, EnteredVersion, register_of
from arena.contest.database import Database
from arena.contest.deadlines import Deadlines
from arena.contest.drafts import Drafts
from arena.contest.enrolment import Enrolment
from arena.contest.entrants import Entrants
from arena.contest.entry_files import EntryFiles
from arena.contest.folder import FIRST_ENTRIES, Folder, stamp
from arena.contest.identities import ClassChanges
from arena.contest.marking import Upload
from arena.contest.marks import Marks
from arena.contest.named_files import config_stamps
from arena.contest.practice import Practice
from arena.contest.versions import Version, Versions
from arena.entries.register import Register
from arena.entries.source.archives import is_clutter
from arena.errors import ArenaError, message_of
from arena.files import file_name
from arena.text.language import _
from arena.text.wording import one_line

_RESTS_PER_READING = 100  # of a faulty file
_LONGEST_STEM = 40
_LONGEST_SUFFIXES = 12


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
        self.deadlines = Deadlines(database, self.entrants)
        self._stamps: dict[Path, object] = {
            folder.practice: config_stamps(folder.practice),
            folder.roster: stamp(folder.roster),
        }
        self._retry_times: dict[Path, float] = {}
        self._practice = Practice(folder.practice, self.versions, self.marks, markers)
        self.queue = self._practice.queue
        self.enrolment = Enrolment(
            folder, database, self.entrants, self.versions, self.codes, self._practice, self.lock
        )
        self.faults: dict[str, str] = {}  # by the job that failed
        self.mended: list[str] = []  # what was damaged, and has been made again
        self.files = EntryFiles(folder, self.versions, [self.entrants.get(key).name for key in self.versions.counts()])
        self.register = Register((), {})  # as it was last written
        self.enrolment.load()
        self.marks.look_for_damage()
        self.versions.look_for_damage()
        self._mend_uploads()
        self._export()

    @property
    def practice(self) -> Config:
        return self._practice.config

    @property
    def practice_number(self) -> int:
        return self._practice.number

    @property
    def class_list(self) -> ClassList:
        return self.enrolment.class_list

    def follow_folder(self) -> None:
        """Take up what the teacher changed by hand. While a file is faulty, its last good state holds."""
        with self.lock:
            practice, roster = self.folder.practice, self.folder.roster
            self._follow(practice, config_stamps(practice), self._practice.load)
            self._follow(roster, stamp(roster), self.enrolment.load)
            self._mend_uploads()
            if self.files.faults or self.files.were_touched():
                self._export()

    def hand_in(self, entrant: int, sender: int, typed_name: str, content: bytes) -> int:
        """Return the new version's number. Once this returns, the upload is on the disk.

        The teacher may hand in at any time, and that version becomes the entry.
        """
        if sender != TEACHER:
            self.deadlines.check_open(entrant)
        if not content.strip():
            raise ArenaError(_("This is empty. Write your bot, or choose the file that holds it."))
        with self.lock:
            under_extension = self.deadlines.is_in_extension(entrant)
            with self.queue.changing(), self.database.transaction():
                number = self.versions.add(entrant, sender, Upload(_safe_name(typed_name), content), under_extension)
                if sender == TEACHER:
                    self.entrants.change(entrant, "chosen", None)
            self._export()
        return number

    def choose(self, entrant: int, number: int | None) -> None:
        self.deadlines.check_open(entrant)
        with self.lock:
            if number is not None and number not in {version.number for version in self.versions.of(entrant)}:
                raise ArenaError(_("There is no version {number}.", number=number))
            with self.queue.changing():
                self.entrants.change(entrant, "chosen", number)
            self._export()

    def exclude(self, entrant: int, is_excluded: bool) -> None:
        with self.lock:
            self.entrants.change(entrant, "excluded", is_excluded)
            self._export()

    def entries(self) -> dict[int, Version]:
        """The versions that play, by entrant."""
        playing = {key for key, entrant in self.entrants.all().items() if entrant.is_listed and not entrant.excluded}
        return {key: version for key, version in self.versions.current().items() if key in playing}

    def contestants(self) -> list[Contestant]:
        """The class as it stands, with lateness by today's deadline."""
        entrants, entries, deadline = self.entrants.all(), self.entries(), self.database.setting("deadline")
        found = []
        for key, pupils in self.class_list.members.items():
            entrant = entrants[key]
            entry = EnteredVersion.of(entries[key], entrant, deadline) if key in entries else None
            found.append(Contestant(entrant.name, entrant.title, entrant.alias, pupils, entry, entrant.excluded))
        return found

    def set_deadline(self, moment: float | None) -> None:
        with self.lock:
            self.database.set(deadline=moment)
            self._export()

    def extend(self, entrant: int, moment: float | None) -> None:
        with self.lock:
            self.entrants.change(entrant, "extension", moment)
            self._export()

    def set_class_list(self, pupils: Sequence[Pupil]) -> ClassChanges:
        with self.lock:
            changes = self.enrolment.save(pupils)
            self._export()
        return changes

    def _follow(self, path: Path, stamps: object, load: Callable[[], None]) -> None:
        """A faulty file is read again even if it has not changed, but seldom if it takes long to fail."""
        is_due = path.name in self.faults and time.monotonic() > self._retry_times[path]
        if stamps == self._stamps[path] and not is_due:
            return
        self._stamps[path] = stamps
        began = time.monotonic()
        try:
            load()
            self.faults.pop(path.name, None)
        except (ArenaError, OSError) as error:
            self.faults[path.name] = message_of(error)
            self._retry_times[path] = began + _RESTS_PER_READING * (time.monotonic() - began)
        self._export()

    def _export(self) -> None:
        entrants, entries = self.entrants.all(), self.entries()
        if entries and not self.files.faults and not self.folder.entries.exists():
            self.mended.append(_("The folder entries was missing, and has been written again from site.db."))
        register = replace(register_of(self.contestants()), ignored=FIRST_ENTRIES)
        self.register = self.files.write(register, {entrants[key].name: entries[key] for key in entries})

    def _mend_uploads(self) -> None:
        for version in list(self.versions.damaged.values()):
            if upload := self.files.copy_of(version):
                self.versions.keep(upload)
                self.mended.append(
                    _(
                        "Version {number} of {name} was damaged in site.db, and has been restored from its copy.",
                        number=version.number,
                        name=self.entrants.get(version.entrant).title,
                    )
                )


def _safe_name(typed: str) -> str:
    """The name keeps its two last suffixes, as of `bot.py.txt`, however long the rest is."""
    path = PureWindowsPath(one_line(typed))  # some browsers send the whole path
    suffixes = "".join(path.suffixes[-2:])[-_LONGEST_SUFFIXES:]
    name = file_name(path.name.removesuffix(suffixes)[:_LONGEST_STEM] + suffixes)
    return name if name and not is_clutter(name) else file_name(f"bot{suffixes}")
