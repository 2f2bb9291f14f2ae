"""Sentences as whole templates, so that another language is only a catalogue.

In a template, `{moves:or}` and `{bots:and}` show a list as `1, 2 or 3`, cut short after 12 items, or after 5 with
`{bots:and 5}`. All other formats are Python's.
"""

import gettext
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "zh-TW")
CATALOGUES = Path(__file__).parents[1] / "locale"

_LONGEST_LIST = 12
_LIST_PLACEHOLDER = re.compile(r"\{(\w+):(and|or)(?: (\d+))?\}")

# Chinese sets a space before and after Latin letters or digits, and none between its own characters.
_SPACE_BESIDE_PLACEHOLDER = re.compile(r" (?=\{)|(?<=\}) ")
_OPTIONAL_SPACE = "\ufdd0"  # a code that no text holds
_HAN = "[\u4e00-\u9fff]"
_WIDE_PUNCTUATION = "[\u3001-\u3011\uff01-\uff1f]"
_NEEDLESS_SPACE = (
    f"(?<={_HAN}){_OPTIONAL_SPACE}(?={_HAN})"
    f"|(?<={_WIDE_PUNCTUATION}){_OPTIONAL_SPACE}"
    f"|{_OPTIONAL_SPACE}(?={_WIDE_PUNCTUATION})"
)

_language = ContextVar("language", default="en")


class Text(str):
    """A sentence that remembers how it was made, so that it can be stored and later shown in another language."""

    template: str
    plural_template: str | None
    arguments: dict[str, Any]

    def to_data(self) -> dict[str, Any]:
        arguments = {
            name: value.to_data() if isinstance(value, Text) else value for name, value in self.arguments.items()
        }
        return {"template": self.template, "plural_template": self.plural_template, "arguments": arguments}

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Text":
        """The stored sentence, in the language in force now."""
        arguments = {
            name: Text.from_data(value) if isinstance(value, dict) else value
            for name, value in data["arguments"].items()
        }
        return _filled(data["template"], data["plural_template"], arguments)


def _(template: str, /, **arguments: object) -> str:
    """Translate the template into the language in force, and fill it in. The result is a `Text`."""
    return _filled(template, None, arguments)


def plural(one: str, many: str, /, count: float, **arguments: object) -> str:
    """Translate and fill in as `_` does, with the template that suits `count`."""
    return _filled(one, many, {"count": count, **arguments})


def retold(text: str) -> str:
    """A sentence that was made earlier, in the language in force now."""
    return Text.from_data(text.to_data()) if isinstance(text, Text) else text


def paragraph(sentences: Iterable[str]) -> str:
    """Join sentences. Chinese punctuation needs no space after it."""
    return _spaced(_OPTIONAL_SPACE.join(sentences))


def N_(template: str) -> str:
    """Marks a template in a table for the catalogue. Pass it to `_` when it is shown."""
    return template


def translated(text: str) -> str:
    """The text's translation, or else the text. Nothing is filled in, so it may hold any braces."""
    return _catalogue(language()).gettext(text) if text else text  # the empty text's entry is the catalogue's header


def language_tag(typed: str) -> str | None:
    """Which of Arena's languages this names, as a person, a browser or a system writes it: `zh_TW.UTF-8`, `en-GB`."""
    first, *others = re.split(r"[-_.@ ]", typed.strip().lower())
    if first == "en":
        return "en"
    is_simplified = "hant" not in others and not {"cn", "sg", "hans"}.isdisjoint(others)
    return "zh-TW" if first == "zh" and not is_simplified else None


def language() -> str:
    return _language.get()


@contextmanager
def speaking(tag: str) -> Iterator[None]:
    """Use this language, such as `zh-TW`, in this thread alone."""
    token = _language.set(tag)
    try:
        yield
    finally:
        _language.reset(token)


@cache
def _catalogue(tag: str) -> gettext.NullTranslations:
    return gettext.translation("arena", CATALOGUES, [tag.replace("-", "_")], fallback=True)


@cache
def _wording(tag: str, one: str, many: str | None, is_one: bool) -> tuple[str, list[tuple[str, str, str]]]:
    """The translation, in a form for `str.format`, and the lists in it: each one's name, word and longest length."""
    catalogue = _catalogue(tag)
    # gettext takes whole numbers only, and an expected count such as 1.5 is a plural.
    wording = catalogue.gettext(one) if many is None else catalogue.ngettext(one, many, 1 if is_one else 2)
    if tag != "en":
        wording = _SPACE_BESIDE_PLACEHOLDER.sub(_OPTIONAL_SPACE, wording)
    return _LIST_PLACEHOLDER.sub(r"{\1}", wording), _LIST_PLACEHOLDER.findall(wording)


def _filled(template: str, plural_template: str | None, arguments: dict[str, Any]) -> Text:
    wording, lists = _wording(language(), template, plural_template, arguments.get("count") == 1)
    shown = {name: listed(arguments[name], word, int(most or _LONGEST_LIST)) for name, word, most in lists}
    text = Text(_spaced(wording.format_map(arguments | shown)))
    text.template = template
    text.plural_template = plural_template
    text.arguments = arguments
    return text


def _spaced(text: str) -> str:
    return re.sub(_NEEDLESS_SPACE, "", text).replace(_OPTIONAL_SPACE, " ") if _OPTIONAL_SPACE in text else text


def listed(items: Iterable[object], word: str = "and", most: int = _LONGEST_LIST, left_out: int = 0) -> str:
    """Write a list such as `1, 2 and 3`, cut short after `most` items. The caller may have `left_out` some more."""
    texts = [str(item) for item in items]
    if rest := left_out + len(texts[most:]):
        if word == "or":  # "or 4 more" would read as a move
            texts[most:] = [plural("{count:,} other", "{count:,} others", count=rest)]
        else:
            texts[most:] = [_("{count:,} more", count=rest)]
    if len(texts) < 2:
        return "".join(texts)
    others, last = _(", ").join(texts[:-1]), texts[-1]
    if word == "or":
        return _("{others} or {last}", others=others, last=last)
    return _("{others} and {last}", others=others, last=last)
