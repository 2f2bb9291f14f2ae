"""The verdict on any bot. Unlike a card, a program must be run and asked for its moves."""

from dataclasses import replace

from arena.config.tournament import Claim, Verdict
from arena.entries.bot import Bot
from arena.game.bands import largest_pile
from arena.game.boards.board import board_with_room
from arena.game.model import Game, RuleSet, Seat, Start
from arena.players.answers import Fault
from arena.players.player_cache import PlayerCache, Unloadable
from arena.players.python_player import needs_solver
from arena.proofs.counterexamples import Counterexample, Counterexamples
from arena.proofs.nodes import roots
from arena.proofs.playouts import play_out
from arena.proofs.queries import PlayerQueries
from arena.proofs.search import Search
from arena.proofs.verification import Starts, Verification, default_starts, verify_card, within_reach

_LARGEST_UNCAPPED_START = 200


def checked_claim(bot: Bot, claim: Claim) -> Claim:
    """Refuse now what could not be judged later."""
    seat = None if needs_solver(bot) else claim.seat  # such a bot cannot be followed through an unsolved game
    rule_sets = [within_reach(bot.card, each, claim.starts_of(each), seat) for each in claim.rule_sets]
    return replace(claim, rule_sets=tuple(rule_sets))


def verify(bot: Bot, claim: Claim, rule_set: RuleSet, player_cache: PlayerCache) -> Verification:
    def judged(rule_set: RuleSet, starts: Starts | None, every: range | None = None) -> Verification:
        if not bot.card:
            return _verify_player(bot, rule_set, starts, claim.seat, player_cache)
        return verify_card(bot.card, rule_set, starts, claim.seat, bot.name, every)

    every = claim.every if bot.card and rule_set.rules.subtraction else None  # otherwise the first few must do
    found = judged(rule_set, None if every else claim.starts_of(rule_set), every)
    uncapped = _without_cap(rule_set, found.failures[0].start) if found.failures else None
    cap_is_cause = uncapped is not None and not judged(uncapped, uncapped.starts).failures
    return replace(found, bundled=bot.bundled, claim=claim, cap_is_cause=cap_is_cause)


def _without_cap(rule_set: RuleSet, start: Start) -> RuleSet | None:
    pile = largest_pile(start)
    rules = rule_set.rules.without_cap(pile) if pile <= _LARGEST_UNCAPPED_START else None
    return RuleSet(rule_set.name, rules, (start,)) if rules else None


def _verify_player(
    bot: Bot, rule_set: RuleSet, given: Starts | None, seat: Seat | None, player_cache: PlayerCache
) -> Verification:
    rules = rule_set.rules
    starts = given or default_starts(rule_set.one_pile)
    queries = None
    try:
        queries = queries_for(bot, rules, player_cache)
        if queries:
            findings = Search(rules, queries).findings(starts, seat)
        else:
            findings = play_out(bot, rule_set, starts, seat, player_cache)
    except Unloadable as failure:
        findings = Counterexamples([_unplayed(rules, start, seat, failure.fault) for start in starts], len(starts))

    verdict: Verdict = "no_fault_found"
    if findings.failures:
        verdict = "refuted"
    elif queries and queries.exhaustive:
        verdict = "holds"
    return Verification(
        bot.name,
        rule_set.name,
        verdict,
        findings.checked,
        findings.failures,
        rule_set,
        given,
        seat,
        unchecked=len(starts) - findings.checked,
        falsely_pure=queries.falsely_pure if queries else None,
    )


def queries_for(bot: Bot, rules: Game, player_cache: PlayerCache) -> PlayerQueries | None:
    """A bot with memory cannot be asked about single positions, and gets None. Raises `Unloadable`."""
    player = player_cache.enter(bot, board_with_room(rules), seed=0, memoise=False)
    return None if player.remembers else PlayerQueries(player)


def _unplayed(rules: Game, start: Start, seat: Seat | None, fault: Fault) -> Counterexample:
    root = roots(rules, start, seat)[0]
    return Counterexample(start, root.seat, fault.kind.word, len(root.moves), root.moves, cause=fault.problem)
