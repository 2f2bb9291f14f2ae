"""The seeds, keys and digests that are stored. These bytes never change, or every game would.

Whatever is added later is left out wherever it has its default.
"""

import hashlib
from dataclasses import dataclass

from arena.config.tournament import Limits
from arena.entries.bot import Bot
from arena.game.identity import play_identity, settings_identity
from arena.game.rules import Rules
from arena.store.manifest import Manifest
from arena.store.records import Slice

ENGINE = 1  # raise it whenever the same inputs would give other games


@dataclass(frozen=True)
class RunSettings:
    """What all the blocks of a run have in common."""

    seed: int
    limits: Limits
    exact: bool
    confined: bool

    def digest(self) -> bytes:
        limits = tuple(_limit_fields(self.limits).values())
        return _hash(ENGINE, (self.seed, limits, self.exact, self.confined))


def slice_digest(seed: int, rules: Rules, part: Slice) -> bytes:
    return _hash(seed, _hash(play_identity(rules)), part.starts, part.games, part.round)


def block_seed(slice_digest: bytes, one: Bot, other: Bot) -> bytes:
    """It leaves out the bots' files, so that an edited bot meets the same luck."""
    return hashlib.sha256(slice_digest + ascii((one.name, other.name)).encode()).digest()


def block_key(run_digest: bytes, seed: bytes, one: Bot, other: Bot, rule_set: str) -> bytes:
    """It hashes all that decides the block's games."""
    inputs = f"{one.digest} {other.digest} {rule_set}".encode()
    return hashlib.sha256(run_digest + seed + inputs).digest()[:16]


def side_seed(block_seed: bytes, side: int) -> int:
    return _seed_for(block_seed, str(side))


def referee_seed(block_seed: bytes) -> int:
    return _seed_for(block_seed, "referee")


def settings_digests(manifest: Manifest) -> dict[str, str]:
    """What must be equal in two runs, for their standings to be compared."""
    rule_sets = ", ".join(f"({each.name!a}, {settings_identity(each.rules)})" for each in manifest.rule_sets)
    limits = ", ".join(f"{name}={value}" for name, value in _limit_fields(manifest.limits).items())
    texts = {
        "rule sets": f"[{rule_sets}]",
        "starts": ascii(sorted({each.starts for each in manifest.rule_sets})),
        "games": ascii((manifest.games, manifest.exact)),
        "limits": f"Limits({limits})",
    }
    return {name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in texts.items()}


def _limit_fields(limits: Limits) -> dict[str, float | None]:
    return {
        "move_seconds": limits.move_seconds,
        "load_seconds": limits.load_seconds,
        "memory_mb": limits.memory_mb,
        "moves": limits.moves,
        "match_seconds": limits.match_seconds,
    }


def _seed_for(block_seed: bytes, user: str) -> int:
    # Hashed apart, so that a bot cannot work out its opponent's draws or the referee's from its own.
    return int.from_bytes(hashlib.sha256(block_seed + user.encode()).digest()[:16])


def _hash(*values: object) -> bytes:
    return hashlib.sha256(ascii(values).encode()).digest()
