"""The finals: running one, keeping each that finishes, and telling when one is out of date."""

import json
import os
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from arena.api.messages import Progress
from arena.background.child import Child, CutShort
from arena.config.game_files import game_files_of
from arena.contest import runs
from arena.contest.class_list import roster_bytes
from arena.contest.config_text import secret_seeds
from arena.contest.contest import Contest
from arena.contest.database import Database
from arena.contest.final_config import FinalConfig
from arena.contest.folder import Folder, content_digest
from arena.contest.handover import hand_over
from arena.contest.results import notes_in_each_language
from arena.contest.runs import Handover, Placing, Played, Table
from arena.entries.register import register_path
from arena.errors import ArenaError
from arena.files import file_name, replace_file
from arena.store.database import STORE, has_store
from arena.store.serialising import from_data, to_data
from arena.text.language import LANGUAGES, _, language, retold, speaking

RESULTS = "results"  # in the folder of a kept final


@dataclass(frozen=True)
class Basis:
    """All that a final's grades rest on."""

    entries: dict[int, str]  # the digest of each entrant's, excluded or not
    other_bots: str  # a digest of the files that the config names besides
    class_list: str
    excluded: list[int]
    config: str  # with the files of its games


@dataclass(frozen=True)
class Final:
    number: int
    finished: float  # 0 until it has
    table: Table
    notices: dict[str, list[str]]  # by language
    rule_sets: list[str]  # those with matches
    bot_lines: list[str]
    basis: Basis
    entrant_of: dict[int, int]  # by pupil, as the class list stood
    versions: dict[int, int]  # by entrant, the number of the one that played
    is_revealed: bool = False
    game_files: list[str] = field(default_factory=list)  # from the contest's folder

    def placing_of(self, pupil: int) -> Placing | None:
        entrant = self.entrant_of.get(pupil)
        return next((row for row in self.table.rows if entrant is not None and row.entrant == entrant), None)


class Finals:
    """The latest finished one is the one that is shown."""

    def __init__(self, contest: Contest, cores: int) -> None:
        self._contest = contest
        self._database = contest.database
        self._cores = cores
        self._lock = threading.Lock()
        self._running: tuple[Child, Final] | None = None
        self.config = FinalConfig(contest)
        self.failure = ""
        self.finished = [
            from_data(json.loads(record), Final)
            for (record,) in self._database.rows("SELECT record FROM finals ORDER BY number")
        ]
        begun = self._database.setting("begun_final")
        self._begun = from_data(begun, Final) if begun else None

    @property
    def shown(self) -> Final | None:
        return self.finished[-1] if self.finished else None

    @property
    def is_running(self) -> bool:
        return self._running is not None

    @property
    def scored(self) -> Final | None:
        """The final that has its scores, and so its grades, while its matches go on or were stopped."""
        return self._begun if self._contest.folder.final_scores.is_dir() else None

    def progress(self) -> Progress | None:
        """Of the running final."""
        try:
            return Progress(*json.loads(self._contest.folder.final_progress.read_bytes()))
        except OSError:
            return None

    def results_of(self, final: Final) -> Path:
        folder = self._contest.folder
        results = folder.kept_final(final.number) / RESULTS if final.finished else folder.final_scores
        if not has_store(results):
            raise ArenaError(_("{path} is missing. Put your copy of it back.", path=results / STORE))
        return results

    def note_for(self, final: Final, bot: str) -> str | None:
        """The bot's feedback, in the language in force."""
        path = self._contest.folder.kept_final(final.number) / _note_file(language(), bot)
        return path.read_text("utf-8") if path.is_file() else None

    def reveal(self, is_revealed: bool) -> None:
        with self._lock:
            if self.shown:
                final = replace(self.shown, is_revealed=is_revealed)
                save_final(self._database, final)
                self.finished[-1] = final

    def secrets_are_out(self) -> bool:
        """Would the next final play generated rule sets that a revealed one has shown?"""
        folder = self._contest.folder
        kept = [folder.kept_final(final.number) / folder.final.name for final in self.finished if final.is_revealed]
        shown = {seed for path in kept for seed in _seeds_in(path)}
        return bool(shown and shown & _seeds_in(folder.final))

    def changes_since(self, final: Final) -> list[str]:
        """What puts it out of date, in words."""
        with self._contest.lock:
            then, now = final.basis, basis_of(self._contest, final.bot_lines, final.game_files)
        changes = [
            (_("the entries"), (then.entries, then.other_bots) != (now.entries, now.other_bots)),
            (_("the class list"), then.class_list != now.class_list),
            (_("the exclusions"), then.excluded != now.excluded),
            ("final.yaml", then.config != now.config),
        ]
        return [words for words, has_changed in changes if has_changed]

    def start(self) -> None:
        with self._lock:
            if self._running:
                return
            contest = self._contest
            with contest.lock:
                config = self.config.read()
                entries = contest.entries()
                handover = hand_over(contest, config, entries)
                pupils = list(contest.class_list.pupils.values())
                bot_lines = [line.use for line in config.bots]
                root = contest.folder.root
                game_files = [os.path.relpath(path, root) for path in game_files_of(config.rule_sets)]
                final = Final(
                    number=len(self.finished) + 1,
                    finished=0,
                    table=Table(),
                    notices={},
                    rule_sets=[rule_set.name for rule_set in config.rule_sets if rule_set.has_matches],
                    bot_lines=bot_lines,
                    basis=basis_of(contest, bot_lines, game_files),
                    entrant_of={pupil.key: pupil.entrant for pupil in pupils},
                    versions={key: version.number for key, version in entries.items()},
                    game_files=game_files,
                )
                files = {"final.yaml": contest.folder.final.read_bytes(), "roster.csv": roster_bytes(pupils)}
                files |= {name: (root / name).read_bytes() for name in game_files if not name.startswith(os.pardir)}
            self._forget_begun()
            self._database.set(final_is_wanted=True, begun_final=to_data(final))
            self._begun = final
            job = partial(_play_and_keep, handover, files, contest.folder, final.number, self._cores)
            self._running = runs.start(job), final
            self.failure = ""

    def resume(self) -> None:
        """Go on with a final that was running when the server stopped."""
        if self._database.setting("final_is_wanted"):
            try:
                self.start()
            except ArenaError as error:
                self.failure = error.text

    def stop(self) -> None:
        if running := self._running:
            running[0].interrupt()
            self._database.set(final_is_wanted=False)

    def advance(self) -> None:
        """Keep the running final, once it has ended."""
        with self._lock:
            if not self._running or not self._running[0].is_done():
                return
            child, begun = self._running
            try:
                self._keep(begun, child.result())
            except CutShort:
                self.failure = _("The run was cut short. Its games so far are kept.")
            except (ArenaError, RuntimeError) as error:
                self.failure = error.args[0]
                self._database.set(final_is_wanted=False)
            finally:
                child.stop()
                self._running = None

    def close(self) -> None:
        if self._running:
            self._running[0].stop()

    def _keep(self, begun: Final, played: Played) -> None:
        notices = {}
        for tag in LANGUAGES:
            with speaking(tag):
                notices[tag] = [str(retold(notice)) for notice in played.notices + played.mended]
        final = replace(begun, finished=time.time(), table=played.table, notices=notices)
        with self._database.transaction():
            save_final(self._database, final)
            self._database.set(final_is_wanted=False, begun_final=None)
        self.finished.append(final)
        self._forget_begun()

    def _forget_begun(self) -> None:
        self._begun = None
        folder = self._contest.folder
        folder.final_progress.unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.rmtree(folder.final_scores)


