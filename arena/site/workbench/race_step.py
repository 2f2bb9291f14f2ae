"""Step 5: a card's exact chances against the bundled bots."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from arena.game.model import SEATS, Game, Move, Position, Start
from arena.game.solving import solved
from arena.site.workbench.card_form import read_strategy
from arena.site.workbench.game_form import Setup
from arena.site.workbench.opponents import OPPONENTS, Chooser, card_chooser, chooser, offered
from arena.site.workbench.project import Fields, Project
from arena.text.language import _
from arena.tournament.odds import expectations
from arena.tournament.waves import waves

MOST_POSITIONS = 400_000

_Node = tuple[Position, int]  # with the seat that is to move: 0 or 1


class Race(NamedTuple):
    """The card's chances of winning."""

    opponent: str
    as_first: float
    as_second: float


def race(setup: Setup, project: Project, choices: Fields) -> list[Race]:
    rules = setup.rules
    setup.require_solving()
    strategy = read_strategy(project, setup)
    starts: Sequence[Start] = (
        range(1, setup.pile + 1) if choices.get("over") == "all" and rules.subtraction else [setup.start]
    )
    cards = [(starts, card_chooser(strategy))]
    if strategy.card.goal:  # its totals stand for other piles at each start
        cards = [([start], card_chooser(read_strategy(project, setup._replace(start=start)))) for start in starts]
    races = []
    for name in offered(rules):
        if OPPONENTS[name].is_pure:
            opponent = chooser(name, rules)
            as_first = fmean(chance_of_first(rules, its_starts, (card, opponent)) for its_starts, card in cards)
            as_second = 1 - fmean(chance_of_first(rules, its_starts, (opponent, card)) for its_starts, card in cards)
            races.append(Race(name, as_first, as_second))
    return races


def chance_of_first(rules: Game, starts: Sequence[Start], players: tuple[Chooser, Chooser]) -> float:
    """The chance that the first seat wins, if each start is as likely as the others."""
    successors, solution = _successors_under(rules), solved(rules)
    following: dict[_Node, list[_Node]] = {}

    def follow(node: _Node) -> list[_Node]:
        position, seat = node
        leads_to = successors(position)
        moves = players[seat](position) if leads_to else ()
        following[node] = [(leads_to[move], 1 - seat) for move in moves]
        return following[node]

    refusal = _("Exact chances take over {most:,} positions here. Choose a smaller start.", most=MOST_POSITIONS)
    roots = [[(opening.position, len(opening.moves)) for opening in rules.openings(start)] for start in starts]
    for _wave in waves(chain(*roots), follow, MOST_POSITIONS, refusal):
        pass  # `follow` notes each node

    def first_seat_has_won(node: _Node) -> float:
        return float(not following[node] and rules.winner_when_stuck(SEATS[node[1]]) == SEATS[0])

    chances = expectations(following, first_seat_has_won, height=lambda node: solution.longest_game(node[0]))
    return fmean(fmean(chances[root] for root in of_start) for of_start in roots)


@lru_cache(maxsize=4)
def _successors_under(rules: Game) -> Callable[[Position], dict[Move, Position]]:
    """All the races of a card, and of a class, visit the same positions."""
    return cache(lambda position: {move: rules.after(position, move) for move in rules.legal(position)})
