"""How programs are built and run. The rows of `languages.py` choose among these ways."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from arena.entries.bot import Bot
from arena.entries.source.scanning import defines_main, outline, quoted_paths, suffix_of
from arena.files import local_path

NATIVE_SOURCES = (".c", ".cpp", ".cc", ".cxx")
HEADERS = (".h", ".hpp", ".hh")

_JAVA_FLAGS = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1")
_JAVAC_FLAGS = (*(f"-J{flag}" for flag in (*_JAVA_FLAGS, "-Xmx512m")), "-encoding", "UTF-8", "-proc:none", "-nowarn")
_JAVA_TYPE_WORDS = ("class", "interface", "enum", "record")
_BINARY = "bot.exe"  # Windows needs the suffix, and other systems ignore it
_BYTE_ORDER_MARK = "\ufeff".encode()


@dataclass(frozen=True)
class Recipe:
    files: dict[str, bytes]  # as the compiler is to find them
    arguments: tuple[str, ...]
    products: str  # a glob, or nothing if the compiler only checks
    run: tuple[str, ...]


# From a bot, the sources that it uses and its memory in MB, to the recipes to try in turn.
# The first builds the main file alone, so that stray files beside it do no harm.
Recipes = Callable[[Bot, list[PurePosixPath], int], list[Recipe]]


def interpreted(program: str, check_flag: str, bot: Bot, used: list[PurePosixPath], memory_mb: int) -> list[Recipe]:
    main = f"./{local_path(bot.main)}"
    return [Recipe(bot.files, (check_flag, main), "", (program, main))]


def native(suffix: str, flags: tuple[str, ...], bot: Bot, used: list[PurePosixPath], memory_mb: int) -> list[Recipe]:
    main = PurePosixPath(bot.main)
    source = str(main.with_name(main.stem.lstrip("@") + suffix))
    files = {name: content for name, content in bot.files.items() if name != bot.main}
    files[source] = bot.files[bot.main]
    folders = sorted({str(path.parent) for path in bot.files_by_path if suffix_of(path) in HEADERS} - {"."})
    includes = [f"-I./{local_path(folder)}" for folder in folders]

    def recipe(*extras: str) -> Recipe:
        arguments = ("-O2", "-w", "-o", _BINARY, f"./{local_path(source)}", *extras, *flags)
        return Recipe(files, arguments, _BINARY, (f"./{_BINARY}",))

    choices = [[], *([*includes, *(f"./{local_path(str(path))}" for path in each)] for each in _linked(bot, used))]
    return [recipe(*extras) for extras in dict.fromkeys(map(tuple, choices))]


def _linked(bot: Bot, used: list[PurePosixPath]) -> tuple[list[PurePosixPath], list[PurePosixPath]]:
    """The sources that may be compiled along with the main file: those whose headers it uses, and all of them."""
    files = bot.files_by_path
    included = {path.name for user in used for path in quoted_paths(files[user])}
    others = [
        path
        for path, content in sorted(files.items())
        if suffix_of(path) in NATIVE_SOURCES
        and str(path) != bot.main
        and path.name not in included
        and not defines_main(content, "c")
    ]
    return [path for path in others if path in used], others


@dataclass(frozen=True)
class _JavaFile:
    package: tuple[str, ...]
    name: str  # what javac wants the file called: course sites rename files
    main_class: str


def _java_file(source: bytes) -> _JavaFile:
    tokens = outline(source, "java")
    package: tuple[str, ...] = ()
    if tokens[:1] == ["package"] and ";" in tokens:
        package = tuple(filter(str.isidentifier, tokens[1 : tokens.index(";")]))[:20]

    enclosing: list[str | None] = []  # for each open brace, the type that it opens, if it opens one
    declared = None
    is_public = False
    first_type = public_type = main_class = ""
    for token, following in pairwise(tokens):
        if token == "public":
            is_public = True
        elif token in _JAVA_TYPE_WORDS and following.isidentifier() and len(following) <= 100:
            declared = following
            if not enclosing:
                first_type = first_type or declared
            if not enclosing and is_public:
                public_type = public_type or declared
        elif (token, following) == ("void", "main") and enclosing and not main_class:
            main_class = "$".join(filter(None, enclosing)) or "Main"
        elif token in ("{", "}", ";"):
            if token == "{":
                enclosing.append(declared)
            elif token == "}" and enclosing:
                enclosing.pop()
            declared = None
            is_public = False
    main_class = main_class or first_type or "Main"
    return _JavaFile(package, public_type or main_class.partition("$")[0], main_class)


def java(bot: Bot, used: list[PurePosixPath], memory_mb: int) -> list[Recipe]:
    files = {
        path: content.removeprefix(_BYTE_ORDER_MARK) if suffix_of(path) == ".java" else content
        for path, content in bot.files_by_path.items()
    }
    main_path = PurePosixPath(bot.main)
    main = _java_file(files[main_path])
    run = ("java", *_JAVA_FLAGS, f"-Xmx{memory_mb // 2}m", "-cp", ".", ".".join((*main.package, main.main_class)))

    def recipe(laid_out: dict[str, bytes]) -> Recipe:
        source = f"{main.name}.java"
        arguments = (*_JAVAC_FLAGS, "-d", ".", source, *sorted(name for name in laid_out if name not in as_given))
        return Recipe(laid_out | {source: files[main_path]}, arguments, "**/*.class", run)

    as_given = {str(path): content for path, content in files.items() if path != main_path}
    # Each helper that it uses, in a folder of its own, under the name that javac wants.
    helpers: dict[tuple[tuple[str, ...], str], bytes] = {}
    for path in used[1:]:
        helper = _java_file(files[path])
        helpers.setdefault((helper.package, helper.name), files[path])
    helpers.pop((main.package, main.name), None)
    named = {"/".join(("sources", *package, f"{name}.java")): content for (package, name), content in helpers.items()}
    return [recipe(as_given), recipe(named)] if named else [recipe(as_given)]
