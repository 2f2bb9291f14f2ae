"""The contest's folder: where everything lies, who may use it, and what git must not see."""

import glob
import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from arena.config.document import parse_document
from arena.entries.register import Register
from arena.errors import ArenaError
from arena.files import folder_lock, replace_file
from arena.text.language import _

FIRST_ENTRIES = ("starter.py", "starter_card.yaml")  # these let a new folder run, and are nobody's entry on the site

_IGNORED = ("codes.csv", "entries.register.json", "site-data/")


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.practice = self.root / "practice.yaml"
        self.final = self.root / "final.yaml"
        self.roster = self.root / "roster.csv"
        self.codes = self.root / "codes.csv"
        self.entries = self.root / "entries"
        self.data = self.root / "site-data"
        self.database = self.data / "site.db"
        self.ladder_results = self.data / "ladder"
        self.finals = self.data / "finals"
        self.replaced = self.data / "replaced"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other servers out. The system lifts the lock if this process is killed."""
        if not self.practice.is_file():
            raise ArenaError(
                _(
                    "{folder} holds no practice.yaml. Name a contest's folder, or one that does not exist yet.",
                    folder=self.root,
                )
            )
        self._refuse_if_database_is_lost()
        in_use = _("Another server is using {folder}. Use that one, or stop it first.", folder=self.root)
        with folder_lock(self.data, in_use):
            self.data.chmod(0o700)
            self._hide_from_git()
            yield

    def kept_final(self, number: int) -> Path:
        return self.finals / str(number)

    def digest_of_bots(self, bot_lines: Sequence[str], register: Register) -> str:
        """A digest of the files that these lines of a config name, but for the pupils' own entries."""
        root = self.root
        named = [root / name for line in bot_lines for name in glob.glob(line, root_dir=root, recursive=True)]  # noqa: PTH207
        places = [self.entries / name for name in register.others_in(self.entries)]
        places += [path for path in named if not path.is_relative_to(self.entries)]
        files = [file for place in places for file in (place, *place.rglob("*")) if file.is_file()]
        return digest_of(sorted((file.name, content_digest(file)) for file in files if "__pycache__" not in file.parts))

    def name_roster_in_final(self) -> None:
        """Add the roster to `final.yaml`, so that the command line's grades have the site's names and ids."""
        line = f"\nroster: {self.roster.name}\n".encode()
        try:
            parse_document(self.final.read_bytes() + line, self.final.name)  # this refuses a key that is there already
            with self.final.open("ab") as file:
                file.write(line)
        except (ArenaError, OSError):
            pass  # the site's own final uses the roster all the same

    def set_aside(self, path: Path) -> Path:
        """Move something of the teacher's out of the way, and lose nothing."""
        return path.rename(self._place_for_old(path))

    def keep_copy(self, path: Path) -> None:
        if path.is_file():
            replace_file(self._place_for_old(path), path.read_bytes())

    def _refuse_if_database_is_lost(self) -> None:
        """A new contest here would overwrite the codes on the pupils' slips."""
        has_begun = any(path.exists() for path in (self.codes, self.ladder_results, self.finals))
        if has_begun and not (self.database.is_file() and self.database.stat().st_size):
            raise ArenaError(
                _(
                    "{path} is missing or empty, but this contest has begun. It holds the codes and all versions: "
                    "restore it from a copy of the folder. To begin a new contest here, first move codes.csv and "
                    "site-data out of the folder.",
                    path=self.database,
                )
            )

    def _place_for_old(self, path: Path) -> Path:
        place = self.replaced / datetime.now().strftime("%Y-%m-%d-%H%M%S-%f") / path.relative_to(self.root)
        place.parent.mkdir(parents=True, exist_ok=True)
        return place

    def _hide_from_git(self) -> None:
        path = self.root / ".gitignore"
        content = path.read_bytes() if path.exists() else b""
        lacking = [line for line in _IGNORED if line.encode() not in re.split(rb"\r?\n", content)]
        if lacking:
            replace_file(path, content + "\n".join(["", *lacking, ""]).encode())


def stamp(path: Path) -> tuple[int, int] | None:
    """Return a value that changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def text_in(path: Path) -> str:
    """A missing file has no text."""
    return path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""


def missing(path: Path) -> ArenaError:
    return ArenaError(_("{path} is missing. Put your copy of it back.", path=path))


def digest_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def content_digest(path: Path) -> str:
    """Unlike a stamp, the digest is the same in a copy of the folder. It is empty if the file cannot be read."""
    return _digest_at(path, stamp(path))


@lru_cache(maxsize=4_096)
def _digest_at(path: Path, _stamp: object) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""
