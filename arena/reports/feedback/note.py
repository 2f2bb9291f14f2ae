"""A private note for each entrant. It shows nothing of another entry's code or output."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from arena.game.bands import band_of
from arena.game.endings import Ending
from arena.reports.tables import columns
from arena.reports.tables.text import amount, escaped, fenced, table
from arena.reports.words.games import better_moves, moves_table, outcome, standing
from arena.reports.words.rules import describe
from arena.reports.words.scores import cause_in_words, score_screen
from arena.standings.examples import Example
from arena.standings.tables import Conduct, Standings
from arena.store.scores import SMALL, PartScore
from arena.text.language import _
from arena.text.wording import printable

_RATES = ("win_rate", "conversion", "steals", "accuracy")
_COLUMNS = ("rank", "games", *_RATES, "forfeits")


def feedback_notes(
    standings: Standings, examples: Mapping[str, list[Example]], names: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    boards = [(_("All"), standings.leaderboard)]
    if len(standings.rule_sets) > 1:
        boards += standings.leaderboards.items()
    rows = [(title, board.set_index("bot").to_dict("index")) for title, board in boards]
    legend = "\n".join(f"- **{columns.title(rate)}**: {columns.meaning(rate)}" for rate in _RATES)
    store = standings.store
    for bot in standings.bots:
        own_rows = [(title, by_bot[bot]) for title, by_bot in rows]
        parts = store.scores.get(bot, [])
        sections = ["# " + _("Feedback for {bot}", bot=escaped(bot))]
        if parts:
            sections.append(score_screen(parts, store.previous_scores.get(bot), markdown=True))
        sections += [
            _heading(_("Its games"), markdown=True),
            _(
                "In {name}, your bot has rank {rank} of {count}.",
                name=escaped(standings.manifest.name),
                rank=own_rows[0][1]["rank"],
                count=len(standings.bots),
            ),
        ]
        if names[bot] != bot:
            sections.append(_("On the published page it is called **{alias}**.", alias=names[bot]))
        sections += [_standing_table(own_rows), legend]
        sections += conduct_sections(standings.conduct[bot], parts, markdown=True)
        for example in _worth_showing(examples[bot]):
            sections += lost_game_sections(example, ChainMap({bot: bot}, names), markdown=True)  # type: ignore[arg-type]
        yield bot, "\n\n".join(sections) + "\n"


def conduct_sections(conduct: Conduct, parts: Sequence[PartScore], markdown: bool) -> list[str]:
    """Its faults, and what it printed. The score's questions add the kinds of fault that no game showed."""
    faults = []
    for kind, (rules, cause) in conduct.forfeits.items():
        first = cause_in_words(rules, cause)
        words = _(
            "Games lost to '{kind}': {count}. The first: {first}", kind=kind, count=amount(cause.games), first=first
        )
        faults.append((words, cause.detail))
    kinds = set(conduct.forfeits)
    for part in parts:
        for failure in part.faults:
            if failure.kind not in kinds:
                kinds.add(failure.kind)
                words = _("At the score's questions: {first}", first=cause_in_words(part.rules_name, failure))
                faults.append((words, failure.detail))

    sections = [_heading(_("Forfeits"), markdown)] if faults else []
    for words, detail in faults:
        sections.append(escaped(words) if markdown else words)
        if detail:
            sections.append(_verbatim(detail, markdown))
    output = conduct.output or next((part.output for part in parts if part.output), "")
    if output:
        sections += [_heading(_("What your bot printed, in part"), markdown), _verbatim(output, markdown)]
    return sections


def lost_game_sections(example: Example, names: Mapping[str, str], markdown: bool) -> list[str]:
    game, review = example.game, example.review
    players = names[game.first], names[game.second]
    slip = next(turn for turn in review.blunders if turn.seat == example.seat)
    title = _("A game it should have won: {rules} from {start:,}", rules=game.rules_name, start=game.start)
    sentences = [
        standing(review.rules, game.start, slip.before.pile),
        _("At move {number:,} your bot plays {move}.", number=slip.number, move=slip.move),
        better_moves(slip),
    ]
    sections = [_heading(escaped(title) if markdown else title, markdown), describe(review.rules), " ".join(sentences)]
    if _can_be_followed(example):
        if game.ending == Ending.ADJUDICATED:
            ending: str = _("The game reached the move limit, and the solver gave it to the opponent.")
        else:
            ending = outcome(review, players)
        sections += [moves_table(review, players, slip.number, markdown), escaped(ending) if markdown else ending]
    return sections


def _worth_showing(examples: list[Example]) -> list[Example]:
    return [example for example in examples if _can_be_followed(example)] or examples[:1]


def _can_be_followed(example: Example) -> bool:
    """Nobody learns from a page of 15-digit piles."""
    return band_of(example.game.start) == SMALL


def _heading(title: str, markdown: bool) -> str:
    return f"## {title}" if markdown else f"== {title} =="


def _verbatim(text: str, markdown: bool) -> str:
    return fenced(printable(text)) if markdown else printable(text).rstrip()


def _standing_table(rows: list[tuple[str, dict[Any, Any]]]) -> str:
    cells = [[title, *(columns.cell_of(column, row) for column in _COLUMNS)] for title, row in rows]
    return table([_("Rules"), *map(columns.title, _COLUMNS)], cells, "l" + "r" * len(_COLUMNS), markdown=True)
