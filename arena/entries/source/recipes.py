"""How each compiled language is built and run."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from arena.entries.bot import Bot
from arena.entries.source.scanning import (
    C_SUFFIXES,
    HEADER_SUFFIXES,
    looks_like_a_bot,
    outline,
    quoted_paths,
    suffix_of,
    used_sources,
)
from arena.files import local_path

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


@dataclass(frozen=True)
class Language:
    name: str
    compilers: tuple[str, ...]
    # To be tried in turn. The first builds the main file alone, so that stray files beside it do no harm.
    recipes: Callable[[Bot, int], list[Recipe]]
    sample: Bot  # a sound program, which tells a broken compiler from a broken entry


def _paths(bot: Bot) -> dict[PurePosixPath, bytes]:
    return {PurePosixPath(name): content for name, content in bot.files.items()}


def _native(suffix: str, *flags: str) -> Callable[[Bot, int], list[Recipe]]:
    def recipes(bot: Bot, memory_mb: int) -> list[Recipe]:
        main = PurePosixPath(bot.main)
        source = str(main.with_name(main.stem.lstrip("@") + suffix))
        files = {name: content for name, content in bot.files.items() if name != bot.main}
        files[source] = bot.files[bot.main]
        folders = sorted({str(path.parent) for path in _paths(bot) if suffix_of(path) in HEADER_SUFFIXES} - {"."})
        includes = [f"-I./{local_path(folder)}" for folder in folders]

        def recipe(*extras: str) -> Recipe:
            arguments = ("-O2", "-w", "-o", _BINARY, f"./{local_path(source)}", *extras, *flags)
            return Recipe(files, arguments, _BINARY, (f"./{_BINARY}",))

        choices = [[], *([*includes, *(f"./{local_path(str(path))}" for path in each)] for each in _linked(bot))]
        return [recipe(*extras) for extras in dict.fromkeys(map(tuple, choices))]

    return recipes


def _linked(bot: Bot) -> tuple[list[PurePosixPath], list[PurePosixPath]]:
    """The sources that may be compiled along with the main file: those whose headers it uses, and all of them."""
    files = _paths(bot)
    used = used_sources(PurePosixPath(bot.main), files)
    included = {path.name for user in used for path in quoted_paths(files[user])}
    others = [
        path
        for path, content in sorted(files.items())
        if suffix_of(path) in C_SUFFIXES
        and str(path) != bot.main
        and path.name not in included
        and not looks_like_a_bot(suffix_of(path), content)
    ]
    return [path for path in others if path in used], others


@dataclass(frozen=True)
class _JavaFile:
    package: tuple[str, ...]
    name: str  # what javac wants the file called: course sites rename files
    main_class: str


def _java_file(source: bytes) -> _JavaFile:
    tokens = outline(source, ".java")
    package: tuple[str, ...] = ()
    if tokens[:1] == ["package"] and ";" in tokens:
        package = tuple(filter(str.isidentifier, tokens[1 : tokens.index(";")]))[:20]

    enclosing: list[str | None] = []  # for each open brace, the type that it opens, if it opens one
    declared = None
    is_public = False
    top_types: list[str] = []
    public_types: list[str] = []
    main_classes: list[str] = []
    for token, following in pairwise(tokens):
        if token == "public":
            is_public = True
        elif token in _JAVA_TYPE_WORDS and following.isidentifier() and len(following) <= 100:
            declared = following
            if not enclosing:
                top_types.append(following)
            if not enclosing and is_public:
                public_types.append(following)
        elif (token, following) == ("void", "main") and enclosing and not main_classes:
            main_classes.append("$".join(filter(None, enclosing)))
        elif token in ("{", "}", ";"):
            if token == "{":
                enclosing.append(declared)
            elif token == "}" and enclosing:
                enclosing.pop()
            declared = None
            is_public = False
    main_class = [*main_classes, *top_types, "Main"][0] or "Main"
    return _JavaFile(package, [*public_types, main_class.partition("$")[0]][0], main_class)


def _java(bot: Bot, memory_mb: int) -> list[Recipe]:
    files = {
        path: content.removeprefix(_BYTE_ORDER_MARK) if suffix_of(path) == ".java" else content
        for path, content in _paths(bot).items()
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
    for path in used_sources(main_path, files)[1:]:
        helper = _java_file(files[path])
        helpers.setdefault((helper.package, helper.name), files[path])
    helpers.pop((main.package, main.name), None)
    named = {"/".join(("sources", *package, f"{name}.java")): content for (package, name), content in helpers.items()}
    return [recipe(as_given), recipe(named)] if named else [recipe(as_given)]


def _javascript(bot: Bot, memory_mb: int) -> list[Recipe]:
    main = f"./{local_path(bot.main)}"
    return [Recipe(bot.files, ("--check", main), "", ("node", main))]


def _sample(file: str, source: str) -> Bot:
    return Bot("sample", "source", {file: source.encode()}, file)


_C = Language(
    "C",
    ("cc", "gcc", "clang"),
    _native(".c", "-lm", "-pthread"),
    _sample("sample.c", '#include <stdio.h>\nint main(void) { puts("1"); }\n'),
)
_CPP = Language(
    "C++",
    ("c++", "g++", "clang++"),
    _native(".cpp", "-std=c++20", "-pthread"),
    _sample("sample.cpp", "#include <iostream>\nint main() { std::cout << 1; }\n"),
)
_JAVA = Language(
    "Java", ("javac",), _java, _sample("Sample.java", "class Sample { public static void main(String[] a) {} }\n")
)
_JAVASCRIPT = Language("JavaScript", ("node",), _javascript, _sample("sample.js", "console.log(1);\n"))

LANGUAGES = {
    ".c": _C,
    **dict.fromkeys((".cpp", ".cc", ".cxx"), _CPP),
    ".java": _JAVA,
    **dict.fromkeys((".js", ".mjs", ".cjs"), _JAVASCRIPT),
}
