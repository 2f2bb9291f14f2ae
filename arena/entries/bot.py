"""A bot as plain data, complete enough to travel to any worker."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from arena.game.cards import Card
from arena.language import Text
from arena.problems import Problem

Form = Literal["python", "card", "source", "program", "broken"]


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""
    late: bool = False


@dataclass(frozen=True)
class Bot:
    name: str
    form: Form  # a `source` becomes a `program`, or `broken`, once it is built
    files: dict[str, bytes] = field(default_factory=dict)
    main: str = ""
    params: dict[str, object] = field(default_factory=dict)
    command: tuple[str, ...] = ()
    tool_stamp: str = ""  # changes with the installed program that `command` starts
    card: Card | None = None
    problem: Problem | None = None  # why a `broken` bot cannot play
    detail: str = ""
    bundled: bool = False
    student: Student | None = None

    @cached_property
    def digest(self) -> str:
        """Changes whenever the way this bot plays may have changed."""
        problem = _without_wording(self.problem) if self.problem else ""
        recipe = (self.form, self.main, sorted(self.params.items()), self.command, self.tool_stamp, problem)
        digest = hashlib.sha256(ascii(recipe).encode())
        for path, content in sorted(self.files.items()):
            digest.update(ascii((path, len(content))).encode())
            digest.update(content)
        return digest.hexdigest()


def _without_wording(problem: Problem) -> tuple[object, ...]:
    return (problem.code, *(argument for argument in problem.arguments if not isinstance(argument[1], Text)))


def broken(name: str, problem: Problem, detail: str = "") -> Bot:
    return Bot(name, "broken", problem=problem, detail=detail)
