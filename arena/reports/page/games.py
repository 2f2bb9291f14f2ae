"""The games that the report page replays: some of each bot's, and the counter-examples to claims."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from arena.proofs.claims import example_review
from arena.reports.replays import Replay, replay_data
from arena.reports.words.games import outcome
from arena.reports.words.verdicts import claim_title, score_claim_title, score_found, verdict_name
from arena.standings.examples import ALL_RULE_SETS, games_to_replay
from arena.standings.tables import Standings
from arena.store.manifest import ClaimVerdict, ScoreVerdict
from arena.text.language import N_, _, translated

_MOST_GAMES = 1_500
_MOST_LOSSES = 24  # for one bot and rule set

_LOST_STARTS = {
    "first": N_("The first seat cannot win this start."),
    "second": N_("The second seat cannot win this start."),
}


def game_data(standings: Standings, bots: Sequence[str], names: Mapping[str, str]) -> dict[str, Any]:
    """`bots` are in the page's order. In a large contest only the first of them have games."""
    store = standings.store
    replays: list[Replay] = []
    rules_in_words: dict[str, int] = {}
    described = cache(lambda rules: rules.describe())

    def listed(rules_name: str, replay: Replay) -> dict[str, Any]:
        replays.append(replay)
        words = rules_in_words.setdefault(described(replay.game.rules), len(rules_in_words))
        return {"id": _game_id(rules_name, replay), "replay": len(replays) - 1, "words": words}

    places = {bot: place for place, bot in enumerate(bots)}
    losses = min(max(_MOST_GAMES // len(bots) - 1, 2), _MOST_LOSSES * len(store.rules))
    games = [
        [
            {"rules": example.game.rules_name, "scopes": scopes}
            | {"opponent": places[example.opponent], "lost": example.lost}
            | listed(example.game.rules_name, Replay.of(example.game, example.review, names, example.seat))
            for example, scopes in picks
        ]
        for picks in games_to_replay(store, _rankings(standings, bots), _MOST_GAMES // (losses + 1), losses).values()
    ]
    claims = []
    for claim in store.manifest.claims:
        bot = names[claim.bot]
        game = None
        if claim.example:
            title = _("How {bot} loses at {rules}", bot=bot, rules=claim.rule_set.name)
            game = {"title": title, **listed(claim.rule_set.name, _counter_example(claim, claim.example, bot))}
        claims.append(_claim(claim, bot) | {"game": game})
    claims += [_score_claim(claim, names[claim.bot], standings) for claim in store.manifest.score_claims]
    if store.manifest.aliases:  # a glob's bots come in the order of their real names, which would give them away
        claims.sort(key=lambda claim: (claim["note"], claim["title"]))
    return {"games": games, "claims": claims, "replays": replay_data(replays), "texts": list(rules_in_words)}


def _rankings(standings: Standings, bots: Sequence[str]) -> dict[str, Sequence[str]]:
    """By scope, as the page orders them."""
    rankings = {ALL_RULE_SETS: bots}
    for name, board in standings.leaderboards.items():
        ranks = dict(zip(board["bot"], board["rank"], strict=True))
        rankings[name] = sorted(bots, key=ranks.__getitem__)
    return rankings


def _game_id(rules_name: str, replay: Replay) -> str:
    """For links. It is made from the game itself, so on a later night's page it names the same game or none."""
    game = replay.game
    moves = [turn.move for turn in game.turns]
    return hashlib.sha256(json.dumps([rules_name, replay.players, game.start, moves]).encode()).hexdigest()[:8]


def _counter_example(claim: ClaimVerdict, example: Mapping[str, Any], bot: str) -> Replay:
    players = (bot, _("the opponent")) if example["seat"] == "first" else (_("the opponent"), bot)
    game = example_review(claim)
    sentences = [outcome(game, players) if game.winner else _("Here {bot} forfeits.", bot=bot)]
    if example["fault"] == "lost_start" and not game.winner:  # a whole game says so itself
        sentences.append(_(_LOST_STARTS[example["seat"]]))
    return Replay(game, players, len(example["line"]), " ".join(sentences))


def _claim(claim: ClaimVerdict, bot: str) -> dict[str, Any]:
    if claim.as_expected:
        surprise = ""
    elif claim.expect:
        surprise = _("Expected: {verdict}.", verdict=verdict_name(claim.expect))
    else:
        surprise = _("Expected: no refutation.")
    return _verdict(claim, bot) | {
        "ruleSets": [claim.rule_set.name],
        "title": claim_title(bot, claim.rule_set.name, claim.rule_set.starts, claim.seat),
        "surprise": surprise,
    }


def _score_claim(claim: ScoreVerdict, bot: str, standings: Standings) -> dict[str, Any]:
    """A claim of the whole score is about every rule set."""
    rule_sets = standings.manifest.rule_sets
    return _verdict(claim, bot) | {
        "ruleSets": [each.name for each in rule_sets if claim.rules in ("", each.name, each.level and each.level.name)],
        "title": score_claim_title(bot, claim.rules, claim.score_at_least),
        "surprise": "" if claim.as_expected else score_found(claim),
        "game": None,
    }


def _verdict(claim: ClaimVerdict | ScoreVerdict, bot: str) -> dict[str, Any]:
    return {
        "note": translated(claim.note) if bot == claim.bot else "",  # a note on an entry may well name its author
        "verdict": claim.verdict,
        "verdictTitle": verdict_name(claim.verdict),
    }
