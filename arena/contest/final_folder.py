"""The folder of one final. It is a contest folder of its own, so it can be played at any later time.

It is only added to: first the config, the class list and the entries, then `scores/`, and then `results/`.
"""

import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from arena.api.messages import Progress
from arena.api.results import reading
from arena.config.lookup import find_config
from arena.contest import runs
from arena.contest.class_list import roster_bytes
from arena.contest.contestants import Contestant, EnteredVersion, register_of
from arena.contest.final_record import Final
from arena.contest.marking import Upload
from arena.contest.results import notes_in_each_language
from arena.contest.runs import Entry, Handover, Played
from arena.contest.versions import digest_of
from arena.entries.register import read_register, register_path
from arena.errors import ArenaError
from arena.files import file_name, replace_file
from arena.store.database import STORE, UnreadableStore, connect, has_store
from arena.store.scores import PartScore
from arena.store.writer import Writer
from arena.text.language import _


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

    def note(self, tag: str, bot: str) -> Path:
        """A bot's feedback in one language."""
        return self.root / "notes" / tag / f"{file_name(bot)}.md"

    def entry_file(self, bot: str, entry: EnteredVersion) -> Path:
        return self.entries / file_name(bot) / entry.file_name

    def upload(self, bot: str, entry: EnteredVersion) -> Upload:
        path = self.entry_file(bot, entry)
        upload = Upload(entry.file_name, path.read_bytes() if path.is_file() else b"")
        if digest_of(upload) != entry.digest:
            raise missing(path)
        return upload

    def write(self, files: Mapping[str, bytes], contestants: list[Contestant], uploads: Mapping[str, Upload]) -> None:
        """`files` are the config and what it names, and `uploads` are by their digests."""
        for name, content in files.items():
            replace_file(self.root / name, content)
        replace_file(self.roster, roster_bytes([pupil for each in contestants for pupil in each.pupils]))
        for each in contestants:
            if each.entry:
                replace_file(self.entry_file(each.name, each.entry), uploads[each.entry.digest].content)
        self.entries.mkdir(exist_ok=True)
        replace_file(register_path(self.entries), register_of(contestants).to_json())

    def play(self, final: Final, salt: bytes, workers: int, earlier: "FinalFolder | None") -> Played:
        """Play the final, in a child process. It resumes where it stopped, and reuses games of the `earlier` final."""

        def note(progress: Progress) -> None:
            with suppress(ArenaError):  # it is not worth the final
                replace_file(self.progress, json.dumps(progress))

        handover = self._handover(final, salt)
        if self.results.is_dir():  # the server stopped before it could record the places
            self.results.rename(self.playing)
        self.playing.mkdir(exist_ok=True)
        if earlier:
            for path in (earlier.results if earlier.results.is_dir() else earlier.playing).glob(f"{STORE}*"):
                shutil.copy(path, self.playing)
            # That final may be unrevealed, and its bots' names may be other pupils' by now.
            with suppress(UnreadableStore), connect(self.playing, create=True) as connection:
                Writer(connection).forget_runs()
        played = runs.play(handover, self.playing, workers, note, None if self.scores.is_dir() else self.scores)
        for tag, bot, text in notes_in_each_language(self.playing):
            replace_file(self.note(tag, bot), text)
        self.progress.unlink(missing_ok=True)
        self.playing.rename(self.results)
        return played

    def _handover(self, final: Final, salt: bytes) -> Handover:
        register = read_register(self.entries)
        if register is None:
            raise missing(register_path(self.entries))
        config = find_config(self.config)
        entries = {
            each.name: Entry(each.entry.entrant, each.title, self.upload(each.name, each.entry))
            for each in final.contestants
            if each.entry
        }
        others = register.others_in(self.entries)
        return Handover(config, self.entries.resolve(), register, others, entries, salt, self._kept_scores())

    def _kept_scores(self) -> dict[str, list[PartScore]]:
        """A bot that is near a time limit might score otherwise a second time, and grades that are in must stand."""
        if not has_store(self.scores):
            return {}
        with reading(self.scores) as store:
            return store.scores


def missing(path: Path) -> ArenaError:
    return ArenaError(_("{path} is missing. Put your copy of it back.", path=path))
