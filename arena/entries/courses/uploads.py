"""Which files count, when a student has uploaded more than once."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from pathlib import PurePosixPath

from arena.entries.source.archives import ListedFile, Refused
from arena.entries.source.formats import as_source, could_be_a_bot, is_source, source_path
from arena.entries.source.languages import CODE_SUFFIXES, looks_like_a_bot, names_offered, names_used

LARGEST_ENTRY_MB = 20
MOST_ENTRY_FILES = 1_000
VERSION_FOLDER = re.compile(r"(?:Version|版本) (\d{1,6})")

# Canvas adds -1 to a name that a student has used before, and from the eighth time on a UUID.
_RESUBMISSION_MARK = re.compile(r"-(?:\d{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


def peek(file: ListedFile) -> bytes:
    """The source in a file, or nothing if it cannot be had. Reading the entry itself reports why."""
    if not is_source(file.path) or file.problem or file.size > LARGEST_ENTRY_MB * 2**20:
        return b""
    try:
        return as_source(file.path, file.read(), None)
    except Refused:
        return b""


def holds_a_bot(file: ListedFile) -> bool:
    return looks_like_a_bot(source_path(file.path), peek(file))


def is_zip_or_bot(file: ListedFile) -> bool:
    return file.suffix == ".zip" or holds_a_bot(file)


def is_zip_or_code(file: ListedFile) -> bool:
    return file.suffix == ".zip" or could_be_a_bot(file.path)


def is_past_limits(files: list[ListedFile]) -> bool:
    """Are there too many sources to look into? Reading the entry will then refuse it."""
    sources = [file for file in files if is_source(file.path)]
    return len(sources) > MOST_ENTRY_FILES or sum(file.size for file in sources) > LARGEST_ENTRY_MB * 2**20


def latest_copies(files: list[ListedFile]) -> list[ListedFile]:
    """For a site that numbers each file: `bot-1.py` replaces `bot.py`.

    A student's own `table-1.json` looks the same, so such a file is kept under its own name too.
    """
    code = b"" if is_past_limits(files) else b"\n".join(map(peek, files))
    latest: dict[tuple[str, ...], ListedFile] = {}
    for file in sorted(files, key=lambda file: file.upload):
        plain_name = _RESUBMISSION_MARK.sub("", file.parts[-1])
        if plain_name == file.parts[-1] or len(file.parts) > 1:
            latest[file.parts] = file
            continue
        is_named_in_code = file.path.stem.encode() in code and not holds_a_bot(file)
        is_data = file.suffix not in (".zip", *CODE_SUFFIXES) and not could_be_a_bot(PurePosixPath(plain_name))
        if is_named_in_code or is_data:
            latest[file.parts] = file
        if not (is_named_in_code and (plain_name,) in latest):
            latest[plain_name,] = file.renamed(plain_name)
    return list(latest.values())


def latest_upload(files: list[ListedFile]) -> list[ListedFile]:
    """For a site that keeps each upload whole: the latest, and what it needs of those before it."""
    kept: list[ListedFile] = []
    for _number, upload in groupby(sorted(files, key=lambda file: -file.upload), lambda file: file.upload):
        taken = {file.parts for file in kept}
        older = [file for file in upload if file.parts not in taken]
        kept += _needed(older, kept) if any(map(is_zip_or_code, kept)) else older
    return kept


def latest_versions(files: list[ListedFile]) -> list[ListedFile]:
    """Of the folders `Version 1`, `Version 2` and so on, which Teams makes for each assignment, keep the latest."""
    others = []
    by_assignment = defaultdict(list)
    for file in files:
        if version := next(filter(None, map(VERSION_FOLDER.fullmatch, file.parts[:-1])), None):
            depth = file.parts.index(version[0])
            moved = file.moved(*file.parts[:depth], *file.parts[depth + 1 :])
            by_assignment[file.parts[:depth]].append(replace(moved, upload=int(version[1])))
        else:
            others.append(file)
    if any(could_be_a_bot(file.path) for file in others):  # the student's own archive of old versions
        return files
    for versioned in by_assignment.values():
        last = max(file.upload for file in versioned)
        # Counted back from the latest, since the numbers of two assignments do not compare.
        others += [replace(file, upload=file.upload - last) for file in latest_upload(versioned)]
    return others


def _needed(older: list[ListedFile], newer: list[ListedFile]) -> list[ListedFile]:
    """Those of the older files that the newer ones use, or that use a helper which was uploaded again alone."""
    if is_past_limits(older) or is_past_limits(newer):
        return []
    users = list(newer)
    if not any(map(is_zip_or_bot, newer)):
        offered = {name for file in newer for name in names_offered(source_path(file.path), peek(file))}
        users += [file for file in older if offered & names_used(source_path(file.path), peek(file))]
    for user in users:  # which grows
        code = peek(user)
        wanted = names_used(source_path(user.path), code)
        users += [file for file in older if file not in users and _is_used(file, code, wanted)]
    return users[len(newer) :]


def _is_used(file: ListedFile, code: bytes, wanted: set[str]) -> bool:
    if file.suffix in CODE_SUFFIXES:
        return not file.is_folder and bool(wanted & names_offered(file.path, peek(file)))
    return not file.is_folder and file.parts[-1].encode() in code
