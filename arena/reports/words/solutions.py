"""Who wins, for people."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from arena.game.notation import written
from arena.game.positions import Position
from arena.game.presets import presets
from arena.game.rules import Rules, Start
from arena.game.solver import solved
from arena.proofs.who_wins import Solved, key_totals
from arena.reports.tables.text import percent, table
from arena.reports.words.games import seat_names
from arena.reports.words.piles_solutions import piles_solution_in_words
from arena.reports.words.rules import describe
from arena.text.language import N_, _, paragraph, plural
from arena.text.wording import spans

_MOST_KEY_TOTALS = 30
_MOST_IN_A_ROW = 10  # numbers in a cell of a family's table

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
    rules, starts = answer.rule_set.rules, list(answer.winning_moves)
    if not isinstance(rules, Rules):
        return piles_solution_in_words(answer)
    lines = [_("{name}: {rules}", name=answer.rules, rules=describe(rules)), "", _starts_table(answer), ""]
    if rules.counts_up:
        lines.append(key_totals_in_words(rules, starts[-1]))
    if len(starts) > 1 and answer.losing:
        lines.append(
            _("Losing starts among {starts:and}: {losing:and 30}.", starts=spans(starts), losing=answer.losing)
        )
    elif len(starts) > 1:
        lines.append(_("Losing starts among {starts:and}: none.", starts=spans(starts)))
    return "\n".join([*lines, pattern_in_words(rules, answer)])


def family_in_words(answers: Sequence[Solved]) -> str:
    """Races to one goal show their key totals too. With several piles, the period is that of the Grundy values."""
    rule_sets = [answer.rule_set for answer in answers]
    is_one_pile = all(isinstance(rule_set.rules, Rules) for rule_set in rule_sets)
    headers = [_("Rules"), _("Period") if is_one_pile else _("Period of values"), _("From"), _("Losing starts")]
    rows = []
    for answer in answers:
        period, since = (answer.period, answer.since) if is_one_pile else (answer.value_period, answer.value_from)
        rows.append([answer.rules, period or _("none found"), since if period else "-", _first_few(answer.losing)])
    goal, *other_goals = {start for answer in answers for start in answer.winning_moves}
    if other_goals or not all(rule_set.rules.counts_up for rule_set in rule_sets):
        return table(headers, rows, "lrrl")
    for row, rule_set in zip(rows, rule_sets, strict=True):
        row.append(_first_few(key_totals(rule_set.one_pile, goal)))
    return table([*headers, _("Key totals")], rows, "lrrll")


def pattern_in_words(rules: Rules, answer: Solved) -> str:
    """Two lines: which starts are lost, and the period."""
    solution = solved(rules)
    period, since = answer.period, answer.since
    if period is None or since is None:
        return _(
            "No period was found within the limit of {most:,} piles, so nothing is claimed about larger starts.",
            most=solution.most_rows,
        )
    remainders = sorted(start % period for start in range(since, since + period) if not solution.wins(Position(start)))
    if not remainders:
        lost = "none"
    elif len(remainders) == period:
        lost = "all"
    else:
        lost = "multiples" if remainders == [0] else "some"
    pattern: str = _(_PATTERNS[lost, since == 1], since=since, period=period, remainders=remainders)
    if rules.roll:
        pattern += " " + _("A start counts as lost only if it is lost whatever the roll.")
    repeats = plural(
        "Win and loss repeat every {count:,} start: the period is {count:,}. This is proved for all N.",
        "Win and loss repeat every {count:,} starts: the period is {count:,}. This is proved for all N.",
        count=period,
    )
    return f"{pattern}\n{paragraph([repeats, *_effect_of_the_cap(rules)])}"


def _effect_of_the_cap(rules: Rules) -> Iterator[str]:
    """Books give Fibonacci Nim no largest move, and then it has no period."""
    if rules.growth and rules.forbid_whole_pile:
        yield _("It holds only because of the cap: no move is larger than {most:,}.", most=rules.moves[-1])
    if replace(rules, counts_up=False) == presets(f"fibonacci-{len(rules.moves)}")[0].rules:
        yield _("Without that cap, the first player loses exactly the Fibonacci numbers.")


def key_totals_in_words(rules: Rules, goal: int) -> str:
    totals = list(islice(key_totals(rules, goal), _MOST_KEY_TOTALS + 1))
    if not totals:
        return _("The race to {goal:,} has no key total: none is sure to win for whoever reaches it.", goal=goal)
    return _(
        "Key totals of the race to {goal:,}: {totals}. Whoever reaches one can force a win.",
        goal=goal,
        totals=_first_few(totals, _MOST_KEY_TOTALS),
    )


def _starts_table(answer: Solved) -> str:
    losing = set(answer.losing)
    first, second = seat_names()
    rows = []
    for start, moves in answer.winning_moves.items():
        winner = second if start in losing else first
        prospect = percent(answer.chances[start]) if answer.chances else winner
        rows.append((f"{start:,}", prospect, ", ".join(spans(moves)) or "-"))
    prospect_title = _("Chance for first") if answer.chances else _("Winner")
    return table([_("Start"), prospect_title, _("Winning first moves")], rows, "rll")


def _first_few(starts: Iterable[Start], most: int = _MOST_IN_A_ROW) -> str:
    shown = [written(start) for start in islice(starts, most + 1)]
    if len(shown) > most:
        shown[-1] = "..."
    return ", ".join(shown) or _("none")
