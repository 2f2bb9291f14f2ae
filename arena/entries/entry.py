"""Finds the bot among one entrant's files."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from arena.config.cards import read_card
from arena.config.document import parse_document
from arena.entries.bot import Bot, broken
from arena.entries.courses.uploads import LARGEST_ENTRY_MB, MOST_ENTRY_FILES, holds_a_bot, latest_versions
from arena.entries.roster.students import Submission
from arena.entries.source.archives import ListedFile, Refused, in_zip
from arena.entries.source.characters import stray_on_lines
from arena.entries.source.formats import as_source, could_be_a_bot, encoding_problem, source_path
from arena.entries.source.languages import (
    BOT_SUFFIXES,
    CARD,
    PYTHON,
    USUAL_SUFFIXES,
    language_of,
    looks_like_a_bot,
    names_offered,
    names_used,
    usable_suffixes,
    used_sources,
)
from arena.entries.source.packages import LOADER, package_files
from arena.entries.source.scanning import Files, suffix_of
from arena.errors import ArenaError
from arena.text.problems import problem

_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".ppt", ".pptx", ".png", ".jpg", ".jpeg", ".mp4", ".mov", ".pyc")
_DEEPEST_ZIP = 3
_LONGEST_PATH = 200

Neighbour = Callable[[str], list[ListedFile]]  # from a name to that file, or to the files in that folder


def entry(name: str, files: list[ListedFile]) -> Bot:
    """The entrant's bot, or a broken one that says why there is none."""
    try:
        unpacked = _one_of_each(_unzipped(latest_versions(files)))
        contents = _read(unpacked)
        return _bot(name, _main_file(unpacked, contents), contents)
    except Refused as refusal:
        return broken(name, refusal.problem)


def uploaded_entry(name: str, file_name: str, content: bytes, encoding: str | None = None) -> Bot:
    """The same bot as a folder `name` that holds this one file or zip would give."""
    return entry(name, [ListedFile((name, file_name), len(content), lambda: content, encoding=encoding)])


def lone_entry(file: ListedFile, neighbour: Neighbour = lambda name: [], own: Iterable[ListedFile] = ()) -> Bot:
    """A single file among other entrants' files. It gets the helpers that it names, unless they hold a bot.

    Its `own` files, if any are known to be by the same entrant, come along in any case.
    """
    main = source_path(file.path)
    try:
        contents = _read([file, *own])
        unread = [_main_source(file.path, contents)]
        unread += [content for path, content in contents.items() if path != file.path and path.suffix == main.suffix]
        seen = {main.stem, *(path.stem for path in contents)}
        while unread:
            for module in sorted(names_used(main, unread.pop()) - seen):
                seen.add(module)
                helper = _helper(module, main, neighbour)
                contents |= helper
                unread += helper.values()
        return _bot(main.stem, file, contents)
    except Refused as refusal:
        return broken(main.stem, refusal.problem).with_submission(file=file.path.name)


def _helper(module: str, main: PurePosixPath, neighbour: Neighbour) -> Files:
    suffixes = usable_suffixes(main)
    found = [file for each in suffixes for file in neighbour(module + each)]
    if language_of(main) is PYTHON and not found:
        found = neighbour(module)
    contents = _read([file for file in found if file.suffix in suffixes and not file.problem])
    rivals = {path for path, content in contents.items() if looks_like_a_bot(path, content)}
    if language_of(main) is PYTHON and rivals:  # a package that holds a bot is a rival's whole entry
        return {}
    return {path: content for path, content in contents.items() if path not in rivals}


def _bot(name: str, main_file: ListedFile, contents: Files) -> Bot:
    main = source_path(main_file.path)
    contents = _with_converted(main_file.path, contents)
    used = used_sources(main, contents)
    submission = Submission(file=main_file.handed_in_as or main_file.path.name)
    if reason := next(filter(None, (encoding_problem(path, contents[path]) for path in used)), None):
        return Bot(name, "broken", {main.name: contents[main]}, problem=reason, submission=submission)
    if language_of(main) is CARD:
        return replace(_card(name, main.name, contents[main]), submission=submission)

    root = _root(main, used, contents)
    files = {str(path.relative_to(root)): content for path, content in contents.items() if root in path.parents}
    if language_of(main) is not PYTHON:
        return Bot(name, "source", files, str(main.relative_to(root)), submission=submission)
    # The entry's own name counts as a folder, since that may be the package that the bot imports from.
    folder = PurePosixPath(name if name.isidentifier() else "entry")
    package = package_files(folder / main, {folder / path: content for path, content in contents.items()})
    return Bot(name, "python", files | package, LOADER if package else main.name, submission=submission)


def _card(name: str, main: str, content: bytes) -> Bot:
    try:
        return Bot(name, "card", {main: content}, main, card=read_card(parse_document(content, main)))
    except ArenaError as error:
        refusal = problem("bad_card", reason=error.text)
    if stray := stray_on_lines(PurePosixPath(main), content, [refusal.argument("line")]):
        return Bot(name, "broken", {main: content}, problem=stray.problem, detail=stray.detail)
    return Bot(name, "broken", {main: content}, problem=refusal)


def _main_source(main: PurePosixPath, contents: Files) -> bytes:
    return as_source(main, contents[main], None) if suffix_of(main) == ".ipynb" else contents[main]


