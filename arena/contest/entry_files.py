"""Writes the entries to `entries/`, with their register, so that the command line plays the same contest.

That copy is an export. The contest's own runs get their entries as values.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from arena.contest.folder import Folder, stamp
from arena.contest.marking import Upload
from arena.contest.versions import Version, Versions, digest_of
from arena.entries.register import Register, read_register, register_path
from arena.errors import ArenaError, cannot_use
from arena.files import file_name, replace_file


class EntryFiles:
    def __init__(self, folder: Folder, versions: Versions, names: Iterable[str]) -> None:
        """`names` are those under which an earlier server may have written."""
        self._folder = folder
        self._versions = versions
        self._written: dict[str, str] = dict.fromkeys(map(file_name, names), "")  # by folder: its digest, if known
        self._earlier_owners: dict[str, str] = {}  # by folder: the alias of the entrant whose file that server wrote
        with suppress(ArenaError):
            if earlier := read_register(folder.entries):
                self._earlier_owners = {file_name(name): owners.alias for name, owners in earlier.owners.items()}
        self._written |= dict.fromkeys(self._earlier_owners, "")
        self._register: Register | None = None
        self._stamps: object = None
        self.faults: list[str] = []
        self.set_aside: list[tuple[Path, Path]] = []  # files that site.db lacks: where each was, and where it is

    def were_touched(self) -> bool:
        """Has something come into the folder or gone from it since the last `write`, or is the register changed?"""
        return self._stamps != self._stamps_now()

    def _forget(self) -> None:
        """Have the next `write` look at every file."""
        self._written = dict.fromkeys(self._written, "")
        self._register = None

    def write(self, register: Register, entries: Mapping[str, Version]) -> Register:
        """Write the entries, and return their register.

        An entry that fails stops no other, and is tried again next time.
        """
        if self.were_touched():
            self._forget()
        entries = {file_name(name): version for name, version in entries.items()}
        faults: list[str] = []
        outdated = [name for name in self._written if name not in entries]
        outdated += [name for name, version in entries.items() if self._written.get(name) != version.digest]
        namesakes = self._loose_files() if outdated else {}
        for name in outdated:
            self._written[name] = ""
            with _noting(faults):
                self._write_entry(name, entries.get(name), namesakes.get(name, []))
        leftovers = [name for name in self._written if name not in entries]
        register = replace(register, ignored=(*register.ignored, *leftovers))
        if register != self._register:
            with _noting(faults):
                self._folder.entries.mkdir(exist_ok=True)
                replace_file(register_path(self._folder.entries), register.to_json())
                self._register = register
        self._stamps = self._stamps_now()
        self.faults = faults  # only now, or a page drawn meanwhile would show none
        return register

    def copy_of(self, version: Version) -> Upload | None:
        """An undamaged copy of a version, from `entries/` or a kept final."""
        for entries in (self._folder.entries, *self._folder.data.glob("finals/*/entries")):
            for place in _listing(entries):
                with suppress(OSError):
                    upload = Upload(version.file_name, (place / version.file_name).read_bytes())
                    if digest_of(upload) == version.digest:
                        return upload
        return None

    def _write_entry(self, name: str, version: Version | None, namesakes: list[Path]) -> None:
        """None removes the entry. Files that were never handed in were put there by hand, and are set aside."""
        upload = self._versions.upload(version) if version else None
        place = self._folder.entries / name
        for path in namesakes:
            self._folder.set_aside(path)
        is_written = False
        owner = self._earlier_owners.pop(name, None)
        for path in _listing(place):
            found = Upload(path.name, path.read_bytes()) if path.is_file() else None
            if found is None or not self._versions.has(digest_of(found), owner):
                self.set_aside.append((path, self._folder.set_aside(path)))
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
        found = defaultdict(list)
        for path in _listing(self._folder.entries):
            if path.is_symlink() or not path.is_dir():
                found[path.stem].append(path)
        return found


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
