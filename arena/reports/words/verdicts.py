"""Verdicts in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from arena.game.bands import largest_pile
from arena.game.model import Seat
from arena.game.notation import spans_of
from arena.game.review import review
from arena.proofs.card_proof import EVERY_START
from arena.proofs.counterexamples import Counterexample
from arena.proofs.impossible_rows import impossible_rows
from arena.proofs.totals_hint import rows_that_add_totals
from arena.proofs.verification import Verification
from arena.reports.tables.text import Block, as_plain, table
from arena.reports.words.cards import impossible_in_words, why_no_advice
from arena.reports.words.games import better_moves, figure, moves_blocks, names_in_seats, outcome, seat_name
from arena.reports.words.solutions import starts_in_words
from arena.store.manifest import BOT_MISSING, ScoreVerdict
from arena.text.language import N_, _, paragraph, plural, translated
from arena.text.wording import one_line, points

AnyVerdict = Verification | ScoreVerdict

_MOST_ODD_ROWS = 10

# Verdicts and faults are codes, which a config or a program may name. English shows them as they are.
_VERDICTS = {
    "proved": N_("proved"),
    "holds": N_("holds"),
    "no_fault_found": N_("no_fault_found"),
    "refuted": N_("refuted"),
    BOT_MISSING: N_("not checked: the bot is missing"),
}
_FAULTS = {
    "blunder": N_("{starts}: it allows a losing move."),
    "no_advice": N_("{starts}: it gives no advice where it matters."),
    "lost_start": N_("{starts}: that seat cannot win against best play."),
    "loses": N_("{starts}: it can be beaten."),
    "illegal": N_("{starts}: it gives an illegal answer."),
    "crash": N_("{starts}: it crashes."),
    "timeout": N_("{starts}: it takes too long."),
    "memory": N_("{starts}: it runs out of memory."),
}
_SEATS: dict[Seat | None, str] = {
    None: N_("the seat that can win"),
    "first": N_("the first seat"),
    "second": N_("the second seat"),
}
# By whether starts were given, and a seat.
_TITLES = {
    (False, False): N_("{bot} at {rules}"),
    (False, True): N_("{bot} at {rules}, {seat} seat"),
    (True, False): N_("{bot} at {rules}, starts {starts:and 4}"),
    (True, True): N_("{bot} at {rules}, starts {starts:and 4}, {seat} seat"),
}
_SLIPS = {
    "blunder": N_("Here {bot} allows {move}."),
    "no_advice": N_("Here {bot} gives no advice, so it may end up {move}."),
}


def verdict_name(verdict: str) -> str:
    return _(_VERDICTS[verdict])


def claim_title(
    bot: str, rules: str, spans: Sequence[str] = (), seat: Seat | None = None, least_score: float | None = None
) -> str:
    """The arguments are the fields of a `ClaimId`."""
    if least_score is None:
        template = _TITLES[bool(spans), bool(seat)]
        return _(template, bot=bot, rules=rules, starts=list(spans), seat=seat_name(seat) if seat else "")
    if rules:
        return _("{bot} scores at least {least:g} at {rules}", bot=bot, least=least_score, rules=rules)
    return _("{bot} scores at least {least:g}", bot=bot, least=least_score)


def score_found(found: ScoreVerdict) -> str:
    if found.is_missing:
        return ""
    if found.score is None:
        return _("It has no score, since these starts give no question to ask.")
    return _("It scores {score}.", score=points(found.score))


def title_of(found: AnyVerdict) -> str:
    if isinstance(found, ScoreVerdict):
        return claim_title(found.bot, found.rules, least_score=found.score_at_least)
    if found.every != EVERY_START:
        return claim_title(found.bot, found.rules, [f"{found.every.start}.. by {found.every.step}"], found.seat)
    return claim_title(found.bot, found.rules, spans_of(found.starts or ()), found.seat)


def verdict_in_words(found: AnyVerdict) -> str:
    """The whole verdict as text for a terminal, with the story of the shortest loss."""
    if isinstance(found, ScoreVerdict):
        verdict = verdict_name(found.verdict)
        return _("{claim}: {verdict}. {found}", claim=title_of(found), verdict=verdict, found=score_found(found))
    paragraphs = [f"{headline(found)} {meaning(found)}".rstrip()]
    if shortest := found.shortest:
        paragraphs += [_story(found, shortest), _other_failures(found, shortest)]
    return "\n\n".join(filter(None, [*paragraphs, _odd_rows(found), *hints(found)]))


def headline(found: Verification) -> str:
    return _("{bot} at {rules}: {verdict}.", bot=found.bot, rules=found.rules, verdict=verdict_name(found.verdict))


def meaning(found: Verification) -> str:
    """What the verdict says, and what it does not."""
    if found.verdict == BOT_MISSING:
        return ""
    seat = _(_SEATS[found.seat])
    if found.verdict == "proved" and found.every != EVERY_START:
        template = N_("Playing in {seat}, it beats every opponent from the starts {starts} and so on, however large.")
        return _(template, seat=seat, starts=", ".join(map(str, found.every[:3])))
    if found.verdict == "proved":
        return _("Playing in {seat}, it beats every opponent from every start, however large.", seat=seat)
    if found.verdict == "holds":
        return plural(
            "Playing in {seat}, it beats every opponent from the one start checked ({starts}). "
            "Other starts were not checked.",
            "Playing in {seat}, it beats every opponent from the {count:,} starts checked ({starts}). "
            "Other starts were not checked.",
            count=found.checked,
            seat=seat,
            starts=starts_in_words(found.starts or found.every[: found.checked]),
        )
    if found.verdict == "no_fault_found":
        return plural(
            "Playing in {seat}, it made no slip in many tries from the one start checked. "
            "This is not a proof. If the bot's answer depends only on the position, add the line 'pure = True', "
            "and it can be checked in full.",
            "Playing in {seat}, it made no slip in many tries from the {count:,} starts checked. "
            "This is not a proof. If the bot's answer depends only on the position, add the line 'pure = True', "
            "and it can be checked in full.",
            count=found.checked,
            seat=seat,
        )
    refuted = plural(
        "It can lose the one start checked.",
        "It can lose {failing:,} of the {count:,} starts checked.",
        count=found.checked,
        failing=len(found.failures),
    )
    return refuted + " " + _("It failed too often to be asked about the rest.") if found.unchecked else refuted


def slip_in_words(found: Verification, failure: Counterexample) -> str:
    """Why the game was lost. Empty if it was simply forfeited."""
    rules = found.rule_set.rules
    if failure.fault == "lost_start":
        return _(
            "No strategy could do better: from here the {seat} seat loses against best play.",
            seat=seat_name(failure.seat),
        )
    if failure.fault not in _SLIPS:
        return ""
    game = review(rules, failure.start, failure.line)
    turn = game.turns[-1]
    sentences = [_("Move {number} threw the game away.", number=turn.number)]
    if not rules.has_picture:
        sentences.append(rules.position_in_words(failure.start, turn.before))
    sentences.append(_(_SLIPS[failure.fault], bot=found.bot, move=rules.playing(turn.before, [turn.move])))
    if found.card and failure.fault == "no_advice":
        sentences.append(why_no_advice(found.card.under(rules), turn.before))
    return paragraph([*sentences, better_moves(game, turn)])


def hints(found: Verification) -> list[str]:
    sentences: list[str] = []
    if found.totals_goal:
        sentences.append(
            _(
                "Hint: if its numbers are running totals, this card wins the race to {goal}. But 'pile', 'remainder' "
                "and 'leave' count how far there is still to go. To speak of totals, put 'goal: {goal}' at the top, "
                "and use 'total' and 'reach' in the rows, or a condition such as 'leave: total % 4 = 0'.",
                goal=found.totals_goal,
            )
        )
    if found.cap_is_cause:
        sentences.append(
            _(
                "The cap is the cause: here no move is larger than {most:,}. Without that cap, it wins from {start:,}.",
                most=found.rule_set.one_pile.moves[-1],
                start=found.failures[0].start,
            )
        )
    if found.widened and not found.failures:
        largest = max(map(largest_pile, found.rule_set.starts))
        sentences.append(
            _(
                "No starts were given, so it was checked as far as a few seconds allow: piles up to {most:,}.",
                most=largest,
            )
        )
    if found.falsely_pure:
        sentences.append(_("{bot} {problem}.", bot=found.bot, problem=found.falsely_pure))
    return sentences


def verdicts_table(verdicts: Sequence[AnyVerdict]) -> str:
    """A table of one bot's verdicts, with a row for each member of a family."""
    rows = []
    for found in _of_strategies(verdicts):
        checked = _("all") if found.verdict == "proved" else found.checked
        rows.append((found.rules, verdict_name(found.verdict), checked, _first_failure(found)))
    text = table([_("Rules"), _("Verdict"), _("Starts checked"), _("First failing start")], rows, "llrl")
    return "\n\n".join([text, *_distinct_hints(verdicts)])