def basis_of(contest: Contest, bot_lines: list[str], game_files: list[str]) -> Basis:
    listed = {key: entrant for key, entrant in contest.entrants.all().items() if entrant.is_listed}
    return Basis(
        entries={key: version.digest for key, version in contest.versions.current().items() if key in listed},
        other_bots=contest.folder.digest_of_bots(bot_lines, contest.register),
        class_list=contest.class_list.digest,
        excluded=sorted(key for key, entrant in listed.items() if entrant.excluded),
        config="".join(content_digest(contest.folder.root / name) for name in ("final.yaml", *game_files)),
    )


def save_final(database: Database, final: Final) -> None:
    with database.transaction() as connection:
        connection.execute("INSERT OR REPLACE INTO finals VALUES (?, ?)", (final.number, json.dumps(to_data(final))))


def _seeds_in(config: Path) -> set[str]:
    try:
        return secret_seeds(config.read_text("utf-8-sig", errors="replace"), config.name)
    except (ArenaError, OSError):
        return set()


def _note_file(tag: str, bot: str) -> str:
    return f"notes/{tag}/{file_name(bot)}.md"


def _play_and_keep(handover: Handover, files: dict[str, bytes], folder: Folder, number: int, workers: int) -> Played:
    """It is kept as a contest folder of its own, which the command line can play again."""

    def note(progress: Progress) -> None:
        with suppress(ArenaError):  # it is not worth the final
            replace_file(folder.final_progress, json.dumps(progress))

    played = runs.play(handover, folder.final_results, workers, note, folder.final_scores)
    place = folder.kept_final(number)
    shutil.rmtree(place, ignore_errors=True)  # of a final that was cut short just here
    shutil.copytree(folder.final_results, place / RESULTS)
    for tag, bot, text in notes_in_each_language(folder.final_results):
        replace_file(place / _note_file(tag, bot), text)
    for name, content in files.items():
        replace_file(place / name, content)
    for name, entry in handover.entries.items():
        replace_file(place / "entries" / name / entry.upload.file_name, entry.upload.content)
    replace_file(register_path(place / "entries"), handover.register.to_json())
    return played
