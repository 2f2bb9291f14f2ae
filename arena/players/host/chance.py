"""The random generators that a bot can reach: seeded for it, and watched in case it claims to be pure."""

import random
import sys
from collections.abc import Callable
from typing import Any


class NoChance(random.Random):
    """A pure bot's `state.rng`."""

    def random(self, *_: object) -> Any:
        raise RuntimeError("a pure bot may not use state.rng: return a list of moves, or remove 'pure = True'")

    getrandbits = random


class Chance:
    def __init__(self) -> None:
        self.rng = random.Random(0)  # an ordinary bot's `state.rng`
        self._seed = 0
        self._as_seeded: dict[str, object] = {}  # by module
        self._seeded_by_bot: set[str] = set()
        self._seed_random = self._watch_seeding(random)
        self._seed_numpy: Callable[[int], None] | None = None

    def seed(self, seed: int) -> None:
        self._seed = seed
        self._seeded_by_bot.clear()
        self.rng.seed(seed)
        self._seed_random(seed + 1)
        if self._seed_numpy:
            self._seed_numpy(seed & 0xFFFFFFFF)
        self._as_seeded = self._global_states()

    def adopt_numpy(self, module: Any) -> None:
        """Seed `numpy.random`, which has just been imported."""
        self._seed_numpy = self._watch_seeding(module)
        self._seed_numpy(self._seed & 0xFFFFFFFF)
        self._as_seeded["numpy.random"] = self._global_states()["numpy.random"]

    def was_drawn(self) -> bool:
        """Has the bot drawn from a global generator? Not if it first gave that a seed of its own, as is repeatable."""
        now = self._global_states()
        return any(now[name] != self._as_seeded[name] for name in now if name not in self._seeded_by_bot)

    def _global_states(self) -> dict[str, object]:
        states: dict[str, object] = {"random": random.getstate()}
        if self._seed_numpy:
            _, words, place, *_ = sys.modules["numpy.random"].get_state()
            states["numpy.random"] = (words.tobytes(), place)
        return states

    def _watch_seeding(self, module: Any) -> Callable[[int], None]:
        original: Callable[..., None] = module.seed

        def seed(*arguments: object, **keywords: object) -> None:
            if any(value is not None for value in (*arguments, *keywords.values())):
                self._seeded_by_bot.add(module.__name__)
            original(*arguments, **keywords)

        module.seed = seed
        return original
