"""A Python bot in several blocks at once. Its host runs a separate copy of the entry for each."""

import numpy as np

from arena.game.board import Ints
from arena.players.answers import Answers
from arena.players.player import Player
from arena.players.process_player import Interrupted
from arena.players.python_player import PythonPlayer

# For all the blocks together. A slower bot gains nothing here, and must be timed match by match.
_MOST_SECONDS = 0.5
_MOST_OF_MATCH_TIME = 0.1


class TilePlayer(Player):
    """It does not recover from anything: its blocks are then to be played alone."""

    def __init__(self, source: PythonPlayer, seconds_left: float) -> None:
        """The source has just loaded a copy for each block."""
        super().begin(source.board, 0)
        self._source = source
        self._process = source.host.process
        self._began = self._process.meter.seconds()
        self._process.deadline = self._began + min(_MOST_SECONDS, seconds_left * _MOST_OF_MATCH_TIME)
        self.seconds_left = seconds_left

    def number_blocks(self, numbers: list[int | None]) -> None:
        self._copy_of_block = {block: copy for copy, block in enumerate(numbers)}

    def ask(self, positions: Ints, games: Ints, games_a_seat: int | None = None) -> Answers:
        assert games_a_seat
        self._block_size = 2 * games_a_seat
        return super().ask(positions, games, games_a_seat)

    def answer(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        sizes = np.bincount(games // self._block_size)  # the questions come block by block
        blocks = sizes.nonzero()[0]
        copies = list(zip(map(self._copy_of_block.__getitem__, blocks.tolist()), sizes[blocks].tolist(), strict=True))
        try:
            return self._source.answer_copies(positions, games, all_games, copies)
        except Interrupted as interruption:
            self._source.close()
            answers = Answers.unasked(self.board, len(positions))
            answers.fail([0], interruption.fault._replace(gave_up=True))
            return answers

    def end_together(self) -> str | None:
        if not self._source.is_loaded():
            return None
        seconds = self._process.meter.seconds()
        was_quick = seconds <= self._process.deadline
        self._process.deadline = float("inf")
        self.seconds_left -= seconds - self._began
        # What it printed, or wrote to a file, cannot be told apart by block.
        printed = self._source.end()
        if was_quick and not printed and self._source.is_loaded() and self._source.copies_are_apart:
            return ""
        self._source.close()
        return None
