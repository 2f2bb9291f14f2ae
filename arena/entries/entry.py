"""Finds the bot among one entrant's files."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from arena.config.cards import read_card
from arena.config.document import parse_document
from arena.entries.archives import Member, Refused, in_zip
from arena.entries.bot import Bot, broken
from arena.entries.compiling import LANGUAGES
from arena.errors import ArenaError
from arena.problems import problem

LARGEST_ENTRY_MB = 20
MOST_ENTRY_FILES = 1_000
CARD_SUFFIXES = (".yaml", ".yml")
BOT_SUFFIXES = (".py", *CARD_SUFFIXES, *LANGUAGES)

_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".ppt", ".pptx", ".png", ".jpg", ".jpeg", ".mp4", ".mov", ".pyc")
_DEEPEST_ZIP = 3
_LONGEST_PATH = 200
# Patterns, not a parser: an entry with a syntax error is still somebody's bot.
_LINE_START = rb"(?:^|\r|\A\xef\xbb\xbf)"
_DEFINES_BOT = re.compile(
    _LINE_START + rb"(?:def +choose\b|class +Bot\b|(?:choose|Bot) *[=:]|from +\S+ +import\b.{0,200}\b(?:choose|Bot)\b)",
    re.MULTILINE,
)
_IMPORTS = re.compile(rb"\b(?:from +([\w\x80-\xff]+)[\w.]{0,200} +import|import +([\w\x80-\xff., ]{1,200}))")


def entry(name: str, members: Iterable[Member]) -> Bot:
    """The entrant's bot, or a broken one that says why there is none."""
    try:
        files = _without_wrapping(list(_unzipped(list(members))))
        contents = _read(member for member in files if member.suffix not in _DOCUMENTS)
        main = _main_file(files, contents)
        beside = {
            str(path.relative_to(main.parent)): content
            for path, content in contents.items()
            if main.parent in path.parents
        }
        return _bot(name, main.name, beside)
    except Refused as refusal:
        return broken(name, refusal.problem)


def lone_entry(member: Member, neighbour: Callable[[str], list[Member]]) -> Bot:
    """A single file among other entrants' files. It gets the modules it imports, unless they hold a bot."""
    name = member.path.stem
    try:
        contents = _read([member])
        unread, seen = (list(contents.values()) if member.suffix == ".py" else []), {name}
        while unread:
            for module in sorted(imported_modules(unread.pop()) - seen):
                seen.add(module)
                helper = _read(found for found in neighbour(module) if found.suffix == ".py" and not found.problem)
                if not any(map(defines_bot, helper.values())):
                    contents |= helper
                    unread += helper.values()
        return _bot(name, member.path.name, {str(path): content for path, content in contents.items()})
    except Refused as refusal:
        return broken(name, refusal.problem)


def defines_bot(source: bytes) -> bool:
    return bool(_DEFINES_BOT.search(source))


def imported_modules(source: bytes) -> set[str]:
    names = (name for match in _IMPORTS.findall(source) for name in (match[0] or match[1]).split(b","))
    return {re.split(rb"[. ]", name.strip())[0].decode(errors="replace") for name in names} - {""}


def _bot(name: str, main: str, files: dict[str, bytes]) -> Bot:
    suffix = PurePosixPath(main).suffix.lower()
    if suffix not in CARD_SUFFIXES:
        return Bot(name, "python" if suffix == ".py" else "source", files, main)
    try:
        return Bot(name, "card", {main: files[main]}, main, card=read_card(parse_document(files[main], main)))
    except ArenaError as error:
        return replace(broken(name, problem("bad_card", reason=error.text)), files={main: files[main]})


def _unzipped(members: list[Member], depth: int = 0) -> Iterator[Member]:
    _check_size([member for member in members if member.suffix not in _DOCUMENTS])
    files = [member for member in members if member.parts[-1]]
    archives = [member for member in files if member.suffix == ".zip" and depth < _DEEPEST_ZIP]
    yield from (member for member in files if member not in archives)
    inner = [
        replace(found, parts=(*archive.parts[:-1], *found.parts), upload=archive.upload)
        for archive in archives
        for found in in_zip(archive.read(), archive.path.name)
    ]
    if inner:
        yield from _unzipped(inner, depth + 1)


def _without_wrapping(members: list[Member]) -> list[Member]:
    latest = {member.parts: member for member in sorted(members, key=lambda member: member.upload)}
    folders = {parts[:end] for parts in latest for end in range(1, len(parts))}
    if clashes := folders & latest.keys():
        raise Refused(problem("file_and_folder", path="/".join(min(clashes))))
    members = list(latest.values())
    while members and all(len(member.parts) > 1 and member.parts[0] == members[0].parts[0] for member in members):
        members = [member.moved(*member.parts[1:]) for member in members]
    return members


def _check_size(members: list[Member]) -> None:
    for member in members:
        if member.problem:
            raise Refused(member.problem)
        if len(str(member.path).encode()) > _LONGEST_PATH:
            raise Refused(problem("path_too_long", limit=_LONGEST_PATH))
    if len(members) > MOST_ENTRY_FILES:
        raise Refused(problem("too_many_files", limit=MOST_ENTRY_FILES))
    if sum(member.size for member in members) > LARGEST_ENTRY_MB * 2**20:
        raise Refused(problem("entry_too_large", limit=LARGEST_ENTRY_MB))


def _read(members: Iterable[Member]) -> dict[PurePosixPath, bytes]:
    wanted = list(members)
    _check_size(wanted)
    return {member.path: member.read() for member in wanted}


def _main_file(members: list[Member], contents: dict[PurePosixPath, bytes]) -> PurePosixPath:
    code = [member for member in members if member.suffix in BOT_SUFFIXES]
    candidates = [member for member in code if _looks_like_a_bot(member.suffix, contents[member.path])]
    candidates = candidates or [member for member in code if member.suffix not in CARD_SUFFIXES] or code
    if not candidates:
        if not members:
            raise Refused(problem("no_files", suffixes=BOT_SUFFIXES))
        found = tuple(member.path.name for member in members)
        raise Refused(problem("no_bot_file", found=found, suffixes=BOT_SUFFIXES))
    imported = {module for member in candidates for module in imported_modules(contents[member.path])}

    def likelihood(member: Member) -> tuple[bool, int, bool, int]:
        stem = member.path.stem
        return stem not in imported, member.upload, stem.lower() in ("bot", "main"), -len(member.parts)

    best = max(map(likelihood, candidates))
    likeliest = [member.path for member in candidates if likelihood(member) == best]
    if len(likeliest) > 1:
        raise Refused(problem("several_bot_files", paths=tuple(map(str, likeliest))))
    return likeliest[0]


def _looks_like_a_bot(suffix: str, content: bytes) -> bool:
    if suffix == ".py":
        return defines_bot(content)
    return (b"advice" if suffix in CARD_SUFFIXES else b"stdin" if suffix == ".js" else b"main") in content
