"""The forfeits, as the page tells them."""

from collections.abc import Sequence
from typing import Any

from arena.reports.words.forfeits import forfeit_in_words, kind_of, quotable_rule_sets
from arena.store.reader import Reader


def forfeit_data(store: Reader, bots: Sequence[str]) -> list[dict[str, Any]]:
    """An item for each bot, rule set with matches, and kind of forfeit, with the first case in words."""
    places = {bot: place for place, bot in enumerate(bots)}
    played = [rule_set.name for rule_set in store.manifest.rule_sets if rule_set.has_matches]
    quotable = quotable_rule_sets(store.manifest)
    kinds: dict[str, int] = {}
    found: dict[tuple[int, int, int], dict[str, Any]] = {}
    for note in store.notes():
        for cause in note.causes:
            key = places[note.bot], played.index(note.rules_name), kinds.setdefault(kind_of(cause), len(kinds))
            if key not in found:
                words = forfeit_in_words(note.rules_name, cause, note.rules_name in quotable)
                found[key] = dict(zip(("bot", "rules", "kind"), key, strict=True), cause=words, games=0)
            found[key]["games"] += cause.games
    return [found[key] for key in sorted(found)]
