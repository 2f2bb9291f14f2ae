"""Collects what a bot may answer in given positions."""

from typing import Protocol

import numpy as np

from arena.game.board import Board
from arena.game.cards import Card
from arena.game.rules import Rules
from arena.players.answers import Choice, Fault
from arena.players.player import Player

ASKS_PER_POSITION = 20
_LARGEST_BATCH = 100_000

Position = tuple[int, int | None]
Answer = Choice | Fault | None  # None if the bot had failed too often to be asked


class Interview(Protocol):
    exhaustive: bool

    def answers(self, positions: list[Position]) -> list[Answer]: ...


class CardInterview:
    exhaustive = True

    def __init__(self, card: Card, rules: Rules) -> None:
        self._card, self._rules = card, rules

    def answers(self, positions: list[Position]) -> list[Answer]:
        return [self._answer(pile, last) for pile, last in positions]

    def _answer(self, pile: int, last: int | None) -> Choice:
        legal = self._rules.legal(pile, last)
        move = self._card.advice(pile, last, legal)
        return Choice((move,)) if move else Choice(legal, advised=False)


class PlayerInterview:
    """A pure bot is asked twice, to catch a false promise. Any other is asked many times, and its answers pooled."""

    def __init__(self, player: Player, board: Board) -> None:
        self._player, self._board = player, board
        self.exhaustive = player.pure
        self._retired = False

    def answers(self, positions: list[Position]) -> list[Answer]:
        codes = np.array([self._board.position(*position) for position in positions])
        answers = self._ask(codes)
        again = [at for at, answer in enumerate(answers) if isinstance(answer, Choice)]
        again *= 1 if self.exhaustive else ASKS_PER_POSITION - 1
        for at, answer in zip(again, self._ask(codes[again]), strict=True):
            before = answers[at]
            if answer and answer != before and isinstance(before, Choice):
                self.exhaustive = False
                answers[at] = answer if isinstance(answer, Fault) else _pooled(before, answer)
        return answers

    def _ask(self, codes: np.ndarray) -> list[Answer]:
        answers: list[Answer] = []
        for at in range(0, len(codes), _LARGEST_BATCH):
            if not self._retired:
                batch = self._player.ask(codes[at : at + _LARGEST_BATCH], codes[at : at + _LARGEST_BATCH])
                answers += batch.each()
                self._retired = batch.retired is not None
        return answers + [None] * (len(codes) - len(answers))


def _pooled(one: Choice, other: Choice) -> Choice:
    return Choice(tuple(sorted({*one.moves, *other.moves})), one.advised and other.advised)
