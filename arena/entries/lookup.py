"""Finds the bots that one line of `bots`, or a BOT on the command line, names."""

import glob
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath

from arena.config.lookup import bundled
from arena.config.numbers import tidy
from arena.config.tournament import BotLine
from arena.entries.bot import Bot, broken
from arena.entries.courses.downloads import read_download
from arena.entries.courses.uploads import LARGEST_ENTRY_MB
from arena.entries.entry import entry, lone_entry
from arena.entries.folders import entries_among, holds_download, plain_entries
from arena.entries.grouping import grouped
from arena.entries.reading import Reading
from arena.entries.register import KnownEntries
from arena.entries.roster.matching import RosterIndex
from arena.entries.source.archives import ListedFile, Refused, file_in_folder, files_in, is_clutter, name_on_disk
from arena.entries.source.compiling import stamp
from arena.entries.source.formats import could_be_a_bot
from arena.entries.source.languages import USUAL_SUFFIXES
from arena.errors import ArenaError, suggest_file
from arena.files import file_name
from arena.game.hosted import SOLVER_FILES
from arena.sandbox.spawn import installed_program
from arena.text.language import _


@dataclass(frozen=True)
class Found:
    bot: Bot
    origin: Path  # tells apart entries of one name, and makes one entry of a file that two lines name
    first_name: str = ""  # the bot's name before it was shortened or made unique
    is_known: bool = False  # its name and its students are settled


def find_bots(line: BotLine, folder: Path, reading: Reading) -> list[Found]:
    path = typed_path(line.use, folder)
    if line.command or line.name or _bundled_path(line.use) or _is_bot_file(path):
        return [Found(find_bot(line, folder, reading.encoding), _bundled_path(line.use) or path)]
    with line.node.blamed():
        if reading.known and reading.known.folder == searched_folder(line, folder):
            entries = _known_and_others(line.use, folder, reading.known, reading)
        elif os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
            entries = _entries_in(path, reading)
        elif glob.has_magic(line.use):
            entries = _matches(line.use, folder, reading)
        else:
            raise _not_found(line.use, folder)
        return [_collected(found, line) for found in entries]


def _collected(found: Found, line: BotLine) -> Found:
    path = (found.origin.parent / found.bot.submission.file).absolute()
    if _is_bundled_file(path):
        return Found(_with_params(_bundled_bot(path), line), path, is_known=True)
    return replace(found, bot=_with_params(replace(found.bot, is_collected=True), line))


def _is_bundled_file(path: Path) -> bool:
    """Is this the file of a bundled bot, as installed or in a clone of Arena? A pupil's copy of one is not."""
    installed = bundled("bots").get(path.stem)
    if installed is None or not path.is_file():
        return False
    is_in_a_clone = path.parent.name == "bots" and (path.parent.parent / "arena" / "version.py").is_file()
    return installed.samefile(path) or (is_in_a_clone and installed.read_bytes() == path.read_bytes())


def find_bot(line: BotLine, folder: Path, encoding: str | None = None) -> Bot:
    """Find a single bot. A folder or a zip counts as one entry here."""
    with line.node.blamed():
        if line.function is not None:
            from arena.entries.functions import function_bot  # cloudpickle is slow to import

            bot = function_bot(line.name, line.function)
        else:
            bot = _program(line, folder) if line.command else _single(line.use, folder, encoding)
        bot = _with_params(bot, line)
    return replace(bot, name=line.name or bot.name)


def searched_folder(line: BotLine, folder: Path) -> Path:
    """The path that a line names, up to its first wildcard."""
    fixed_parts = takewhile(lambda part: not glob.has_magic(part), typed_path(line.use, Path()).parts)
    return Path(os.path.realpath(folder.joinpath(*fixed_parts)))


def is_at_hand(line: BotLine, folder: Path) -> bool:
    """Does this line name one bot that is here, and not a folder, an archive or a glob of entries?"""
    if line.command:
        return bool(installed_program(line.command[0])) or typed_path(line.command[0], folder).is_file()
    return line.function is not None or bool(_bundled_path(line.use)) or _is_bot_file(typed_path(line.use, folder))


def typed_path(text: str, folder: Path) -> Path:
    # Unlike Path.expanduser, this leaves `~bot.py` alone where there is no such user.
    return folder / os.path.expanduser(text.replace("\\", "/"))  # noqa: PTH111


def _bundled_path(name: str) -> Path | None:
    return bundled("bots").get(tidy(name).replace("-", "_").replace(" ", "_"))


