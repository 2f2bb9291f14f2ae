"""The state of a contest, and the changes that pupils and the teacher make to it."""

import hashlib
import secrets
import threading
import time
from functools import partial
from pathlib import PureWindowsPath

from arena.config.lookup import find_config
from arena.config.tournament import Config
from arena.contest.bot_children import BotChildren
from arena.contest.class_list import ClassList, Pupil, read_class_list, roster_bytes
from arena.contest.codes import TEACHER, Codes
from arena.contest.database import Database
from arena.contest.drafts import Drafts
from arena.contest.entrants import Entrant, Entrants
from arena.contest.entry_files import write_entry
from arena.contest.folder import Folder, stamp
from arena.contest.marking import Upload, mark_upload
from arena.contest.marking_queue import MarkingQueue
from arena.contest.versions import Version, Versions
from arena.entries.source.archives import is_clutter
from arena.errors import ArenaError
from arena.files import file_name, replace_file
from arena.text.language import _
from arena.text.wording import one_line
from arena.version import VERSION

_LONGEST_STEM = 40
_LONGEST_SUFFIX = 10


class Closed(ArenaError):
    """The deadline has passed."""


class Contest:
    def __init__(self, folder: Folder, database: Database, markers: BotChildren) -> None:
        self.folder = folder
        self.database = database
        self._markers = markers
        self._lock = threading.RLock()  # for changes that touch both the database and the folder
        if database.setting("secret") is None:
            database.set(secret=secrets.token_hex(32), salt=secrets.token_hex(16))
        self.salt = bytes.fromhex(database.setting("salt"))
        self.codes = Codes(database)
        self.entrants = Entrants(database, self.salt)
        self.versions = Versions(database)
        self.drafts = Drafts(database)
        self.queue = MarkingQueue(self.versions, self._mark)
        self.class_list = ClassList()
        self.faults: dict[str, str] = {}  # by the job that failed
        self._written: dict[str, str | None] = {}  # the digest of what lies in entries/, by entrant
        self._entries_are_held = False
        self._stamps = {path: stamp(path) for path in (folder.practice, folder.roster)}
        self._load_practice()
        self._load_class_list()
        self.write_entries()

    def follow_folder(self) -> None:
        """Take up what the teacher changed by hand. While a file is faulty, its last good state holds."""
        with self._lock:
            for path, load in (
                (self.folder.practice, self._load_practice),
                (self.folder.roster, self._load_class_list),
            ):
                found = stamp(path)
                if found != self._stamps[path] or path.name in self.faults:
                    self._stamps[path] = found
                    try:
                        load()
                        self.faults.pop(path.name, None)
                    except (ArenaError, OSError) as error:
                        self.faults[path.name] = _reason(error)
            self.write_entries()

    def deadline_of(self, entrant: Entrant) -> float | None:
        deadline: float | None = self.database.setting("deadline")
        return None if deadline is None else max(deadline, entrant.extension or deadline)

    def is_open_to(self, entrant: Entrant) -> bool:
        deadline = self.deadline_of(entrant)
        return deadline is None or time.time() <= deadline

    def hand_in(self, pupil: Pupil, typed_name: str, content: bytes) -> int:
        """The new version's number. Once this returns, the upload is on the disk."""
        self.check_open(pupil.entrant)
        if not content.strip():
            raise ArenaError(_("This is empty. Write your bot, or choose the file that holds it."))
        number = self.versions.add(pupil.entrant, pupil.id, Upload(_safe_name(typed_name), content))
        self.queue.wake()
        self.write_entries()
        return number

    def choose(self, entrant: str, number: int | None) -> None:
        self.check_open(entrant)
        if number is not None and number not in {version.number for version in self.versions.of(entrant)}:
            raise ArenaError(_("There is no version {number}.", number=number))
        self.entrants.change(entrant, "chosen", number)
        self.write_entries()

    def exclude(self, entrant: str, is_excluded: bool) -> None:
        self.entrants.change(entrant, "excluded", is_excluded)
        self.write_entries()

    def entries(self) -> dict[str, Version]:
        """The versions that play, by entrant."""
        entrants = self.entrants.all()
        return {
            name: version
            for name, version in self.versions.current().items()
            if name in self.class_list.members and not entrants[name].excluded
        }

    def write_entries(self) -> None:
        """What cannot be written now is safe in the database, and is tried again."""
        with self._lock:
            if self._entries_are_held:
                return
            entries = self.entries()
            try:
                for name in self.versions.counts():
                    version = entries.get(name)
                    digest = version.digest if version else None
                    if name not in self._written or self._written[name] != digest:
                        upload = self.versions.upload(version) if version else None
                        write_entry(self.folder, name, upload, self.versions.holds)
                        self._written[name] = digest
                self.faults.pop("entries", None)
            except (ArenaError, OSError) as error:
                self.faults["entries"] = _reason(error)

    def hold_entries(self) -> None:
        """Bring `entries/` up to date, and leave it alone until `release_entries`."""
        with self._lock:
            self._written.clear()
            self.write_entries()
            if "entries" in self.faults:
                raise ArenaError(self.faults["entries"])
            self._entries_are_held = True

    def release_entries(self) -> None:
        self._entries_are_held = False

    def set_class_list(self, pupils: list[Pupil]) -> None:
        content = roster_bytes(pupils)
        read_class_list(content, self.folder.roster.name, self.practice)
        with self._lock:
            if self.folder.roster.is_file():
                self.folder.keep_copy(self.folder.roster)
            replace_file(self.folder.roster, content)
            self._load_class_list()
            self.write_entries()

    def replace_code(self, person: str) -> None:
        with self._lock:
            self.codes.issue([person])
            self._write_codes(self.class_list)

    def check_open(self, entrant: str) -> None:
        if not self.is_open_to(self.entrants.get(entrant)):
            raise Closed(_("The deadline has passed, so your entry can no longer be changed."))

    def _load_practice(self) -> None:
        config = find_config(self.folder.practice)
        config.playable_rule_sets()
        self.versions.mark_under(marking_settings(config))
        self.practice = config
        self.queue.retry_held()

    def _load_class_list(self) -> None:
        path = self.folder.roster
        class_list = read_class_list(path.read_bytes(), path.name, self.practice) if path.exists() else ClassList()
        self.codes.issue_missing([TEACHER, *class_list.pupils])
        self.entrants.add_missing(class_list.members)
        self.class_list = class_list
        self._write_codes(class_list)
        if class_list.pupils:
            self.folder.name_roster_in_final()

    def _write_codes(self, class_list: ClassList) -> None:
        self.codes.write(self.folder, {pupil.id: pupil.name for pupil in class_list.pupils.values()})

    def _mark(self, version: Version) -> None:
        config = self.practice
        mark = self._markers.run(partial(mark_upload, self.versions.upload(version), config))
        self.versions.keep_mark(version, mark, marking_settings(config))


def marking_settings(config: Config) -> str:
    """A digest of all that a score depends on, besides the bot."""
    settings = (VERSION, config.seed, config.rule_sets, config.limits, config.encoding, config.confine == "off")
    return hashlib.sha256(ascii(settings).encode()).hexdigest()


def _safe_name(typed: str) -> str:
    path = PureWindowsPath(one_line(typed))  # some browsers send the whole path
    name = file_name(path.stem[:_LONGEST_STEM] + path.suffix[:_LONGEST_SUFFIX])
    return name if name and not is_clutter(name) else f"bot{path.suffix[:_LONGEST_SUFFIX]}"


def _reason(error: ArenaError | OSError) -> str:
    return error.text if isinstance(error, ArenaError) else str(error)
