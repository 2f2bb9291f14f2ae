"""The rules of a game of one pile, for people."""

from collections import defaultdict
from collections.abc import Iterable

from arena.game.model import Game, OnePileGame, Position
from arena.game.notation import amounts_in_words, named_moves
from arena.text.language import N_, _, paragraph, plural
from arena.text.wording import spans

_LONGEST_LIST = 12

# By whether a repeat is barred, and the opposite.
_TAKE = {
    (False, False): N_("Take {moves:or}."),
    (True, False): N_("Take {moves:or}, but not the last move."),
    (False, True): N_("Take {moves:or}, but not {sum} minus the last move."),
    (True, True): N_("Take {moves:or}, but not the last move or {sum} minus the last move."),
}
_ADD = {
    (False, False): N_("Add {moves:or}."),
    (True, False): N_("Add {moves:or}, but not the last move."),
    (False, True): N_("Add {moves:or}, but not {sum} minus the last move."),
    (True, True): N_("Add {moves:or}, but not the last move or {sum} minus the last move."),
}


def sentences_on_rules(rules: OnePileGame) -> Iterable[str]:
    template = (_ADD if rules.counts_up else _TAKE)[rules.forbid_repeat, rules.forbid_opposite]
    yield _(template, moves=amounts_in_words(rules.moves), sum=rules.moves[0] + rules.moves[-1])
    if rules.seat_moves:
        first, second = map(amounts_in_words, rules.seat_moves)
        yield _(
            "The first player may only play {first:or}, and the second only {second:or}.", first=first, second=second
        )
    if rules.forbid_own_repeat:
        yield _("You may not repeat your own last move.")
    if rules.growth == 1:
        yield _("A move may not be larger than the last move.")
    elif rules.growth:
        yield _("A move may be at most {times:,} times the last move.", times=rules.growth)
    yield from _supply(rules)
    yield from _followers(rules)
    if rules.forbid_whole_pile and rules.counts_up:
        yield _("The first move may not reach the goal.")
    elif rules.forbid_whole_pile:
        yield _("The first move may not take the whole pile.")
    if rules.roll:
        yield _("The first move is drawn at random.")
    if rules.counts_up:
        yield from _end_of_a_race(rules)
        return
    if rules.overshoot:
        yield _("A move may exceed the counters that are left, and then takes them all.")
    yield who_loses(rules)


def memory(rules: OnePileGame, position: Position) -> str:
    """The last move, what is barred and what is left of the supply. An empty pile has nothing to remember."""
    last, barred, supply = rules.last(position), rules.barred(position), rules.table.supply(position) or {}
    counts = [_("{move} ({times} left)", move=move, times=times) for move, times in supply.items()]
    sentences = [
        _("Last move: {move}.", move=last) if last else "",
        _("Barred now: {moves:and}.", moves=named_moves(barred)) if barred else "",
        _("The supply: {counts:and}.", counts=counts) if counts else "",
    ]
    return paragraph(filter(None, sentences)) if rules.left(position) else ""


def who_loses(game: Game) -> str:
    return _("Whoever cannot move wins.") if game.misere else _("Whoever cannot move loses.")


def _end_of_a_race(rules: OnePileGame) -> Iterable[str]:
    bars = (rules.forbid_repeat, rules.forbid_opposite, rules.forbid_own_repeat, rules.forbid_whole_pile)
    has_limits = any((*bars, rules.only_after, rules.supply, rules.seat_moves))
    can_fall_short = has_limits or not (rules.moves[0] == 1 or rules.overshoot)
    if rules.overshoot:
        yield _("A move may pass the goal, and that counts as reaching it.")
    elif rules.misere or can_fall_short:
        yield _("No move may pass the goal.")
    yield _("Whoever reaches the goal loses.") if rules.misere else _("Whoever reaches the goal wins.")
    if can_fall_short:
        yield who_loses(rules)


def _supply(rules: OnePileGame) -> Iterable[str]:
    moves_by_times = defaultdict(list)
    for move, times in rules.supply:
        moves_by_times[times].append(move)
    for times, moves in moves_by_times.items():
        if times == 0:
            yield _("Nobody may play {moves:or}.", moves=amounts_in_words(moves))
        elif len(moves) == len(rules.moves):
            yield plural(
                "Each move can be played only once in a game.",
                "Each move can be played {count:,} times in a game, by both players together.",
                count=times,
            )
        elif len(moves) == 1:
            yield plural(
                "The move {move} can be played only once in a game.",
                "The move {move} can be played {count:,} times in a game, by both players together.",
                count=times,
                move=moves[0],
            )
        else:
            yield plural(
                "Each of {moves:and} can be played only once in a game.",
                "Each of {moves:and} can be played {count:,} times in a game, by both players together.",
                count=times,
                moves=amounts_in_words(moves),
            )


def _followers(rules: OnePileGame) -> Iterable[str]:
    for last, following in rules.only_after[:_LONGEST_LIST]:
        if following:
            yield _("After {last}, only {moves:or}.", last=last, moves=spans(following))
        else:
            yield _("After {last}, no move is allowed.", last=last)
    if len(rules.only_after) > _LONGEST_LIST:
        yield _("More moves are restricted: {count} in all.", count=len(rules.only_after))
