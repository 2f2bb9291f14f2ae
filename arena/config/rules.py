"""Reads the keys that make up a game's rules."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar, cast

from arena.config.document import Node
from arena.config.numbers import tidy
from arena.game.kinds.subtraction import Subtraction
from arena.game.model import LARGEST_MOVE, MOST_MOVES, SEATS, Game
from arena.text.language import _
from arena.text.wording import spans

RULE_KEYS = ("moves", "forbid", "after", "supply", "growth", "overshoot", "ending", "opening", "count")

BARS = ("repeat", "opposite", "own_repeat", "whole_pile")  # what `forbid` may name
_LARGEST_SUPPLY = 100_000

_Game = TypeVar("_Game", bound=Game)


def written_rules(fields: dict[str, Node]) -> Subtraction:
    """Rules that are written out in full, with their `moves`."""
    return changed_game(Subtraction(()), fields)


def changed_game(rules: _Game, fields: dict[str, Node]) -> _Game:
    """The game, with each key that is given in place of what it had."""
    if isinstance(rules, Subtraction):
        rules = cast(_Game, _with_pile_keys(rules, fields))
    elif fixed := [fields[key] for key in RULE_KEYS if key in fields and key != "ending"]:
        fixed[0].fail(_("The moves of '{name}' are fixed, so this key does not apply.", name=rules.name))
    if "ending" in fields:
        rules = rules.changed(misere=fields["ending"].word(("normal", "misere")) == "misere")
    if "solve" in fields:
        rules = rules.changed(solve=fields["solve"].flag())
    return rules


def _with_pile_keys(rules: Subtraction, fields: dict[str, Node]) -> Subtraction:
    if "moves" in fields:
        rules = _with_moves(rules, fields["moves"])
    if "forbid" in fields:
        rules = _with_bars(rules, fields["forbid"])
    if "after" in fields:
        only_after = [(last, _known_moves(item, rules.moves)) for last, item in _by_move(fields["after"], rules.moves)]
        rules = replace(rules, only_after=tuple(only_after))
    if "supply" in fields:
        rules = replace(rules, supply=_supply(fields["supply"], rules.moves))
    if "growth" in fields:
        growth = fields["growth"]
        rules = replace(rules, growth=None if _says_none(growth) else growth.integer(1, LARGEST_MOVE))
    if "overshoot" in fields:
        rules = replace(rules, overshoot=fields["overshoot"].flag())
    if "opening" in fields:
        rules = replace(rules, roll=fields["opening"].word(("free", "roll")) == "roll")
    if "count" in fields:
        rules = replace(rules, counts_up=fields["count"].word(("down", "up")) == "up")
    return rules


def _with_moves(rules: Subtraction, node: Node) -> Subtraction:
    seat_moves: tuple[tuple[int, ...], ...] = ()
    if isinstance(node.value, dict):
        by_seat = node.fields(SEATS, required=SEATS)
        seat_moves = tuple(_some_moves(by_seat[seat]) for seat in SEATS)
        moves = tuple(sorted(set().union(*seat_moves)))
        if len(moves) > MOST_MOVES:
            node.fail(_("The two seats together are past the limit of {most:,} moves.", most=MOST_MOVES))
    else:
        moves = _some_moves(node)
    # A preset's supply is the same for every move, so it holds for the new moves too.
    supply = tuple((move, rules.supply[0][1]) for move in moves) if rules.supply else ()
    return replace(rules, moves=moves, seat_moves=seat_moves, supply=supply)


def _with_bars(rules: Subtraction, node: Node) -> Subtraction:
    barred = {word.word((*BARS, "none")) for word in node.words()}
    return replace(
        rules,
        forbid_repeat="repeat" in barred,
        forbid_opposite="opposite" in barred,
        forbid_own_repeat="own_repeat" in barred,
        forbid_whole_pile="whole_pile" in barred,
    )


def _supply(node: Node, moves: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
    if isinstance(node.value, dict):
        return tuple((move, item.integer(0, _LARGEST_SUPPLY)) for move, item in _by_move(node, moves))
    if _says_none(node):
        return ()
    times = node.integer(1, _LARGEST_SUPPLY)
    return tuple((move, times) for move in moves)


def _by_move(node: Node, moves: tuple[int, ...]) -> list[tuple[int, Node]]:
    """A mapping whose keys are moves or ranges of them, in the order of the moves."""
    for item in node.entries().values():
        item.check_typing()
    return each_move_once([(replace(item, value=key), item) for key, item in node.entries().items()], moves)


def each_move_once(rows: Iterable[tuple[Node, Node]], moves: tuple[int, ...]) -> list[tuple[int, Node]]:
    """Each row names some moves, and gives them a value."""
    found: dict[int, Node] = {}
    for named, value in rows:
        for move in _known_moves(named, moves):
            if move in found:
                named.fail(_("The move {move} is given twice. Keep one.", move=move))
            found[move] = value
    return [(move, found[move]) for move in sorted(found)]


def _says_none(node: Node) -> bool:
    return tidy(node.text()) == "none"


def _moves(node: Node) -> tuple[int, ...]:
    return tuple(sorted(node.numbers(1, LARGEST_MOVE, MOST_MOVES)))


def _some_moves(node: Node) -> tuple[int, ...]:
    return _moves(node) or node.fail(_("No move is given. Write 1..6 or [1, 4, 9]."))


def _known_moves(node: Node, moves: tuple[int, ...]) -> tuple[int, ...]:
    found = _moves(node)
    if unknown := set(found).difference(moves):
        node.fail(_("{move} is not a move of this rule set. Use {moves:or}.", move=min(unknown), moves=spans(moves)))
    return found
