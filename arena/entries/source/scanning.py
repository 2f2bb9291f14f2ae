"""Reads source text of any language without running it. An entry with a syntax error is still somebody's bot."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from pygments.token import Comment, String, Text

LONGEST_LEXED = 50_000  # characters. A longer source is mostly a table, and Pygments would take seconds over it

Files = Mapping[PurePosixPath, bytes]
Token = tuple[Any, str]  # its kind, such as `Comment`, and its text

_PATH_IN_QUOTES = re.compile(r"""(?:#\s{0,20}include|require\(|from|import\(?)\s{0,20}["']([^"'\n]{1,200})["']""")
_OUTLINE_WORD = re.compile(r"(?:[^\W\d]|\$)[\w$]*|[{};(]")


@lru_cache(maxsize=64)  # it is asked about one file many times in a row
def suffix_of(path: PurePosixPath | str) -> str:
    return PurePosixPath(path).suffix.lower()


def as_text(source: bytes) -> str:
    """Bytes that are not UTF-8 become lone surrogates, and every line ends in a line feed."""
    return re.sub("\r\n?", "\n", source.decode("utf-8-sig", errors="surrogateescape"))


def is_utf8(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() == content


@cache
def _lexer(name: str) -> Any:
    from pygments.lexers import get_lexer_by_name  # slow to import, and bundled bots need none

    return get_lexer_by_name(name)


def tokens(source: str, lexer: str) -> Iterator[Token]:
    """Split a source into tokens, without its comments. Whatever lies past `LONGEST_LEXED` comes as one token."""
    head, tail = source[:LONGEST_LEXED], source[LONGEST_LEXED:]
    # Without an end to find, some lexers search the rest of the text again at each `/*`.
    for start, kind, text in _lexer(lexer).get_tokens_unprocessed(f"{head}\n*/\n"):
        if start >= len(head):
            break
        if text and (kind not in Comment or kind in Comment.Preproc):
            yield kind, text[: len(head) - start]
    if tail:
        yield Text, tail


@lru_cache(maxsize=64)
def outline(source: bytes, lexer: str) -> list[str]:
    """The names, braces, semicolons and opening parentheses of a source, outside its comments and strings."""
    code = " ".join(text for kind, text in tokens(as_text(source), lexer) if kind not in String)
    return _OUTLINE_WORD.findall(code)


def defines_main(source: bytes, lexer: str) -> bool:
    return b"main" in source and ("main", "(") in pairwise(outline(source, lexer))


def quoted_paths(source: bytes) -> set[PurePosixPath]:
    """The files that a source includes or imports by a path in quotes, as C and JavaScript do."""
    return set(map(PurePosixPath, _PATH_IN_QUOTES.findall(as_text(source))))
