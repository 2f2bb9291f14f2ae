"""A YAML file as nodes that know their line and keep their text as typed."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import MethodType
from typing import NoReturn, TypeVar, cast

import yaml

from arena.config.keyboard import typing_advice
from arena.config.numbers import as_python, expand, parse_integer, parse_span, split_items, tidy
from arena.errors import ArenaError, suggest
from arena.text.language import _

LARGEST_FILE = 4_000_000
DEEPEST_NESTING = 20
MOST_VALUES = 1_000_000

Word = TypeVar("Word", bound=str)
_NO_BREAK_SPACE = "\xa0".encode()
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # in a browser, PyYAML has no part in C


@dataclass(frozen=True)
class Node:
    value: "str | list[Node] | dict[str, Node]"
    file: str  # empty for a value that has no place to blame, such as an argument of a command
    line: int  # 0 for a value that came from Python
    key: str = ""
    quoted: bool = False
    size: int = 1  # the values below it, with aliases written out
    function: object = None  # a bot that came from Python itself, as no file can give. The value is its name

    @property
    def place(self) -> str:
        return _("{file}, line {line}", file=self.file, line=self.line) if self.line else self.file

    @property
    def is_pythons_none(self) -> bool:
        return self.value == "" and not self.quoted and not self.line

    def fail(self, problem: str) -> NoReturn:
        if not self.file:
            raise ArenaError(problem) from None
        if self.key:
            raise ArenaError(_("{place}: {key}: {problem}", place=self.place, key=self.key, problem=problem)) from None
        raise ArenaError(_("{place}: {problem}", place=self.place, problem=problem)) from None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give this node's place to an error from code that knows no lines."""
        try:
            yield
        except ArenaError as error:
            if isinstance(self.value, str) and self.value.startswith("\N{FULLWIDTH LEFT CURLY BRACKET}"):
                self.check_typing()
            self.fail(error.text)

    def check_typing(self) -> None:
        """Call this before refusing a node. YAML reads a key and its value as one text if a sign is mistyped."""
        for text in (self.key, self.value):
            if isinstance(text, str) and (advice := typing_advice(text)):
                at(self.file, self.line).fail(advice)

    def entries(self) -> dict[str, "Node"]:
        if not isinstance(self.value, dict):
            self.check_typing()
            self.fail(_("Expected lines of the form 'key: value', with a space after the colon."))
        return self.value

    def fields(self, known: Collection[str], required: Collection[str] = ()) -> dict[str, "Node"]:
        fields: dict[str, Node] = {}
        for typed, node in self.entries().items():
            key = tidy_key(typed)
            if key not in known:
                node.check_typing()
                node.fail(_("Unknown key. {suggestion}", suggestion=suggest(key, known)))
            if key in fields:
                node.fail(_("This key is on line {line} too. Keep one.", line=fields[key].line))
            if not node.is_pythons_none:
                fields[key] = node
        for key in required:
            if key not in fields:
                self.fail(_("The key '{key}' is missing. Add it.", key=key))
        return fields

    def items(self) -> list["Node"]:
        """A list's items. A single value stands for a list of one, and a blank for a list of none."""
        if isinstance(self.value, list):
            return self.value
        return [self] if self.value != "" else []

    def words(self) -> list["Node"]:
        """Split the items at any kind of comma as well. This suits names, which hold no comma."""
        found = []
        for item in self.items():
            if isinstance(item.value, str):
                found += [replace(item, value=word) for word in re.split("[,\uff0c\u3001]", item.value)]
            else:
                found.append(item)
        return found

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.fail(_("Expected a single value. Put it in quotes if it holds brackets or a colon."))
        if not self.value.strip():
            self.check_typing()
            self.fail(_("The value is missing. Give one, or remove the key."))
        return self.value.strip()

    def word(self, known: Collection[Word]) -> Word:
        typed = tidy_key(self.text()).replace("è", "e")
        if typed not in known:
            self.fail(_("'{word}' is not known. {suggestion}", word=typed, suggestion=suggest(typed, known)))
        return cast(Word, typed)

    def flag(self) -> bool:
        return _FLAGS[self.word(_FLAGS)]

    def integer(self, least: int, most: int) -> int:
        text = self.text()
        with self.blamed():
            return parse_integer(text, least, most)

    def seconds(self, most: int = 86_400) -> float:
        typed = tidy(self.text()).replace("_", "")
        if not re.fullmatch(r"(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", typed) or not 0 < float(typed) <= most:
            self.fail(
                _(
                    "'{typed}' is not a number of seconds above 0 and up to {most:,}. Write one such as 0.5.",
                    typed=typed,
                    most=most,
                )
            )
        return float(typed)

    def numbers(self, least: int, most: int, count: int) -> tuple[int, ...]:
        """A number, a range, or a list of both."""
        spans = []
        for item in self.items():
            text = item.numbers_text()
            with item.blamed():
                spans += [parse_span(each, least, most) for each in split_items(text)]
        with self.blamed():
            return expand(spans, count)

    def numbers_text(self) -> str:
        text = self.text()
        if re.search(r"\d,\d{3}(?!\d)", text):
            self.fail(
                _("'{typed}' could be one number or two. Write 1000 for one, or [1, 500] for two.", typed=text[:60])
            )
        return text

    def plain(self) -> object:
        """Python values for a bot's params, typed as YAML 1.2 would."""
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        if self.quoted:
            return self.value
        if re.fullmatch(r"[-+]?\d{1,100}(_\d{1,100}){0,20}", self.value):
            return int(self.value)
        if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", self.value):
            return float(self.value)
        return _CONSTANTS.get(self.value.lower(), self.value)


