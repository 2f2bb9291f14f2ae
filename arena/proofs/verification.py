"""Does this strategy lose to any opponent? The verdict, and how a card gets one."""

from dataclasses import dataclass, field, replace

from arena.config.tournament import VERDICTS, Claim, Verdict
from arena.errors import ArenaError
from arena.game.bands import largest_pile
from arena.game.cards import Card, Strategy
from arena.game.model import OnePileGame, RuleSet, Seat, Start
from arena.game.solving.reach import check_solvable, require_solving
from arena.proofs.card_proof import EVERY_START, Walk, is_proved, prove
from arena.proofs.counterexamples import Counterexample, Counterexamples
from arena.proofs.queries import CardQueries
from arena.proofs.search import MOST_POSITIONS, Search
from arena.proofs.totals_hint import goal_that_fits
from arena.store.manifest import BOT_MISSING
from arena.text.language import _
from arena.text.problems import Problem

LARGEST_DEFAULT_START = 200
LARGEST_SEARCHED_START = 100_000

Starts = tuple[Start, ...]


@dataclass(frozen=True)
class Verification:
    bot: str
    rules: str
    verdict: str  # one of `VERDICTS`, or `BOT_MISSING`
    checked: int
    failures: list[Counterexample] = field(repr=False)
    rule_set: RuleSet = field(repr=False)
    starts: Starts | None = field(repr=False)  # those asked for; None for the first `checked` of `every`
    seat: Seat | None = field(repr=False)
    card: Card | None = field(default=None, repr=False)
    totals_goal: int | None = field(default=None, repr=False)  # a race that the card wins if its numbers are totals
    unchecked: int = field(default=0, repr=False)  # starts that a bot was not asked about, once it had given up
    falsely_pure: Problem | None = field(default=None, repr=False)
    bundled: bool = field(default=False, repr=False)
    claim: Claim | None = field(default=None, repr=False)
    every: range = field(default=EVERY_START, repr=False)  # what "every start" means, if `starts` is None
    widened: bool = field(default=False, repr=False)  # no starts were given, so these are as many as time allowed
    cap_is_cause: bool = field(default=False, repr=False)  # with no largest move, it wins its first failing start

    @property
    def expected(self) -> Verdict | None:
        return self.claim.expect if self.claim else None

    @property
    def note(self) -> str:
        return self.claim.note if self.claim else ""

    @property
    def as_expected(self) -> bool:
        if self.verdict == BOT_MISSING:
            return False
        if "refuted" in (self.verdict, self.expected):
            return self.verdict == self.expected
        return self.expected is None or VERDICTS.index(self.verdict) >= VERDICTS.index(self.expected)

    @property
    def shortest(self) -> Counterexample | None:
        return min(self.failures, key=lambda failure: failure.length, default=None)

    def to_dict(self) -> dict[str, object]:
        """Return what `arena verify --json` prints."""
        answer: dict[str, object] = {
            "bot": self.bot,
            "rules": self.rules,
            "verdict": self.verdict,
            "checked": self.checked,
            "failures": [failure.to_dict() for failure in self.failures],
        }
        if self.falsely_pure:
            answer["falsely_pure"] = str(self.falsely_pure)
        if self.totals_goal:
            answer["right_as_totals_to"] = self.totals_goal
        if self.cap_is_cause:
            answer["cap_is_cause"] = True
        return answer


def verify_card(
    card: Card,
    rule_set: RuleSet,
    starts: Starts | None = None,
    seat: Seat | None = None,
    name: str = "card",
    every: range | None = None,
) -> Verification:
    """With no starts, a card for one pile is judged at its goal if it has one, and else for every start."""
    rule_set = within_reach(card, rule_set, starts, seat)
    rules, strategy = rule_set.rules.subtraction, card.under(rule_set.rules)
    starts = starts if every else starts_for(card, starts)
    if rules and not starts:
        verdict, findings = _judge_everywhere(strategy, seat, every or EVERY_START)
    else:
        starts = starts or rule_set.starts
        verdict, findings = _judge_at(strategy, starts, seat)
    failing = [largest_pile(failure.start) for failure in findings.failures]
    goal = goal_that_fits(card, rules, failing, seat) if rules and failing else None
    found = Verification(
        name, rule_set.name, verdict, findings.checked, findings.failures, rule_set, starts, seat, card
    )
    return replace(found, totals_goal=goal, every=every or EVERY_START)


def starts_for(card: Card | None, given: Starts | None) -> Starts | None:
    if not given and card and card.goal:
        return (card.goal,)
    return given


def default_starts(rules: OnePileGame) -> Starts:
    """The starts 1 to 200, or fewer if the rules have so many contexts that a search could pass its limit."""
    largest = min(LARGEST_DEFAULT_START, MOST_POSITIONS // len(rules.table.allowed))
    return tuple(range(1, largest + 1))


def within_reach(card: Card | None, rule_set: RuleSet, starts: Starts | None, seat: Seat | None) -> RuleSet:
    """Refuse what cannot be judged. With a seat given, a game that cannot be solved comes back as an unsolved one."""
    rules = rule_set.rules
    if card:
        card.under(rules)
    starts = starts_for(card, starts) or ()
    try:
        require_solving(replace(rule_set, starts=starts))
    except ArenaError:
        if rules.subtraction or not seat:
            raise
        rule_set = replace(rule_set, rules=rules.changed(solve=False))
        check_solvable(rule_set)
    # In a game with a file, even a huge pile may be gone in a few moves.
    largest = 0 if rules.name else max(map(largest_pile, starts), default=0)
    if largest > LARGEST_SEARCHED_START and not (
        card and rules.subtraction and is_proved(card, rules.subtraction, seat)
    ):
        raise ArenaError(
            _(
                "The start {start:,} is past the limit of {most:,} for a search. "
                "Give smaller starts. A card with no goal and no starts given is judged for every N.",
                start=largest,
                most=LARGEST_SEARCHED_START,
            )
        )
    return rule_set


def _judge_everywhere(strategy: Strategy, seat: Seat | None, every: range) -> tuple[Verdict, Counterexamples]:
    proof = prove(strategy, seat, every)
    count = len(range(every.start, proof.checked + 1, every.step))
    if not proof.failed:
        return "proved" if proof.ring else "holds", Counterexamples([], count)
    starts = [start for start in default_starts(strategy.one_pile) if start in every]
    search = Search(strategy.rules, CardQueries(strategy))
    if proof.checked in starts:
        return "refuted", search.findings(starts, seat)
    return "refuted", Counterexamples(search.findings([proof.checked], seat).failures, count)


def _judge_at(strategy: Strategy, starts: Starts, seat: Seat | None) -> tuple[Verdict, Counterexamples]:
    """The walk is quick, but only the search can tell how a game is lost."""
    if strategy.rules.subtraction:
        was_proved = largest_pile(starts[-1]) > LARGEST_SEARCHED_START  # or `within_reach` would have refused
        walk = Walk(strategy)
        if was_proved or all(not walk.is_full and walk.wins(start, seat) for start in starts):
            return "holds", Counterexamples([], len(starts))
    findings = Search(strategy.rules, CardQueries(strategy)).findings(starts, seat)
    return "refuted" if findings.failures else "holds", findings
