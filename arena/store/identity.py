"""The seeds, keys and digests that are stored. These bytes never change, or every game would.

Whatever is added later is left out wherever it has its default.
"""

import hashlib
from dataclasses import astuple, dataclass, replace

from arena.config.tournament import Limits
from arena.entries.bot import Bot
from arena.game.model import Game, RuleSet, Start
from arena.store.manifest import Manifest
from arena.store.records import Slice

ENGINE = 1  # raise it whenever the same inputs would give other games
SCORE_ENGINE = 1  # and this, whenever they would give another score


@dataclass(frozen=True)
class RunSettings:
    """What all the blocks of a run have in common."""

    seed: int
    limits: Limits
    exact: bool
    confined: bool
    lacks_guards: bool = False

    def digest(self) -> bytes:
        limits = tuple(_limit_fields(self.limits).values())
        later = ("lacks guards",) if self.lacks_guards else ()
        return _hash(ENGINE, (self.seed, limits, self.exact, self.confined), *later)


def slice_digest(seed: int, rules: Game, slice_: Slice) -> bytes:
    return _hash(seed, _hash(rules.identity()), slice_.starts, slice_.games, slice_.round)


def series_digest(slice_digests: list[bytes]) -> str:
    return hashlib.sha256(b"".join(slice_digests)).hexdigest()


def block_seed(slice_digest: bytes, one: Bot, other: Bot) -> bytes:
    """The seed leaves out the bots' files, so that an edited bot meets the same luck."""
    return hashlib.sha256(slice_digest + ascii((one.name, other.name)).encode()).digest()


def block_key(run_digest: bytes, seed: bytes, one: Bot, other: Bot, rule_set: str, further: str = "") -> bytes:
    """Hash all that decides the block's games. `further` is what the score found, and what shares its time."""
    inputs = f"{one.digest} {other.digest} {rule_set}{further}".encode()
    return hashlib.sha256(run_digest + seed + inputs).digest()[:16]


def revision_of(rules: Game, *bots: Bot) -> str:
    """What changes a key and not its seed. Older stores hold games with several piles in which cards only guessed."""
    has_card_among_piles = not rules.takes_amounts and any(bot.card for bot in bots)
    return rules.revision + (" cards play" if has_card_among_piles else "")


def side_seed(block_seed: bytes, side: int) -> int:
    return _seed_for(block_seed, str(side))


def referee_seed(block_seed: bytes) -> int:
    return _seed_for(block_seed, "referee")


def question_seed(seed: int, rules: Game, starts: tuple[Start, ...]) -> int:
    return _seed_for(_hash(seed, rules.identity(), starts), "questions")


def answer_seed(question_seed: int, repeat: int) -> int:
    """A bot's seed for a part of the score. It owes nothing to the bot's name, or to its digest, which holds that."""
    return _seed_for(_hash(question_seed, repeat), "answers")


def score_key(
    settings: RunSettings, rule_set: str, question_seed: int, is_first: bool, bot: Bot, *further: object
) -> bytes:
    """`further` is what shares the part's time, and whether it has matches."""
    run_digest = replace(settings, exact=False).digest()
    return _hash(SCORE_ENGINE, run_digest, rule_set, question_seed, is_first, bot.digest, *further)[:16]


def ring_place(seed: int, ring: int, name: str) -> bytes:
    return _hash(seed, "ring", ring, name)


def settings_digests(manifest: Manifest) -> dict[str, str]:
    """What must be equal in two runs, for their standings to be compared."""
    rule_sets = ", ".join(f"({each.name!a}, {each.rules.settings_identity()})" for each in manifest.rule_sets)
    limits = ", ".join(f"{name}={value}" for name, value in _limit_fields(manifest.limits).items())
    own_games = [(each.name, each.games) for each in manifest.rule_sets if each.games is not None]
    points = "".join(f" {each.level.points}" for each in manifest.rule_sets if each.level and each.level.points)
    own_limits = "".join(_own_limits(each, manifest.limits) for each in manifest.rule_sets)
    sampled = [manifest.opponents] if manifest.opponents else []
    texts = {
        "rule sets": f"[{rule_sets}]{points}",
        "starts": ascii(sorted({each.starts for each in manifest.rule_sets}, key=_one_pile_first)),
        "games": ascii((manifest.games, manifest.exact, *own_games, *sampled)),
        "limits": f"Limits({limits}){own_limits}",
    }
    return {name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in texts.items()}


def _own_limits(rule_set: RuleSet, limits: Limits) -> str:
    return f" {astuple(rule_set.limits or limits)}" if rule_set.limits or rule_set.level else ""


def _limit_fields(limits: Limits) -> dict[str, float | None]:
    hashed = ("move_seconds", "load_seconds", "memory_mb", "moves", "match_seconds")
    return {name: getattr(limits, name) for name in hashed}


def _seed_for(block_seed: bytes, user: str) -> int:
    # Hashed apart, so that a bot cannot work out its opponent's draws or the referee's from its own.
    return int.from_bytes(hashlib.sha256(block_seed + user.encode()).digest()[:16])


def _hash(*values: object) -> bytes:
    return hashlib.sha256(ascii(values).encode()).digest()


def _one_pile_first(starts: tuple[object, ...]) -> tuple[bool, tuple[object, ...]]:
    return isinstance(starts[0], tuple), starts