def claims_in_words(verdicts: Sequence[AnyVerdict]) -> str:
    """Each note with a table of its claims and one expected loss, then the story of each unexpected verdict."""
    tables = []
    by_note: dict[str, list[AnyVerdict]] = defaultdict(list)
    for found in verdicts:
        by_note[translated(found.note) if found.note else ""].append(found)
    for note, own in sorted(by_note.items(), key=lambda item: bool(item[0])):
        losses = [_story(each, each.shortest) for each in _of_strategies(own) if each.as_expected and each.shortest]
        tables.append("\n\n".join(filter(None, [note, *_claims_tables(own), *losses[:1]])))
    expected = [found for found in verdicts if found.as_expected]
    surprises = [verdict_in_words(found) for found in verdicts if not found.as_expected]
    total = plural(
        "{expected} of {count:,} verdict as expected.",
        "{expected} of {count:,} verdicts as expected.",
        count=len(verdicts),
        expected=len(expected),
    )
    return "\n\n".join([*tables, *_distinct_hints(expected), *surprises, total])


def _claims_tables(verdicts: Sequence[AnyVerdict]) -> Iterator[str]:
    if strategies := _of_strategies(verdicts):
        rows = [(title_of(each), verdict_name(each.verdict), _check(each), _first_failure(each)) for each in strategies]
        yield table([_("Claim"), _("Verdict"), _("As expected"), _("First failing start")], rows, "llll")
    if scores := [each for each in verdicts if isinstance(each, ScoreVerdict)]:
        score_rows = [(title_of(each), verdict_name(each.verdict), points(each.score)) for each in scores]
        yield table([_("Claim"), _("Verdict"), _("Score")], score_rows, "llr")


