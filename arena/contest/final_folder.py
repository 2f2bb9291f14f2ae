"""The record and the folder of one final. It is a contest folder of its own, so it can be played at any later time.

It is only added to: first the config, the class list and the entries, then `scores/`, and then `results/`.
"""

import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from arena.api.messages import Progress
from arena.config.lookup import find_config
from arena.contest import runs
from arena.contest.class_list import roster_bytes
from arena.contest.contestants import Contestant, register_of
from arena.contest.folder import missing
from arena.contest.marking import Upload, upload_at
from arena.contest.results import notes_in_each_language
from arena.contest.runs import Handover, Placing, Played, Table
from arena.entries.register import Register, read_register, register_path
from arena.errors import ArenaError
from arena.files import file_name, replace_file
from arena.store.database import STORE, UnreadableStore, connect
from arena.store.writer import Writer
from arena.text.language import _


@dataclass(frozen=True)
class Basis:
    """All that a final's grades rest on. The final is out of date when today's differs."""

    entries: dict[int, str]  # the digest of each entrant's, excluded or not
    other_bots: str  # a digest of the files that the config names besides
    class_list: str
    excluded: list[int]
    config: str  # with the files of its games


@dataclass(frozen=True)
class Final:
    number: int
    name: str  # as the teacher typed it, or empty
    began: float
    deadline: float | None  # an entry that came after it is late
    contestants: list[Contestant]
    rule_sets: list[str]  # those with matches
    bot_lines: list[str]
    game_files: list[str]  # from the contest's folder
    basis: Basis
    finished: float = 0  # until the matches have ended
    table: Table = field(default_factory=Table)
    notices: dict[str, list[str]] = field(default_factory=dict)  # by language
    is_revealed: bool = False
    was_shown: bool = False  # pupils may know its rule sets

    @property
    def title(self) -> str:
        return self.name or _("Final {number}", number=self.number)

    def placing_of(self, pupil: int) -> Placing | None:
        names = [each.name for each in self.contestants if each.entry and pupil in (own.key for own in each.pupils)]
        return next((row for row in self.table.rows if row.bot in names), None)


class FinalFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.record = root / "final.json"
        self.config = root / "final.yaml"
        self.roster = root / "roster.csv"
        self.entries = root / "entries"
        self.scores = root / "scores"
        self.playing = root / "playing"  # becomes `results`
        self.progress = self.playing / "progress.json"
        self.results = root / "results"

    @property
    def has_grades(self) -> bool:
        return self.scores.is_dir() or self.results.is_dir()

    @property
    def has_entries(self) -> bool:
        return self.has_grades or register_path(self.entries).exists()

    def note(self, tag: str, bot: str) -> Path:
        """A bot's feedback in one language."""
        return self.root / "notes" / tag / f"{file_name(bot)}.md"

    def uploads(self, final: Final) -> dict[str, Upload]:
        """The uploads that play, by the names of their bots."""
        found = {}
        for each in final.contestants:
            if each.entry:
                path = self.entries / file_name(each.name) / each.entry.file_name
                upload = upload_at(path)
                if not upload or upload.digest != each.entry.digest:
                    raise missing(path)
                found[each.name] = upload
        return found

    def register(self) -> Register:
        register = read_register(self.entries)
        if register is None:
            raise missing(register_path(self.entries))
        return register

    def write_entries(self, contestants: list[Contestant], uploads: Mapping[str, Upload]) -> None:
        """`uploads` are by the names of their bots. The register comes last, and so tells that all are written."""
        replace_file(self.roster, roster_bytes([pupil for each in contestants for pupil in each.pupils]))
        self.entries.mkdir(exist_ok=True)
        for bot, upload in uploads.items():
            replace_file(self.entries / file_name(bot) / upload.file_name, upload.content)
        replace_file(register_path(self.entries), register_of(contestants).to_json())

    def play(
        self,
        final: Final,
        uploads: Mapping[str, Upload] | None,
        salt: bytes,
        workers: int,
        earlier: "FinalFolder | None",
    ) -> Played:
        """Play the final, in a child process. It resumes where it stopped, and reuses games of the `earlier` final.

        Any `uploads` are written first. For a large class, that takes too long for a page to wait.
        """

        def note(progress: Progress) -> None:
            with suppress(ArenaError):  # it is not worth the final
                replace_file(self.progress, json.dumps(progress))

        if uploads is not None:
            self.write_entries(final.contestants, uploads)
        register, config, entries = self.register(), find_config(self.config), self.entries.resolve()
        others = register.others_in(entries)
        handover = Handover(config, entries, register, others, final.contestants, self.uploads(final), salt)
        if self.results.is_dir():  # the server stopped before it could record the places
            self.results.rename(self.playing)
        self.playing.mkdir(exist_ok=True)
        if earlier:
            for path in (earlier.results if earlier.results.is_dir() else earlier.playing).glob(f"{STORE}*"):
                shutil.copy(path, self.playing)
            # That final may be unrevealed, and its bots' names may be other pupils' by now.
            with suppress(UnreadableStore), connect(self.playing, create=True) as connection:
                Writer(connection).forget_runs()
        played = runs.play(handover, self.playing, workers, note, self.scores)
        for tag, bot, text in notes_in_each_language(self.playing):
            replace_file(self.note(tag, bot), text)
        self.progress.unlink(missing_ok=True)
        self.playing.rename(self.results)
        return played
