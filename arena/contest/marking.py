"""The live contest's jobs on uploads, which run in a child process: marking one, and comparing them."""

import hashlib
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from arena.api.setup import players_for, solvable_rule_sets
from arena.config.tournament import Config
from arena.entries.bot import Bot
from arena.entries.entry import uploaded_entry
from arena.entries.look_alikes import look_alikes
from arena.entries.source.libraries import library_stamps, outside_modules
from arena.errors import ArenaError
from arena.players.player_cache import PlayerCache
from arena.players.process import Halted
from arena.sandbox.self_test import missing_guards
from arena.score.lost_games import lost_game
from arena.score.marking import score_part
from arena.score.questions import Part, parts_of
from arena.store.scores import PartScore, total_score
from arena.text.language import _
from arena.tournament.interrupts import halted_after

STEP_SECONDS = 5

_NAME = "entry"


class Upload(NamedTuple):
    file_name: str
    content: bytes

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.file_name.encode() + b"\0" + self.content).hexdigest()


@dataclass(frozen=True)
class Mark:
    parts: tuple[PartScore, ...]
    score: float | None
    libraries: dict[str, list[str]] = field(default_factory=dict)  # the versions of each module that the bot imports


@dataclass(frozen=True)
class Unfinished:
    """What the steps so far have shown of a bot that is slow to mark."""

    settings: str  # under which they were taken
    parts: tuple[PartScore, ...] = ()
    hang: PartScore | None = None  # a part that was left at the bot's first hang, and so has no score
    last_seen: str = ""  # a traceback of where the bot was when the first step's time ran out

    @property
    def all_parts(self) -> tuple[PartScore, ...]:
        return (*self.parts, self.hang) if self.hang else self.parts

    @property
    def has_hung(self) -> bool:
        return any(part.has_hung for part in self.all_parts)


def upload_at(path: Path) -> Upload | None:
    """Return None if there is no such file to read."""
    try:
        return Upload(path.name, path.read_bytes()) if path.is_file() else None
    except OSError:
        return None


def bot_of(upload: Upload, config: Config, name: str = _NAME) -> Bot:
    """Reading an upload as a bot runs none of its code."""
    return uploaded_entry(name, upload.file_name, upload.content, config.encoding)


def alike_uploads(uploads: dict[str, Upload], config: Config) -> dict[str, list[str]]:
    return look_alikes([bot_of(upload, config, name) for name, upload in uploads.items()], config.folder)


def guarded(config: Config) -> Config:
    """Require confinement. A site takes code from anyone who can sign in, so `auto` is not enough."""
    return config if config.confine == "off" else replace(config, confine="required")


def why_programs_cannot_run(config: Config) -> str | None:
    if config.confine == "off":
        return None
    try:
        gaps = missing_guards()
    except ArenaError as error:
        return error.text
    if not gaps:
        return None
    return _(
        "Programs are not marked here, because this machine cannot keep them apart from each other and from the "
        "teacher's files. Uploads are kept, and cards are marked. Programs need a server with Linux 5.13 or later, "
        "Landlock and libseccomp."
    )


def mark_further(upload: Upload, config: Config, settings: str, so_far: Unfinished | None) -> Mark | Unfinished:
    """One step of a marking. Raises `ArenaError` for a fault of the machine."""
    bot, config = runnable(upload, config)
    parts = parts_of(solvable_rule_sets(config), config.seed, config.limits, whole_games=True)
    libraries = library_stamps(outside_modules(bot))
    with players_for(config, [bot]) as (player_cache, [compiled]):
        if so_far is None:
            so_far = _first_step(player_cache, compiled, parts, Unfinished(settings))
        else:
            so_far = _later_step(player_cache, compiled, parts, so_far)
        if len(so_far.parts) < len(parts):
            return so_far
        player_cache.sandbox.halt.clear()  # the first step's time may have run out just as it ended
        results = _with_a_lost_game(player_cache, compiled, parts, so_far.parts)
    return Mark(results, total_score(results, config.rule_sets), libraries)


def _first_step(player_cache: PlayerCache, bot: Bot, parts: list[Part], so_far: Unfinished) -> Unfinished:
    """Other pupils wait for a first step, so it ends at the first hang, and on time even in the middle of a part."""
    try:
        with halted_after(player_cache.sandbox.halt, STEP_SECONDS):
            for part in parts:
                result = score_part(player_cache, bot, part, so_far.parts, until_a_hang=True)
                if result.has_hung:
                    return replace(so_far, hang=result)
                so_far = replace(so_far, parts=(*so_far.parts, result))
    except Halted:
        # A loop at load has not reached its limit yet, and with others like it may not for a minute.
        return replace(so_far, last_seen=player_cache.where_it_is(bot))
    return so_far


def _later_step(player_cache: PlayerCache, bot: Bot, parts: list[Part], so_far: Unfinished) -> Unfinished:
    """A later step marks whole parts, and at least one."""
    deadline = time.monotonic() + STEP_SECONDS
    for number, part in enumerate(parts[len(so_far.parts) :]):
        # A load that this cache has seen fail costs nothing, where the next step would wait for it again.
        if number and time.monotonic() > deadline and not player_cache.failed_load(bot, part.rules, part.limits):
            break
        result = score_part(player_cache, bot, part, so_far.parts)
        so_far = replace(so_far, parts=(*so_far.parts, result))
    return so_far


def runnable(upload: Upload, config: Config) -> tuple[Bot, Config]:
    bot = bot_of(upload, config)
    if bot.form in ("card", "broken"):
        return bot, replace(config, confine="off")  # nothing of theirs is run
    if reason := why_programs_cannot_run(config):
        raise ArenaError(reason)
    return bot, guarded(config)


def _with_a_lost_game(
    player_cache: PlayerCache, bot: Bot, parts: list[Part], results: tuple[PartScore, ...]
) -> tuple[PartScore, ...]:
    """A pupil sees no matches, so the first rule set with a wrong answer gets one too, and so does each level."""
    found = list(results)
    tried = set()
    for number, (part, result) in enumerate(zip(parts, results, strict=True)):
        if part.has_matches and result.may_lose_a_small_game and part.level_seeds not in tried:
            tried.add(part.level_seeds)
            found[number] = replace(result, lost_game=lost_game(player_cache, bot, part))
    return tuple(found)