def read_params(fields: dict[str, Node]) -> dict[str, object]:
    return {key: node.plain() for key, node in fields["params"].entries().items()} if "params" in fields else {}


def tidy_key(typed: str) -> str:
    return tidy(typed).replace("-", "_").replace(" ", "_")


def read_file(path: Path) -> bytes:
    """Read one byte more than `LARGEST_FILE` at most, so that the caller can tell a file that is too large."""
    try:
        with path.open("rb") as file:
            return file.read(LARGEST_FILE + 1)
    except OSError as error:
        at(str(path)).fail(_("Cannot read this file: {reason}.", reason=error.strerror))


def read_document(path: Path) -> Node:
    return parse_document(read_file(path), str(path))


def parse_document(content: bytes, file: str) -> Node:
    if len(content) > LARGEST_FILE:
        at(file).fail(_("The file is past the limit of {most:,} bytes. Use ranges and globs.", most=LARGEST_FILE))
    content = content.replace(_NO_BREAK_SPACE, b" ")  # pasted from a web page, and not to be told from a space
    try:
        documents = _Composer(content, file).documents()
    except yaml.MarkedYAMLError as error:
        _refuse_syntax(error, content, file)
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        at(file, line).fail(_("This is not UTF-8 text. Save the file as plain UTF-8."))
    if not documents:
        at(file, 1).fail(_("The file is empty. Write its keys, one 'key: value' to a line."))
    if len(documents) > 1:
        documents[1].fail(_("A second document starts here. Remove the '---' line above."))
    return documents[0]


def at(file: str, line: int = 0) -> Node:
    """A place to blame."""
    return Node("", file, line)


def _too_deep() -> str:
    return _("The nesting is past the limit of {most} levels. Flatten it.", most=DEEPEST_NESTING)


def _check_typing_up_to(line: int, content: bytes, file: str) -> None:
    """The parser often stumbles only some lines after the slip. The nearest is blamed."""
    lines = content.decode(errors="replace").removeprefix("\ufeff").splitlines()[:line]
    for number, text in reversed(list(enumerate(lines, 1))):
        if advice := typing_advice(text.partition("#")[0]):
            at(file, number).fail(advice)


def _refuse_syntax(error: yaml.MarkedYAMLError, content: bytes, file: str) -> NoReturn:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    here = at(file, line)
    text = b"".join(content.splitlines()[line - 1 : line])
    if "nesting depth" in (error.problem or ""):  # newer parsers have a limit too, and read ahead to it
        here.fail(_too_deep())
    if b"\t" in text:
        here.fail(_("YAML forbids tabs here. Indent with spaces."))
    if text.startswith(b"```"):
        here.fail(_("The ``` lines around a pasted example are not YAML. Remove them."))
    _check_typing_up_to(line, content, file)
    if re.search(rb"[-:\[,]\s*\*", text):
        here.fail(_("A value that starts with * needs quotes. Write '*.py'."))
    if error.context_mark:
        here.fail(
            _(
                "Not valid YAML: {problem}. "
                "Check the indentation, colons and brackets of the part that starts on line {line}.",
                problem=error.problem,
                line=error.context_mark.line + 1,
            )
        )
    here.fail(
        _("Not valid YAML: {problem}. Check the indentation, colons and brackets of the part.", problem=error.problem)
    )


