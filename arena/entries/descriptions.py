"""A bot's description of itself: the first line of its docstring, or of a card's opening comment."""

import re

from arena.text.wording import one_line

_LONGEST = 120  # characters
_FIRST_LINES = {
    ".py": re.compile(r"""\s*(?:#.*\n\s*)*r?(\"\"\"|''')\s*(?P<line>.*?)(?:\1|\n)"""),
    ".yaml": re.compile(r"\s*#(?P<line>.*)"),
}


def description(file_name: str, content: bytes) -> str:
    """Return an empty text if the file has no description. It is not parsed, so a broken bot has one too."""
    pattern = _FIRST_LINES.get("." + file_name.rpartition(".")[2])
    found = pattern and pattern.match(content[:2_000].decode("utf-8-sig", "replace"))
    line = one_line(found["line"].strip()) if found else ""
    return line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "\N{HORIZONTAL ELLIPSIS}"
