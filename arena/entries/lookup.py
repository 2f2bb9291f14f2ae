"""From one line of `bots`, or a BOT on the command line, to bots."""

import glob
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.config.lookup import bundled
from arena.config.numbers import tidy
from arena.config.tournament import BotLine
from arena.entries.archives import Member, Refused, file_member, is_clutter, members_of
from arena.entries.bot import Bot, broken
from arena.entries.compiling import stamp
from arena.entries.course_sites import entries_among, is_download, without_helpers
from arena.entries.entry import BOT_SUFFIXES, LARGEST_ENTRY_MB, entry, lone_entry
from arena.errors import ArenaError, suggest
from arena.game import positions, solver
from arena.language import listed
from arena.sandbox.spawn import installed_program


@dataclass
class Found:
    bots: list[tuple[Bot, Path]]  # each with the place it came from
    notices: list[str] = field(default_factory=list)


def find_bots(line: BotLine, folder: Path) -> Found:
    path = _path(line.use, folder)
    if line.command or line.name or _bundled_path(line.use) or _is_bot_file(path):
        return Found([(find_bot(line, folder), _bundled_path(line.use) or path)])
    with line.node.blamed():
        if path.exists():
            found = _entries_in(path)
        elif glob.has_magic(line.use):
            found = _matches(line.use, folder)
        else:
            raise _not_found(line.use, folder)
        found.bots = [(_with_params(bot, line), origin) for bot, origin in found.bots]
    return found


def find_bot(line: BotLine, folder: Path) -> Bot:
    """A single bot: here a folder or a zip is one entry."""
    with line.node.blamed():
        bot = _with_params(_program(line, folder) if line.command else _single(line.use, folder), line)
    return replace(bot, name=line.name or bot.name)


def is_at_hand(line: BotLine, folder: Path) -> bool:
    """Does this line name one bot that is here, and not a folder, an archive or a glob of entries?"""
    if line.command:
        return bool(installed_program(line.command[0])) or _path(line.command[0], folder).is_file()
    return bool(_bundled_path(line.use)) or _is_bot_file(_path(line.use, folder))


def _path(text: str, folder: Path) -> Path:
    return folder / Path(text.replace("\\", "/")).expanduser()


def _bundled_path(name: str) -> Path | None:
    return bundled("bots").get(tidy(name).replace("-", "_").replace(" ", "_"))