def _odd_rows(found: Verification) -> str:
    """Name the rows that can never happen. A family gets no such note, since a row may serve only some members."""
    rules = found.rule_set.rules
    if not found.card:
        return ""
    lines = [impossible_in_words(row) for row in impossible_rows(found.card.under(rules))[:_MOST_ODD_ROWS]]
    if found.failures and rows_that_add_totals(found.card, rules):
        lines.append(
            _(
                "Hint: 'take' names moves. If its numbers are running totals, write 'reach' in its place, "
                "and put a line such as 'goal: 20' at the top."
            )
        )
    return "\n".join(lines)


def _of_strategies(verdicts: Sequence[AnyVerdict]) -> list[Verification]:
    return [found for found in verdicts if isinstance(found, Verification)]


def _distinct_hints(verdicts: Sequence[AnyVerdict]) -> list[str]:
    return list(dict.fromkeys(hint for found in _of_strategies(verdicts) for hint in hints(found)))


def _check(found: Verification) -> str:
    if found.as_expected:
        return _("ok")
    if found.expected:
        return _("FAILED: expected {verdict}", verdict=verdict_name(found.expected))
    return _("FAILED: expected no refutation")


def _first_failure(found: Verification) -> str:
    if not found.failures:
        return ""
    first = found.failures[0]
    return _("{start}, {seat} seat", start=figure(first.start), seat=seat_name(first.seat))


def players(bot: str, seat: Seat) -> tuple[str, str]:
    """The names of the first seat and the second, in a game that refutes the bot."""
    return names_in_seats(seat, bot, _("the opponent"))


def story(found: Verification, failure: Counterexample) -> tuple[list[str], list[Block], list[str]]:
    """How the game was lost: the sentences before its moves, the moves, and the sentences after them."""
    rules, names = found.rule_set.rules, players(found.bot, failure.seat)
    game = review(rules, failure.start, failure.game)
    seat = _("In the shortest loss, {bot} moves {seat}.", bot=found.bot, seat=seat_name(failure.seat))
    before = [_("The rules: {rules}", rules=rules.describe()), paragraph([seat, rules.start_in_words(failure.start)])]
    forfeit = _("Then {bot} forfeits: {problem}", bot=found.bot, problem=one_line(failure.problem))
    ending = forfeit if failure.cause else outcome(game, names)
    after = list(filter(None, [slip_in_words(found, failure), _row_at_fault(found, failure), ending]))
    return before, moves_blocks(game, names, focus=len(failure.line)), after


def _story(found: Verification, failure: Counterexample) -> str:
    before, moves, after = story(found, failure)
    return "\n".join([*before, "", as_plain(moves), "", *after])


def _row_at_fault(found: Verification, failure: Counterexample) -> str:
    if found.card is None or failure.row is None:
        return ""
    line = found.card.rows[failure.row].line
    if line:
        return _("That advice is row {number} of the card, on line {line}.", number=failure.row + 1, line=line)
    return _("That advice is row {number} of the card.", number=failure.row + 1)


def _other_failures(found: Verification, told: Counterexample) -> str:
    starts_by_fault = defaultdict(list)
    for failure in found.failures:
        if failure is not told:
            starts_by_fault[failure.fault].append(failure.start)
    lines = ["  " + _(_FAULTS[fault], starts=starts_in_words(starts)) for fault, starts in starts_by_fault.items()]
    return "\n".join([_("The other starts that it can lose:"), *lines]) if lines else ""
