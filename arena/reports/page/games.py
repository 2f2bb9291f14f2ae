"""The games that the report page replays: some of each bot's, and the counter-examples to claims."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from arena.game.model import RuleSet
from arena.proofs.claims import example_review
from arena.reports.replays import Replay, replay_data
from arena.reports.words.games import outcome
from arena.reports.words.levels import is_secret, public_rule_sets
from arena.reports.words.statements import AnyClaim, statements, title_of_claim
from arena.reports.words.verdicts import players, score_found, verdict_name
from arena.standings.examples import ALL_RULE_SETS, games_to_replay
from arena.standings.tables import Standings
from arena.store.manifest import ClaimVerdict, ScoreVerdict
from arena.text.language import N_, _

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
    public = public_rule_sets(store.manifest.rule_sets)
    rankings = {name: sorted(bots, key=own.places.__getitem__) for name, own in standings.by_rule_set.items()}
    picked = games_to_replay(store, {ALL_RULE_SETS: bots, **rankings}, _MOST_GAMES // (losses + 1), losses, public)
    games = [
        [
            {"rules": example.game.rules_name, "scopes": scopes}
            | {"opponent": places[example.opponent], "lost": example.lost}
            | listed(example.game.rules_name, Replay.of(example.game, example.rules, names, example.seat))
            for example, scopes in picks
        ]
        for picks in picked.values()
    ]
    claims = []
    for statement in statements(store.manifest, names):
        for claim in statement.claims:
            game = None
            if isinstance(claim, ClaimVerdict) and claim.example and not is_secret(claim.rule_set):
                title = _("How {bot} loses at {rules}", bot=claim.bot, rules=claim.rule_set.name)
                game = {"title": title, **listed(claim.rule_set.name, _counter_example(claim, claim.example))}
            claims.append(_claim(claim, standings) | {"statement": statement.text, "game": game})
    return {"games": games, "claims": claims, "replays": replay_data(replays), "texts": list(rules_in_words)}


def _game_id(rules_name: str, replay: Replay) -> str:
    """A game's id in links is made from its moves, so on a later night's page it names the same game or none."""
    game = replay.game
    moves = [turn.move for turn in game.turns]
    return hashlib.sha256(json.dumps([rules_name, replay.players, game.start, moves]).encode()).hexdigest()[:8]


def _counter_example(claim: ClaimVerdict, example: Mapping[str, Any]) -> Replay:
    game, names = example_review(claim), players(claim.bot, example["seat"])
    sentences = [outcome(game, names) if game.winner else _("Here {bot} forfeits.", bot=claim.bot)]
    if example["fault"] == "lost_start" and not game.winner:  # a whole game says so itself
        sentences.append(_(_LOST_STARTS[example["seat"]]))
    return Replay(game, names, len(example["line"]), " ".join(sentences))


def _claim(claim: AnyClaim, standings: Standings) -> dict[str, Any]:
    return {
        "ruleSets": [name for name, rule_set in standings.rule_sets.items() if _is_about(claim, rule_set)],
        "title": title_of_claim(claim),
        "verdict": claim.verdict,
        "verdictTitle": verdict_name(claim.verdict),
        "surprise": "" if claim.as_expected else _surprise(claim),
    }


def _is_about(claim: AnyClaim, rule_set: RuleSet) -> bool:
    """A claim may know the same rules by another name. Matching a secret rule set that way would give it away."""
    if isinstance(claim, ScoreVerdict):
        return claim.rules in ("", rule_set.name, rule_set.level and rule_set.level.name)
    if is_secret(rule_set) or is_secret(claim.rule_set):
        return claim.rule_set.name == rule_set.name
    return claim.rule_set.rules.identity() == rule_set.rules.identity()


def _surprise(claim: AnyClaim) -> str:
    if isinstance(claim, ScoreVerdict):
        return score_found(claim)
    return (
        _("Expected: {verdict}.", verdict=verdict_name(claim.expect)) if claim.expect else _("Expected: no refutation.")
    )
