"""What the set-up page does to `practice.yaml` and `final.yaml`."""

import re
import secrets
from collections.abc import Collection, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from arena.api.setup import solvable_rule_sets
from arena.config.document import parse_document
from arena.config.tournament import Config, read_config
from arena.contest.config_text import ConfigText, split_config, with_language, with_new_seeds
from arena.contest.contest import Contest, Outdated
from arena.contest.folder import Folder, digest_of, text_in
from arena.contest.handout import filled_in
from arena.contest.materials import HANDOUT
from arena.contest.new_folder import SECRET_SEED_BITS, TEMPLATES, contest_files
from arena.contest.sources import Source, differences
from arena.errors import ArenaError
from arena.files import replacing
from arena.game.levels import Level
from arena.game.model import RuleSet
from arena.score.levels import LevelScore, points_of_levels
from arena.score.questions import parts_of, questions_of
from arena.text.language import _, language, speaking

PRACTICE, FINAL = "practice.yaml", "final.yaml"

_ROSTER_LINE = re.compile(r"^roster: roster\.csv$", re.MULTILINE)  # the site adds it
_secret_seed = partial(secrets.randbits, SECRET_SEED_BITS)


@dataclass(frozen=True)
class Configs:
    texts: dict[str, str]  # by file name

    @staticmethod
    def read(folder: Folder) -> "Configs":
        return Configs({name: text_in(folder.root / name) for name in (PRACTICE, FINAL)})

    @staticmethod
    def of_template(template: str) -> "Configs":
        """The template's files in the language in force, with new seeds for the final."""
        files = contest_files(template)
        return Configs({name: files[name] for name in (PRACTICE, FINAL)})

    @property
    def digest(self) -> str:
        return digest_of(tuple(_without_roster(text) for text in self.texts.values()))

    def split(self, name: str) -> ConfigText:
        return split_config(self.texts[name], name)

    def config(self, name: str, root: Path) -> Config:
        return read_config(parse_document(self.texts[name].encode(), name), root, Path(name).stem)

    def in_language(self, tag: str) -> "Configs":
        return Configs({name: with_language(text, tag) for name, text in self.texts.items()})

    def with_new_secrets(self) -> "Configs":
        final = with_new_seeds(self.texts[FINAL], FINAL, _secret_seed)
        return Configs(self.texts | {FINAL: final})

    def check(self, root: Path, new_levels: Collection[str]) -> None:
        """Check the new files. This runs in a child process, since it may have to solve a game."""
        for name in self.texts:
            config = self.config(name, root)
            levels = [each.level for each in solvable_rule_sets(config) if each.level]
            if levels and not any(level.points for level in levels):
                raise ArenaError(_("Give at least one level more than 0 points, or there are no grades."))
            parts = parts_of([each for each in config.rule_sets if each.name in new_levels], config.seed, config.limits)
            if parts and not any(questions_of(part).positions for part in parts):
                raise ArenaError(
                    _("In the new level no choice of move matters, so it can have no score. Try a larger start.")
                )

    def differences_from(self, old: "Configs") -> list[str]:
        def sources(configs: Configs) -> list[Source]:
            return [Source(name, _without_roster(text).split("\n")) for name, text in configs.texts.items()]

        return differences(sources(old), sources(self))


class Offer(NamedTuple):
    """A row of the page: a level of the contest, one that was unticked, or one of its template that it lacks."""

    level: LevelScore
    is_in_use: bool
    lines: Mapping[str, str] | None = None  # of a level that was unticked, by file


def template_of(practice: Config) -> str | None:
    """The template that has most of the contest's levels. Two templates may use one name, but with other starts."""
    own = {(rule_set.level.name, rule_set.starts) for rule_set in practice.rule_sets if rule_set.level}

    def shared_levels(template: str) -> int:
        return sum((each.level.name, each.rule_sets[0].starts) in own for each in template_levels(template))

    best = max(TEMPLATES, key=shared_levels)
    return best if shared_levels(best) else None


def has_own_levels(practice: Config) -> bool:
    """Do the contest's levels, or their points, differ from those of its template?"""
    template = template_of(practice)
    bundled = {each.level.name: each.level.points for each in template_levels(template)} if template else {}
    return points_of_levels(practice.rule_sets) != bundled


@cache
def template_levels(template: str) -> list[LevelScore]:
    with speaking("en"):  # titles are translated when they are shown
        configs = Configs.of_template(template)
    return _levels(configs, configs.config(PRACTICE, Path()))


def offers(contest: Contest, configs: Configs) -> list[Offer]:
    """The levels in the contest's order. One that it lacks stands where it stood, or where its template has it."""
    practice = contest.practice
    rows = [Offer(level, is_in_use=True) for level in _levels(configs, practice)]
    text = configs.split(PRACTICE)
    for name, (place, lines) in sorted(_unticked(contest).items(), key=lambda item: item[1][0]):
        with suppress(ArenaError):  # its game's file may be gone
            if name not in text.levels:
                with_it = Configs({PRACTICE: str(text.with_level(name, lines[PRACTICE], next_ones=[]))})
                level = _levels(with_it, with_it.config(PRACTICE, contest.folder.root))[-1]
                rows.insert(place, Offer(level, is_in_use=False, lines=lines))
    template = template_of(practice)
    place = 0
    for level in template_levels(template) if template else ():
        names = [row.level.level.name for row in rows]
        if level.level.name in names:
            place = names.index(level.level.name)
        else:
            rows.insert(place, Offer(level, is_in_use=False))
        place += 1
    return rows


