"""Characters that pass for plain ones, as a Chinese keyboard, a phone or a web page supplies them.

They are sought only on a line that was refused, since a string, a comment or a name may hold any of them.
"""

import re
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from pygments.token import String

from arena.entries.source.languages import CARD, JAVASCRIPT, SOURCE_SUFFIXES, Language, language_of
from arena.entries.source.scanning import as_text, suffix_of, tokens
from arena.text.problems import Problem, problem

_CURLY_QUOTES = dict.fromkeys("\u201c\u201d\u300c\u300d", '"') | dict.fromkeys("\u2018\u2019", "'")
# Unicode itself knows the plain form of the full-width signs, but not of these.
_OTHER_SIGNS = {"\u3001": ",", "\u3002": ".", "\u3010": "[", "\u3011": "]", "\xd7": "*", "\xf7": "/"}
_OTHER_SIGNS |= {"\u2260": "!=", "\u2264": "<=", "\u2265": ">="} | dict.fromkeys("\u2013\u2014\u2212", "-")
_NAMED = {"\xa0": "no_break_space", "\u3000": "full_width_space", "\uff1a": "full_width_colon"}
_LONGEST_QUOTE = 200


class Stray(NamedTuple):
    problem: Problem
    detail: str  # the line, with what cannot be seen spelt out


def stray_character(main: str, files: Mapping[str, bytes], complaint: str) -> Stray | None:
    """The first stray character on any line that this complaint, of Python's or of a compiler's, names."""
    lines = set(map(int, re.findall(r'\.\w+(?:", line |:)(\d{1,6})', complaint)))
    sources = [name for name in files if suffix_of(name) in SOURCE_SUFFIXES]
    named = [name for name in sources if name == main or PurePosixPath(name).name in complaint]
    for name in sorted(named, key=lambda name: name != main):
        if stray := stray_on_lines(PurePosixPath(name), files[name], lines):
            return stray
    return None


def stray_on_lines(path: PurePosixPath, source: bytes, numbers: Collection[int]) -> Stray | None:
    language = language_of(path)
    for number, line in enumerate(as_text(source).split("\n"), 1):
        for character in _code_of(line, language) if number in numbers else "":
            if _is_stray(character, language):
                return Stray(_named(character, path.name, number), _spelt_out(line[:_LONGEST_QUOTE]))
    return None


def _code_of(line: str, language: Language) -> str:
    """The line without its comments and strings. A curly quote that was meant to close a string stays."""
    found = list(tokens(line.rstrip(" \t"), language.lexer))
    code = "".join(text for kind, text in found if kind not in String)
    for kind, text in found[-1:]:
        if kind in String and not text.endswith(("'", '"')):
            code += "".join(each for each in text if each in _CURLY_QUOTES)
    return code


def _is_stray(character: str, language: Language) -> bool:
    if character.isascii():
        return False
    if language is CARD:  # its reader takes the other signs, or names them itself
        return character in _CURLY_QUOTES or (_is_invisible(character) and character != "\xa0")
    if character.isspace():
        return language is not JAVASCRIPT
    return _is_invisible(character) or _plain(character) is not None


def _is_invisible(character: str) -> bool:
    return not character.isascii() and unicodedata.category(character) in ("Zs", "Cf")


def _plain(character: str) -> str | None:
    """What was meant by a sign or a digit. A letter is left alone, since a name may hold it."""
    plain = (_CURLY_QUOTES | _OTHER_SIGNS).get(character) or unicodedata.normalize("NFKC", character)
    return plain if plain.isascii() and not plain.isalpha() else None


def _named(character: str, path: str, line: int) -> Problem:
    if character in _NAMED:
        code = _NAMED[character]
    elif _is_invisible(character):
        code = "invisible_character"
    elif character in _CURLY_QUOTES:
        code = "curly_quote"
    elif "FULLWIDTH" in unicodedata.name(character):
        code = "full_width_sign"
    else:
        code = "other_sign"
    return problem(code, path=path, line=line, character=_spelt_out(character), plain=_plain(character) or "")


def _spelt_out(text: str) -> str:
    return "".join(f"<U+{ord(each):04X}>" if _is_invisible(each) else each for each in text)
