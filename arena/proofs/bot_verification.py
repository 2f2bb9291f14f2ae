"""The verdict on any bot. Unlike a card, a program must be run and asked for its moves."""

from dataclasses import replace

from arena.config.tournament import Claim, Verdict
from arena.entries.bot import Bot
from arena.game.boards.board import board_with_room
from arena.game.model import Game, RuleSet, Seat, Start
from arena.players.answers import Fault
from arena.players.player_cache import PlayerCache, Unloadable
from arena.proofs.counterexamples import Counterexample, Counterexamples, known_failure
from arena.proofs.nodes import roots
from arena.proofs.playouts import play_out
from arena.proofs.queries import PlayerQueries
from arena.proofs.search import Search
from arena.proofs.verification import Starts, Verification, check_reach, default_starts, verify_card


def check_claim(bot: Bot, claim: Claim) -> None:
    """Refuse now what could not be judged later."""
    for rule_set in claim.rule_sets:
        check_reach(bot.card, rule_set, claim.starts_of(rule_set), claim.seat)


def verify(bot: Bot, claim: Claim, rule_set: RuleSet, player_cache: PlayerCache) -> Verification:
    if bot.card and rule_set.rules.subtraction:
        found = verify_card(bot.card, rule_set, claim.starts_of(rule_set), claim.seat, bot.name)
    else:
        found = _verify_player(bot, rule_set, claim.starts_of(rule_set), claim.seat, player_cache)
    return replace(found, card=bot.card, bundled=bot.bundled, claim=claim)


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
    """None for a bot with memory. Raises `Unloadable`."""
    player = player_cache.enter(bot, board_with_room(rules), seed=0, memoise=False)
    return None if player.remembers else PlayerQueries(player)


def _unplayed(rules: Game, start: Start, seat: Seat | None, fault: Fault) -> Counterexample:
    root = roots(rules, start, seat)[0]
    return known_failure(start, root.seat, fault.kind.word, root.moves, root.moves, fault.problem)
