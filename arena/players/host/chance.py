"""The random generators that a bot can reach: seeded for it, and watched in case it claims to be pure."""

import random
from collections.abc import Callable, Sequence
from typing import Any

# All other methods of a generator draw through these.
_BASIC_METHODS = ("random", "getrandbits", "seed", "getstate", "setstate")
_FUNCTIONS = {name: getattr(random, name) for name in random.__all__}


class NoChance(random.Random):
    """Stands in for `state.rng` in a pure bot, which may not draw."""

    def random(self, *_: object) -> Any:
        raise RuntimeError("a pure bot may not use state.rng: return a list of moves, or remove 'pure = True'")

    getrandbits = random


class Drawn:
    """The place of the item that `choice` returned last, with any generator."""

    __slots__ = ("place",)

    def __init__(self) -> None:
        self.place = 0


class _Generator(random.Random):
    """Any other generator that is given this one's `__dict__` draws from this one."""

    def __init__(self, drawn: Drawn) -> None:
        super().__init__(0)
        self.methods = {name: getattr(self, name) for name in _BASIC_METHODS}
        self.methods["choice"] = _quick_choice(self.getrandbits, drawn)
        vars(self).update(self.methods)


def _quick_choice(getrandbits: Callable[[int], int], drawn: Drawn) -> Callable[[Sequence[Any]], Any]:
    """Draw just as `random.choice` does, in fewer calls. It is the usual way for a bot to guess a move."""

    def choice(seq: Sequence[Any]) -> Any:
        size = len(seq)
        bits = size.bit_length()
        while (place := getrandbits(bits)) >= size:
            if not size:
                raise IndexError("Cannot choose from an empty sequence")
        drawn.place = place
        return seq[place]

    return choice


class Chance:
    """Each copy of an entry has one generator behind `state.rng`, and one behind the functions of `random`."""

    def __init__(self) -> None:
        self.rng = random.Random(0)  # an ordinary bot's `state.rng`
        self.drawn = Drawn()
        self._module_rng = vars(random)["_inst"]
        self._copies: list[tuple[_Generator, _Generator]] = []
        self._numpy: Any = None
        self._seed = 0
        self._as_seeded: dict[str, object] = {}  # by module
        self._seeded_by_bot: set[str] = set()
        self.switch_to(0)
        self._shared.methods["seed"] = self._noting("random", self._shared.seed)

    def switch_to(self, copy: int) -> None:
        """Swap in this copy's generators, which is far quicker than saving and restoring their states."""
        while len(self._copies) <= copy:
            self._copies.append((_Generator(self.drawn), _Generator(self.drawn)))
        self._own, self._shared = self._copies[copy]
        self.rng.__dict__ = self._own.__dict__
        self._module_rng.__dict__ = self._shared.__dict__
        vars(random).update(self._shared.methods)

    def seed(self, seed: int) -> None:
        vars(random).update(_FUNCTIONS | self._shared.methods)  # the bot may have replaced one in another block
        self._seed = seed
        self._own.seed(seed)
        self._shared.seed(seed + 1)
        if self._numpy:
            self._numpy.seed(seed & 0xFFFFFFFF)

    def is_intact(self) -> bool:
        """Has the bot left the functions of `random` as they were at `seed`? All copies share the module."""
        return (_FUNCTIONS | self._shared.methods).items() <= vars(random).items()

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
        """Has the bot drawn from a global generator since `watch`? One that it seeded itself does not count."""
        now = self._global_states()
        return any(now[name] != self._as_seeded[name] for name in now if name not in self._seeded_by_bot)

    def _global_states(self) -> dict[str, object]:
        states: dict[str, object] = {"random": self._shared.getstate()}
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
