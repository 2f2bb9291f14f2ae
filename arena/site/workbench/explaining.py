"""Why a cell of the grid is won or lost: each move, and where it leads."""

from collections import defaultdict
from typing import NamedTuple

from arena.game.positions import Position
from arena.game.rules import AnyPosition, AnyRules, Rules
from arena.game.solving import solved
from arena.proofs.grid import columns_of
from arena.reports.words.rules import named_moves
from arena.text.language import _

MOST_MOVES_LISTED = 12


class Cell(NamedTuple):
    pile: int
    column: int  # its place in `columns_of`, where 0 is the opening

    @property
    def name(self) -> str:
        return f"{self.pile}-{self.column}"


class Option(NamedTuple):
    move: int
    wins: bool
    leads_to: Cell


class Reason(NamedTuple):
    memory: list[str]  # what else the rules remember in this example
    wins: bool
    verdict: str
    options: list[Option]
    notes: list[str]


def forgets_moves(rules: Rules) -> bool:
    """Then all columns are alike, and the first stands for them."""
    table = rules.table
    return table.remembers_only_last and not table.bars_whole_pile and len(set(table.allowed)) == 1


def columns_by_context(rules: Rules) -> dict[int, int]:
    columns = enumerate(columns_of(rules).values())
    is_one_column = forgets_moves(rules)
    return {context: 0 if is_one_column else column for column, contexts in columns for context in contexts}


def positions_of_race(rules: Rules, goal: int) -> dict[Cell, list[Position]] | None:
    """All that can happen in a race whose moves all run out, where a total tells much of what is spent. Else None."""
    if not rules.counts_up or len(rules.supply) < len(rules.moves):
        return None
    reached = [Position(goal)]
    seen = set(reached)
    for position in reached:  # which grows meanwhile
        new = [following for _move, following in rules.table.successors(position) if following not in seen]
        reached += new
        seen.update(new)
    column_of = columns_by_context(rules)
    by_cell = defaultdict(list)
    for position in reached:
        by_cell[Cell(position.pile, column_of[position.context])].append(position)
    return dict(by_cell)


def reasons(rules: Rules, start: int, cell: Cell, possible: list[Position] | None) -> list[Reason]:
    """Where the rules remember more than a column tells, an example of a win and one of a loss, if there are both."""
    solution = solved(rules)
    columns = list(columns_of(rules).values())
    column_of = columns_by_context(rules)
    examples: dict[bool, Position] = {}
    positions = possible or [Position(cell.pile, context) for context in columns[cell.column]]
    # The best example is one that a game from this start can reach.
    for position in sorted(positions, key=lambda position: abs(start - cell.pile - sum(_spent(rules, position)))):
        examples.setdefault(solution.wins(position), position)
    return [_reason(rules, position, column_of) for position in examples.values()]


def _reason(rules: Rules, position: Position, column_of: dict[int, int]) -> Reason:
    solution = solved(rules)
    options = [
        Option(move, not solution.wins(following), Cell(following.pile, column_of[following.context]))
        for move, following in rules.table.successors(position)
    ]
    notes = []
    if len(options) > MOST_MOVES_LISTED:
        winners_first = sorted(options, key=lambda option: not option.wins)
        notes.append(_("Only {shown} of the {count:,} moves are listed.", shown=MOST_MOVES_LISTED, count=len(options)))
        options = sorted(winners_first[:MOST_MOVES_LISTED])
    if barred := rules.barred(position):
        notes.append(_("Barred now: {moves:and}.", moves=named_moves(barred)))
    return Reason(_memory(rules, position), solution.wins(position), verdict(rules, position), options, notes)


def verdict(rules: AnyRules, position: AnyPosition) -> str:
    solution = solved(rules)
    if winning := solution.winning_moves(position):
        if not isinstance(rules, Rules):
            return _("You win: leave {moves:or}, and your opponent cannot escape.", moves=named_moves(winning))
        return _("You win: play {moves:or}, and your opponent cannot escape.", moves=named_moves(winning))
    if rules.legal(position):
        return _("You lose against best play: after every move, your opponent can force a win.")
    if solution.wins(position):
        return _("You cannot move, and in this game that wins.")
    return _("You cannot move, so you lose.")


def _memory(rules: Rules, position: Position) -> list[str]:
    table = rules.table
    sentences: list[str] = []
    if seat := table.seat(position):
        sentences.append(_("Say you are the first player.") if seat == "first" else _("Say you are the second player."))
    if own_last := table.own_last(position):
        sentences.append(_("Say your own last move was {move}.", move=own_last))
    if spent := _spent(rules, position):
        sentences.append(_("Say these limited moves have been played: {moves:and 24}.", moves=spent))
    return sentences


def _spent(rules: Rules, position: Position) -> list[int]:
    left = rules.table.supply(position) or {}
    return [move for move, times in rules.supply for _time in range(times - left[move])]
