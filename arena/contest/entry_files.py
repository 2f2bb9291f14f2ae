"""Writes the entries to `entries/`, with their register, so that the command line plays the same contest.

That copy is an export. The contest's own runs get their entries as values.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from arena.contest.contestants import Contestant, register_of
from arena.contest.folder import FIRST_ENTRIES, Folder, stamp
from arena.contest.identities import Entrant
from arena.contest.marking import upload_at
from arena.contest.versions import EnteredVersion, Versions
from arena.entries.grouping import grouped
from arena.entries.register import Register, read_register, register_path
from arena.errors import ArenaError, cannot_use
from arena.files import file_name, replace_file
from arena.text.language import _


class EntryFiles:
    def __init__(
        self, folder: Folder, versions: Versions, entrants: Iterable[Entrant], notify: Callable[[str], None]
    ) -> None:
        """`notify` is told of each repair."""
        self._folder = folder
        self._versions = versions
        self._notify = notify
        # By folder: its digest, if that is known. An earlier server may have written for anybody who has versions.
        self._written = {file_name(entrant.name): "" for entrant in entrants if entrant.has_versions}
        self._earlier_owners: dict[str, str] = {}  # by folder: the alias of the entrant whose file that server wrote
        with suppress(ArenaError):
            if earlier := read_register(folder.entries):
                self._earlier_owners = {file_name(name): owners.alias for name, owners in earlier.owners.items()}
        self._written |= dict.fromkeys(self._earlier_owners, "")
        self._register: Register | None = None
        self._stamps: object = None
        self.faults: list[str] = []

    def were_touched(self) -> bool:
        """Has something come into the folder or gone from it since the last `write`, or is the register changed?"""
        return self._stamps != self._stamps_now()

    def write(self, contestants: list[Contestant]) -> Register:
        """Write the entries, and return their register. One that fails stops no other, and is tried again next time."""
        entries = {file_name(each.name): each.entry for each in contestants if each.entry}
        if entries and not self.faults and not self._folder.entries.exists():
            self._notify(_("The folder entries was missing, and has been written again from site.db."))
        if self.were_touched():  # then every file is looked at
            self._written = dict.fromkeys(self._written, "")
            self._register = None
        faults: list[str] = []
        outdated = [name for name in self._written if name not in entries]
        outdated += [name for name, version in entries.items() if self._written.get(name) != version.digest]
        namesakes = self._loose_files() if outdated else {}
        for name in outdated:
            self._written[name] = ""
            with _noting(faults):
                self._write_entry(name, entries.get(name), namesakes.get(name, []))
        leftovers = [name for name in self._written if name not in entries]
        register = replace(register_of(contestants), ignored=(*FIRST_ENTRIES, *leftovers))
        if register != self._register:
            with _noting(faults):
                self._folder.entries.mkdir(exist_ok=True)
                replace_file(register_path(self._folder.entries), register.to_json())
                self._register = register
        self._stamps = self._stamps_now()
        self.faults = faults  # only now, or a page drawn meanwhile would show none
        return register

    def mend_uploads(self) -> None:
        """Restore each upload that is damaged in site.db from its copy in `entries/`, or in a kept final."""
        for version in list(self._versions.damaged.values()):
            folders = (self._folder.entries, *self._folder.finals.glob("*/entries"))
            copies = (upload_at(place / version.file_name) for folder in folders for place in _listing(folder))
            if upload := next((copy for copy in copies if copy and copy.digest == version.digest), None):
                self._versions.keep(upload)
                self._notify(
                    _(
                        "Version {number} of {name} was damaged in site.db, and has been restored from its copy.",
                        number=version.number,
                        name=self._versions.title_of(version),
                    )
                )

    def _write_entry(self, name: str, version: EnteredVersion | None, namesakes: list[Path]) -> None:
        """None removes the entry. Files that were never handed in were put there by hand, and are set aside."""
        upload = self._versions.upload(version) if version else None
        place = self._folder.entries / name
        for path in namesakes:
            self._folder.set_aside(path)
        is_written = False
        owner = self._earlier_owners.pop(name, None)
        for path in _listing(place):
            found = upload_at(path)
            if found is None or not self._versions.has(found.digest, owner):
                self._notify(
                    _(
                        "{file} is newer than site.db, or was put there by hand, so it is now {path}. "
                        "To make it an entry, upload it on its pupil's page.",
                        file=path.relative_to(self._folder.root).as_posix(),
                        path=self._folder.set_aside(path),
                    )
                )
            elif found == upload:
                is_written = True
            else:
                path.unlink()

        if version and upload:
            if not is_written:
                replace_file(place / upload.file_name, upload.content)
            self._written[name] = version.digest
        else:
            if place.is_dir():
                place.rmdir()
            del self._written[name]

    def _stamps_now(self) -> object:
        return stamp(self._folder.entries), stamp(register_path(self._folder.entries))

    def _loose_files(self) -> dict[str, list[Path]]:
        """List everything in `entries/` but plain folders, by the name of the bot that each would give."""
        loose = [path for path in _listing(self._folder.entries) if path.is_symlink() or not path.is_dir()]
        return grouped(loose, lambda path: path.stem)


@contextmanager
def _noting(faults: list[str]) -> Iterator[None]:
    try:
        yield
    except ArenaError as error:
        faults.append(error.text)
    except OSError as error:
        faults.append(cannot_use(error).text)


def _listing(folder: Path) -> list[Path]:
    return sorted(folder.iterdir()) if folder.is_dir() else []
