"""Bots whose answer depends on the position alone, and so is asked for only once."""

import math
import time

import numpy as np

from arena.game.boards.arrays import TABLE_POSITIONS, Ints, distinct_in_order
from arena.game.boards.board import Board
from arena.game.model import Game
from arena.players.answers import FAULT, UNASKED, Answers, ChoiceTable, Fault, FaultError, NotPure
from arena.players.card_player import CardPlayer
from arena.players.player import Player
from arena.text.problems import problem

_KEPT_MEMOS = 16
_KEPT_LARGE_CODES = 100_000
# A bot's first answers are asked for twice, to see that they are the same.
_CHECKED_ANSWERS = 1_000
_CHECK_SECONDS = 0.5


class _Memo:
    """One bot's answers under one rule set, by the position's code."""

    def __init__(self, board: Board, output: str = "") -> None:
        self.board = board
        self.table = ChoiceTable(board)
        self.output = output
        self.faults: dict[int, Fault] = {}
        self._small: Ints = np.zeros(0, np.int64)
        self._large: dict[int, int] = {}

    def choices(self, codes: Ints) -> Ints:
        """The kept answer for each position, or `UNASKED`."""
        try:
            return self._small.take(codes)  # failing is cheaper than looking for the largest code first
        except (IndexError, TypeError):
            is_small = codes < TABLE_POSITIONS
        small = self._with_room_for(codes[is_small])
        choices = np.empty(len(codes), np.int64)
        choices[is_small] = self._small.take(small)
        large, which = np.unique(codes[~is_small], return_inverse=True)  # many games are in the same position
        choices[~is_small] = np.array([self._large.get(code, UNASKED) for code in large.tolist()], np.int64)[which]
        return choices

    def keep(self, codes: Ints, choices: Ints) -> None:
        if len(self._large) > _KEPT_LARGE_CODES:
            self._large.clear()
            self.faults = {code: fault for code, fault in self.faults.items() if code < TABLE_POSITIONS}
        is_small = codes < TABLE_POSITIONS
        small = self._with_room_for(codes[is_small])
        self._small[small] = choices[is_small]
        self._large.update(zip(codes[~is_small].tolist(), choices[~is_small].tolist(), strict=True))

    def _with_room_for(self, small_codes: Ints) -> Ints:
        lacking = int(small_codes.max(initial=-1)) + 1 - len(self._small)
        if lacking > 0:
            self._small = np.concatenate([self._small, np.full(lacking, UNASKED)])
        return small_codes.astype(np.int64)


class MemoisedPlayer(Player):
    """Keeps a pure player's answers. A block's games are the same whichever answers were known before it."""

    pure = True
    claims_purity = True

    def __init__(self, source: Player, source_seed: int) -> None:
        self._source = source
        self._source_seed = source_seed
        self._memos: dict[Game, _Memo] = {}
        self._source_board: Board | None = None  # the one for which the source is loaded
        self._checks_left = 0 if isinstance(source, CardPlayer) else _CHECKED_ANSWERS
        self._check_seconds = 0.0
        self.caught: NotPure | None = None

    def adopt(self, board: Board, output: str) -> None:
        """Note that the source has just been loaded for this board, and what it printed."""
        self._source.pure = True
        self._source_board = board
        self._memos[board.rules] = _Memo(board, output)

    def forget(self) -> None:
        """Drop the answers, and have the source loaded afresh, which drops all that it worked out for itself."""
        self._memos.clear()
        self.release_source()

    def release_source(self) -> None:
        """Note that the source is about to be loaded for another use."""
        self._source_board = None

    def begin(self, board: Board, seed: int) -> None:
        super().begin(board, seed)
        memo = self._memos.pop(board.rules, None)
        if memo is None or memo.board is not board:  # a new board gives new codes
            memo = _Memo(board, memo.output if memo else "")
        self._memo = self._memos[board.rules] = memo
        while len(self._memos) > _KEPT_MEMOS:
            del self._memos[next(iter(self._memos))]
        self._source_asked = False
        self.load_seconds = self._source.load_seconds

    def answer(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        memo = self._memo
        answers = Answers(memo.choices(positions), memo.table)
        if answers.choices.min(initial=FAULT + 1) > FAULT:
            return answers
        for question in np.flatnonzero(answers.choices == FAULT).tolist():
            answers.faults[question] = memo.faults[int(positions[question])]
        unknown = np.flatnonzero(answers.choices == UNASKED)
        if len(unknown):
            answers.fill(unknown, self._learn(positions[unknown]))
        return answers

    def end(self) -> str:
        if self._source_asked:
            self._memo.output = max(self._memo.output, self._source.end(), key=len)
        return self._memo.output

    def close(self) -> None:
        self._source.close()

    def _learn(self, positions: Ints) -> Answers:
        """Ask the source about each distinct position, and keep what it says."""
        codes, places = distinct_in_order(positions)
        try:
            fresh = self._ask_source(codes)
        except NotPure as caught:
            self.caught = caught
            raise

        memo = self._memo
        choices = memo.table.adopt(fresh.choices, fresh.table)
        if not any(fault.gave_up for fault in fresh.faults.values()):
            memo.keep(codes, choices)
            memo.faults.update({int(codes[place]): fault for place, fault in fresh.faults.items()})

        answers = Answers(choices[places], memo.table)
        for question in np.flatnonzero(answers.choices == FAULT).tolist():
            answers.faults[question] = fresh.faults[int(places[question])]
        return answers

    def _ask_source(self, codes: Ints) -> Answers:
        self._source_asked = True
        try:
            self._load_source()
        except FaultError as failure:
            answers = Answers.unasked(self.board, len(codes))
            answers.fail([0], failure.fault._replace(gave_up=True))
            return answers
        self._source.seconds_left, self._source.questions_left = self.seconds_left, self.questions_left
        self._source.seconds_charged = 0.0
        began = time.monotonic()
        answers = self._source.answer(codes, codes, all_games=True)
        self.seconds_left = self._source.seconds_left
        self.seconds_charged += self._source.seconds_charged
        self._check(codes, answers, (time.monotonic() - began) / len(codes))
        return answers

    def _load_source(self) -> None:
        if self._source_board is not self.board or not self._source.is_loaded():
            self._source.end()
            self._source_board = None
            self._source.begin(self.board, self._source_seed)
            self._source.pure = True
            self._source_board = self.board

    def _check(self, codes: Ints, answers: Answers, seconds_each: float) -> None:
        """Ask again, in the opposite order and off the match's clock."""
        if not self._checks_left or not self._source.is_loaded():
            return
        affordable = math.ceil((_CHECK_SECONDS - self._check_seconds) / max(seconds_each, 1e-6))
        asked = np.flatnonzero(answers.choices > FAULT)[: max(0, min(self._checks_left, affordable))][::-1]
        if not len(asked):
            return
        self._checks_left -= len(asked)
        self._check_seconds += len(asked) * seconds_each
        self._source.seconds_left = math.inf
        again = self._source.answer(codes[asked], codes[asked], all_games=True)
        second = answers.table.adopt(again.choices, again.table)
        if np.any((second > FAULT) & (second != answers.choices[asked])):
            raise NotPure(problem("pure_but_varies"))
