"""A private note for each entrant. It shows nothing of another entry's code or output."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from arena.entries.roster.students import Student
from arena.reports.feedback.content import Feedback
from arena.reports.feedback.text import feedback_blocks
from arena.reports.tables import columns
from arena.reports.tables.text import Block, Heading, Legend, Table, as_markdown
from arena.standings.examples import Example
from arena.standings.tables import Standings
from arena.text.language import _


def feedback_notes(
    standings: Standings, examples: Mapping[str, list[Example]], names: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    boards = [(_("All"), standings.leaderboard)]
    if len(standings.played) > 1:
        boards += [(name, standings.leaderboards[name]) for name in standings.played]
    rows = [(title, board.set_index("bot").to_dict("index")) for title, board in boards]
    rule_sets = standings.manifest.rule_sets
    shown = columns.columns_for(rule_sets, "feedback")
    legend = Legend({columns.title(column): columns.meaning(column) for column in shown if columns.meaning(column)})
    store = standings.store
    public_names = dict(names)
    students_of = {bot.name: bot.submission.students for bot in standings.manifest.bots}
    ranked_bots = int(standings.leaderboard["rank"].count())
    for bot in standings.bots:
        own_rows = [(title, by_bot[bot]) for title, by_bot in rows]
        rank = own_rows[0][1]["rank"]
        on_its_games: list[Block] = [Heading(_("Its games") if standings.played else _("Its rank"))]
        if rank:
            place = {"name": standings.manifest.name, "rank": rank, "count": ranked_bots}
            on_its_games.append(_("In {name}, your bot has rank {rank} of {count}.", **place))
        if names[bot] != bot:
            on_its_games.append(_("On the published page it is called {alias}.", alias=names[bot]))
        if standings.played:
            on_its_games += [_standing_table(own_rows, shown), legend]
        feedback = Feedback(
            parts=store.scores.get(bot, []),
            rule_sets=rule_sets,
            bot=bot,
            previous_score=store.previous_scores.get(bot),
            conduct=standings.conduct[bot],
            lost_in_matches=examples[bot],
            names=ChainMap({bot: bot}, public_names),
        )
        title = Heading(_title(bot, students_of[bot]), level=1)
        yield bot, as_markdown([title, *feedback_blocks(feedback, on_its_games)]) + "\n"


def _title(bot: str, students: Sequence[Student]) -> str:
    """A bot may be called by an id or a team, which does not tell the teacher whom to hand the note to."""
    names = [student.name for student in students if student.name not in ("", bot)]
    if not names:
        return _("Feedback for {bot}", bot=bot)
    return _("Feedback for {bot} ({students:and})", bot=bot, students=names)


def _standing_table(rows: list[tuple[str, dict[Any, Any]]], shown: list[str]) -> Table:
    cells = [[title, *(columns.cell_of(column, row) for column in shown)] for title, row in rows]
    return Table([_("Rules"), *map(columns.title, shown)], cells, "l" + "r" * len(shown))
