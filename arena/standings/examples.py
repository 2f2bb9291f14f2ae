"""Picks a few games of each bot that are worth looking at."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.game.endings import Ending
from arena.game.model import Game, Seat
from arena.store.reader import Reader
from arena.store.records import PlayedGame, Record, Slice

_LOSSES_TO_LEARN_FROM = 3
_LARGE_CONTEST = 1_000  # bots. Beyond it each gets one loss, as wording them is most of the reports' time
ALL_RULE_SETS = ""  # as a scope, which is otherwise the name of a rule set

# A game is thrown away if it is lost from a start that could have been won.
Kind = Literal["won", "lost", "thrown away"]


@dataclass(frozen=True)
class Example:
    game: PlayedGame
    rules: Game
    seat: Seat  # of the bot that it was picked for

    @property
    def line(self) -> tuple[object, ...]:
        """This is equal for two games that differ only in the opponent."""
        return self.game.rules_name, self.game.start, self.seat, list(self.game.moves)

    @property
    def lost(self) -> bool:
        return self.game.winner != self.seat

    @property
    def opponent(self) -> str:
        return self.game.second if self.seat == "first" else self.game.first


class Pick(NamedTuple):
    example: Example
    scopes: list[str]  # in which it is shown


def examples(store: Reader) -> dict[str, list[Example]]:
    """For each bot, a few short games that it should have won and lost, against the strongest opponents."""
    if store.manifest.exact:
        return {bot: [] for bot in store.bots}
    totals = store.sides.groupby("bot", observed=False)[["wins", "games"]].sum()
    ranking = list((totals["wins"] / totals["games"]).sort_values(ascending=False, kind="stable").index)
    candidates = store.sides[_threw_away_a_win(store.sides)]
    found: dict[str, list[Example]] = {bot: [] for bot in store.bots}
    count = _LOSSES_TO_LEARN_FROM if len(store.bots) <= _LARGE_CONTEST else 1
    for bot, block in _varied(candidates, ranking, count):
        lines = [each.line for each in found[bot]]
        found[bot] += [each for each in _shortest(store, bot, block, "thrown away") if each.line not in lines]
    return found


def games_to_replay(
    store: Reader, rankings: Mapping[str, Sequence[str]], bots: int, losses: int, rules: Collection[str]
) -> dict[str, list[Pick]]:
    """For the first `bots`: up to `losses` losses of any kind but a forfeit, and a win, under these `rules`.

    Each scope has a ranking.
    """
    ranking = rankings[ALL_RULE_SETS]
    found: dict[str, list[Pick]] = {bot: [] for bot in ranking[:bots]}
    if store.manifest.exact:
        return found
    sides = store.sides[store.sides["bot"].isin(found) & store.sides["rules"].isin(rules)]
    if sides.empty:
        return found
    beaten = sides[sides["games"] > sides["wins"] + sides["forfeits"]]
    for (bot, block), scopes in _losses_to_the_strongest(beaten, rankings, losses).items():
        games = _shortest(store, bot, block, "thrown away") or _shortest(store, bot, block, "lost")
        found[bot] += [Pick(game, scopes) for game in games]
    unsolved = [name for name, rules in store.rules.items() if not rules.solve]
    earned = (sides["kept"] > 0) | sides["rules"].isin(unsolved)
    for bot, block in _varied(sides[(sides["wins"] > 0) & earned], ranking, 1):
        games = _shortest(store, bot, block, "won")
        found[bot] += [Pick(game, [ALL_RULE_SETS, game.game.rules_name]) for game in games]
    return found


def _losses_to_the_strongest(
    beaten: pd.DataFrame, rankings: Mapping[str, Sequence[str]], count: int
) -> dict[tuple[str, int], list[str]]:
    """By bot and block, the scopes that show it. Every scope gets its strongest opponent before any gets a second."""
    opponents = beaten["opponent"].cat
    rule_sets = beaten["rules"].cat
    overall_places = _places(opponents.categories, rankings[ALL_RULE_SETS])[opponents.codes]
    overall = _a_block_of_each_match(_against_the_strongest(beaten, overall_places, ["bot"], count))
    picks = overall.drop_duplicates(["bot", "place"]).assign(scope=ALL_RULE_SETS)
    if len(rule_sets.categories) > 1:
        by_rule_set = np.array([_places(opponents.categories, rankings[name]) for name in rule_sets.categories])
        places = by_rule_set[rule_sets.codes, opponents.codes]
        own = _a_block_of_each_match(_against_the_strongest(beaten, places, ["bot", "rules"], count))
        picks = pd.concat([picks, own.assign(scope=own["rules"].astype(str))], ignore_index=True)
    picks = picks.sort_values("nth_opponent", kind="stable")
    is_another_game = ~picks.duplicated(["bot", "block"])
    picks = picks[is_another_game.groupby(picks["bot"], observed=True).cumsum() <= count]
    scopes: dict[tuple[str, int], list[str]] = {}
    for bot, block, scope in zip(picks["bot"], picks["block"], picks["scope"], strict=True):
        scopes.setdefault((bot, block), []).append(scope)
    return scopes


def _threw_away_a_win(sides: pd.DataFrame) -> "pd.Series[bool]":
    played_to_a_loss = sides["games"] > sides["wins"] + sides["forfeits"]
    return played_to_a_loss & (sides["converted"] < sides["favoured"]) & (sides["kept"] < sides["chances"])


def _varied(sides: pd.DataFrame, ranking: Sequence[str], count: int) -> list[tuple[str, int]]:
    """Up to `count` blocks for each bot, against the strongest first. No opponent comes twice before all have come."""
    opponents = sides["opponent"].cat
    places = _places(opponents.categories, ranking)[opponents.codes]
    matches = _a_block_of_each_match(_against_the_strongest(sides, places, ["bot"], count))
    matches["times_met"] = matches.groupby(["bot", "place"], observed=True).cumcount()
    new_opponents_first = matches.sort_values(["times_met", "place"], kind="stable")
    chosen = new_opponents_first.groupby("bot", observed=True).head(count).sort_values("place", kind="stable")
    return list(zip(chosen["bot"], chosen["block"], strict=True))


def _places(bots: "pd.Index[str]", ranking: Sequence[str]) -> NDArray[np.intp]:
    return pd.Index(ranking).get_indexer(bots)


def _against_the_strongest(sides: pd.DataFrame, places: NDArray[np.intp], by: list[str], count: int) -> pd.DataFrame:
    """Each group's sides against its `count` strongest opponents, with their `place`, and `nth_opponent` from 0."""
    groups = pd.Series(places, sides.index).groupby([sides[column] for column in by], observed=True)
    nth_opponent = groups.rank("dense").to_numpy(np.int64) - 1
    is_strong = nth_opponent < count
    return sides[is_strong].assign(place=places[is_strong], nth_opponent=nth_opponent[is_strong])


