"""Reads source text of any language without running it. An entry with a syntax error is still somebody's bot."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from pygments.token import Comment, String, Text, _TokenType, is_token_subtype

LONGEST_LEXED = 50_000  # characters. A longer source is mostly a table, and Pygments would take seconds over it

Files = Mapping[PurePosixPath, bytes]

_PATH_IN_QUOTES = re.compile(r"""(?:#\s{0,20}include|require\(|from|import\(?)\s{0,20}["']([^"'\n]{1,200})["']""")
_OUTLINE_WORD = re.compile(r"(?:[^\W\d]|\$)[\w$]*|[{};(]")


class Token(NamedTuple):
    kind: _TokenType
    text: str

    def is_a(self, kind: _TokenType) -> bool:
        return bool(is_token_subtype(self.kind, kind))


def suffix_of(path: PurePosixPath | str) -> str:
    return PurePosixPath(path).suffix.lower()


def as_text(source: bytes) -> str:
    """Bytes that are not UTF-8 become lone surrogates, and every line ends in a line feed."""
    return re.sub("\r\n?", "\n", source.decode("utf-8-sig", errors="surrogateescape"))


def is_utf8(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() == content


def tokens(text: str, lexer: str) -> Iterator[Token]:
    """Split a source into tokens, without its comments. Whatever lies past `LONGEST_LEXED` comes as one token."""
    from pygments.lexers import get_lexer_by_name  # slow to import, and bundled bots need none

    head, tail = text[:LONGEST_LEXED], text[LONGEST_LEXED:]
    # Without an end to find, some lexers search the rest of the text again at each `/*`.
    for start, kind, found in get_lexer_by_name(lexer).get_tokens_unprocessed(f"{head}\n*/\n"):
        token = Token(kind, found[: max(len(head) - start, 0)])
        if token.text and (token.is_a(Comment.Preproc) or not token.is_a(Comment)):
            yield token
    if tail:
        yield Token(Text, tail)


@lru_cache(maxsize=64)
def outline(source: bytes, lexer: str) -> list[str]:
    """The names, braces, semicolons and opening parentheses of a source, outside its comments and strings."""
    code = " ".join(token.text for token in tokens(as_text(source), lexer) if not token.is_a(String))
    return _OUTLINE_WORD.findall(code)


def defines_main(source: bytes, lexer: str) -> bool:
    return b"main" in source and ("main", "(") in pairwise(outline(source, lexer))


def quoted_paths(source: bytes) -> set[PurePosixPath]:
    """The files that a source includes or imports by a path in quotes, as C and JavaScript do."""
    return set(map(PurePosixPath, _PATH_IN_QUOTES.findall(as_text(source))))
