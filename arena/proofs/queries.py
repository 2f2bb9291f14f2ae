"""Collects what a strategy may answer in given positions."""

from collections.abc import Sequence

from arena.game.cards import Strategy
from arena.game.model import Position
from arena.players.answers import Choice, Fault, NotPure
from arena.players.player import Player
from arena.text.problems import Problem, problem

ASKS_PER_POSITION = 20
_ASKS_IF_PURE = 2
_LARGEST_BATCH = 100_000

Answer = Choice | Fault


class CardQueries:
    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy

    def answers(self, positions: Sequence[Position]) -> list[Answer]:
        return [Choice(advice.moves, advice.advised) for advice in map(self._strategy.advice, positions)]

    def row_at(self, position: Position) -> int | None:
        """The index of the card's row that decides here."""
        return self._strategy.advice(position).row


class PlayerQueries:
    """A pure bot is asked twice, to catch a false promise. Any other is asked many times, and its answers pooled."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self.falsely_pure: Problem | None = None
        self.exhaustive = player.pure = player.claims_purity  # its answers so far are all that it can give
        if player.claims_purity and player.drew_at_load:
            self._distrust(problem("pure_but_draws"))

    def answers(self, positions: Sequence[Position]) -> list[Answer]:
        answers = self._ask(positions)
        if self.exhaustive and self._ask_again(positions, answers, _ASKS_IF_PURE - 1):
            self._distrust(problem("pure_but_varies"))
        if not self.exhaustive:
            self._ask_again(positions, answers, ASKS_PER_POSITION - 1)
        return answers

    def row_at(self, position: Position) -> int | None:
        return None

    def _distrust(self, reason: Problem) -> None:
        self.falsely_pure = reason
        self.exhaustive = self._player.pure = False

    def _ask_again(self, positions: Sequence[Position], answers: list[Answer], times: int) -> bool:
        """Adds what is new to `answers`, and says whether the bot chose differently."""
        places = [place for place, answer in enumerate(answers) if isinstance(answer, Choice)] * times
        differed = False
        for place, answer in zip(places, self._ask([positions[place] for place in places]), strict=True):
            before = answers[place]
            if answer == before or isinstance(before, Fault):
                continue
            if isinstance(answer, Choice):
                answers[place] = Choice(
                    tuple(sorted({*before.moves, *answer.moves})), before.advised and answer.advised
                )
                differed = True
            elif not answer.gave_up:
                answers[place] = answer
        return differed

    def _ask(self, positions: Sequence[Position]) -> list[Answer]:
        answers: list[Answer] = []
        for begin in range(0, len(positions), _LARGEST_BATCH):
            batch = positions[begin : begin + _LARGEST_BATCH]
            try:
                answers += self._player.choices(batch)
            except NotPure as caught:
                self._distrust(caught.reason)
                answers += self._player.choices(batch)
        return answers


Queries = CardQueries | PlayerQueries
