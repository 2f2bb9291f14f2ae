"""The words in the files of a new contest: the handout's paragraphs, and the comments of all other files."""

import re
from collections.abc import Callable
from pathlib import PurePath

from arena.entries.source.languages import BOT_SUFFIXES

_FENCED = re.compile(r"(^```.*?^```$)", re.MULTILINE | re.DOTALL)
_PARAGRAPH = re.compile(r"(?:^|(?<=\n\n))\S.*?(?=\n\n|\n?\Z)", re.DOTALL)
_BLOCK_COMMENT = re.compile(r"(?<=/\* ).*?(?= \*/)")
_SWITCHED_OFF_KEY = re.compile(r"[a-z_]+: ")


def reword_file(name: str, text: str, reword: Callable[[str], str]) -> str:
    """Code stays as it is, so a contest plays the same in every language."""
    suffix = PurePath(name).suffix
    if suffix == ".md":
        return "".join(_reword_markdown(piece, reword) for piece in _FENCED.split(text))
    mark = BOT_SUFFIXES[suffix].comment_mark if suffix in BOT_SUFFIXES else "#"
    if mark == "//":
        text = _BLOCK_COMMENT.sub(lambda found: reword(found[0]), text)
    return _reword_comments(text, mark, reword)


def _reword_markdown(piece: str, reword: Callable[[str], str]) -> str:
    if piece.startswith("```"):
        return piece
    return _PARAGRAPH.sub(lambda found: found[0] if found[0].startswith("<!--") else reword(found[0]), piece)


def _reword_comments(text: str, mark: str, reword: Callable[[str], str]) -> str:
    """Whole lines of comment that follow each other are one text, as a sentence may run on."""

    def replace(found: re.Match[str]) -> str:
        if found["indent"] is None:
            return f" {mark} {reword(found['words'])}"
        lead = f"{found['indent']}{mark} "
        lines = [line.removeprefix(lead) for line in found[0].split("\n")]
        if _SWITCHED_OFF_KEY.match(lines[0]):
            return "\n".join(lead + _reword_comments(line, mark, reword) for line in lines)
        return "\n".join(lead + line for line in reword("\n".join(lines)).split("\n"))

    whole_lines = rf"^(?P<indent> *){mark} .+(?:\n(?P=indent){mark} .+)*"
    after_code = rf" {mark} (?P<words>.+)"
    return re.sub(f"{whole_lines}|{after_code}", replace, text, flags=re.MULTILINE)
