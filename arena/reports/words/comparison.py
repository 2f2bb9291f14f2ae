"""What `arena compare` answers."""

from collections.abc import Sequence
from typing import Any

from arena.game import notation
from arena.reports.feedback.positions import place_in
from arena.score.comparison import BUDGET_SECONDS, MOST_ROUNDS, ChangedPosition, Comparison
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


def comparison_in_words(found: Comparison) -> str:
    scores = {"old": points(found.old), "new": points(found.new)}
    if found.games:
        lines = [_(_GAME_VERDICTS[found.games.verdict], wins=found.games.wins, losses=found.games.losses)]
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
    if found.mended:
        title = plural("Mended: {count:,} position.", "Mended: {count:,} positions.", count=len(found.mended))
        lines += ["", title, *_positions(found, found.mended)]
    if found.broken:
        title = plural("Broken: {count:,} position.", "Broken: {count:,} positions.", count=len(found.broken))
        lines += ["", title, *_positions(found, found.broken)]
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


def _positions(found: Comparison, positions: Sequence[ChangedPosition]) -> list[str]:
    """The first few that read differently: a race's last move is told only if it matters."""
    rule_sets = {rule_set.name: rule_set for rule_set in found.rule_sets}
    lines: list[str] = []
    for rules_name, pile, last, winning in positions:
        place = place_in(rule_sets[rules_name], rules_name, pile, last)
        line = "  " + _("{place}, where {winning:or} wins", place=place, winning=notation.spans_of(winning))
        if line not in lines:
            lines.append(line)
        if len(lines) == _SHOWN_POSITIONS:
            break
    return lines
