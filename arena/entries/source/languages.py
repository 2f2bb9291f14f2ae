"""The languages that an entry may be written in. One more language is one more row of `LANGUAGES`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from arena.entries.source import recipes
from arena.entries.source.scanning import Files, defines_main, outline, quoted_paths, suffix_of
from arena.text.language import N_

_PYTHON_BOT = re.compile(
    rb"(?:^|\r|\A\xef\xbb\xbf)"
    rb"(?:def +choose\b|class +Bot\b|(?:choose|Bot) *[=:]|from +\S+ +import\b.{0,200}\b(?:choose|Bot)\b)",
    re.MULTILINE,
)
_PYTHON_IMPORT = re.compile(rb"\b(?:from +\.*([\w\x80-\xff]+)[\w.]{0,200} +import|import +([\w\x80-\xff., ]{1,200}))")
_JAVA_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]{1,100})")


def _imported_modules(source: bytes) -> set[str]:
    names = (name for match in _PYTHON_IMPORT.findall(source) for name in (match[0] or match[1]).split(b","))
    return {re.split(rb"[. ]", name.strip())[0].decode(errors="replace") for name in names} - {""}


def _java_types(source: bytes) -> set[str]:
    return set(_JAVA_TYPE.findall(" ".join(outline(source, "java"))))


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]  # the usual one first
    lexer: str  # its name in Pygments
    editor_mode: str  # its name in CodeMirror
    is_bot: Callable[[bytes], object]  # true for a bot's source, and false for a helper's
    compilers: tuple[str, ...] = ()  # the first that is installed is used
    recipes: "recipes.Recipes | None" = None
    sample: str = ""  # a sound program, which tells a broken compiler from a broken entry
    comment_mark: str = "//"
    statement_ends: str = ";{}"
    is_linked: bool = False  # the compiler gathers sources from any folder, and the program starts at `main`
    helper_suffixes: tuple[str, ...] = ()  # of the files that a source can use, if they are not just `suffixes`
    # A source uses another file if it uses one of the names that the file offers.
    names_used: Callable[[bytes], set[str]] = lambda source: {path.stem for path in quoted_paths(source)}
    names_offered: Callable[[PurePosixPath, bytes], set[str]] = lambda path, source: {path.stem}


PYTHON = Language(
    "Python",
    (".py",),
    "python",
    "text/x-python",
    _PYTHON_BOT.search,
    comment_mark="#",
    statement_ends=";:\n",
    names_used=_imported_modules,
    names_offered=lambda path, source: {path.stem, *path.parts[:-1]},
)
CARD = Language(
    N_("Strategy card"), (".yaml", ".yml"), "yaml", "text/x-yaml", lambda source: b"advice" in source, comment_mark="#"
)
JAVASCRIPT = Language(
    "JavaScript",
    (".js", ".mjs", ".cjs"),
    "javascript",
    "text/javascript",
    lambda source: b"stdin" in source,
    compilers=("node",),
    recipes=partial(recipes.interpreted, "node", "--check"),
    sample="console.log(1);\n",
)
JAVA = Language(
    "Java",
    (".java",),
    "java",
    "text/x-java",
    partial(defines_main, lexer="java"),
    compilers=("javac",),
    recipes=recipes.java,
    sample="class Sample { public static void main(String[] a) {} }\n",
    is_linked=True,
    names_used=lambda source: set(filter(str.isidentifier, outline(source, "java"))) - _java_types(source),
    names_offered=lambda path, source: _java_types(source),
)
C = Language(
    "C",
    (".c",),
    "c",
    "text/x-csrc",
    partial(defines_main, lexer="c"),
    compilers=("cc", "gcc", "clang"),
    recipes=partial(recipes.native, ".c", ("-lm", "-pthread")),
    sample='#include <stdio.h>\nint main(void) { puts("1"); }\n',
    is_linked=True,
    helper_suffixes=(*recipes.NATIVE_SOURCES, *recipes.HEADERS),
)
CPP = replace(
    C,
    name="C++",
    suffixes=(".cpp", ".cc", ".cxx"),
    lexer="cpp",
    editor_mode="text/x-c++src",
    compilers=("c++", "g++", "clang++"),
    recipes=partial(recipes.native, ".cpp", ("-std=c++20", "-pthread")),
    sample="#include <iostream>\nint main() { std::cout << 1; }\n",
)

LANGUAGES = (PYTHON, CARD, JAVASCRIPT, JAVA, C, CPP)  # in the order of the editor's tabs

BOT_SUFFIXES = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
SOURCE_SUFFIXES = {suffix: language for language in LANGUAGES for suffix in language.helper_suffixes} | BOT_SUFFIXES
CODE_SUFFIXES = SOURCE_SUFFIXES.keys() - CARD.suffixes
USUAL_SUFFIXES = (*(language.suffixes[0] for language in LANGUAGES), ".ipynb")


def language_of(path: PurePosixPath | str) -> Language:
    return SOURCE_SUFFIXES[suffix_of(path)]


def looks_like_a_bot(path: PurePosixPath | str, source: bytes) -> bool:
    return suffix_of(path) in BOT_SUFFIXES and bool(language_of(path).is_bot(source))


def names_used(path: PurePosixPath, source: bytes) -> set[str]:
    """The modules, headers or classes that a file may take from other files, without any suffix."""
    return language_of(path).names_used(source) if suffix_of(path) in CODE_SUFFIXES else set()


def names_offered(path: PurePosixPath, source: bytes) -> set[str]:
    """The names by which other files could use this one."""
    return language_of(path).names_offered(path, source) if suffix_of(path) in CODE_SUFFIXES else {path.stem}


def usable_suffixes(path: PurePosixPath) -> tuple[str, ...]:
    """The suffixes of the files that this source can use."""
    return language_of(path).helper_suffixes or language_of(path).suffixes


def used_sources(main: PurePosixPath, files: Files) -> list[PurePosixPath]:
    """The main file, and the sources that it uses, directly or through others."""
    unused = {
        path: names_offered(path, source)
        for path, source in sorted(files.items())
        if path != main and suffix_of(path) in usable_suffixes(main)
    }
    used = [main]
    for user in used:  # which grows
        wanted = names_used(user, files[user]) if unused else set()
        used += [path for path, offered in unused.items() if offered & wanted]
        unused = {path: offered for path, offered in unused.items() if not offered & wanted}
    return used
