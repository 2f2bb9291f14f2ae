"""Does this strategy lose to any opponent?"""

from dataclasses import dataclass, field

from arena.config.tournament import VERDICTS, Claim, Verdict
from arena.entries.bot import Bot
from arena.errors import ArenaError
from arena.game.board import board_of
from arena.game.pattern import solved_up_to
from arena.game.rules import RuleSet, Seat
from arena.players.player_cache import PlayerCache, Unloadable
from arena.proofs.card_proof import prove
from arena.proofs.failures import Failure, known_failure
from arena.proofs.playouts import spar
from arena.proofs.queries import CardInterview, Interview, PlayerInterview
from arena.proofs.search import Search, openings

DEFAULT_STARTS = tuple(range(1, 201))
LARGEST_SEARCHED_START = 100_000


@dataclass(frozen=True)
class Verification:
    bot: str
    rules: str
    verdict: Verdict
    checked: int
    failures: list[Failure] = field(repr=False)
    claim: Claim = field(repr=False)
    rule_set: RuleSet = field(repr=False)
    bundled: bool = field(repr=False)

    @property
    def as_expected(self) -> bool:
        if "refuted" in (self.verdict, self.claim.expect):
            return self.verdict == self.claim.expect
        return VERDICTS.index(self.verdict) >= VERDICTS.index(self.claim.expect or "refuted")

    @property
    def shortest(self) -> Failure | None:
        return min(self.failures, key=lambda failure: failure.length, default=None)

    def to_dict(self) -> dict[str, object]:
        """As `arena verify --json` prints it."""
        answer = {"bot": self.bot, "rules": self.rules, "verdict": self.verdict, "checked": self.checked}
        return answer | {"failures": [failure.to_dict() for failure in self.failures]}


def check_reach(bot: Bot, claim: Claim) -> None:
    """Refuse now what could not be judged later."""
    largest = claim.starts[-1] if claim.starts else 0
    for rule_set in claim.rule_sets:
        solved_up_to(rule_set, largest)
        if largest > LARGEST_SEARCHED_START and not (bot.card and prove(bot.card, rule_set.rules, claim.seat).complete):
            raise ArenaError(
                f"The start {largest:,} is past the limit of {LARGEST_SEARCHED_START:,} for a search. "
                "Give smaller starts. A card with no starts given is judged for every N."
            )


def verify(bot: Bot, claim: Claim, rule_set: RuleSet, player_cache: PlayerCache) -> Verification:
    def verdict(otherwise: Verdict, failures: list[Failure], checked: int) -> Verification:
        found = "refuted" if failures else otherwise
        return Verification(bot.name, rule_set.name, found, checked, failures, claim, rule_set, bot.bundled)

    rules, starts, seat = rule_set.rules, claim.starts or DEFAULT_STARTS, claim.seat
    if starts[-1] > LARGEST_SEARCHED_START:  # `check_reach` has proved the card for every start
        return verdict("holds", [], len(starts))
    if bot.card and not claim.starts:
        proof = prove(bot.card, rules, seat)
        if not proof.failed:
            return verdict("proved" if proof.complete else "holds", [], proof.checked)
        if proof.checked > starts[-1]:
            failures, _ = Search(rules, CardInterview(bot.card, rules)).failures([proof.checked], seat)
            return verdict("refuted", failures, proof.checked)
    try:
        interview = interview_of(bot, rule_set, player_cache)
        if interview is None:
            return verdict("no_fault_found", *spar(bot, rule_set, starts, seat, player_cache))
    except Unloadable as failure:
        return verdict("refuted", [_unplayed(rule_set, start, seat, failure) for start in starts], len(starts))
    failures, checked = Search(rules, interview).failures(starts, seat)
    return verdict("holds" if interview.exhaustive and checked == len(starts) else "no_fault_found", failures, checked)


def interview_of(bot: Bot, rule_set: RuleSet, player_cache: PlayerCache) -> Interview | None:
    """None for a bot with memory."""
    if bot.card:
        return CardInterview(bot.card, rule_set.rules)
    board = board_of(rule_set.rules)
    player = player_cache.enter(bot, board, seed=0, tabulate=False)
    return None if player.remembers else PlayerInterview(player, board)


def _unplayed(rule_set: RuleSet, start: int, seat: Seat | None, failure: Unloadable) -> Failure:
    opening, fault = next(openings(rule_set.rules, start, seat)), failure.fault
    return known_failure(start, opening.seat, fault.kind.word, opening.roll, opening.roll, fault.message)
