"""What is wrong with a bot, as a code with arguments. It becomes a sentence only when it is shown.

Codes and the names of their arguments are stored, so they never change. Their sentences may.
"""

from dataclasses import dataclass
from typing import Any

from arena.text.language import N_, Text, _, retold
from arena.text.problems import entries, faults

TEMPLATES = {"verbatim": N_("{text}")} | entries.TEMPLATES | faults.TEMPLATES


@dataclass(frozen=True)
class Problem:
    code: str
    arguments: tuple[tuple[str, object], ...] = ()

    def __str__(self) -> str:
        arguments = {name: retold(value) if isinstance(value, Text) else value for name, value in self.arguments}
        return str(_(TEMPLATES[self.code], **arguments))

    @property
    def root(self) -> "Problem":
        """The innermost `reason`, such as the syntax error for which a bot did not load."""
        reason = dict(self.arguments).get("reason")
        return reason.root if isinstance(reason, Problem) else self

    def argument(self, name: str) -> Any:
        """Find an argument such as `line`, here or in a problem or a sentence that this quotes. Else return None."""
        return _argument(self, name)

    def to_data(self) -> dict[str, Any]:
        return {"code": self.code, "arguments": {name: _to_data(value) for name, value in self.arguments}}

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Problem":
        return problem(data["code"], **{name: _from_data(value) for name, value in data["arguments"].items()})


def problem(code: str, /, **arguments: object) -> Problem:
    """An argument is a number, a string, a tuple of those, another problem, or an error's `Text`."""
    assert code in TEMPLATES, code
    return Problem(code, tuple(sorted(arguments.items())))


def _argument(value: object, name: str) -> object:
    arguments = dict(value.arguments) if isinstance(value, Problem | Text) else {}
    if name in arguments:
        return arguments[name]
    return next(filter(None, (_argument(quoted, name) for quoted in arguments.values())), None)


def _to_data(value: object) -> object:
    return value.to_data() if isinstance(value, Problem | Text) else value


def _from_data(value: object) -> object:
    if isinstance(value, dict):
        return Problem.from_data(value) if "code" in value else Text.from_data(value)
    return tuple(value) if isinstance(value, list) else value
