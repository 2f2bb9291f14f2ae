"""A private note for each entrant. It shows nothing of another entry's code or output."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence

from arena.entries.roster.students import Student
from arena.reports.feedback.content import Feedback
from arena.reports.feedback.text import feedback_blocks
from arena.reports.tables.text import Block, Heading, Legend, Table, as_markdown
from arena.standings.columns import meanings
from arena.standings.examples import Example
from arena.standings.tables import Standings
from arena.text.language import _


def feedback_notes(
    standings: Standings, examples: Mapping[str, list[Example]], names: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    store, columns = standings.store, standings.columns("feedback")
    scopes = [(_("All"), standings)]
    if len(standings.played) > 1:
        scopes += [(name, standings.by_rule_set[name]) for name in standings.played]
    boards = [(title, scope.leaderboard.set_index("bot").to_dict("index")) for title, scope in scopes]
    headers, legend = [_("Rules"), *(column.title for column in columns)], Legend(meanings(columns))
    public_names = dict(names)
    ranked_bots = int(standings.leaderboard["rank"].count())
    for entrant, rank in zip(standings.manifest.bots, standings.ranking.ranks, strict=True):
        bot = entrant.name
        on_its_games: list[Block] = [Heading(_("Its games") if standings.played else _("Its rank"))]
        if rank:
            place = {"name": standings.manifest.name, "rank": rank, "count": ranked_bots}
            on_its_games.append(_("In {name}, your bot has rank {rank} of {count}.", **place))
        if names[bot] != bot:
            on_its_games.append(_("On the published page it is called {alias}.", alias=names[bot]))
        if standings.played:
            rows = [[title, *(column.cell(board[bot]) for column in columns)] for title, board in boards]
            on_its_games += [Table(headers, rows, "l" + "r" * len(columns)), legend]
        feedback = Feedback(
            parts=store.scores.get(bot, []),
            rule_sets=standings.manifest.rule_sets,
            bot=bot,
            previous_score=store.previous_scores.get(bot),
            conduct=store.conduct[bot],
            lost_in_matches=examples[bot],
            names=ChainMap({bot: bot}, public_names),
        )
        title = _("Feedback for {bot}", bot=bot)
        if students := authors(bot, entrant.submission.students):
            title = _("Feedback for {bot} ({students:and})", bot=bot, students=students)
        yield bot, as_markdown([Heading(title, level=1), *feedback_blocks(feedback, on_its_games)]) + "\n"


def authors(bot: str, students: Sequence[Student]) -> list[str]:
    """A bot may be called by an id or a team, which does not tell the teacher whom to hand the note to."""
    return [student.name for student in students if student.name not in ("", bot)]