def _with_converted(main: PurePosixPath, contents: Files) -> Files:
    """The main file as plain source, and likewise each helper that was saved as `helper.py.txt`."""
    files = {path: content for path, content in contents.items() if path != main}
    files[source_path(main)] = _main_source(main, contents)
    helpers = {
        source_path(path): content
        for path, content in contents.items()
        if suffix_of(path) == ".txt" and source_path(path) not in files
    }
    used = used_sources(source_path(main), files | helpers) if helpers else []
    return files | {path: helpers[path] for path in used if path in helpers}


def _root(main: PurePosixPath, used: list[PurePosixPath], contents: Files) -> PurePosixPath:
    """The folder whose files make up the bot: the main file's, unless a program needs files from beside that."""
    if not language_of(main).is_linked:
        return main.parent
    inside = [path for path in used if main.parent in path.parents]
    at_hand = {name for path in inside for name in names_offered(path, contents[path])}
    outside = [path for path in used if path not in inside and not names_offered(path, contents[path]) & at_hand]
    headers = [path for path in used if suffix_of(path) not in BOT_SUFFIXES]
    if not any(path in inside for path in headers):  # as with src/pick.cpp and include/pick.h
        outside += headers
    return PurePosixPath(posixpath.commonpath([path.parent for path in (main, *outside)]))


def _unzipped(listed: list[ListedFile], depth: int = 0) -> Iterator[ListedFile]:
    _check_size([file for file in listed if file.suffix not in _DOCUMENTS])
    files = [file for file in listed if not file.is_folder]
    archives = [file for file in files if file.suffix == ".zip" and depth < _DEEPEST_ZIP]
    yield from (file for file in files if file not in archives)
    inner = [
        replace(found, parts=(*archive.parts[:-1], *found.parts), upload=archive.upload)
        for archive in archives
        for found in in_zip(archive.read(), archive.path.name, archive.encoding)
    ]
    if inner:
        yield from _unzipped(inner, depth + 1)


def _one_of_each(files: Iterable[ListedFile]) -> list[ListedFile]:
    """The latest file of each path."""
    latest = {file.parts: file for file in sorted(files, key=lambda file: file.upload)}
    folders = {parts[:end] for parts in latest for end in range(1, len(parts))}
    if clashes := folders & latest.keys():
        raise Refused(problem("file_and_folder", path="/".join(min(clashes))))
    return list(latest.values())


def _check_size(files: list[ListedFile]) -> None:
    for file in files:
        if file.problem:
            raise Refused(file.problem)
        if len(str(file.path).encode()) > _LONGEST_PATH:
            raise Refused(problem("path_too_long", limit=_LONGEST_PATH))
    if len(files) > MOST_ENTRY_FILES:
        raise Refused(problem("too_many_files", limit=MOST_ENTRY_FILES))
    if sum(file.size for file in files) > LARGEST_ENTRY_MB * 2**20:
        raise Refused(problem("entry_too_large", limit=LARGEST_ENTRY_MB))


def _read(files: list[ListedFile]) -> dict[PurePosixPath, bytes]:
    """Sources come in UTF-8 where possible. A notebook stays as it is, since it may be a mere attachment."""
    wanted = [file for file in files if file.suffix not in _DOCUMENTS]
    _check_size(wanted)
    return {
        file.path: file.read() if file.suffix == ".ipynb" else as_source(file.path, file.read(), file.encoding)
        for file in wanted
    }


def _main_file(files: list[ListedFile], contents: Files) -> ListedFile:
    candidates = _candidates(files, contents)
    if not files:
        raise Refused(problem("no_files", suffixes=USUAL_SUFFIXES))
    if not candidates:
        raise Refused(problem("no_bot_file", found=tuple(file.path.name for file in files), suffixes=USUAL_SUFFIXES))
    if len(candidates) == 1:
        return candidates[0]
    used = {name for file in candidates for name in names_used(file.path, contents[file.path])}
    imported = {name for file in candidates for name in PYTHON.names_used(contents[file.path])}

    def likelihood(file: ListedFile) -> tuple[bool, int, bool, int, bool]:
        stem = source_path(file.path).stem
        return stem not in imported, file.upload, stem.lower() in ("bot", "main"), -len(file.parts), stem not in used

    best = max(map(likelihood, candidates))
    likeliest = [file for file in candidates if likelihood(file) == best]
    if len(likeliest) > 1:
        shared = posixpath.commonpath([file.path for file in likeliest])
        paths = tuple(str(file.path.relative_to(shared)) for file in likeliest)
        raise Refused(problem("several_bot_files", paths=paths))
    return likeliest[0]


def _candidates(files: list[ListedFile], contents: Files) -> list[ListedFile]:
    """The files that may be the bot: the first of these kinds of which there is any."""
    plain = [file for file in files if file.suffix in BOT_SUFFIXES]
    convertible = [file for file in files if file not in plain and could_be_a_bot(file.path)]
    programs = [file for file in plain if language_of(file.path) is not CARD]
    return (
        [file for file in plain if looks_like_a_bot(file.path, contents[file.path])]
        or [file for file in convertible if holds_a_bot(file)]
        or [file for file in programs if language_of(file.path).is_linked and b"main" in contents[file.path]]
        or programs
        or plain
        or convertible
    )
