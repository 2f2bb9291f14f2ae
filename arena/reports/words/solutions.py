"""Tells in words and tables who wins a game."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from arena.game.bands import largest_pile
from arena.game.model import Move, OnePileGame, Start
from arena.game.notation import as_piles, spans_of, written
from arena.game.presets import presets
from arena.game.solving import solved
from arena.proofs.conjectures import Conjecture
from arena.proofs.patterns import lost_remainders, proved_pattern
from arena.proofs.who_wins import Solved, key_totals
from arena.reports.tables.text import Block, Table, TableColumn, as_plain, table
from arena.reports.words.games import figure, seat_names
from arena.reports.words.grundy import explanation, first_values, value_period_in_words
from arena.text.language import N_, _, listed, paragraph, plural
from arena.text.wording import percent, runs

_MOST_KEY_TOTALS = 30
_MOST_IN_A_ROW = 10  # numbers in a cell of a family's table
_MOST_GAPS = 6
_MOST_MOVES = 6  # positions in a row of the table

# From one pile, an amount and what it leaves are both plain numbers, so the title says which is meant.
_MOVES_TITLES = {
    "takes": N_("Winning first moves (amount to take)"),
    "adds": N_("Winning first moves (amount to add)"),
    "leaves": N_("Winning first moves (what to leave)"),
}
_CONJECTURE_IS_PROVED = N_("The conjecture is proved for all N: a start is lost exactly if {condition}.")
_CONJECTURE_HOLDS = N_(
    "The conjecture holds for the starts checked ({starts}): each is lost exactly if {condition}. "
    "Other starts were not checked."
)
# By whether the counter-example is lost.
_COUNTEREXAMPLES = {
    True: N_("The conjecture is refuted. The first counter-example is {start}: it is lost, but fails {condition}."),
    False: N_("The conjecture is refuted. The first counter-example is {start}: it meets {condition}, but is won."),
}
# By which starts are lost, and whether that holds from the start 1 on.
_PATTERNS = {
    ("none", True): N_("The first player loses no start."),
    ("all", True): N_("The first player loses every start."),
    ("multiples", True): N_("The first player loses exactly the multiples of {period:,}."),
    ("some", True): N_(
        "The first player loses exactly the starts that leave {remainders:or 30} when divided by {period:,}."
    ),
    ("none", False): N_("From {since:,} on, the first player loses no start."),
    ("all", False): N_("From {since:,} on, the first player loses every start."),
    ("multiples", False): N_("From {since:,} on, the first player loses exactly the multiples of {period:,}."),
    ("some", False): N_(
        "From {since:,} on, the first player loses exactly the starts that leave {remainders:or 30} "
        "when divided by {period:,}."
    ),
}


def solution_in_words(answer: Solved) -> str:
    """The conclusion, then the table of starts, and then the reason where no grid gives it."""
    rules, solution = answer.rule_set.rules, answer.solution
    heading = _("{name}: {rules}", name=answer.rules, rules=rules.describe())
    if answer.conjecture:
        return "\n\n".join([heading, conjecture_in_words(answer.conjecture), "\n".join(_conclusion(answer))]).strip()
    blocks: list[Block] = [_starts_table(answer)]
    if solution.grundy and not solution.grid:
        won = [start for start, moves in answer.winning_moves.items() if moves]
        # The start with the most different piles has the most to add up.
        explained = max(reversed(won or answer.losing), key=lambda start: len(set(as_piles(start)) - {0}))
        blocks += [*first_values(answer, solution.grundy), *explanation(rules, rules.start(explained))]
    return "\n\n".join(filter(None, [heading, "\n".join(_conclusion(answer)), as_plain(blocks)]))


def _conclusion(answer: Solved) -> Iterator[str]:
    rules, solution, starts = answer.rule_set.rules, answer.solution, list(answer.winning_moves)
    if solution.grid:
        yield pattern_in_words(answer)
    if len(starts) > 1 and answer.losing:
        losing = list(map(written, answer.losing))
        yield _("Losing starts among {starts}: {losing:and 30}.", starts=starts_in_words(starts, 4), losing=losing)
    elif len(starts) > 1:
        yield _("Losing starts among {starts}: none.", starts=starts_in_words(starts, 4))
    if rules.counts_up:
        yield key_totals_in_words(answer.rule_set.one_pile, largest_pile(starts[-1]))
    if solution.grundy and not solution.grid:
        yield from value_period_in_words(solution.grundy)


def conjecture_in_words(found: Conjecture) -> str:
    if found.counterexample is None:
        template = _CONJECTURE_IS_PROVED if found.verdict == "proved" else _CONJECTURE_HOLDS
        return _(template, condition=found.condition, starts=starts_in_words(found.starts, 4))
    return _(_COUNTEREXAMPLES[found.is_lost], condition=found.condition, start=figure(found.counterexample))


def starts_in_words(starts: Sequence[Start], most: int = 12) -> str:
    """Starts as ranges. If those are too many, the rest is counted in starts, and not in ranges."""
    texts = spans_of(starts)
    if len(texts) <= most:
        return listed(texts, most=most)
    piles = [piles[0] for piles in map(as_piles, starts) if len(piles) == 1]
    shown = sum(map(len, runs(piles)[:most])) if len(piles) == len(starts) else most
    return listed(texts[:most], most=most, left_out=len(starts) - shown)


def family_in_words(answers: Sequence[Solved]) -> str:
    """Races to one goal show their key totals too. With several piles, the period is that of the Grundy values."""
    goal, *other_goals = {start for answer in answers for start in answer.winning_moves}
    have_grids = all(answer.solution.grid for answer in answers)
    share_a_goal = not other_goals and all(answer.rule_set.rules.counts_up for answer in answers)
    rows = []
    for answer in answers:
        row: dict[str, object] = {_("Rules"): answer.rules}
        if answer.conjecture:
            row[_("Conjecture")] = _conjecture_cell(answer.conjecture)
        period, since = (answer.period, answer.since) if have_grids else (answer.value_period, answer.value_from)
        observed = answer.observed
        unproved = _("{period} (observed)", period=observed.length) if observed else _("none found")
        row[_("Period") if have_grids else _("Period of values")] = period or unproved
        row[_("From")] = observed.since if observed else since if period else "-"
        row[_("Losing starts")] = _first_few(answer.losing)
        if have_grids:
            row[_("Gaps between lost starts")] = _gaps(answer.rule_set.one_pile)
        if share_a_goal:
            row[_("Key totals")] = _first_few(key_totals(answer.rule_set.one_pile, largest_pile(goal)))
        rows.append(row)
    align = ("l" * (1 + bool(answers[0].conjecture)) + "rr").ljust(len(rows[0]), "l")
    return table(list(rows[0]), [list(row.values()) for row in rows], align)


def _conjecture_cell(found: Conjecture) -> str:
    if found.counterexample is not None:
        return _("refuted at {start}", start=figure(found.counterexample))
    return _("proved for all N") if found.verdict == "proved" else _("holds for the starts checked")


def _gaps(rules: OnePileGame) -> str:
    """The first gaps, whatever the starts: a large member of a family has few lost ones among those."""
    solution = solved(rules)
    lost = (start for start in range(1, solution.most_rows + 1) if not solution.wins(rules.start(start)))
    return _first_few((later - earlier for earlier, later in pairwise(lost)), _MOST_GAPS)


def pattern_in_words(answer: Solved) -> str:
    """Two lines: which starts are lost, and the period."""
    rules = answer.rule_set.one_pile
    most, found = solved(rules).most_rows, proved_pattern(rules) or answer.observed
    if not found:
        return _(
            "No period was found within the limit of {most:,} piles, so nothing is claimed about larger starts.",
            most=most,
        )
    (period, since), remainders = found, lost_remainders(rules, found)
    if not remainders:
        lost = "none"
    elif len(remainders) == period:
        lost = "all"
    else:
        lost = "multiples" if remainders == [0] else "some"
    pattern: str = _(_PATTERNS[lost, since == 1], since=since, period=period, remainders=remainders)
    if rules.roll:
        pattern += " " + _("A start counts as lost only if it is lost whatever the roll.")
    if answer.observed:
        observed = N_("That is only observed, up to the start {most:,}. The period {period:,} is not proved.")
        return f"{pattern}\n{_(observed, most=most, period=period)}"
    repeats = plural(
        "Win and loss repeat every {count:,} start: the period is {count:,}. This is proved for all N.",
        "Win and loss repeat every {count:,} starts: the period is {count:,}. This is proved for all N.",
        count=period,
    )
    return f"{pattern}\n{paragraph([repeats, *_effect_of_the_cap(rules)])}"


def _effect_of_the_cap(rules: OnePileGame) -> Iterator[str]:
    """Explain that the period comes from the largest move. Books give Fibonacci Nim none, and then it has no period."""
    if rules.growth and rules.forbid_whole_pile:
        yield _("It holds only because of the cap: no move is larger than {most:,}.", most=rules.moves[-1])
    if rules.identity() == presets(f"fibonacci-{len(rules.moves)}")[0].rules.identity():
        yield _("Without that cap, the first player loses exactly the Fibonacci numbers.")


def key_totals_in_words(rules: OnePileGame, goal: int) -> str:
    totals = list(islice(key_totals(rules, goal), _MOST_KEY_TOTALS + 1))
    if not totals:
        return _("The race to {goal:,} has no key total: none is sure to win for whoever reaches it.", goal=goal)
    return _(
        "Key totals of the race to {goal:,}: {totals}. Whoever reaches one can force a win.",
        goal=goal,
        totals=_first_few(totals, _MOST_KEY_TOTALS),
    )


def _starts_table(answer: Solved) -> Table:
    losing, starts = set(answer.losing), list(answer.winning_moves)
    first, second = seat_names()
    values = {} if answer.solution.grid else answer.values or {}
    columns: list[TableColumn] = [(_("Start"), "r", list(map(figure, starts))), (_("Value"), "r", [*values.values()])]
    if answer.chances:
        columns.append((_("Chance for first"), "l", list(map(percent, answer.chances.values()))))
    else:
        columns.append((_("Winner"), "l", [second if start in losing else first for start in starts]))
    moves = list(map(_moves_cell, answer.winning_moves.values()))
    return Table.of([*columns, (_(_MOVES_TITLES[answer.rule_set.rules.verb]), "l", moves)])


def _moves_cell(moves: list[Move]) -> str:
    if moves and isinstance(moves[0], int):
        return ", ".join(spans_of(moves))
    return listed(map(written, moves), "or", _MOST_MOVES) or "-"


def _first_few(starts: Iterable[Start], most: int = _MOST_IN_A_ROW) -> str:
    shown = [written(start) for start in islice(starts, most + 1)]
    if len(shown) > most:
        shown[-1] = "..."
    return ", ".join(shown) or _("none")