def _a_block_of_each_match(sides: pd.DataFrame) -> pd.DataFrame:
    """Prefer blocks in which a win was thrown away. The nth opponent's matches begin with the nth rule set."""
    rule_sets = sides["rules"].cat
    wait = (rule_sets.codes.astype(np.int64) - sides["nth_opponent"]) % len(rule_sets.categories)
    sides = sides.assign(has_no_lesson=~_threw_away_a_win(sides), wait=wait)
    return sides.sort_values(["has_no_lesson", "wait"], kind="stable").drop_duplicates(["bot", "place", "rules"])


def _shortest(store: Reader, bot: str, block: int, kind: Kind) -> list[Example]:
    record, games_slice, pair = store.record(block)
    example = shortest_game(record, games_slice, pair, store.rules[games_slice.rules_name], bot, kind)
    return [example] if example else []


def shortest_game(
    record: Record, games_slice: Slice, pair: tuple[str, str], rules: Game, bot: str, kind: Kind
) -> Example | None:
    """Find the bot's shortest game of this kind, among a block's games that were played out."""
    is_second = np.repeat([bot != pair[0], bot == pair[0]], len(record.lengths) // 2)
    is_won = record.winners == is_second
    was_played_out = (record.endings <= Ending.ADJUDICATED) & (record.lengths > 0)
    numbers = np.flatnonzero(was_played_out & (is_won == (kind == "won")))
    if kind == "thrown away":
        numbers = numbers[record.favoured_seats(rules, games_slice)[numbers] == is_second[numbers]]
    if not len(numbers):
        return None
    [game] = record.games(rules, games_slice, pair, numbers[[record.lengths[numbers].argmin()]])
    return Example(game, rules, "first" if game.first == bot else "second")