def _is_bot_file(path: Path) -> bool:
    return could_be_a_bot(PurePosixPath(path.name)) and os.path.isfile(path)  # noqa: PTH113


def _single(use: str, folder: Path, encoding: str | None) -> Bot:
    path = _bundled_path(use) or typed_path(use, folder)
    if not os.path.exists(path):  # noqa: PTH110
        raise _not_found(use, folder)
    if _is_bot_file(path):
        return _bundled_bot(path) if _is_bundled_file(path.resolve()) else _lone_file(path, encoding)
    _check_is_container(path)
    name = name_on_disk(path.resolve() if path.is_dir() else path.with_suffix(""), encoding)
    try:
        return replace(entry(name, files_in(path, encoding)), is_collected=True)
    except Refused as refusal:
        return broken(name, refusal.problem)


def _bundled_bot(path: Path) -> Bot:
    bot = lone_entry(file_in_folder(path))
    if b"arena.game.solving" in bot.files[bot.main]:
        # Confined code cannot read Arena, so these bots bring the solver along as a helper.
        helpers = {"arena/__init__.py": b""} | {name: path.read_bytes() for name, path in SOLVER_FILES.items()}
        bot = replace(bot, files=bot.files | helpers)
    return replace(bot, bundled=True)


def _not_found(use: str, folder: Path) -> ArenaError:
    names = {"name": use, "path": str(typed_path(use, folder))}
    if Path(use).suffix or "/" in use:
        return ArenaError(_("'{name}' is not a bundled bot, and {path} does not exist. Check the path.", **names))
    suggestion = suggest_file(use, folder, bundled("bots"))
    return ArenaError(
        _("'{name}' is not a bundled bot, and {path} does not exist. {suggestion}", suggestion=suggestion, **names)
    )


def _check_is_container(path: Path) -> None:
    if not path.is_dir() and path.suffix.lower() != ".zip":
        raise ArenaError(
            _(
                "{path} is not a folder, a zip, or a {suffixes:or} file. "
                "For a program, write {{name: {stem}, command: [./{file}]}} in a config.",
                path=str(path),
                suffixes=USUAL_SUFFIXES,
                stem=path.stem,
                file=path.name,
            )
        )


def _with_params(bot: Bot, line: BotLine) -> Bot:
    if line.params and bot.form in ("card", "source"):
        raise ArenaError(_("Only a Python bot takes params, and '{name}' is not one. Remove them.", name=bot.name))
    return replace(bot, params=line.params)


def _neighbour_in(folder: Path, encoding: str | None, name: str) -> list[ListedFile]:
    path = folder / name
    is_package = os.path.isdir(path) and not path.is_symlink()  # noqa: PTH112
    return _under_own_name(path, encoding) if is_package or os.path.isfile(path) else []  # noqa: PTH113


def _lone_file(path: Path, encoding: str | None = None) -> Bot:
    return lone_entry(file_in_folder(path, encoding), partial(_neighbour_in, path.parent, encoding))


def _entries_in(path: Path, reading: Reading) -> list[Found]:
    _check_is_container(path)
    try:
        bots = entries_among(files_in(path, reading.encoding), reading)
    except Refused as refusal:
        raise ArenaError(_("{problem}. Download it again.", problem=str(refusal.problem))) from None
    if not bots:
        raise ArenaError(_("{path} holds no entries. Put them there, or remove this line.", path=str(path)))
    return _found_in(path, bots)


def _known_and_others(use: str, folder: Path, known: KnownEntries, reading: Reading) -> list[Found]:
    """Whatever else lies among the known entries is read as in any folder."""
    name_pattern = next(filter(glob.has_magic, typed_path(use, Path()).parts), None)
    found = [
        Found(bot, known.folder / file_name(bot.name), is_known=True)
        for bot in known.owned_bots()
        if fnmatchcase(bot.name, name_pattern or "*")
    ]
    if name_pattern:
        paths = [path for path in globbed(use, folder) if not known.accounts_for(path.resolve())]
        return found + _entries_at(paths, reading)
    files = files_in(known.folder, reading.encoding) if known.others else []
    others = [file for file in files if not known.accounts_for(known.folder / file.parts[0])]
    return found + _found_in(known.folder, entries_among(others, reading) if others else [])


def _found_in(folder: Path, bots: list[Bot]) -> list[Found]:
    return [Found(bot, folder / f"{file_name(bot.name[:60])}#{number}") for number, bot in enumerate(bots)]


