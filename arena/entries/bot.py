"""A bot as plain data, complete enough to travel to any worker."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, Literal

from arena.entries.roster.students import Submission
from arena.game.cards import Card
from arena.text.problems import Problem

Form = Literal["python", "card", "source", "program", "broken"]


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
    is_collected: bool = False  # it came from a folder, an archive or a glob, so nobody may have read it
    submission: Submission = field(default_factory=Submission)

    @property
    def files_by_path(self) -> dict[PurePosixPath, bytes]:
        return {PurePosixPath(name): content for name, content in self.files.items()}

    def with_submission(self, **changes: Any) -> "Bot":
        return replace(self, submission=replace(self.submission, **changes))

    @cached_property
    def digest(self) -> str:
        """The digest changes whenever the way this bot plays may have changed."""
        problem = _without_wording(self.problem) if self.problem else ""
        recipe = (self.form, self.main, sorted(self.params.items()), self.command, self.tool_stamp, problem)
        digest = hashlib.sha256(ascii(recipe).encode())
        for path, content in sorted(self.files.items()):
            digest.update(ascii((path, len(content))).encode())
            digest.update(content)
        return digest.hexdigest()


def _without_wording(problem: Problem) -> tuple[object, ...]:
    """Leave sentences out of the digest, whether they are Arena's, a compiler's or the system's."""
    arguments = [(name, value) for name, value in problem.arguments if name not in ("reason", "output")]
    return (problem.code, *arguments)


def broken(name: str, problem: Problem) -> Bot:
    return Bot(name, "broken", problem=problem)