def _is_bot_file(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in BOT_SUFFIXES


def _single(use: str, folder: Path) -> Bot:
    path = _bundled_path(use) or _path(use, folder)
    if not path.exists():
        raise _not_found(use, folder)
    if not _is_bot_file(path):
        _check_is_container(path)
        return _packed_entry(path)
    bot = _lone_file(path)
    if path.resolve() not in (known.resolve() for known in bundled("bots").values()):
        return bot
    if b"arena.game.solver" in bot.files[bot.main]:
        # Confined code cannot read Arena, so these bots bring the solver along as a helper.
        helpers = {
            "arena/__init__.py": b"",
            "arena/game/positions.py": Path(positions.__file__).read_bytes(),
            "arena/game/solver.py": Path(solver.__file__).read_bytes(),
        }
        bot = replace(bot, files=bot.files | helpers)
    return replace(bot, bundled=True)


def _not_found(use: str, folder: Path) -> ArenaError:
    hint = "Check the path." if Path(use).suffix or "/" in use else suggest(use, bundled("bots"))
    return ArenaError(f"'{use}' is not a bundled bot, and {_path(use, folder)} does not exist. {hint}")


def _check_is_container(path: Path) -> None:
    if not path.is_dir() and path.suffix.lower() != ".zip":
        raise ArenaError(
            f"{path} is not a folder, a zip, or a {listed(BOT_SUFFIXES, 'or')} file. "
            f"For a program, write {{name: {path.stem}, command: [./{path.name}]}} in a config."
        )


def _with_params(bot: Bot, line: BotLine) -> Bot:
    if line.params and bot.form in ("card", "source"):
        raise ArenaError(f"Only a Python bot takes params, and '{bot.name}' is not one. Remove them.")
    return replace(bot, params=line.params)


def _lone_file(path: Path) -> Bot:
    def neighbour(module: str) -> list[Member]:
        file, package = path.with_name(f"{module}.py"), path.with_name(module)
        if file.is_file():
            return [file_member(file)]
        if not package.is_dir() or package.is_symlink():
            return []
        return [member.moved(module, *member.parts) for member in members_of(package)]

    is_bundled = path.parent == next(iter(bundled("bots").values())).parent
    return lone_entry(file_member(path), (lambda _: []) if is_bundled else neighbour)


def _packed_entry(path: Path) -> Bot:
    name = path.resolve().name if path.is_dir() else path.stem
    try:
        return entry(name, members_of(path))
    except Refused as refusal:
        return broken(name, refusal.problem)


def _entries_in(path: Path) -> Found:
    _check_is_container(path)
    try:
        bots, notices = entries_among(members_of(path))
    except Refused as refusal:
        raise ArenaError(f"{refusal}. Download it again.") from None
    if not bots:
        raise ArenaError(f"{path} holds no entries. Put them there, or remove this line.")
    return Found([(bot, path / f"{bot.name}#{number}") for number, bot in enumerate(bots)], notices)


def _matches(pattern: str, folder: Path) -> Found:
    names = glob.glob(str(_path(pattern, Path())), root_dir=folder, recursive=True)  # noqa: PTH207
    paths = [
        folder / name for name in sorted(names) if not is_clutter(Path(name).name) and Path(name).stem != "__init__"
    ]
    if not paths:
        raise ArenaError(f"'{pattern}' matches nothing in {folder.resolve()}. Paths start from the config's folder.")
    if is_download([Member((path.name,), 0, bytes) for path in paths]):
        bots, notices = entries_among([member for path in paths for member in _under_own_name(path)])
        return Found([(bot, paths[0].parent / f"{bot.name}#{number}") for number, bot in enumerate(bots)], notices)
    found = Found([])
    for parent in dict.fromkeys(path.parent for path in paths):
        files = {path: _lone_file(path) for path in paths if path.parent == parent and _is_bot_file(path)}
        bots, notices = without_helpers(list(files.values()))
        found.bots += [(bot, path) for path, bot in files.items() if bot in bots]
        found.notices += notices
    for path in paths:
        if not _is_bot_file(path):
            more = _matched_container(path)
            found.bots += more.bots
            found.notices += more.notices
    return found


def _under_own_name(path: Path) -> list[Member]:
    if not path.is_dir():
        return [file_member(path)]
    return [member.moved(path.name, *member.parts) for member in (Member(("",), 0, bytes), *members_of(path))]


def _matched_container(path: Path) -> Found:
    """One student's folder or zip, unless it is a whole course's download."""
    bots, notices = entries_among(_under_own_name(path))
    if path.suffix.lower() == ".zip" and bots[0].form == "broken":
        try:
            if is_download(members_of(path)):
                return _entries_in(path)
        except Refused:
            pass
    return Found([(bot, path) for bot in bots], notices)


def _program(line: BotLine, folder: Path) -> Bot:
    """The files that a command names are copied for it, so that it needs no access to the config's folder."""
    program, *arguments = line.command
    local = _path(program, folder)
    tool = None if "/" in program and not Path(program).is_absolute() else installed_program(program)
    if not tool and not local.is_file():
        raise ArenaError(f"The program '{program}' was not found. Build or install it, or correct the path.")
    files: dict[str, bytes] = {}

    def copied(word: str) -> str:
        path = _path(word, folder)
        if len(word) > 255 or not path.exists() or folder.resolve().is_relative_to(path.resolve()):
            return word
        inside = not Path(word).is_absolute() and ".." not in Path(word).parts
        name = Path(word) if inside else Path(path.name)
        if path.suffix == ".py" and path.is_file():
            files.update({(name.parent / each).as_posix(): text for each, text in _lone_file(path).files.items()})
        members = [member for member in _under_own_name(path) if member.parts[-1] and not member.problem]
        if sum(member.size for member in members) > LARGEST_ENTRY_MB * 2**20:
            raise ArenaError(f"{path} is past the limit of {LARGEST_ENTRY_MB} MB. Install it, and give its full path.")
        files.update({name.parent.joinpath(*member.parts).as_posix(): member.fetch() for member in members})
        return name.as_posix()

    command = (program if tool else f"./{copied(program)}", *map(copied, arguments))
    for extra in line.files:
        if not _path(extra, folder).exists():
            raise ArenaError(f"{_path(extra, folder)} does not exist. Paths start from the config's folder.")
        copied(extra)
    name = Path(next(iter(files), program)).stem
    return Bot(name, "program", files, command=command, tool_stamp=stamp(tool) if tool else "")