def globbed(pattern: str, folder: Path) -> list[Path]:
    names = glob.glob(str(typed_path(pattern, Path())), root_dir=folder, recursive=True)  # noqa: PTH207
    paths = [folder / name for name in sorted(names)]
    return [path for path in paths if not is_clutter(path.name) and path.stem != "__init__"]


def _matches(pattern: str, folder: Path, reading: Reading) -> list[Found]:
    paths = globbed(pattern, folder)
    if not paths:
        raise ArenaError(
            _(
                "'{pattern}' matches nothing in {folder}. Paths start from the config's folder.",
                pattern=pattern,
                folder=str(folder.resolve()),
            )
        )
    return _entries_at(paths, reading)


def _entries_at(paths: list[Path], reading: Reading) -> list[Found]:
    listed = {path: _under_own_name(path, reading.encoding) for path in paths}
    all_files = [file for files in listed.values() for file in files]
    if read_download(all_files, RosterIndex(())).entrants:
        return _found_in(paths[0].parent, entries_among(all_files, reading))

    containers = {path: files for path, files in listed.items() if path.is_dir() or path.suffix.lower() == ".zip"}
    entries = [found for path, files in containers.items() for found in _matched_container(path, files, reading)]
    for parent, loose in grouped([path for path in listed if path not in containers], lambda path: path.parent).items():
        by_name = {listed[path][0].parts[0]: path for path in loose}
        files = [listed[path][0] for path in by_name.values()]
        for bot in plain_entries(files, reading, partial(_neighbour_in, parent, reading.encoding)):
            entries.append(Found(bot, by_name.get(bot.submission.file) or parent / f"#{len(entries):06}"))
    return entries


def _under_own_name(path: Path, encoding: str | None) -> list[ListedFile]:
    if not path.is_dir():
        return [file_in_folder(path, encoding)]
    name = name_on_disk(path, encoding)
    return [ListedFile((name, "")), *(file.moved(name, *file.parts) for file in files_in(path, encoding))]


def _matched_container(path: Path, files: list[ListedFile], reading: Reading) -> list[Found]:
    """Read a folder or a zip as one student's entry, unless it is a whole course's download."""
    with suppress(Refused):  # a damaged zip is one student's broken entry
        if not path.is_dir() and holds_download(files_in(path, reading.encoding)):
            return _entries_in(path, reading)
    bots = entries_among(files, reading)
    return [Found(bot, path.with_name(f"{path.name}#{number:06}")) for number, bot in enumerate(bots)]


def _program(line: BotLine, folder: Path) -> Bot:
    """The files that a command names are copied for it, so that it needs no access to the config's folder."""
    program, *arguments = line.command
    is_relative_path = "/" in program and not Path(program).is_absolute()
    tool = None if is_relative_path else installed_program(program)
    if not tool and not typed_path(program, folder).is_file():
        raise ArenaError(
            _("The program '{name}' was not found. Build or install it, or correct the path.", name=program)
        )
    files: dict[str, bytes] = {}
    command = [program if tool else f"./{_copy(program, folder, files)}"]
    command += [_copy(argument, folder, files) for argument in arguments]
    for extra in line.files:
        if not typed_path(extra, folder).exists():
            path = str(typed_path(extra, folder))
            raise ArenaError(_("{path} does not exist. Paths start from the config's folder.", path=path))
        _copy(extra, folder, files)
    name = Path(next(iter(files), program)).stem
    return Bot(name, "program", files, command=tuple(command), tool_stamp=stamp(tool) if tool else "")


def _copy(word: str, folder: Path, files: dict[str, bytes]) -> str:
    """If a word of a command names a file or a folder, add that to `files`. Returns the word to use in its place."""
    path = typed_path(word, folder)
    if not os.path.exists(path) or folder.resolve().is_relative_to(path.resolve()):  # noqa: PTH110
        return word
    is_inside = not Path(word).is_absolute() and ".." not in Path(word).parts
    name = Path(word) if is_inside else Path(path.name)
    if path.suffix == ".py" and path.is_file():
        files |= {(name.parent / each).as_posix(): content for each, content in _lone_file(path).files.items()}
    listed = [file for file in _under_own_name(path, None) if not file.is_folder and not file.problem]
    if sum(file.size for file in listed) > LARGEST_ENTRY_MB * 2**20:
        raise ArenaError(
            _(
                "{path} is past the limit of {most} MB. Install it, and give its full path.",
                path=str(path),
                most=LARGEST_ENTRY_MB,
            )
        )
    files |= {name.parent.joinpath(*file.parts).as_posix(): file.fetch() for file in listed}
    return name.as_posix()
