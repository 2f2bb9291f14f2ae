"""Slips of the keyboard that YAML takes for ordinary text: full-width signs, and a colon with no space after it."""

import re
import unicodedata

from arena.text.language import _

_KEY = r"[ -]*([A-Za-z0-9_\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]+) ?"
_FULL_WIDTH_COLON = re.compile(_KEY + r"\uff1a")
_CRAMPED_COLON = re.compile(r"[ -]*(\w+):[^\s/\\]")  # but not C:\ or a URL
_FULL_WIDTH_SPACE = re.compile(rf"(?:[ -]*|{_KEY}:)\u3000")
_FULL_WIDTH_SIGNS = (
    re.compile(r"^ *(\uff0d)"),  # the dash of a list
    re.compile(r"(?:^[ -]*|: *)(\uff5b)"),  # the brace before keys
    re.compile(r"\{[^}]*(\uff5d)"),  # and after them
    re.compile(rf"([\uff0c\u3001]){_KEY}[:\uff1a]"),  # the comma between them
)


def typing_advice(text: str) -> str | None:
    """Name a slip in text that is refused anyway. Do not ask about other text: a name may hold any of these signs."""
    if found := _FULL_WIDTH_COLON.match(text):
        return _("'{key}' is followed by a full-width colon. Type a plain colon and a space.", key=found[1])
    if found := _CRAMPED_COLON.match(text):
        return _("The colon after '{key}' needs a space after it. Add one.", key=found[1])
    if _FULL_WIDTH_SPACE.match(text):
        return _("This line holds a full-width space. Type plain spaces.")
    for pattern in _FULL_WIDTH_SIGNS:
        if found := pattern.search(text):
            plain = unicodedata.normalize("NFKC", found[1]).replace("\N{IDEOGRAPHIC COMMA}", ",")
            return _("'{sign}' is a full-width sign. Type a plain '{plain}'.", sign=found[1], plain=plain)
    return None
