"""What differs between the latest run and the one before, and what is still wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from arena.game.model import RuleSet
from arena.standings.shared_pairs import Move
from arena.store.manifest import ScoreVerdict
from arena.store.rates import has_moved
from arena.store.reader import Reader
from arena.store.records import Forfeit
from arena.store.runs import ClaimId, PastRun, Standing

Kind = Literal[
    "new_bot",  # `now` is its `Place`
    "changed_bot",  # `before` and `now` are versions
    "removed_bot",
    "changed_setting",
    "new_forfeits",
    "no_more_forfeits",
    "changed_verdict",
    "score_fell",
    "score_rose",
    "win_rate_fell",
    "win_rate_rose",
    "forfeits",  # other than new ones
    "unexpected_verdict",  # `before` is the verdict that was expected
]
PROBLEMS: tuple[Kind, ...] = ("forfeits", "unexpected_verdict")  # reported in every run, until they are mended


class Place(NamedTuple):
    rank: int | None
    win_rate: float


class Change(NamedTuple):
    kind: Kind
    subject: str | ClaimId  # a bot, a setting or a claim
    before: Any = None
    now: Any = None
    score: float | None = None  # that refuted a claim
    cause: tuple[RuleSet, Forfeit] | None = None  # of the first forfeit, with its rule set


@dataclass(frozen=True)
class Changes:
    run: PastRun
    before: PastRun | None
    items: list[Change]

    def of_kind(self, *kinds: Kind) -> list[Change]:
        return [change for change in self.items if change.kind in kinds]


def changes(store: Reader) -> Changes:
    run = store.run(store.latest_run)
    now = run.standings
    before = None
    items: list[Change] = []
    if run.compared_with is not None:
        before = store.run(run.compared_with)
        earlier = before.standings
        items += [Change("changed_setting", setting) for setting in changed_settings(before, run)]
        items += _changed_verdicts(before, run, came_or_left=earlier.keys() ^ now.keys())
        sampled = bool(store.manifest.opponents)  # another seed then means other opponents
        same_schedule = before.settings == run.settings and not sampled
        exact = store.manifest.exact and not sampled
        items += _changed_bots(earlier, now, exact, same_schedule)
        for bot, (was, is_now) in _recorded_moves(store, before).items():
            if bot in earlier and bot in now:
                items.append(Change("win_rate_rose" if is_now > was else "win_rate_fell", bot, was, is_now))

    with_new_forfeits = {change.subject for change in items if change.kind == "new_forfeits"}
    for bot, standing in now.items():
        if standing.forfeits and bot not in with_new_forfeits:
            items.append(Change("forfeits", bot, now=standing.forfeits))
    for number, change in enumerate(items):
        if change.kind in ("new_forfeits", "forfeits") and (cases := store.conduct[str(change.subject)].forfeits):
            rules_name, cause = next(iter(cases.values()))
            items[number] = change._replace(cause=(store.rule_sets[rules_name], cause))
    for claim in store.manifest.all_claims:
        if not claim.as_expected:
            score = claim.score if isinstance(claim, ScoreVerdict) else None
            items.append(Change("unexpected_verdict", ClaimId.of(claim), claim.expect, claim.verdict, score))
    return Changes(run, before, items)


def changed_settings(before: PastRun, run: PastRun) -> list[str]:
    return [name for name in before.settings | run.settings if before.settings.get(name) != run.settings.get(name)]


def _recorded_moves(store: Reader, before: PastRun) -> dict[str, Move]:
    """Each run notes the moves since the one before it. Those of runs that were never reported are still news."""
    runs = store.runs_since(before.number + 1)
    return {bot: row.win_rate_move for run in runs for bot, row in run.standings.items() if row.win_rate_move}


def _changed_verdicts(before: PastRun, run: PastRun, came_or_left: set[str]) -> Iterator[Change]:
    for claim in before.verdicts | run.verdicts:
        was, now = before.verdicts.get(claim), run.verdicts.get(claim)
        went_with_its_bot = claim.bot in came_or_left and None in (was, now)
        if was != now and not went_with_its_bot:
            yield Change("changed_verdict", claim, was, now)


def _changed_bots(
    before: dict[str, Standing], now: dict[str, Standing], exact: bool, same_schedule: bool
) -> Iterator[Change]:
    for bot in sorted(before.keys() - now.keys()):
        yield Change("removed_bot", bot)
    same_games = same_schedule and _versions(before) == _versions(now)
    for bot, standing in now.items():
        if bot in before:
            yield from _changes_of(bot, before[bot], standing, exact, same_games, comparisons=len(now))
            continue
        yield Change("new_bot", bot, now=Place(standing.rank, standing.rate(standing.wins).share))
        if standing.forfeits:
            yield Change("new_forfeits", bot, 0, standing.forfeits)


def _versions(standings: dict[str, Standing]) -> dict[str, str]:
    return {bot: standing.version for bot, standing in standings.items()}


def _changes_of(
    bot: str, before: Standing, now: Standing, exact: bool, same_games: bool, comparisons: int
) -> Iterator[Change]:
    was_edited = before.version != now.version
    if was_edited:
        yield Change("changed_bot", bot, before.version, now.version)
    # The score of a bot that is the same moves only with the settings, or by the luck of another seed.
    if was_edited and before.score is not None and now.score is not None and before.score != now.score:
        yield Change("score_rose" if now.score > before.score else "score_fell", bot, before.score, now.score)

    has_begun = now.forfeits > 0 and before.forfeits == 0
    was, is_now = before.rate(before.forfeits), now.rate(now.forfeits)
    has_worsened = is_now.share > was.share and has_moved(was, is_now, exact, comparisons)
    # Other opponents or settings lead a bot to other positions, where it may always have failed.
    if (has_begun or has_worsened) and (was_edited or same_games):
        yield Change("new_forfeits", bot, before.forfeits, now.forfeits)
    if before.forfeits and not now.forfeits:
        yield Change("no_more_forfeits", bot, before.forfeits, 0)
