"""A YAML file as nodes that know their line and keep their text as typed."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, TypeVar

import yaml

from arena.config.numbers import expand, parse_integer, parse_spans, tidy
from arena.errors import ArenaError, suggest

LARGEST_FILE = 4_000_000
DEEPEST_NESTING = 20
MOST_VALUES = 1_000_000

Word = TypeVar("Word", bound=str)
_TOO_DEEP = f"The nesting is past the limit of {DEEPEST_NESTING} levels. Flatten it."
_NO_BREAK_SPACE = "\xa0".encode()
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Node:
    value: "str | list[Node] | dict[str, Node]"
    file: str
    line: int
    key: str = ""
    quoted: bool = False
    size: int = 1  # the values below it, with aliases written out

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file

    def fail(self, problem: str) -> NoReturn:
        raise ArenaError(f"{self.place}: " + (f"{self.key}: " if self.key else "") + problem) from None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give this node's place to an error from code that knows no lines."""
        try:
            yield
        except ArenaError as error:
            self.fail(str(error))

    def entries(self) -> dict[str, "Node"]:
        if not isinstance(self.value, dict):
            self.fail("Expected lines of the form 'key: value', with a space after the colon.")
        return self.value

    def fields(self, known: Collection[str], required: Collection[str] = ()) -> dict[str, "Node"]:
        fields: dict[str, Node] = {}
        for typed, node in self.entries().items():
            key = tidy(typed).replace("-", "_").replace(" ", "_")
            if key not in known:
                node.fail(f"Unknown key. {suggest(key, known)}")
            if key in fields:
                node.fail(f"This key is on line {fields[key].line} too. Keep one.")
            fields[key] = node
        for key in required:
            if key not in fields:
                self.fail(f"The key '{key}' is missing. Add it.")
        return fields

    def items(self) -> list["Node"]:
        """A list's items. A single value stands for a list of one, and a blank for a list of none."""
        if isinstance(self.value, list):
            return self.value
        return [self] if self.value != "" else []

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.fail("Expected a single value. Put it in quotes if it holds brackets or a colon.")
        if not self.value.strip():
            self.fail("The value is missing. Give one, or remove the key.")
        return self.value.strip()

    def word(self, known: Collection[Word]) -> Word:
        typed = tidy(self.text()).replace("è", "e").replace(" ", "_")
        return next((word for word in known if word == typed), None) or self.fail(
            f"'{typed}' is not known. {suggest(typed, known)}"
        )

    def flag(self) -> bool:
        return _FLAGS[self.word(_FLAGS)]

    def integer(self, least: int, most: int) -> int:
        text = self.text()
        with self.blamed():
            return parse_integer(text, least, most)

    def seconds(self, most: int = 86_400) -> float:
        typed = tidy(self.text()).replace("_", "")
        if not re.fullmatch(r"(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", typed) or not 0 < float(typed) <= most:
            self.fail(f"'{typed}' is not a number of seconds above 0 and up to {most:,}. Write one such as 0.5.")
        return float(typed)

    def numbers(self, least: int, most: int, count: int) -> tuple[int, ...]:
        """A number, a range, or a list of both."""
        spans = []
        for item in self.items():
            text = item.text()
            if re.search(r"\d,\d{3}(?!\d)", text):
                item.fail(f"'{text[:60]}' could be one number or two. Write 1000 for one, or [1, 500] for two.")
            with item.blamed():
                spans += parse_spans(text, least, most)
        with self.blamed():
            return expand(spans, count)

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
        return {"true": True, "false": False, "null": None, "~": None, "": None}.get(self.value.lower(), self.value)


def read_document(path: Path) -> Node:
    try:
        with path.open("rb") as file:
            return parse_document(file.read(LARGEST_FILE + 1), str(path))
    except OSError as error:
        raise ArenaError(f"{path}: Cannot read this file: {error.strerror}.") from None


