"""Characters that pass for plain ones, as a Chinese keyboard, a phone or a web page supplies them.

They are sought only on a line that was refused, since a string, a comment or a name may hold any of them.
"""

import re
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from arena.entries.source.scanning import CARD_SUFFIXES, JAVASCRIPT_SUFFIXES, as_text, comment_or_string, suffix_of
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
    """The first on any line that this complaint, of Python's or of a compiler's, names."""
    lines = set(map(int, re.findall(r'\.\w+(?:", line |:)(\d{1,6})', complaint)))
    named = [name for name in files if name == main or PurePosixPath(name).name in complaint]
    for name in sorted(named, key=lambda name: name != main):
        if stray := stray_on_lines(PurePosixPath(name), files[name], lines):
            return stray
    return None


def stray_on_lines(path: PurePosixPath, source: bytes, numbers: Collection[int]) -> Stray | None:
    suffix = suffix_of(path)
    text = re.sub("\r\n?", "\n", as_text(source))
    code = comment_or_string(".py" if suffix in CARD_SUFFIXES else suffix).sub(_only_line_ends, text)
    for number, (line, its_code) in enumerate(zip(text.split("\n"), code.split("\n"), strict=True), 1):
        for character in its_code if number in numbers else "":
            if _is_stray(character, suffix):
                return Stray(_named(character, path.name, number), _spelt_out(line[:_LONGEST_QUOTE]))
    return None


def _only_line_ends(found: re.Match[str]) -> str:
    """Of a comment or a string. A string that is never closed keeps its curly quotes, as one may be meant to."""
    is_unclosed = found["string"] is not None and not found[0][1:].endswith(found[0][0])
    return "".join(each for each in found[0] if each == "\n" or (is_unclosed and each in _CURLY_QUOTES))


def _is_stray(character: str, suffix: str) -> bool:
    if character.isascii():
        return False
    if suffix in CARD_SUFFIXES:  # their reader takes the other signs, or names them itself
        return character in _CURLY_QUOTES or (_is_invisible(character) and character != "\xa0")
    if character.isspace():
        return suffix not in JAVASCRIPT_SUFFIXES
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
