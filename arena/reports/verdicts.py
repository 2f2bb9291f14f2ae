"""Verdicts in words, and as JUnit XML."""

from collections import defaultdict
from collections.abc import Sequence
from xml.etree import ElementTree

from arena.game.review import review
from arena.language import listed
from arena.proofs.failures import Failure
from arena.proofs.verification import DEFAULT_STARTS, Verification
from arena.reports.games_in_words import better_moves, moves_table, outcome, standing
from arena.reports.rules_in_words import describe
from arena.reports.tables import table
from arena.wording import counted, one_line, spans

_FAULTS = {
    "blunder": "it allows a losing move",
    "no_advice": "it gives no advice where it matters",
    "lost_start": "that seat cannot win against best play",
    "illegal": "it gives an illegal answer",
    "crash": "it crashes",
    "timeout": "it takes too long",
    "memory": "it runs out of memory",
}


def claim_title(bot: str, rules: str, starts: Sequence[int] | None, seat: str | None) -> str:
    scope = f", starts {listed(spans(starts), most=4)}" if starts else ""
    return f"{bot} at {rules}{scope}" + (f", {seat} seat" if seat else "")


def verdict_in_words(found: Verification) -> str:
    lines = [f"{found.bot} at {found.rules}: {found.verdict}. {_meaning(found)}"]
    if shortest := found.shortest:
        lines += ["", f"The rules: {describe(found.rule_set.rules)}", *_story(found, shortest)]
        others = defaultdict(list)
        for failure in found.failures:
            if failure is not shortest:
                others[failure.fault].append(failure.start)
        lines += ["", "The other starts that it can lose:"] * bool(others)
        lines += [f"  {listed(spans(starts))}: {_FAULTS[fault]}." for fault, starts in others.items()]
    return "\n".join(lines)


def verdicts_table(verdicts: Sequence[Verification], expectations: bool) -> str:
    def row(found: Verification) -> list[object]:
        claim, first = found.claim, found.failures[0] if found.failures else None
        failure = f"{first.start:,}, {first.seat} seat, {first.fault}" if first else ""
        if not expectations:
            return [found.rules, found.verdict, "all" if found.verdict == "proved" else found.checked, failure]
        check = "ok" if found.as_expected else f"FAILED: expected {claim.expect or 'no refutation'}"
        return [claim_title(found.bot, found.rules, claim.starts, claim.seat), found.verdict, check, failure]

    headers = ["Claim", "Verdict", "As expected"] if expectations else ["Rules", "Verdict", "Starts checked"]
    return table([*headers, "First failing start"], map(row, verdicts), "llll" if expectations else "llrl")


def junit(name: str, verdicts: Sequence[Verification]) -> bytes:
    unexpected = sum(not found.as_expected for found in verdicts)
    counts = {"name": name, "tests": str(len(verdicts)), "failures": str(unexpected), "errors": "0"}
    suites = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(suites, "testsuite", counts | {"skipped": "0"})
    for found in verdicts:
        title = claim_title(found.bot, found.rules, found.claim.starts, found.claim.seat)
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=title)
        if found.as_expected:
            detail = ElementTree.SubElement(case, "system-out")
        else:
            message = f"expected {found.claim.expect or 'no refutation'}, found {found.verdict}"
            detail = ElementTree.SubElement(case, "failure", message=message)
        detail.text = f"{found.claim.note}\n{verdict_in_words(found)}".strip()
    ElementTree.indent(suites)
    xml: bytes = ElementTree.tostring(suites, "utf-8", xml_declaration=True)
    return xml + b"\n"


def _meaning(found: Verification) -> str:
    seat = f"in the {found.claim.seat} seat" if found.claim.seat else "in the seat that can win"
    asked = found.claim.starts or DEFAULT_STARTS
    starts = f"the {found.checked:,} starts checked" if found.checked != 1 else "the one start checked"
    if found.verdict == "proved":
        return f"Playing {seat}, it beats every opponent from every start, however large."
    if found.verdict == "holds":
        which = listed(spans(found.claim.starts)) if found.claim.starts else f"1..{found.checked}"
        return f"Playing {seat}, it beats every opponent from {starts} ({which}). Other starts were not checked."
    if found.verdict == "no_fault_found":
        return (
            f"Playing {seat}, it made no slip in many tries from {starts}. This is not a proof: "
            "only a card or a bot that is pure can be checked in full."
        )
    gave_up = " It failed too often to be asked about the rest." * (found.checked < len(asked))
    return f"It can lose {f'{len(found.failures):,} of ' * (found.checked > 1)}{starts}.{gave_up}"


def _story(found: Verification, failure: Failure) -> list[str]:
    rules, bot = found.rule_set.rules, found.bot
    names = (bot, "the opponent") if failure.seat == "first" else ("the opponent", bot)
    game = review(rules, failure.start, failure.game)
    goal = f"races to {failure.start:,}" if rules.counts_up else f"starts with {counted(failure.start, 'counter')}"
    lines = [f"The shortest loss {goal}, and {bot} moves {failure.seat}.", ""]
    lines += [moves_table(game, names, focus=len(failure.line)), ""]
    if failure.fault == "lost_start":
        lines.append(f"No strategy could do better: from here the {failure.seat} seat loses against best play.")
    elif failure.fault in ("blunder", "no_advice"):
        slip = game.turns[len(failure.line) - 1]
        cause = "allows" if failure.fault == "blunder" else "gives no advice, so it may as well play"
        lines.append(
            f"Move {slip.number} threw the game away: {standing(rules, game.start, slip.pile)}, "
            f"and {bot} {cause} {slip.move}. Playing {better_moves(slip)}."
        )
    return [*lines, f"Then {bot} forfeits: {one_line(failure.problem)}" if failure.problem else outcome(game, names)]
