"""Starts, stops and resumes finals, and tells when one is out of date."""

import json
import os
import shutil
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from arena.api.messages import Progress
from arena.background.child import Child, CutShort
from arena.config.game_files import game_files_of
from arena.config.lookup import find_config
from arena.config.tournament import Config
from arena.contest import runs, setup
from arena.contest.config_text import secret_seeds
from arena.contest.contest import Contest
from arena.contest.contestants import Contestant
from arena.contest.final_folder import Basis, Final, FinalFolder
from arena.contest.folder import content_digest, missing, text_in
from arena.contest.followed_file import FollowedFile
from arena.contest.kept_finals import KeptFinals, unused_number
from arena.contest.marking import Upload
from arena.contest.named_files import config_stamps, portable_copy
from arena.contest.regrading import Picks, regraded_contestants
from arena.contest.runs import Played
from arena.entries.register import Register
from arena.errors import ArenaError, cannot_use
from arena.files import file_name, replace_file
from arena.score.levels import points_of_levels
from arena.text.language import LANGUAGES, _, retold, speaking


class Finals:
    def __init__(self, contest: Contest, cores: int) -> None:
        self._contest = contest
        self._database = contest.database
        self._cores = cores
        self._lock = threading.Lock()
        self._running: tuple[Child, Final] | None = None
        self._config: Config  # as it was last read, since drawing its secret rule sets is slow
        self._config_file = FollowedFile(partial(config_stamps, contest.folder.final), self._load_config)
        self.kept = KeptFinals(contest)
        self.failure = ""

    @property
    def shown(self) -> Final | None:
        """The final that an address without a number means: the latest that has finished, or else has grades."""
        graded = [final for final in self.kept.all() if self.kept.has_grades(final)]
        return max(graded, key=lambda final: (bool(final.finished), final.number), default=None)

    @property
    def running(self) -> Final | None:
        running = self._running
        return self.kept.get(running[1].number) if running else None

    @property
    def is_running(self) -> bool:
        return self._running is not None

    def progress(self) -> Progress | None:
        final = self.running
        try:
            return Progress(*json.loads(self.kept.folder_of(final).progress.read_bytes())) if final else None
        except OSError:
            return None

    def config_fault(self) -> str:
        """Read `final.yaml` if it has changed, and return what is wrong with it."""
        self._config_file.refresh()
        return self._config_file.fault

    def levels_unlike_practice(self) -> list[str]:
        """The titles of the levels whose points differ between the two configs."""
        if self.config_fault():
            return []
        rule_sets = self._config.rule_sets, self._contest.practice.rule_sets
        final, practice = map(points_of_levels, rule_sets)
        titles = {each.level.name: each.level.title for some in rule_sets for each in some if each.level}
        return [title for name, title in titles.items() if final.get(name, 0) != practice.get(name, 0)]

    def secrets_are_out(self) -> bool:
        """Does `final.yaml` have a secret seed of a final whose rule sets the pupils may know?"""
        shown = [self.kept.folder_of(final).config for final in self.kept.all() if final.was_shown]
        return bool(shown and _seeds_in(self._contest.folder.final) & set().union(*map(_seeds_in, shown)))

    def changes_since(self, final: Final) -> list[str]:
        """What puts the final out of date, in words."""
        then, now = final.basis, self._basis(final.bot_lines, final.game_files)
        changes = [
            (_("the entries"), (then.entries, then.other_bots) != (now.entries, now.other_bots)),
            (_("the class list"), then.class_list != now.class_list),
            (_("the exclusions"), then.excluded != now.excluded),
            ("final.yaml", then.config != now.config),
        ]
        return [words for words, has_changed in changes if has_changed]

    def start(self, name: str = "") -> None:
        """Play the current entries under `final.yaml`."""
        contest, folder = self._contest, self._contest.folder
        with self._lock:
            if self._running:
                return
            if self.secrets_are_out():
                old = setup.Configs.read(folder)
                setup.save_configs(contest, old, old.with_new_secrets())
            if self.config_fault():
                self._load_config()  # this raises the fault, unless it has passed
            config = self._config
            bot_lines = [line.use for line in config.bots]
            game_files = [os.path.relpath(path, folder.root) for path in game_files_of(config.rule_sets)]
            with contest.lock:
                final = Final(
                    number=0,
                    name=name,
                    began=time.time(),
                    deadline=self._database.setting("deadline"),
                    contestants=contest.contestants(),
                    rule_sets=[rule_set.name for rule_set in config.rule_sets if rule_set.has_matches],
                    bot_lines=bot_lines,
                    game_files=game_files,
                    basis=self._basis(bot_lines, game_files),
                )
                files = files_of_final(folder.final, contest.register)
                uploads = self._uploads(final)
            self._begin(final, files, uploads, earlier=None)

    def grade_again(self, source: Final, picks: Picks, name: str) -> None:
        """Play a new final under the config of `source`, with its versions but for those that are picked."""
        folder = self.kept.folder_of(source)
        with self._lock:
            if self._running:
                raise ArenaError(_("A final is being played. Wait for it, or stop it first."))
            if not folder.config.is_file():
                raise missing(folder.config)
            with self._contest.lock:
                contestants, uploads = regraded_contestants(self._contest, source, folder, picks)
                basis = _with_contestants(source.basis, contestants, self._contest.class_list.digest)
            final = Final(
                number=0,
                name=name,
                began=time.time(),
                deadline=source.deadline,
                contestants=contestants,
                rule_sets=source.rule_sets,
                bot_lines=source.bot_lines,
                game_files=source.game_files,
                basis=basis,
            )
            self._begin(final, files_of_final(folder.config, folder.register()), uploads, earlier=folder)

    def resume(self, number: int) -> None:
        """Go on with a final that was stopped."""
        with self._lock:
            final = self.kept.get(number)
            if final and not final.finished and not self._running:
                uploads = None if self.kept.folder_of(final).has_entries else self._uploads(final)
                self._play(final, uploads, earlier=None)

    def resume_after_restart(self) -> None:
        try:
            self.resume(self._database.setting("wanted_final"))
        except ArenaError as error:
            self.failure = error.text

    def stop(self) -> None:
        if running := self._running:
            running[0].interrupt()
            self._database.set(wanted_final=None)

    def advance(self) -> None:
        """Record the running final's places, once it has ended."""
        with self._lock:
            if not self._running or not self._running[0].is_done():
                return
            child, final = self._running
            try:
                self._record(final, child.result())
            except CutShort:
                if not child.was_interrupted:
                    self.failure = _("The run was cut short. Its games so far are kept.")
            except (ArenaError, RuntimeError) as error:
                self.failure = error.args[0]
                if not self.kept.has_grades(final):  # the file to mend is the teacher's own, and not the copy
                    self.failure = self.failure.replace(f"{self.kept.folder_of(final).root}{os.sep}", "")
                self.kept.discard_if_ungraded(final)
                self._database.set(wanted_final=None)
            finally:
                child.stop()
                self._running = None

    def close(self) -> None:
        if self._running:
            self._running[0].stop()

    def _load_config(self) -> None:
        path = self._contest.folder.final
        if not path.is_file():
            raise missing(path)
        self._config = find_config(path)

    def _uploads(self, final: Final) -> dict[str, Upload]:
        return {each.name: self._contest.versions.upload(each.entry) for each in final.contestants if each.entry}

    def _begin(
        self, final: Final, files: Mapping[str, bytes], uploads: Mapping[str, Upload], earlier: FinalFolder | None
    ) -> None:
        """Number the final, write its folder, and play it with the games of the `earlier` or the latest final."""
        for each in self.kept.all():
            self.kept.discard_if_ungraded(each)
        earlier = earlier or next(map(self.kept.folder_of, reversed(self.kept.all())), None)
        final = replace(final, number=unused_number(self._contest.folder, [each.number for each in self.kept.all()]))
        folder = self.kept.folder_of(final)
        shutil.rmtree(folder.root, ignore_errors=True)  # of a final that was cut short while it was being written
        for name, content in files.items():
            replace_file(folder.root / name, content)
        self.kept.add(final)
        self._play(final, uploads, earlier)

    def _play(self, final: Final, uploads: Mapping[str, Upload] | None, earlier: FinalFolder | None) -> None:
        self.failure = ""
        self._database.set(wanted_final=final.number)
        job = partial(self.kept.folder_of(final).play, final, uploads, self._contest.salt, self._cores, earlier)
        self._running = runs.start(job), final

    def _record(self, final: Final, played: Played) -> None:
        notices = {}
        for tag in LANGUAGES:
            with speaking(tag):
                notices[tag] = [str(retold(notice)) for notice in played.notices + played.mended]
        self.kept.change(final.number, finished=time.time(), table=played.table, notices=notices)

    def _basis(self, bot_lines: list[str], game_files: list[str]) -> Basis:
        contest = self._contest
        with contest.lock:
            listed = {key: entrant for key, entrant in contest.entrants.all().items() if entrant.is_listed}
            return Basis(
                entries={key: version.digest for key, version in contest.versions.current().items() if key in listed},
                other_bots=contest.folder.digest_of_bots(bot_lines, contest.register),
                class_list=contest.class_list.digest,
                excluded=sorted(key for key, entrant in listed.items() if entrant.excluded),
                config="".join(content_digest(contest.folder.root / name) for name in ("final.yaml", *game_files)),
            )


def files_of_final(config: Path, register: Register, content: bytes | None = None) -> dict[str, bytes]:
    """The config and all that it names, but for the pupils' entries, which are written from their uploads."""
    own = {config.parent / "entries" / name for name in (*map(file_name, register.owners), *register.ignored)}
    try:
        sources = portable_copy(config, content, left_out=own)
        return {
            name: source if isinstance(source, bytes) else source.read_bytes()
            for name, source in sources.items()
            if own.isdisjoint([config.parent / name, *(config.parent / name).parents])  # a pattern may name them
        }
    except OSError as error:
        raise cannot_use(error) from None


def _with_contestants(then: Basis, contestants: list[Contestant], class_list: str) -> Basis:
    """Make the basis of a final that is graded again."""
    entries = then.entries | {each.entry.entrant: each.entry.digest for each in contestants if each.entry}
    excluded = sorted({each.pupils[0].entrant for each in contestants if each.excluded})
    return replace(then, entries=entries, excluded=excluded, class_list=class_list)


def _seeds_in(config: Path) -> set[str]:
    try:
        return secret_seeds(text_in(config), config.name)
    except (ArenaError, OSError):
        return set()
