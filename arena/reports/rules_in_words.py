"""Rule sets and their solutions, for people."""

from collections.abc import Sequence

from arena.game.rules import Rules, RuleSet
from arena.game.solver import MOST_ROWS, solved
from arena.language import listed
from arena.proofs.solving import Solved
from arena.reports.tables import percent, table
from arena.wording import counted, spans

_LONGEST_LIST = 12


def describe(rules: Rules) -> str:
    moves = listed([span.replace("..", " to ").replace(" by ", " in steps of ") for span in spans(rules.moves)], "or")
    barred = ["the last move"] * rules.forbid_repeat
    barred += [f"{rules.moves[0] + rules.moves[-1]} minus the last move"] * rules.forbid_opposite
    sentences = [f"{'Add' if rules.counts_up else 'Take'} {moves}{', but not ' * bool(barred)}{listed(barred, 'or')}."]
    sentences += [
        f"After {last}, {'only ' + listed(spans(following), 'or') if following else 'no move is allowed'}."
        for last, following in rules.only_after[:_LONGEST_LIST]
    ]
    if len(rules.only_after) > _LONGEST_LIST:
        sentences.append(f"More moves are restricted: {len(rules.only_after)} in all.")
    sentences += ["The first move is drawn at random."] * rules.roll
    return " ".join([*sentences, f"Whoever cannot move {'wins' if rules.misere else 'loses'}."])


def solution_in_words(rule_set: RuleSet, answer: Solved) -> str:
    losing = set(answer.losing)
    headers = ["Start", "Chance for first" if answer.chances else "Winner", "Winning first moves"]
    rows = [
        (
            f"{start:,}",
            percent(answer.chances[start]) if answer.chances else "second" if start in losing else "first",
            ", ".join(spans(moves)) or "-",
        )
        for start, moves in answer.winning_moves.items()
    ]
    asked = f"Losing starts among {listed(spans(answer.winning_moves))}: {listed(answer.losing, most=30) or 'none'}."
    lines = [f"{rule_set.name}: {describe(rule_set.rules)}", "", table(headers, rows, "rll"), ""]
    return "\n".join([*lines, *[asked] * (len(rows) > 1), _pattern_in_words(rule_set.rules, answer)])


def family_in_words(answers: Sequence[Solved]) -> str:
    rows = [
        (answer.rules, answer.period or "none found", answer.since or "-", _first_few(answer.losing))
        for answer in answers
    ]
    return table(["Rules", "Period", "From", "Losing starts"], rows, "lrrl")


def _first_few(starts: list[int]) -> str:
    return ", ".join(map(str, starts[:10])) + ", ..." * (len(starts) > 10) or "none"


def _pattern_in_words(rules: Rules, answer: Solved) -> str:
    period, since = answer.period, answer.since
    if period is None or since is None:
        return (
            f"No period was found within the limit of {MOST_ROWS:,} piles, so nothing is claimed about larger starts."
        )
    remainders = sorted(start % period for start in range(since, since + period) if not solved(rules).wins(start))
    if not remainders or len(remainders) == period:
        which = "every start" if remainders else "no start"
    elif remainders == [0]:
        which = f"exactly the multiples of {period:,}"
    else:
        which = f"exactly the starts that leave {listed(remainders, 'or', most=30)} when divided by {period:,}"
    beginning = "The" if since == 1 else f"From {since:,} on, the"
    return (
        f"{beginning} first player loses {which}{', whatever the roll' * rules.roll}.\n"
        f"Win and loss repeat every {counted(period, 'start')}: the period is {period:,}. This is proved for all N."
    )