def keep_unticked(contest: Contest, configs: Configs, rows: list[Offer], ticked: Collection[str]) -> None:
    """Store the lines of the levels that are about to go, so that they can be ticked again."""
    unticked = _unticked(contest)
    levels_in = {file: configs.split(file).levels for file in configs.texts}
    for place, row in enumerate(rows):
        name = row.level.level.name
        if row.is_in_use and name not in ticked:
            unticked[name] = place, {file: levels[name] for file, levels in levels_in.items() if name in levels}
    contest.database.set(unticked_levels=unticked)


def _unticked(contest: Contest) -> dict[str, tuple[int, dict[str, str]]]:
    """Return each unticked level's place on the page and its lines in each file, by its name."""
    return contest.database.setting("unticked_levels") or {}


def with_levels(
    configs: Configs, practice: Config, rows: list[Offer], ticked: Mapping[str, float | None], added: Mapping[str, str]
) -> Configs:
    """`ticked` has the points of the offers that are wanted, and `added` the lines of new levels."""
    template = template_of(practice)
    source = Configs.of_template(template) if template else configs
    names = [row.level.level.name for row in rows]
    texts = {}
    for file in configs.texts:
        text = configs.split(file)
        for name, lines in added.items():
            text = text.with_level(name, lines, next_ones=[])
        for place, row in enumerate(rows):
            name = names[place]
            if name not in ticked:
                text = text.without(name) if row.is_in_use else text
                continue
            if not row.is_in_use and name not in text.levels:
                if row.lines is None:
                    text = text.with_level(name, source.split(file).levels[name], names[place + 1 :])
                elif file in row.lines:
                    lines = with_new_seeds(row.lines[file], file, _secret_seed) if file == FINAL else row.lines[file]
                    text = text.with_level(name, lines, names[place + 1 :])
            points = ticked[name]
            if points is not None and points != row.level.level.points:
                text = text.with_points(name, points)
        texts[file] = str(text)
    return Configs(texts)


def are_untouched(contest: Contest, configs: Configs) -> bool:
    """Did the site write everything in the configs, with no edit by a person?"""
    return bool(contest.database.setting("own_configs") == configs.digest)


def unchanged_configs(contest: Contest, digest: str) -> Configs:
    contest.follow_folder()
    configs = Configs.read(contest.folder)
    _check_unchanged(configs.digest, digest)
    return configs


def save_configs(contest: Contest, old: Configs, new: Configs, is_template: bool = False) -> None:
    folder = contest.folder
    with contest.lock:
        texts = unchanged_configs(contest, old.digest).texts
        _replace_keeping_copies(folder, {name: text for name, text in new.texts.items() if text != texts[name]})
        if is_template:
            contest.database.set(unticked_levels={})
        if is_template or are_untouched(contest, old):
            contest.database.set(own_configs=new.digest)
        if contest.class_list.pupils:
            folder.name_roster_in_final()
        contest.follow_folder()
        if handout := text_in(folder.root / HANDOUT):
            save_handout(contest, handout, digest_of(handout))


def save_handout(contest: Contest, text: str, old_digest: str) -> None:
    """The file is for printing too, so the parts that follow the levels are written out."""
    with contest.lock:
        old = text_in(contest.folder.root / HANDOUT)
        _check_unchanged(digest_of(old), old_digest)
        with speaking(contest.practice.language or language()):
            new = filled_in(text, contest.practice)
        if new != old:
            _replace_keeping_copies(contest.folder, {HANDOUT: new})


def _check_unchanged(digest: str, expected: str) -> None:
    if digest != expected:
        raise Outdated(
            _("The files have changed since that page was opened, so nothing was saved. Check, and try again.")
        )


def _replace_keeping_copies(folder: Folder, texts: Mapping[str, str]) -> None:
    """No file is replaced until all are written, so a full disk changes none."""
    with ExitStack() as drafts:
        for name, text in texts.items():
            path = folder.root / name
            folder.keep_copy(path)
            draft = drafts.enter_context(replacing(path))
            draft.write(text.encode())
            draft.flush()


def _without_roster(text: str) -> str:
    return _ROSTER_LINE.sub("", text).rstrip()


def _levels(configs: Configs, config: Config) -> list[LevelScore]:
    """A rule set that has no points yet is offered as a level too."""
    names = list(configs.split(PRACTICE).levels)
    members: dict[str, list[RuleSet]] = {}
    for rule_set in config.rule_sets:
        family = rule_set.name if rule_set.name in names else rule_set.name.rpartition("-")[0]
        members.setdefault(rule_set.level.name if rule_set.level else family, []).append(rule_set)
    return [
        LevelScore(members[name][0].level or Level(name), tuple(members[name]), ()) for name in names if name in members
    ]
