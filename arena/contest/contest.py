"""The state of a contest, and the changes that pupils and the teacher make to it."""

import glob
import hashlib
import secrets
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath

from arena.children import Children
from arena.config.game_files import game_files_of
from arena.config.lookup import find_config
from arena.config.tournament import Config
from arena.contest.class_list import ClassList, Pupil, read_class_list, roster_bytes
from arena.contest.codes import TEACHER, Codes
from arena.contest.database import Database
from arena.contest.drafts import Drafts
from arena.contest.entrants import Entrants
from arena.contest.entry_files import EntryFiles
from arena.contest.folder import FIRST_ENTRIES, Folder, content_digest, stamp
from arena.contest.identities import ClassChanges, Entrant
from arena.contest.marking import Mark, Unfinished, Upload, mark_further
from arena.contest.marking_queue import MarkingQueue
from arena.contest.marks import Marks, marking_settings
from arena.contest.runs import Entry, Handover
from arena.contest.versions import Version, Versions
from arena.entries.register import Owners, Register
from arena.entries.roster.students import Student
from arena.entries.source.archives import is_clutter
from arena.errors import ArenaError
from arena.files import file_name, replace_file
from arena.text.language import _
from arena.text.wording import one_line

_LONGEST_STEM = 40
_LONGEST_SUFFIXES = 12


class Closed(ArenaError):
    """The deadline has passed."""


