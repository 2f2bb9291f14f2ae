"""What `arena compare` answers."""

from typing import Any

from arena.game import notation
from arena.reports.feedback.positions import place_in
from arena.score.comparison import BUDGET_SECONDS, MOST_ROUNDS, ChangedPosition, Comparison, HeadToHead
from arena.text.language import N_, _, plural
from arena.text.wording import one_line, points

_SHOWN_POSITIONS = 5
_VERDICTS = {
    "better": N_("The new bot is better: its score is {new}, and the old one's is {old}."),
    "worse": N_("The new bot is WORSE: its score is {new}, and the old one's is {old}."),
    "same": N_("The two are as good as each other: the new bot's score is {new}, and the old one's is {old}."),
    "undecided": N_(
        "It is undecided: the new bot's score is {new} and the old one's is {old}, which may be luck. "
        "Arena asks for at most {seconds} s or {rounds} rounds."
    ),
}
_GAME_VERDICTS = {
    "better": N_("The new bot is better: it won {wins:,} games against the old one, and lost {losses:,}."),
    "worse": N_("The new bot is WORSE: it won {wins:,} games against the old one, and lost {losses:,}."),
    "same": N_("The two are as good as each other: the new bot won {wins:,} of their games, and lost {losses:,}."),
    "undecided": N_(
        "It is undecided: the new bot won {wins:,} games against the old one and lost {losses:,}, "
        "which may be luck. There was no time for more."
    ),
}
_FAULTS = {"old": N_("The old bot faults: {problem}"), "new": N_("The new bot faults: {problem}")}


def games_in_words(games: HeadToHead) -> str:
    return _(_GAME_VERDICTS[games.verdict], wins=games.wins, losses=games.losses)


def comparison_in_words(found: Comparison) -> str:
    scores = {"old": points(found.old), "new": points(found.new)}
    if found.games:
        lines = [games_in_words(found.games)]
        if found.rounds:
            lines.append(
                _("They played because their scores are level: the new bot's {new}, the old one's {old}.", **scores)
            )
    elif found.rounds:
        lines = [_(_VERDICTS[found.verdict], **scores, seconds=BUDGET_SECONDS, rounds=MOST_ROUNDS)]
    else:
        return _("There is no score: these games are not solved, or no position has both a winning and a losing move.")
    if found.rounds > 1:
        lines.append(_("These are the means of {rounds} rounds of the score's questions.", rounds=found.rounds))
    lines += [_(_FAULTS[name], problem=one_line(str(problem))) for name, problem in found.problems.items()]
    mended = plural("Mended: {count:,} position.", "Mended: {count:,} positions.", count=len(found.mended))
    broken = plural("Broken: {count:,} position.", "Broken: {count:,} positions.", count=len(found.broken))
    for title, positions in ((mended, found.mended), (broken, found.broken)):
        lines += ["", title] if positions else []
        for rules_name, pile, last, winning in positions[:_SHOWN_POSITIONS]:
            place = place_in(None, rules_name, pile, last)
            lines.append("  " + _("{place}, where {winning:or} wins", place=place, winning=notation.spans_of(winning)))
    return "\n".join(lines)


def comparison_to_data(found: Comparison) -> dict[str, Any]:
    """What `arena compare --json` prints."""
    return {
        "old": found.old,
        "new": found.new,
        "verdict": found.verdict,
        "rounds": found.rounds,
        "games": {"wins": found.games.wins, "losses": found.games.losses} if found.games else None,
        "mended": [_to_data(position) for position in found.mended],
        "broken": [_to_data(position) for position in found.broken],
    }


def _to_data(position: ChangedPosition) -> dict[str, Any]:
    winning = list(map(notation.to_data, position.winning))
    return position._asdict() | {"pile": notation.to_data(position.pile), "winning": winning}
