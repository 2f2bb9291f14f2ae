"""Splits a folder, a zip or a course site's download into entries."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from arena.entries.archives import Member
from arena.entries.bot import Bot, Student
from arena.entries.entry import BOT_SUFFIXES, entry, lone_entry

_CANVAS = re.compile(
    r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>\d{1,20})_(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|[a-z]+)_?(?P<file>.*)")
_RESUBMITTED = re.compile(r"-\d{1,2}(?=\.\w+$)")
_NOT_ENTRIES = ("readme", "license", "index", "__init__", "requirements")


def is_download(members: list[Member]) -> bool:
    """Do most names follow a course site's pattern? A single one may do so by chance."""
    names = {member.parts[0] for member in members}
    return 2 * sum(bool(_CANVAS.fullmatch(name) or _MOODLE.fullmatch(name)) for name in names) >= max(len(names), 1)


def entries_among(members: list[Member]) -> tuple[list[Bot], list[str]]:
    """One bot for each entrant, and notices about files that were taken as something else."""
    if (inner := _inside_only_folder(members)) and (is_download(inner) or not is_download(members)):
        bots, notices = entries_among(inner)
        if len(bots) > 1 or is_download(inner):
            return bots, notices
    download = is_download(members)
    by_student: dict[str, list[tuple[Student, Member]]] = defaultdict(list)
    by_name: dict[str, list[Member]] = defaultdict(list)
    for member in members:
        if download and (submitted := _submitted(member)):
            by_student[submitted[0].id].append(submitted)
        else:
            by_name[member.parts[0]].append(member)
    bots, notices = _plain_entries(by_name)
    return [*map(_student_entry, by_student.values()), *bots], notices


def without_helpers(bots: list[Bot]) -> tuple[list[Bot], list[str]]:
    """Drop the files and folders that turned out to be modules of a neighbour."""
    users = {
        PurePosixPath(path).parts[0].removesuffix(".py"): bot.name
        for bot in bots
        for path in bot.files
        if path != bot.main
    }
    helpers = [bot for bot in bots if bot.name in users and bot.form in ("python", "broken")]
    notices = [f"'{bot.name}' defines no bot, so it is taken as a helper of '{users[bot.name]}'." for bot in helpers]
    return [bot for bot in bots if bot not in helpers], notices


def _inside_only_folder(members: list[Member]) -> list[Member]:
    if len({member.parts[0] for member in members}) != 1 or any(len(member.parts) == 1 for member in members):
        return []
    return [member.moved(*member.parts[1:]) for member in members if member.parts[1]]


def _submitted(member: Member) -> tuple[Student, Member] | None:
    top, *rest = member.parts
    if found := _MOODLE.fullmatch(top):
        parts = [found["file"], *rest] if found["file"] else rest
        return Student(found["name"], found["id"]), member.moved(*(parts or [top]))
    if found := _CANVAS.fullmatch(top):
        file = _RESUBMITTED.sub("", found["file"] or "a text or link")
        student = Student(found["name"], found["id"], late=bool(found["late"]))
        return student, replace(member, parts=(file, *rest), upload=int(found["upload"] or 0))
    return None


def _student_entry(uploads: list[tuple[Student, Member]]) -> Bot:
    uploads = sorted(uploads, key=lambda upload: upload[1].upload)
    latest = {member.parts: member for _, member in uploads}
    student = uploads[-1][0]
    return replace(entry(student.name, latest.values()), student=student)


def _plain_entries(by_name: dict[str, list[Member]]) -> tuple[list[Bot], list[str]]:
    def neighbour(module: str) -> list[Member]:
        return by_name.get(f"{module}.py") or by_name.get(module, [])

    lone, packed, others = list[Bot](), list[Bot](), list[Bot]()
    for name, members in by_name.items():
        first = members[0]
        if len(first.parts) > 1:
            packed.append(entry(name, members))
        elif first.path.stem.lower() in _NOT_ENTRIES:
            continue
        elif first.suffix in BOT_SUFFIXES:
            lone.append(lone_entry(first, neighbour))
        else:
            (packed if first.suffix == ".zip" else others).append(entry(first.path.stem, members))
    lone, notices = without_helpers(lone)
    packages = {PurePosixPath(path).parts[0] for bot in lone for path in bot.files if "/" in path}
    notices += [f"The folder '{name}' holds no bot, so it is taken as a helper." for name in sorted(packages)]
    bots = lone + [bot for bot in packed if bot.name not in packages]
    named = {bot.name for bot in bots}
    return bots + list({bot.name: bot for bot in others if bot.name not in named}.values()), notices
