"""Rule sets, for people."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from arena.game.bundled import family_of
from arena.game.notation import written
from arena.game.piles_rules import PilesRules
from arena.game.rules import AnyRules, Move, Rules
from arena.text.language import N_, _, paragraph, plural
from arena.text.wording import runs, spans

_LONGEST_LIST = 12
_MOST_NAMED = 6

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
# By their keys in `bundled.GAMES`, with their params.
_BUNDLED = {
    "nim": N_("Take any number of counters from one pile."),
    "wythoff": N_("Take any number of counters from one of the two piles, or the same number from both."),
    "moore": N_("Take any number of counters from each of the piles that you choose: at least 1, and at most {most}."),
    "euclid": N_("Take a multiple of the smaller pile from the larger. Nobody can move once a pile is empty."),
    "chomp": N_(
        "The numbers are the rows of a chocolate bar, the longest at the top. Eat a square, and all that lie below "
        "it and to its right. The top left square is poisoned, and cannot be eaten."
    ),
    "staircase": N_(
        "The piles lie on a staircase, the first on the lowest step. Move any number of counters from one step "
        "to the step below. From the lowest, they leave the game."
    ),
    "kayles": N_("Knock down one pin of a row, or two that stand next to each other. That may split the row."),
    "dawson": N_("Take a counter from a row, together with those next to it. That may split the row."),
    "grundy": N_("Split a pile into two unequal ones."),
    "lasker": N_("Take any number of counters from one pile, or split a pile into two."),
    "squares": N_("Take a square number of counters from one pile: 1, 4, 9 and so on."),
    "primes": N_("Take a prime number of counters from one pile: 2, 3, 5, 7 and so on."),
}
# By a digit of an octal code.
_OCTAL = {
    "1": N_("You may take {moves:or} if that is a whole pile."),
    "2": N_("You may take {moves:or} from a pile, if some are left."),
    "3": N_("You may take {moves:or} from a pile."),
    "4": N_("You may take {moves:or} from a pile, if you split the rest into two piles."),
    "5": N_("You may take {moves:or} if that is a whole pile, or if you split the rest into two piles."),
    "6": N_("You may take {moves:or} from a pile, if some are left, and may split the rest into two piles."),
    "7": N_("You may take {moves:or} from a pile, and may split the rest into two piles."),
}


def describe(rules: AnyRules) -> str:
    sentences = _of_one_pile(rules) if isinstance(rules, Rules) else _of_piles(rules)
    return paragraph([*sentences, *_who_wins(rules)])


def named_moves(moves: Sequence[Move]) -> list[str]:
    """For a sentence's list: moves one by one, but many amounts as ranges in words."""
    if len(moves) > _MOST_NAMED and isinstance(moves[0], int):
        return _in_words(moves)
    return [written(move) for move in moves]


def _who_wins(rules: AnyRules) -> Iterable[str]:
    if isinstance(rules, Rules) and rules.counts_up:
        yield _("Whoever reaches the goal loses.") if rules.misere else _("Whoever reaches the goal wins.")
        if _always_reaches_the_goal(rules):
            return
    yield _("Whoever cannot move wins.") if rules.misere else _("Whoever cannot move loses.")


def _always_reaches_the_goal(rules: Rules) -> bool:
    bars = (rules.forbid_repeat, rules.forbid_opposite, rules.forbid_own_repeat, rules.forbid_whole_pile)
    has_limits = any((*bars, rules.only_after, rules.supply, rules.seat_moves))
    return not has_limits and (rules.moves[0] == 1 or rules.overshoot)


def _of_one_pile(rules: Rules) -> list[str]:
    return [_moves(rules), *_memory(rules), *_supply(rules), *_followers(rules), *_opening(rules), *_end(rules)]


def _of_piles(rules: AnyRules) -> list[str]:
    assert isinstance(rules, PilesRules)
    if rules.one_pile:
        each_pile = _of_one_pile(replace(rules.one_pile, counts_up=False))
        return [_("Move in one pile of your choice. Each pile is a game of its own, with these rules."), *each_pile]
    family = family_of(rules)
    if family == "octal":
        return list(_octal(rules.params["code"]))
    if family:
        return [_(_BUNDLED[family], **rules.params)]
    sentences = [rules.about or _("The moves are those of the file {name}.py.", name=rules.game)]
    if rules.params:
        sentences.append(_("Here {params:and}.", params=[f"{name} = {value}" for name, value in rules.params.items()]))
    return sentences


def _octal(code: str) -> Iterable[str]:
    if code.startswith("4"):
        yield _("You may split a pile into two.")
    amounts_by_digit = defaultdict(list)
    for amount, digit in enumerate(code.partition(".")[2], 1):
        amounts_by_digit[digit].append(amount)
    for digit, amounts in amounts_by_digit.items():
        if digit != "0":
            yield _(_OCTAL[digit], moves=_in_words(amounts))


def _moves(rules: Rules) -> str:
    template = (_ADD if rules.counts_up else _TAKE)[rules.forbid_repeat, rules.forbid_opposite]
    return _(template, moves=_in_words(rules.moves), sum=rules.moves[0] + rules.moves[-1])


def _memory(rules: Rules) -> Iterable[str]:
    if rules.seat_moves:
        yield _(
            "The first player may only play {first:or}, and the second only {second:or}.",
            first=_in_words(rules.moves_of("first")),
            second=_in_words(rules.moves_of("second")),
        )
    if rules.forbid_own_repeat:
        yield _("You may not repeat your own last move.")
    if rules.growth == 1:
        yield _("A move may not be larger than the last move.")
    elif rules.growth:
        yield _("A move may be at most {times:,} times the last move.", times=rules.growth)


def _supply(rules: Rules) -> Iterable[str]:
    moves_by_times = defaultdict(list)
    for move, times in rules.supply:
        moves_by_times[times].append(move)
    for times, moves in moves_by_times.items():
        if times == 0:
            yield _("Nobody may play {moves:or}.", moves=_in_words(moves))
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
                moves=_in_words(moves),
            )


def _followers(rules: Rules) -> Iterable[str]:
    for last, following in rules.only_after[:_LONGEST_LIST]:
        if following:
            yield _("After {last}, only {moves:or}.", last=last, moves=spans(following))
        else:
            yield _("After {last}, no move is allowed.", last=last)
    if len(rules.only_after) > _LONGEST_LIST:
        yield _("More moves are restricted: {count} in all.", count=len(rules.only_after))


def _opening(rules: Rules) -> Iterable[str]:
    if rules.forbid_whole_pile and rules.counts_up:
        yield _("The first move may not reach the goal.")
    elif rules.forbid_whole_pile:
        yield _("The first move may not take the whole pile.")
    if rules.roll:
        yield _("The first move is drawn at random.")


def _end(rules: Rules) -> Iterable[str]:
    if rules.overshoot and rules.counts_up:
        yield _("A move may pass the goal, and that counts as reaching it.")
    elif rules.counts_up and (rules.misere or not _always_reaches_the_goal(rules)):
        yield _("No move may pass the goal.")
    elif rules.overshoot:
        yield _("A move may exceed the counters that are left, and then takes them all.")


def _in_words(moves: Iterable[int]) -> list[str]:
    texts = []
    for run in runs(moves):
        if len(run) == 1:
            texts.append(str(run[0]))
        elif run.step == 1:
            texts.append(_("{low} to {high}", low=run[0], high=run[-1]))
        else:
            texts.append(_("{low} to {high} in steps of {step}", low=run[0], high=run[-1], step=run.step))
    return texts
