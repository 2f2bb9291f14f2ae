"""Fills a table from small piles upwards until it repeats, and so wins from any pile."""

from itertools import count

from arena import Rules, State

pure = True
losing: list[frozenset[int]] = []  # by pile: the last moves after which the player to move loses
period = 0


def prepare(rules: Rules) -> None:
    global period
    largest, seen = max(rules.moves), dict[tuple[frozenset[int], ...], int]()
    for pile in count():
        losing.append(frozenset(last for last in rules.moves if loses(rules, pile, last)))
        # No move reaches further back than the largest, so once that many rows repeat, all later ones do.
        if pile >= largest and (period := pile - seen.setdefault(tuple(losing[-largest:]), pile)):
            return


def loses(rules: Rules, pile: int, last: int) -> bool:
    legal = rules.legal(pile, last)
    return not any(move in losing[pile - move] for move in legal) if legal else not rules.misere


def row(pile: int) -> frozenset[int]:
    return losing[pile] if pile < len(losing) else losing[(pile - len(losing)) % period - period]


def choose(state: State) -> list[int]:
    return [move for move in state.legal if move in row(state.pile - move)]
