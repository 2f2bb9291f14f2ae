"""Child processes in which pupils' bots are started."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from arena.children import Budget, Children, OverBudget
from arena.errors import ArenaError

Result = TypeVar("Result")


class _Refusal(NamedTuple):
    text: str


class BotChildren(Children):
    def __init__(self, places: int) -> None:
        # The config's limits bound each bot, so this budget only stops a child that has gone wrong.
        budget = Budget(seconds=600, megabytes=4_000, quick_seconds=math.inf, quick_places=places)
        super().__init__(__name__, budget)

    def run(self, job: Callable[[], Result]) -> Result:
        """As `call`, but an error's sentence can still be told in another language."""
        try:
            answer = self.call(partial(_catching, job))
        except OverBudget as error:
            raise ArenaError(*error.args) from None
        if isinstance(answer, _Refusal):
            raise ArenaError(answer.text)
        return answer


def _catching(job: Callable[[], Result]) -> Result | _Refusal:
    try:
        return job()
    except ArenaError as error:
        return _Refusal(error.text)
