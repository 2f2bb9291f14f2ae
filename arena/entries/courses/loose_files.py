"""Makes entries of the files that lie side by side in one folder, as Google Classroom keeps them."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from arena.entries.bot import Bot
from arena.entries.courses.uploads import is_zip_or_bot, is_zip_or_code
from arena.entries.entry import Neighbour, entry, lone_entry
from arena.entries.grouping import grouped, indexed
from arena.entries.reading import Reading
from arena.entries.roster.students import Student
from arena.entries.source.archives import ListedFile
from arena.entries.source.formats import could_be_a_bot, source_path
from arena.entries.source.languages import BOT_SUFFIXES
from arena.text.language import N_, _

_SEPARATOR = " - "
_COPY_NUMBER = re.compile(r" ?\((\d{1,3})\)$")
_NOBODYS_NAME = re.compile(
    r"(?:my ?)?(?:bot|main|index|player|helpers?|utils?|table|card|starter|final|report|homework|hw|assignment"
    r"|copy|untitled|作業|複製|副本)[\d _]*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class LooseFile:
    listed: ListedFile
    student: str  # empty if its name holds none
    own_name: str  # without the student's name and the number of the copy
    copy: int  # 1 for `bot(1).py`

    @property
    def name(self) -> str:
        return self.listed.parts[0]


def loose_entries(files: list[ListedFile], neighbour: Neighbour, reading: Reading) -> list[Bot]:
    by_student = grouped(_with_students(files, reading), lambda file: file.student)
    nameless = by_student.pop("", [])
    bots = [bot for own in by_student.values() for bot in _students_entries(own, neighbour, reading)]
    return bots + _nameless_entries(nameless, bots, neighbour, reading)


def _with_students(files: list[ListedFile], reading: Reading) -> list[LooseFile]:
    """`Amy Wu - bot.py` and `bot - Amy Wu.py` are both Amy's. The side that is more like a student's name counts."""
    stems = {file.parts: _COPY_NUMBER.sub("", source_path(file.path).stem) for file in files}
    bot_stems = {stems[file.parts] for file in files if _SEPARATOR in stems[file.parts] and is_zip_or_bot(file)}
    bots_sharing = indexed(bot_stems, lambda stem: map(str.strip, stem.split(_SEPARATOR)))

    def likelihood(side: str) -> tuple[bool, bool, bool, int, bool]:
        is_written_as_a_name = side != side.lower() or not side.isascii()
        return (
            reading.roster.has_exactly(side),
            not _NOBODYS_NAME.fullmatch(side),
            is_written_as_a_name and not re.search(r"[\d_]", side),
            -len(bots_sharing.get(side, [])),
            " " in side,
        )

    loose = []
    for file in files:
        stem = source_path(file.path).stem
        suffix = file.parts[0].removeprefix(stem)
        copy = _COPY_NUMBER.search(stem)
        sides = [side.strip() for side in stems[file.parts].split(_SEPARATOR)]
        student = max(sides[0], sides[-1], key=likelihood) if len(sides) > 1 and all(sides) else ""
        if reading.roster.has_exactly(stem) and not reading.roster.has_exactly(student):
            loose.append(LooseFile(file, "", stem + suffix, 0))  # as the team `Red - Blue` or `Team (2)` calls it
        elif student and (reading.roster.has_exactly(student) or not _NOBODYS_NAME.fullmatch(student)):
            sides.remove(student)
            own_stem = _SEPARATOR.join(sides)
            copy = copy or _COPY_NUMBER.search(own_stem)  # as in `bot(1) - Amy Wu.py`
            loose.append(LooseFile(file, student, _COPY_NUMBER.sub("", own_stem) + suffix, int(copy[1]) if copy else 0))
        else:
            loose.append(LooseFile(file, "", stems[file.parts] + suffix, int(copy[1]) if copy else 0))
    return loose


def _students_entries(files: list[LooseFile], neighbour: Neighbour, reading: Reading) -> list[Bot]:
    """One entry, unless the files with this student's name hold different bots."""
    student = files[0].student
    latest = list({file.own_name: file for file in sorted(files, key=lambda file: file.copy)}.values())
    code = [file for file in latest if is_zip_or_code(file.listed)]
    mains = [file for file in code if is_zip_or_bot(file.listed)] or code
    helpers = [file.listed.renamed(file.own_name) for file in latest if file not in mains]
    bots = [_loose_entry(main.listed, neighbour, helpers) for main in mains] or [entry(student, helpers)]
    if len(bots) > 1:
        reading.notify(
            _(
                "{files:and} may all be by {student}, but they are different bots, so each is an entry.",
                files=[main.name for main in mains],
                student=student,
            )
        )
        return bots
    if mains and len(files) > 1:
        reading.notify(
            _(
                "{files:and} are taken as one entry by {student}, who plays {main}.",
                files=[file.name for file in files],
                student=student,
                main=mains[0].name,
            )
        )
    return [replace(bots[0], name=student).with_submission(students=(Student(student),))]


def _loose_entry(file: ListedFile, neighbour: Neighbour, own: list[ListedFile]) -> Bot:
    if could_be_a_bot(file.path):
        return lone_entry(file, neighbour, own)
    bot = entry(file.path.stem, [file])
    return bot.with_submission(file=bot.submission.file or file.parts[0]) if file.suffix == ".zip" else bot


def _nameless_entries(files: list[LooseFile], named: list[Bot], neighbour: Neighbour, reading: Reading) -> list[Bot]:
    entered = []
    for alike in grouped(files, lambda file: source_path(file.listed.path).stem).values():
        # Beside ann.py, neither ann.ipynb nor ann.pdf is an entry.
        plain = [file for file in alike if file.listed.suffix in (".zip", *BOT_SUFFIXES)]
        convertible = [file for file in alike if file not in plain and could_be_a_bot(file.listed.path)]
        chosen = plain or convertible[:1] or alike[:1]
        entered += chosen
        for file in convertible:
            if file not in chosen:
                names = {"file": file.name, "other": chosen[0].name}
                reading.notify(_("{file} is left out, since {other} is taken as the same entry.", **names))

    bots = {file.name: _loose_entry(file.listed, neighbour, []) for file in entered}
    for name, user in _helpers(bots, named).items():
        helper = bots.pop(name).name
        reading.notify(_("'{name}' defines no bot, so it is taken as a helper of '{user}'.", name=helper, user=user))
    playing = sorted((file for file in entered if file.name in bots), key=lambda file: file.copy)
    for copies in grouped(playing, lambda file: file.own_name).values():
        if len(copies) > 1:
            notice = N_("The names {files:and} do not say whether one student wrote them, so each is an entry.")
            reading.notify(_(notice, files=[file.name for file in copies]))
    return list(bots.values())


def _helpers(bots: dict[str, Bot], others: list[Bot]) -> dict[str, str]:
    """The names of the files that turned out to be part of a neighbour's entry, each with that entry's name."""
    helpers: dict[str, str] = {}
    for own_name, bot in [*(("", bot) for bot in others), *bots.items()]:
        if own_name not in helpers:
            helpers |= {path: bot.name for path in bot.files if path in bots and path != own_name}
    return {name: user for name, user in helpers.items() if PurePosixPath(name).suffix}