class _Composer:
    """Builds nodes from the parser's events, so that limits apply before anything is expanded."""

    def __init__(self, content: bytes, file: str) -> None:
        self._events = yaml.parse(content, Loader=LOADER)
        self._file = file
        self._anchors: dict[str, Node] = {}

    def documents(self) -> list[Node]:
        found = [self._node(event, "", 0) for event in self._events if isinstance(event, yaml.NodeEvent)]
        return [node for node in found if node.value != ""]

    def _node(self, event: yaml.Event, key: str, depth: int, line: int = 0) -> Node:
        assert isinstance(event, yaml.NodeEvent) and event.start_mark
        here = Node("", self._file, line or event.start_mark.line + 1, key)
        if depth > DEEPEST_NESTING:
            here.fail(_too_deep())
        if isinstance(event, yaml.AliasEvent):
            known = self._anchors.get(event.anchor or "")
            if known is None:
                here.fail(_("*{name} names no anchor. If it is a pattern, put it in quotes.", name=event.anchor))
            return Node(known.value, self._file, here.line, key, known.quoted, known.size)
        if isinstance(event, yaml.ScalarEvent):
            node = Node(event.value, self._file, here.line, key, bool(event.style))
        else:
            value = self._list(key, depth) if isinstance(event, yaml.SequenceStartEvent) else self._mapping(depth)
            size = 1 + sum(child.size for child in (value if isinstance(value, list) else value.values()))
            if size > MOST_VALUES:
                here.fail(
                    _("With its aliases written out, this is past the limit of {most:,} values.", most=MOST_VALUES)
                )
            node = Node(value, self._file, here.line, key, size=size)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _list(self, key: str, depth: int) -> list[Node]:
        items = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.append(self._node(event, key, depth + 1))
        return items

    def _mapping(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            name = self._node(event, "", depth + 1)
            key = name.text()
            node = self._node(next(self._events), key, depth + 1, name.line)
            before = next(reversed(entries.values()), node)
            if node.value == "" and isinstance(before.value, str) and before.value.count("(") > before.value.count(")"):
                # In {leave: max(a, b) = 3}, YAML ends the value at the comma, and takes the rest for a key.
                entries[before.key] = replace(before, value=f"{before.value}, {key}")
            elif key in entries:
                name.fail(_("The key '{key}' is on line {line} too. Keep one.", key=key, line=entries[key].line))
            else:
                entries[key] = node
        merged: dict[str, Node] = {}
        if "<<" in entries:
            for base in reversed(entries.pop("<<").items()):
                merged |= base.entries()
        return merged | entries


def node_of(value: object, origin: str, key: str = "") -> Node:
    """Python values as nodes, so that the API's arguments pass the same checks as files."""
    value = as_python(value)
    if value is None:
        return Node("", origin, 0, key)
    if isinstance(value, dict):
        return Node({str(name): node_of(item, origin, str(name)) for name, item in value.items()}, origin, 0, key)
    if isinstance(value, list | tuple | set | frozenset):
        return Node([node_of(item, origin, key) for item in value], origin, 0, key)
    if is_function_bot(value):
        return Node(_name_of(value), origin, 0, key, quoted=True, function=value)
    if isinstance(value, range) and value:
        value = f"{value[0]}..{value[-1]} by {value.step}"
    return Node(str(value), origin, 0, key, quoted=isinstance(value, str))


def is_function_bot(value: object) -> bool:
    """A function, a class, or an object with a method `choose`."""
    return callable(value) or hasattr(value, "choose")


def _name_of(bot: object) -> str:
    if isinstance(bot, partial):
        return _name_of(bot.func)
    if isinstance(bot, MethodType) and bot.__name__ == "choose":
        return _name_of(bot.__self__)
    return str(getattr(bot, "__name__", type(bot).__name__)).strip("<>")
