"""The random generators that a bot can reach: seeded for it, and watched in case it claims to be pure."""

import random
from collections.abc import Callable
from typing import Any

_METHODS = [name for name in random.__all__ if hasattr(random.Random, name)]


class NoChance(random.Random):
    """A pure bot's `state.rng`."""

    def random(self, *_: object) -> Any:
        raise RuntimeError("a pure bot may not use state.rng: return a list of moves, or remove 'pure = True'")

    getrandbits = random


class QuickRandom(random.Random):
    """Draws just as `random.Random` does."""

    def choice(self, seq: Any) -> Any:
        """The usual way to guess a move. The inherited one makes a second call, a sixth of a guessing bot's time."""
        size = len(seq)
        if not size:
            raise IndexError("Cannot choose from an empty sequence")
        bits = size.bit_length()
        while (place := self.getrandbits(bits)) >= size:
            pass
        return seq[place]


class _Generators:
    """One copy of an entry has one behind `state.rng`, and one behind the functions of the module `random`."""

    def __init__(self, shared: random.Random) -> None:
        self.own = QuickRandom(0)
        self.shared = shared
        self.own_methods = {name: getattr(self.own, name) for name in _METHODS}
        self.shared_methods = {name: getattr(shared, name) for name in _METHODS} | {"_inst": shared}


class Chance:
    def __init__(self) -> None:
        self.rng = random.Random(0)  # an ordinary bot's `state.rng`
        self._copies = [_Generators(vars(random)["_inst"])]
        self._copies[0].shared_methods["seed"] = self._noting("random", random.seed)
        self._numpy: Any = None
        self._seed = 0
        self._as_seeded: dict[str, object] = {}  # by module
        self._seeded_by_bot: set[str] = set()

    def switch_to(self, copy: int) -> None:
        """Rebinding the methods takes a tenth of the time of saving and restoring two generators' states."""
        while len(self._copies) <= copy:
            self._copies.append(_Generators(random.Random(0)))
        self._current = self._copies[copy]
        vars(self.rng).update(self._current.own_methods)
        vars(random).update(self._current.shared_methods)

    def seed(self, seed: int) -> None:
        self._seed = seed
        self._current.own.seed(seed)
        self._current.shared.seed(seed + 1)
        if self._numpy:
            self._numpy.seed(seed & 0xFFFFFFFF)

    def adopt_numpy(self, module: Any) -> None:
        """Seed `numpy.random`, which has just been imported."""
        self._numpy = module
        module.seed(self._seed & 0xFFFFFFFF)
        module.seed = self._noting("numpy", module.seed)
        self._as_seeded["numpy"] = self._global_states()["numpy"]

    def watch(self) -> None:
        self._as_seeded = self._global_states()
        self._seeded_by_bot.clear()

    def was_drawn(self) -> bool:
        """Since `watch`, from a global generator? Not if the bot gave that a seed of its own, which is repeatable."""
        now = self._global_states()
        return any(now[name] != self._as_seeded[name] for name in now if name not in self._seeded_by_bot)

    def _global_states(self) -> dict[str, object]:
        states: dict[str, object] = {"random": self._current.shared.getstate()}
        if self._numpy:
            _, words, place, *_ = self._numpy.get_state()
            states["numpy"] = (words.tobytes(), place)
        return states

    def _noting(self, name: str, original: Callable[..., None]) -> Callable[..., None]:
        def seed(*arguments: object, **keywords: object) -> None:
            if any(value is not None for value in (*arguments, *keywords.values())):
                self._seeded_by_bot.add(name)
            original(*arguments, **keywords)

        return seed
