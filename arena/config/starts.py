"""Starts as people type them. They decide whether a game of one pile is played on several, side by side."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from arena.config.document import Node, at
from arena.config.numbers import (
    as_texts,
    expand,
    parse_integer,
    parse_piles,
    parse_span,
    parse_start,
    size_of,
    split_items,
    split_piles,
    tidy,
)
from arena.errors import ArenaError, advice_on_piles
from arena.game.bands import in_order
from arena.game.kinds.from_file import FromFile, drawn_starts
from arena.game.kinds.side_by_side import side_by_side
from arena.game.kinds.subtraction import Subtraction
from arena.game.model import LARGEST_START, MOST_STARTS, Game, RuleSet
from arena.game.notation import written
from arena.game.piles import Piles
from arena.game.solving import solved
from arena.text.language import _

LARGEST_SEED = 10**38

_SMALL_PILES = "1..20"
_MOST_DRAWN = 1_000
_LONGEST_DOUBTFUL_LIST = 12
_MOST_WIDENED_MOVES = 400_000
_LARGEST_STEP = 5_000
_NO_PLACE = at("")


class TypedStart(NamedTuple):
    """One item between commas, which may stand for many starts."""

    piles: tuple[range, ...]
    node: Node
    draw: tuple[int, int] | None = None  # in place of `piles`: how many starts the game's file draws, and the seed


def read_seed(fields: dict[str, Node]) -> int:
    return fields["seed"].integer(-LARGEST_SEED, LARGEST_SEED) if "seed" in fields else 0


def read_starts(node: Node) -> list[TypedStart]:
    typed = []
    for item in node.items():
        if isinstance(item.value, list):
            item.fail(advice_on_piles())
        if isinstance(item.value, dict):
            fields = item.fields(("draw", "seed"), required=["draw"])
            seed = read_seed(fields)
            typed.append(TypedStart((), item, (fields["draw"].integer(1, _MOST_DRAWN), seed)))
        else:
            typed += _parse(item.numbers_text(), item)
    return typed or node.fail(_("No start is given. Write a number or a range, such as 50..100."))


def typed_starts(given: object) -> list[TypedStart]:
    """Read starts that come from the command line or from Python."""
    typed = [start for text in as_texts(given) for start in _parse(text, _NO_PLACE)]
    if not typed:
        raise ArenaError(_("No starts were given. Give a number or a range, such as 1..100."))
    return typed


def with_starts(rule_set: RuleSet, given: object) -> RuleSet:
    """Give the rule set these starts. With None, it keeps its own."""
    if given is None:
        return rule_set
    typed = typed_starts(given)
    if isinstance(given, str):
        ask_about_piles(rule_set.rules, typed)
    return played_from(rule_set, typed)


def ask_about_piles(rules: Game, typed: Sequence[TypedStart]) -> None:
    """Refuse `1,3,5,7` for a game such as Nim, where it would be four games that are over at once."""
    is_doubtful = isinstance(rules, FromFile) and rules.bundled and rules.bundled.needs_piles
    are_numbers = all(len(start.piles) == 1 and size_of(start.piles[0]) == 1 for start in typed)
    if is_doubtful and are_numbers and 1 < len(typed) <= _LONGEST_DOUBTFUL_LIST:
        piles = tuple(start.piles[0].start for start in typed)
        typed[0].node.fail(several_piles_question(written(piles), piles[0]).text)


def several_piles_question(as_one_start: str, first_pile: int | str) -> ArenaError:
    return ArenaError(
        _(
            "Did you mean one start with several piles? Then write {piles}. "
            "For games of one pile each, write a range, or add an empty pile, as in {first}+0.",
            piles=as_one_start,
            first=first_pile,
        )
    )


def with_start(rule_set: RuleSet, text: str) -> RuleSet:
    """Give the rule set one start, for a single game."""
    is_one_pile = len(split_piles(text)) == 1 and rule_set.rules.pile_rules
    piles = (parse_start(text),) if is_one_pile else parse_piles(text)
    return played_from(rule_set, [_just(piles, _NO_PLACE)])


def with_some_starts(rule_set: RuleSet) -> RuleSet:
    """If a file with `pile_moves` has no starts, give it small piles. A file with `moves` must have been given some."""
    rules = rule_set.rules
    if rule_set.starts or not isinstance(rules, FromFile):
        return rule_set
    if not rules.code.by_pile:
        raise ArenaError(_("'{name}' has no starts. Give some, such as 3+4+5.", name=rule_set.name))
    return with_starts(rule_set, _SMALL_PILES)


def endless_starts(given: object) -> range | None:
    """Read starts with no end, such as `4.. by 4`. None for any others."""
    parts = re.fullmatch(r"([^.,+]+?) ?\.\.\.?(?: ?by ?(.+))?", tidy(given)) if isinstance(given, str) else None
    if not parts:
        return None
    first, step = (parse_integer(number, 1, _LARGEST_STEP) for number in (parts[1], parts[2] or "1"))
    return range(first, LARGEST_START + 1, step)


def first_few(endless: range) -> range:
    """Return the first few of endless starts. They are checked where no proof for all can be made."""
    return endless[: max(10, 200 // endless.step)]


def wider_starts(rule_set: RuleSet) -> Iterator[RuleSet]:
    """If a game has only its usual starts: all starts with ever larger piles, as far as a few seconds can solve.

    The size is judged by the number of moves, so that the same starts are checked on every machine.
    """
    rules = rule_set.rules
    if not (isinstance(rules, FromFile) and rules.solve):
        return
    usual = rules.bundled.starts if rules.bundled else _SMALL_PILES
    if with_starts(rule_set, usual).starts != rule_set.starts:
        return
    count, largest = len(rules.starts[-1]), max(map(max, rules.starts))
    with suppress(ArenaError):  # past a limit of the starts or of the solver
        while True:
            largest += max(1, largest // 2)
            wider = with_starts(rule_set, " + ".join([f"1..{largest}"] * count))
            if len(wider.starts) * len(rules.legal(rules.start(wider.starts[-1]))) > _MOST_WIDENED_MOVES:
                return
            solved(wider.rules)
            yield wider


def played_from(rule_set: RuleSet, typed: Sequence[TypedStart]) -> RuleSet:
    """Give the rule set the typed starts. With none, it keeps its own, or a bundled game gets its usual ones."""
    rules = rule_set.rules.pile_rules or rule_set.rules
    if not typed:
        bundled = rules.bundled if isinstance(rules, FromFile) else None
        return with_starts(rule_set, bundled.starts) if bundled and not rule_set.starts else rule_set
    rule_set = replace(rule_set, has_drawn_starts=any(item.draw for item in typed))
    typed = [start for item in typed for start in (_drawn(rules, item.node, *item.draw) if item.draw else [item])]
    if isinstance(rules, Subtraction):
        several = next((start for start in typed if len(start.piles) > 1), None)
        if several is None:
            return replace(rule_set, rules=rules, starts=_single_piles(typed))
        with several.node.blamed():
            rules = side_by_side(rules)
    starts = _positions(typed, rules)
    return replace(rule_set, rules=rules.changed(starts=starts), starts=starts)


def _drawn(rules: Game, node: Node, count: int, seed: int) -> list[TypedStart]:
    if not isinstance(rules, FromFile):
        node.fail(_("Only a game whose file has 'def start(rng)' can draw its starts. List the starts."))
    with node.blamed():
        return [_just(piles, node) for piles in drawn_starts(rules.code, count, seed)]


def _just(piles: Piles, node: Node) -> TypedStart:
    return TypedStart(tuple(range(pile, pile + 1) for pile in piles), node)


def _parse(text: str, node: Node) -> list[TypedStart]:
    if re.fullmatch(r"\(\d+(?:, ?\d+)+\)|\d+(?: \d{1,2})+", text.strip()):
        node.fail(advice_on_piles())
    with node.blamed():
        return [
            TypedStart(tuple(parse_span(pile, 0, LARGEST_START) for pile in split_piles(item)), node)
            for item in split_items(text)
        ]


def _single_piles(typed: Sequence[TypedStart]) -> tuple[int, ...]:
    for start in typed:
        if start.piles[0].start == 0:
            start.node.fail(_("{typed} is too small. Write {least:,} or more.", typed=0, least=1))
    with typed[0].node.blamed():
        return tuple(sorted(expand([start.piles[0] for start in typed], MOST_STARTS)))


def _positions(typed: Sequence[TypedStart], rules: Game) -> tuple[Piles, ...]:
    game = rules.bundled if isinstance(rules, FromFile) else None
    found: list[Piles] = []
    for ranges, node, _draw in typed:
        if game and game.piles and len(ranges) != game.piles:
            node.fail(_("A start of {name} has {count} piles, as in 5+8.", name=rules.name, count=game.piles))
        if game and game.descending:
            combinations = _descending(_trimmed(ranges, node), LARGEST_START)
        else:
            combinations = product(*(each[: MOST_STARTS + 1] for each in ranges))
        found += islice(combinations, MOST_STARTS + 1)
        if len(found) > MOST_STARTS:
            node.fail(_("These ranges are past the limit of {most:,} starts. Give shorter ones.", most=MOST_STARTS))
    return tuple(sorted(set(found), key=in_order))


def _trimmed(ranges: tuple[range, ...], node: Node) -> list[range]:
    """From the last row up, drop the lengths that no row below can follow. Then no combination is a dead end."""
    trimmed: list[range] = []
    for each in reversed(ranges):
        least = trimmed[0].start if trimmed else 0
        trimmed.insert(0, each[size_of(range(each.start, least, each.step)) :])
        if not trimmed[0]:
            shortest = written(tuple(row.start for row in ranges))
            node.fail(_("The rows {rows} are out of order. Give the longest first, as in 5+5+3.", rows=shortest))
    return trimmed


def _descending(ranges: list[range], most: int) -> Iterator[Piles]:
    if not ranges:
        yield ()
        return
    for length in range(ranges[0].start, min(ranges[0].stop, most + 1), ranges[0].step):
        for rest in _descending(ranges[1:], length):
            yield (length, *rest)
