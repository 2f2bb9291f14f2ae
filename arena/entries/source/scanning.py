"""What can be told from source text without running it.

These are patterns and not parsers, since an entry with a syntax error is still somebody's bot.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import PurePosixPath

CARD_SUFFIXES = (".yaml", ".yml")
C_SUFFIXES = (".c", ".cpp", ".cc", ".cxx")
HEADER_SUFFIXES = (".h", ".hpp", ".hh")
JAVASCRIPT_SUFFIXES = (".js", ".mjs", ".cjs")
CODE_SUFFIXES = (".py", ".java", *C_SUFFIXES, *HEADER_SUFFIXES, *JAVASCRIPT_SUFFIXES)
BOT_SUFFIXES = (".py", *CARD_SUFFIXES, *C_SUFFIXES, ".java", *JAVASCRIPT_SUFFIXES)

Files = Mapping[PurePosixPath, bytes]

_LINE_START = rb"(?:^|\r|\A\xef\xbb\xbf)"
_DEFINES_BOT = re.compile(
    _LINE_START + rb"(?:def +choose\b|class +Bot\b|(?:choose|Bot) *[=:]|from +\S+ +import\b.{0,200}\b(?:choose|Bot)\b)",
    re.MULTILINE,
)
_IMPORTS = re.compile(rb"\b(?:from +([\w\x80-\xff]+)[\w.]{0,200} +import|import +([\w\x80-\xff., ]{1,200}))")
_PATH_IN_QUOTES = re.compile(r"""(?:#\s{0,20}include|require\(|from|import\(?)\s{0,20}["']([^"'\n]{1,200})["']""")
_JAVA_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]{1,100})")

# An unclosed comment or string runs to the end of its line or of the file, so that no text is scanned twice.
_QUOTED = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_TRIPLE_QUOTED = r'''""".*?(?:"""|\Z)''' + r"""|'''.*?(?:'''|\Z)"""
_STRING = rf"(?P<string>{_TRIPLE_QUOTED}|{_QUOTED})"
_PYTHON_ASIDE = re.compile(rf"(?P<comment>#[^\r\n]*)|{_STRING}", re.DOTALL)
_C_ASIDE = re.compile(rf"(?P<comment>//[^\r\n]*|/\*.*?(?:\*/|\Z))|{_STRING}", re.DOTALL)
_OUTLINE_TOKEN = re.compile(r"(?:[^\W\d]|\$)[\w$]*|[{};(]")


def suffix_of(path: PurePosixPath | str) -> str:
    return PurePosixPath(path).suffix.lower()


def as_text(source: bytes) -> str:
    """Bytes that are not UTF-8 become lone surrogates."""
    return source.decode("utf-8-sig", errors="surrogateescape")


def is_utf8(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() == content


def comment_or_string(suffix: str) -> re.Pattern[str]:
    """The groups `comment` and `string` say which it has matched."""
    return _PYTHON_ASIDE if suffix == ".py" else _C_ASIDE


def outline(source: bytes, suffix: str) -> list[str]:
    """The names, braces, semicolons and opening parentheses of a source, outside its comments and strings."""
    return _OUTLINE_TOKEN.findall(comment_or_string(suffix).sub(" ", as_text(source)))


def looks_like_a_bot(suffix: str, source: bytes) -> bool:
    if suffix == ".py":
        return bool(_DEFINES_BOT.search(source))
    if suffix in CARD_SUFFIXES:
        return b"advice" in source
    if suffix in JAVASCRIPT_SUFFIXES:
        return b"stdin" in source
    if suffix in (".java", *C_SUFFIXES) and b"main" in source:
        return ("main", "(") in pairwise(outline(source, suffix))
    return False


def imported_modules(source: bytes) -> set[str]:
    names = (name for match in _IMPORTS.findall(source) for name in (match[0] or match[1]).split(b","))
    return {re.split(rb"[. ]", name.strip())[0].decode(errors="replace") for name in names} - {""}


def relatively_imported_modules(source: bytes) -> set[str]:
    """`helper`, in `from .helper import pick`."""
    return {name.decode(errors="replace") for name in re.findall(rb"\bfrom +\.+([\w\x80-\xff]{1,200})", source)}


def quoted_paths(source: bytes) -> set[PurePosixPath]:
    """The files that C includes, or that JavaScript imports."""
    return set(map(PurePosixPath, _PATH_IN_QUOTES.findall(as_text(source))))


def names_used(suffix: str, source: bytes) -> set[str]:
    """The modules, headers or classes that a source may take from other files, without any suffix."""
    if suffix == ".py":
        return imported_modules(source) | relatively_imported_modules(source)
    if suffix == ".java":
        tokens = outline(source, suffix)
        return set(filter(str.isidentifier, tokens)) - _java_types(tokens)
    if suffix in CODE_SUFFIXES:
        return {path.stem for path in quoted_paths(source)}
    return set()


def names_offered(path: PurePosixPath, source: bytes) -> set[str]:
    """The names by which other files could use this one."""
    if suffix_of(path) == ".java":
        return _java_types(outline(source, ".java"))
    if suffix_of(path) == ".py":
        return {path.stem, *path.parts[:-1]}
    return {path.stem}


def same_language(suffix: str) -> tuple[str, ...]:
    """The suffixes of the files that a source with this suffix can use."""
    families = ((*C_SUFFIXES, *HEADER_SUFFIXES), JAVASCRIPT_SUFFIXES)
    return next((family for family in families if suffix in family), (suffix,))


def used_sources(main: PurePosixPath, files: Files) -> list[PurePosixPath]:
    """The main file, and the sources that it uses, directly or through others."""
    suffixes = same_language(suffix_of(main))
    unused = {
        path: names_offered(path, source)
        for path, source in sorted(files.items())
        if path != main and suffix_of(path) in suffixes
    }
    used = [main]
    for user in used:  # which grows
        if not unused:
            break
        wanted = names_used(suffix_of(user), files[user])
        found = [path for path, offered in unused.items() if offered & wanted]
        used += found
        for path in found:
            del unused[path]
    return used


def _java_types(tokens: Iterable[str]) -> set[str]:
    return set(_JAVA_TYPE.findall(" ".join(tokens)))