def parse_document(content: bytes, file: str) -> Node:
    if len(content) > LARGEST_FILE:
        raise ArenaError(f"{file}: The file is past the limit of {LARGEST_FILE:,} bytes. Use ranges and globs.")
    content = content.replace(_NO_BREAK_SPACE, b" ")  # pasted from a web page, and not to be told from a space
    try:
        documents = _Composer(content, file).documents()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, content, file) from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise ArenaError(f"{file}, line {line}: This is not UTF-8 text. Save the file as plain UTF-8.") from None
    if not documents:
        raise ArenaError(f"{file}, line 1: The file is empty. Write its keys, one 'key: value' to a line.")
    if len(documents) > 1:
        documents[1].fail("A second document starts here. Remove the '---' line above.")
    return documents[0]


def _syntax_error(error: yaml.MarkedYAMLError, content: bytes, file: str) -> ArenaError:
    line = error.problem_mark.line if error.problem_mark else 0
    text = b"".join(content.splitlines()[line : line + 1])
    if "nesting depth" in (error.problem or ""):  # newer parsers have a limit too, and read ahead to it
        advice = _TOO_DEEP
    elif b"\t" in text:
        advice = "YAML forbids tabs here. Indent with spaces."
    elif text.startswith(b"```"):
        advice = "The ``` lines around a pasted example are not YAML. Remove them."
    elif re.search("^[ -]*\\w+\uff1a".encode(), content, re.MULTILINE):
        advice = "The file holds a full-width colon. After a key, type a plain colon and a space."
    elif re.search(rb"[-:\[,]\s*\*", text):
        advice = "A value that starts with * needs quotes. Write '*.py'."
    else:
        opened = f" that starts on line {error.context_mark.line + 1}" if error.context_mark else ""
        advice = f"Not valid YAML: {error.problem}. Check the indentation, colons and brackets of the part{opened}."
    return ArenaError(f"{file}, line {line + 1}: {advice}")


class _Composer:
    """Builds nodes from the parser's events, so that limits apply before anything is expanded."""

    def __init__(self, content: bytes, file: str) -> None:
        self._events = yaml.parse(content, Loader=yaml.CSafeLoader)
        self._file = file
        self._anchors: dict[str, Node] = {}

    def documents(self) -> list[Node]:
        found = [self._node(event, "", 0) for event in self._events if isinstance(event, yaml.NodeEvent)]
        return [node for node in found if node.value != ""]

    def _node(self, event: yaml.Event, key: str, depth: int, line: int = 0) -> Node:
        assert isinstance(event, yaml.NodeEvent) and event.start_mark
        here = Node("", self._file, line or event.start_mark.line + 1, key)
        if depth > DEEPEST_NESTING:
            here.fail(_TOO_DEEP)
        if isinstance(event, yaml.AliasEvent):
            known = self._anchors.get(event.anchor or "")
            if known is None:
                here.fail(f"*{event.anchor} names no anchor. If it is a pattern, put it in quotes.")
            return Node(known.value, self._file, here.line, key, known.quoted, known.size)
        if isinstance(event, yaml.ScalarEvent):
            node = Node(event.value, self._file, here.line, key, bool(event.style))
        else:
            value = self._list(key, depth) if isinstance(event, yaml.SequenceStartEvent) else self._mapping(depth)
            size = 1 + sum(child.size for child in (value if isinstance(value, list) else value.values()))
            if size > MOST_VALUES:
                here.fail(f"With its aliases written out, this is past the limit of {MOST_VALUES:,} values.")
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
            if key in entries:
                name.fail(f"The key '{key}' is on line {entries[key].line} too. Keep one.")
            entries[key] = self._node(next(self._events), key, depth + 1, name.line)
        merged = entries.pop("<<").items() if "<<" in entries else []
        return {key: node for base in reversed(merged) for key, node in base.entries().items()} | entries


def node_of(value: object, origin: str, key: str = "") -> Node:
    """Python values as nodes, so that the API's arguments pass the same checks as files."""
    if isinstance(value, dict):
        return Node({str(name): node_of(item, origin, str(name)) for name, item in value.items()}, origin, 0, key)
    if isinstance(value, list | tuple | set | frozenset):
        return Node([node_of(item, origin, key) for item in value], origin, 0, key)
    if isinstance(value, range) and value:
        value = f"{value[0]}..{value[-1]} by {value.step}"
    return Node(str(value), origin, 0, key, quoted=isinstance(value, str))
