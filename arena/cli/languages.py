"""Chooses the language of a command, and puts its help and Click's own messages into it."""

import gettext
import inspect
import locale
import os
import sys
from collections.abc import Callable, Iterable

import click

from arena.api.messages import tell
from arena.text.language import CATALOGUES, LANGUAGES, _, language, language_tag, translated

_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order
_FIRST_COLUMN = 30


def command_language() -> str:
    """What a script reads from a pipe does not change with the machine, so the system counts on a terminal alone."""
    if typed := os.environ.get("ARENA_LANG", "").strip():
        if tag := language_tag(typed):
            return tag
        tell(_("ARENA_LANG is '{typed}', so Arena answers in English. Choose {tags:or}.", typed=typed, tags=LANGUAGES))
        return "en"
    if sys.stdout is None or not sys.stdout.isatty():
        return "en"
    return next(filter(None, map(language_tag, _system_languages())), "en")


def _system_languages() -> list[str]:
    """The system's languages, the most wanted first."""
    for variable in _LOCALE_VARIABLES:
        if value := os.environ.get(variable):
            return value.split(":")
    if sys.platform == "win32":
        import ctypes

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    return []


def translate_commands(group: click.Group) -> None:
    """Put the help into the language in force, for the rest of this process."""
    if language() == "en":
        return
    reword_help(group, translated)
    click.Context.formatter_class = _WideTextFormatter
    # Click asks gettext's global domain, which takes its language from the environment.
    gettext.bindtextdomain("click", CATALOGUES)
    gettext.textdomain("click")
    os.environ["LANGUAGE"] = language().replace("-", "_")


def reword_help(command: click.Command, reword: Callable[[str], str]) -> None:
    """Replaces each paragraph of the help of a command, its options and its subcommands."""

    def reworded(text: str | None) -> str | None:
        if not text:
            return text
        paragraphs = inspect.cleandoc(text).split("\n\n")
        return "\n\n".join(reword(each if each.startswith("\b") else " ".join(each.split())) for each in paragraphs)

    command.help = reworded(command.help)
    command.short_help = reworded(command.short_help)
    command.epilog = reworded(command.epilog)
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            parameter.help = reworded(parameter.help)
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            reword_help(subcommand, reword)


class _WideTextFormatter(click.HelpFormatter):
    """Click counts characters, but a Chinese one fills two columns."""

    def write_text(self, text: str) -> None:
        indent = " " * self.current_indent
        paragraphs = []
        for paragraph in text.split("\n\n"):
            is_verbatim = paragraph.startswith("\b")
            lines = paragraph.splitlines()[1:] if is_verbatim else self._wrapped(paragraph, len(indent))
            paragraphs.append("".join(f"{indent}{line}\n" for line in lines))
        self.write("\n".join(paragraphs))

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = _FIRST_COLUMN, col_spacing: int = 2) -> None:
        rows = list(rows)
        margin = self.current_indent + min(max(len(term) for term, meaning in rows), col_max) + col_spacing
        broken = [(term, "\n".join(["\b", *self._wrapped(meaning, margin)])) for term, meaning in rows]
        super().write_dl(broken, col_max, col_spacing)

    def _wrapped(self, text: str, margin: int) -> list[str]:
        from wcwidth import wrap

        return wrap(text, self.width - margin, break_on_hyphens=False)
