"""The baselines, on OpenSpiel with bots in Python: the die game in Python, and OpenSpiel's own Nim in C++."""

import random
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import best_response

Games = Callable[[], list[pyspiel.Game]]

NIM_START = "5+7+9+11"
FACES = range(1, 7)
_NEIGHBOURS = {0: list(FACES)} | {last: [face for face in FACES if face not in (last, 7 - last)] for last in FACES}
_REPAIRED = {1: (1, 5), 2: (2, 3, 1), 3: (3,), 4: (4,), 5: (5,), 6: (3, 6), 7: (2, 3), 8: (4,)}


class DieGame(pyspiel.Game):
    def __init__(self, start: int) -> None:
        kind = pyspiel.GameType
        game_type = kind(
            short_name="die_game",
            long_name="The die game",
            dynamics=kind.Dynamics.SEQUENTIAL,
            chance_mode=kind.ChanceMode.DETERMINISTIC,
            information=kind.Information.PERFECT_INFORMATION,
            utility=kind.Utility.ZERO_SUM,
            reward_model=kind.RewardModel.TERMINAL,
            max_num_players=2,
            min_num_players=2,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=False,
            provides_observation_tensor=False,
        )
        info = pyspiel.GameInfo(7, 0, 2, min_utility=-1.0, max_utility=1.0, utility_sum=0.0, max_game_length=start)
        super().__init__(game_type, info, {})
        self.start = start

    def new_initial_state(self) -> "DieState":
        return DieState(self)


class DieState(pyspiel.State):
    def __init__(self, game: DieGame) -> None:
        super().__init__(game)
        self.pile, self.moves, self.legal = game.start, 0, [face for face in FACES if face <= game.start]

    def current_player(self) -> int:
        return self.moves % 2 if self.legal else pyspiel.PlayerId.TERMINAL

    def is_terminal(self) -> bool:
        return not self.legal

    def returns(self) -> list[float]:
        return [0.0, 0.0] if self.legal else [1.0, -1.0] if self.moves % 2 else [-1.0, 1.0]

    def information_state_string(self, player: int = 0) -> str:
        return str(self.history_str())

    def _legal_actions(self, player: int) -> list[int]:
        return self.legal

    def _apply_action(self, face: int) -> None:
        self.pile -= face
        self.moves += 1
        self.legal = _NEIGHBOURS[face] if self.pile >= 6 else [each for each in _NEIGHBOURS[face] if each <= self.pile]


class RandomBot(pyspiel.Bot):
    def __init__(self, rng: random.Random) -> None:
        super().__init__()
        self._rng = rng

    def step(self, state: Any) -> int:
        return self._rng.choice(state.legal_actions())


class RepairedStrategy(policy.Policy):
    """The bundled card `dice_repaired`."""

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        advised = [face for face in _REPAIRED.get(state.pile % 9, ()) if face in state.legal]
        return {(advised or state.legal)[0]: 1.0}


def die_games() -> list[pyspiel.Game]:
    return [DieGame(start) for start in range(50, 101)]


def nim_games() -> list[pyspiel.Game]:
    return [pyspiel.load_game("nim", {"pile_sizes": NIM_START.replace("+", ";"), "is_misere": False})] * 50


def moves_per_second(processes: int, seconds: float, games: Games = die_games) -> float:
    """Random bots. Only the playing is timed, which favours the peer."""
    with ProcessPoolExecutor(processes) as pool:
        return sum(pool.map(partial(_play, games, seconds), range(processes)))


def best_response_seconds(start: int) -> float:
    began = time.perf_counter()
    game = DieGame(start)
    opponent = best_response.BestResponsePolicy(game, 1, RepairedStrategy(game, [0, 1]))
    if opponent.value(game.new_initial_state()) != -1:
        raise AssertionError("the peer beat a strategy that holds, so it plays another game")
    return time.perf_counter() - began


def _play(make_games: Games, seconds: float, seed: int) -> float:
    rng = random.Random(seed)
    games, bots = make_games(), [RandomBot(rng), RandomBot(rng)]
    moves, began = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        for game in games:
            state = game.new_initial_state()
            # A bare loop is faster than either of OpenSpiel's own `evaluate_bots`.
            while not state.is_terminal():
                state.apply_action(bots[state.current_player()].step(state))
            moves += state.move_number()
    return moves / elapsed
