"""Makes entries of the files that lie side by side in one folder, as Google Classroom keeps them."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from arena.entries.bot import Bot
from arena.entries.courses.uploads import holds_a_bot
from arena.entries.entry import Neighbour, entry, lone_entry
from arena.entries.reading import Reading
from arena.entries.roster.students import Student
from arena.entries.source.archives import ListedFile
from arena.entries.source.formats import could_be_a_bot, source_path
from arena.entries.source.languages import BOT_SUFFIXES
from arena.text.language import _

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


def loose_entries(files: list[ListedFile], neighbour: Neighbour, reading: Reading) -> list[Bot]:
    by_student = defaultdict(list)
    for file in _with_students(files, reading):
        by_student[file.student].append(file)
    nameless = by_student.pop("", [])
    bots = [bot for own in by_student.values() for bot in _students_entries(own, neighbour, reading)]
    bots += _nameless_entries(nameless, bots, neighbour, reading)
    return bots


def _stem_and_suffix(file: ListedFile) -> tuple[str, str]:
    stem = source_path(file.path).stem
    return stem, file.parts[0].removeprefix(stem)


def _with_students(files: list[ListedFile], reading: Reading) -> list[LooseFile]:
    """`Amy Wu - bot.py` and `bot - Amy Wu.py` are both Amy's. The side that is more like a student's name counts."""
    stems = {file.parts: _COPY_NUMBER.sub("", _stem_and_suffix(file)[0]) for file in files}
    bots_sharing = defaultdict(set)
    for file in files:
        if _SEPARATOR in stems[file.parts] and (file.suffix == ".zip" or holds_a_bot(file)):
            for side in stems[file.parts].split(_SEPARATOR):
                bots_sharing[side.strip()].add(stems[file.parts])

    def likelihood(side: str) -> tuple[bool, bool, bool, int, bool]:
        is_written_as_a_name = side != side.lower() or not side.isascii()
        return (
            reading.roster.has_exactly(side),
            not _NOBODYS_NAME.fullmatch(side),
            is_written_as_a_name and not re.search(r"[\d_]", side),
            -len(bots_sharing[side]),
            " " in side,
        )

    loose = []
    for file in files:
        stem, suffix = _stem_and_suffix(file)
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
    code = [file for file in latest if could_be_a_bot(file.listed.path) or file.listed.suffix == ".zip"]
    mains = [file for file in code if file.listed.suffix == ".zip" or holds_a_bot(file.listed)] or code
    helpers = [file.listed.renamed(file.own_name) for file in latest if file not in mains]
    if not mains:
        return [_by(student, entry(student, helpers, reading.encoding))]
    bots = [_loose_entry(main.listed, neighbour, reading, helpers) for main in mains]
    if len(bots) > 1:
        reading.notify(
            _(
                "{files:and} may all be by {student}, but they are different bots, so each is an entry.",
                files=[main.listed.parts[0] for main in mains],
                student=student,
            )
        )
        return bots
    if len(files) > 1:
        reading.notify(
            _(
                "{files:and} are taken as one entry by {student}, who plays {main}.",
                files=[file.listed.parts[0] for file in files],
                student=student,
                main=mains[0].listed.parts[0],
            )
        )
    return [_by(student, bots[0])]


def _by(student: str, bot: Bot) -> Bot:
    return replace(bot, name=student, submission=replace(bot.submission, students=(Student(student),)))


def _loose_entry(file: ListedFile, neighbour: Neighbour, reading: Reading, own: list[ListedFile]) -> Bot:
    if could_be_a_bot(file.path):
        return lone_entry(file, neighbour, reading.encoding, own)
    bot = entry(file.path.stem, [file], reading.encoding)
    if file.suffix == ".zip" and not bot.submission.file:
        return replace(bot, submission=replace(bot.submission, file=file.parts[0]))
    return bot


def _nameless_entries(files: list[LooseFile], named: list[Bot], neighbour: Neighbour, reading: Reading) -> list[Bot]:
    # Beside ann.py, neither ann.ipynb nor ann.pdf is an entry.
    def precedence(file: LooseFile) -> int:
        if file.listed.suffix in (".zip", *BOT_SUFFIXES):
            return 2
        return 1 if could_be_a_bot(file.listed.path) else 0

    by_stem = defaultdict(list)
    for file in files:
        by_stem[_stem_and_suffix(file.listed)[0]].append(file)
    entered = []
    for alike in by_stem.values():
        first = max(alike, key=precedence)
        entered += [file for file in alike if precedence(file) == 2] or [first]
        for file in alike:
            if precedence(file) == 1 and file is not first:
                names = {"file": file.listed.parts[0], "other": first.listed.parts[0]}
                reading.notify(_("{file} is left out, since {other} is taken as the same entry.", **names))

    bots = {file.listed.parts[0]: _loose_entry(file.listed, neighbour, reading, []) for file in entered}
    for name, user in _helpers(bots, named).items():
        notice = _("'{name}' defines no bot, so it is taken as a helper of '{user}'.", name=bots[name].name, user=user)
        reading.notify(notice)
        del bots[name]
    _tell_of_copies([file for file in entered if file.listed.parts[0] in bots], reading)
    return list(bots.values())


def _helpers(bots: dict[str, Bot], others: list[Bot]) -> dict[str, str]:
    """The names of the files that turned out to be part of a neighbour's entry, each with that entry's name."""
    helpers: dict[str, str] = {}
    for own_name, bot in [*(("", bot) for bot in others), *bots.items()]:
        if own_name not in helpers:
            helpers |= {path: bot.name for path in bot.files if path in bots and path != own_name}
    return {name: user for name, user in helpers.items() if PurePosixPath(name).suffix}


def _tell_of_copies(files: list[LooseFile], reading: Reading) -> None:
    copies = defaultdict(list)
    for file in sorted(files, key=lambda file: file.copy):
        copies[file.own_name].append(file.listed.parts[0])
    for names in copies.values():
        if len(names) > 1:
            reading.notify(
                _("The names {files:and} do not say whether one student wrote them, so each is an entry.", files=names)
            )