class Contest:
    def __init__(self, folder: Folder, database: Database, markers: Children) -> None:
        self.folder = folder
        self.database = database
        self._markers = markers
        self._lock = threading.RLock()  # for changes to who enters what
        if database.setting("secret") is None:
            database.set(secret=secrets.token_hex(32), salt=secrets.token_hex(16))
        self.salt = bytes.fromhex(database.setting("salt"))
        self.codes = Codes(database)
        self.entrants = Entrants(database, self.salt)
        self.versions = Versions(database)
        self.marks = Marks(database)
        self.drafts = Drafts(database)
        self.queue = MarkingQueue(self.versions, self._mark)
        self.class_list = ClassList()
        self.faults: dict[str, str] = {}  # by the job that failed
        self.mended: list[str] = []  # what was damaged, and has been made again
        self.files = EntryFiles(folder, self.versions, [self.entrants.get(key).name for key in self.versions.counts()])
        self._register = Register((), {})  # as it was last written
        self._stamps = {path: stamp(path) for path in (folder.practice, folder.roster)}
        self._load_practice()
        self._load_class_list()
        self.marks.look_for_damage()
        self.versions.look_for_damage()
        self._mend_uploads()
        self._export()

    def standing_still(self) -> AbstractContextManager[object]:
        """Meanwhile no entry, exclusion or class list changes."""
        return self._lock

    def follow_folder(self) -> None:
        """Take up what the teacher changed by hand. While a file is faulty, its last good state holds."""
        with self._lock:
            if any(stamp(path) != known for path, known in self._game_stamps.items()):
                self._stamps[self.folder.practice] = None  # a level's own game is part of the config
            self._follow(self.folder.practice, self._load_practice)
            self._follow(self.folder.roster, self._load_class_list)
            self._mend_uploads()
            if self.files.faults or self.files.were_touched():
                self._export()

    def deadline_of(self, entrant: Entrant) -> float | None:
        deadline: float | None = self.database.setting("deadline")
        return None if deadline is None else max(deadline, entrant.extension or deadline)

    def is_open_to(self, entrant: Entrant) -> bool:
        deadline = self.deadline_of(entrant)
        return deadline is None or time.time() <= deadline

    def check_open(self, entrant: int) -> None:
        if not self.is_open_to(self.entrants.get(entrant)):
            raise Closed(_("The deadline has passed, so your entry can no longer be changed."))

    def hand_in(self, entrant: int, sender: int, typed_name: str, content: bytes) -> int:
        """The new version's number. Once this returns, the upload is on the disk.

        The teacher may hand in at any time, and that version becomes the entry.
        """
        if sender != TEACHER:
            self.check_open(entrant)
        if not content.strip():
            raise ArenaError(_("This is empty. Write your bot, or choose the file that holds it."))
        with self._lock:
            deadline, extension = self.database.setting("deadline"), self.entrants.get(entrant).extension
            under_extension = bool(deadline and extension and deadline < time.time() <= extension)
            with self.queue.changing(), self.database.transaction():
                number = self.versions.add(entrant, sender, Upload(_safe_name(typed_name), content), under_extension)
                if sender == TEACHER:
                    self.entrants.change(entrant, "chosen", None)
            self._export()
        return number

    def choose(self, entrant: int, number: int | None) -> None:
        self.check_open(entrant)
        with self._lock:
            if number is not None and number not in {version.number for version in self.versions.of(entrant)}:
                raise ArenaError(_("There is no version {number}.", number=number))
            with self.queue.changing():
                self.entrants.change(entrant, "chosen", number)
            self._export()

    def exclude(self, entrant: int, is_excluded: bool) -> None:
        with self._lock:
            self.entrants.change(entrant, "excluded", is_excluded)
            self._export()

    def entries(self) -> dict[int, Version]:
        """The versions that play, by entrant."""
        playing = {key for key, entrant in self.entrants.all().items() if entrant.is_listed and not entrant.excluded}
        return {key: version for key, version in self.versions.current().items() if key in playing}

    def hand_over(self, config: Config, entries: Mapping[int, Version], with_scores: bool = False) -> Handover:
        """For a run of these entries. Their scores are the practice config's."""
        with self._lock:
            entrants = self.entrants.all()
            by_name = {}
            for key, version in entries.items():
                entrant = entrants[key]
                if entrant.is_listed and entrant.name in self._register.owners:
                    mark = self.marks.of(version, unless_stale=True) if with_scores else None
                    upload = self.versions.upload(version)
                    by_name[entrant.name] = Entry(key, entrant.title, upload, mark.parts if mark else ())
            if config.roster and config.roster.resolve() == self.folder.roster.resolve():
                config = replace(config, roster=None)  # the register has the class list
            others = self._register.others_in(self.folder.entries)
            return Handover(config, self.folder.entries, self._register, others, by_name, self.salt)

    def digest_of_bots(self, bot_lines: Sequence[str]) -> str:
        """Changes with the files that these lines of a config name, but for the pupils' own entries."""
        root, entries = self.folder.root, self.folder.entries
        with self._lock:
            others = [entries / name for name in self._register.others_in(entries)]
        named = [root / name for line in bot_lines for name in glob.glob(line, root_dir=root, recursive=True)]  # noqa: PTH207
        places = others + [path for path in named if not path.is_relative_to(entries)]
        files = [file for place in places for file in (place, *place.rglob("*")) if file.is_file()]
        digests = sorted((file.name, content_digest(file)) for file in files if "__pycache__" not in file.parts)
        return hashlib.sha256(ascii(digests).encode()).hexdigest()

    def changes_by(self, pupils: Sequence[Pupil]) -> ClassChanges:
        """What `set_class_list` would change. A pupil who has a key is that pupil, whatever else has changed."""
        as_saved = read_class_list(roster_bytes(pupils), self.folder.roster.name, self.practice)
        rows = [replace(row, key=pupil.key) for row, pupil in zip(as_saved, pupils, strict=False)]
        return self.entrants.changes_by(rows if len(rows) == len(pupils) else as_saved, self.versions.counts().keys())

    def set_class_list(self, pupils: Sequence[Pupil]) -> ClassChanges:
        with self._lock:
            changes = self.changes_by(pupils)
            if self.folder.roster.is_file():
                self.folder.keep_copy(self.folder.roster)
            replace_file(self.folder.roster, roster_bytes(changes.pupils))
            self._enrol(changes)
            self._export()
        return changes

    def unexplained_leavers(self) -> list[Pupil]:
        """Those who went from roster.csv, and not through the site, until the teacher has seen it."""
        keys = [key for key in self.database.setting("leavers") or [] if key not in self.class_list.by_key]
        return [pupil for pupil in map(self.entrants.pupil, keys) if pupil]

    def replace_code(self, person: int) -> None:
        with self._lock:
            self.codes.issue([person])
            self._write_codes(self.class_list)

    def _follow(self, path: Path, load: Callable[[], None]) -> None:
        found = stamp(path)
        if found == self._stamps[path] and path.name not in self.faults:
            return
        self._stamps[path] = found
        try:
            load()
            self.faults.pop(path.name, None)
        except (ArenaError, OSError) as error:
            self.faults[path.name] = error.text if isinstance(error, ArenaError) else str(error)
        self._export()

    def _load_practice(self) -> None:
        config = find_config(self.folder.practice)
        config.playable_rule_sets()
        self.marks.mark_under(marking_settings(config))
        self.practice = config
        self._game_stamps = {path: stamp(path) for path in game_files_of(config.rule_sets)}
        self.queue.start_over()

    def _load_class_list(self) -> None:
        path = self.folder.roster
        rows = read_class_list(path.read_bytes(), path.name, self.practice) if path.exists() else []
        changes = self.entrants.changes_by(rows, self.versions.counts().keys())
        if changes.removed:
            self.database.set(leavers=[pupil.key for pupil in self.unexplained_leavers() + changes.removed])
        self._enrol(changes)

    def _enrol(self, changes: ClassChanges) -> None:
        class_list = ClassList(changes.pupils)
        self.entrants.enrol(changes)
        self.codes.issue_missing([TEACHER, *class_list.by_key])
        self.class_list = class_list
        self._write_codes(class_list)
        if class_list.pupils:
            self.folder.name_roster_in_final()

    def _write_codes(self, class_list: ClassList) -> None:
        self.codes.write(self.folder, {key: (pupil.id, pupil.name) for key, pupil in class_list.by_key.items()})

    def _export(self) -> None:
        entrants, entries = self.entrants.all(), self.entries()
        if entries and not self.files.faults and not self.folder.entries.exists():
            self.mended.append(_("The folder entries was missing, and has been written again from site.db."))
        students = {}
        for key, pupil in self.class_list.by_key.items():
            is_late = pupil.entrant in entries and bool(entries[pupil.entrant].under_extension)
            excluded = entrants[pupil.entrant].excluded
            students[key] = Student(pupil.name, pupil.id, is_late, pupil.team, extension=is_late, excluded=excluded)
        owners = {
            entrants[key].name: Owners(entrants[key].alias, tuple(students[pupil.key] for pupil in members))
            for key, members in self.class_list.members.items()
            if key in entries
        }
        register = Register(tuple(students.values()), owners, FIRST_ENTRIES)
        self._register = self.files.write(register, {entrants[key].name: entries[key] for key in entries})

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

    def _mark(self, version: Version, so_far: Unfinished | None, is_abandoned: Callable[[], bool]) -> Unfinished | None:
        config = self.practice
        settings = marking_settings(config)
        if so_far and so_far.settings != settings:
            so_far = None
        job = partial(mark_further, self.versions.upload(version), config, settings, so_far)
        result = self._markers.call(job, is_abandoned=is_abandoned)
        if not isinstance(result, Mark):
            return result
        self.marks.keep(version, result, settings)
        return None


def _safe_name(typed: str) -> str:
    """It keeps the two last suffixes, as of `bot.py.txt`, however long the rest is."""
    path = PureWindowsPath(one_line(typed))  # some browsers send the whole path
    suffixes = "".join(path.suffixes[-2:])[-_LONGEST_SUFFIXES:]
    name = file_name(path.name.removesuffix(suffixes)[:_LONGEST_STEM] + suffixes)
    return name if name and not is_clutter(name) else file_name(f"bot{suffixes}")
