"""Results, solutions, verdicts and games as HTML, for Jupyter."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.game.model import SEATS
from arena.game.review import Review, review
from arena.proofs.verification import Verification
from arena.proofs.who_wins import Solved
from arena.reports.pictures.bars import Bar, bars_svg
from arena.reports.pictures.poster import poster_bytes
from arena.reports.tables.text import Block, Strong, Table, Verbatim, as_markdown
from arena.reports.words import games, verdicts
from arena.reports.words.solutions import family_in_words, pattern_in_words
from arena.reports.words.verdicts import AnyVerdict, title_of, verdict_name
from arena.text.language import _

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 20
_MOST_STORIES = 3
_MOST_DRAWN_STARTS = 2_000


def as_html(blocks: Iterable[Block], *pictures: str) -> str:
    """The blocks are escaped, but the pictures must be markup already."""
    from markdown_it import MarkdownIt

    text = MarkdownIt("js-default").disable("linkify").render(as_markdown(blocks))
    drawn = "".join(f'<div style="overflow: auto">{picture}</div>' for picture in pictures if picture)
    # Jupyter would read a name such as $x$ as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{text}{drawn}</div>'


def results_html(summary: Sequence[Block], leaderboard: "pd.DataFrame") -> str:
    from arena.standings.columns import COLUMNS

    pictures = []
    for name, whole in (("score", 100), ("win_rate", 1)):
        best = leaderboard.head(_MOST_ROWS).dropna(subset=name).to_dict("records")
        bars = [Bar(row["bot"], row[name] / whole, COLUMNS[name].cell(row)) for row in best]
        pictures.append(bars_svg(COLUMNS[name].title, bars))
    return as_html(summary, *pictures)


def review_html(game: Review) -> str:
    names = games.seat_names()
    blocks = [*games.moves_blocks(game, names, focus=1), games.outcome(game, names)]
    if game.rules.solve:
        blocks.append(games.blunders_in_words(game))
    return as_html(blocks, _game_svg(game, names, focus=1))


def _game_svg(game: Review, names: Sequence[str], focus: int) -> str:
    rules, shown = game.rules, games.window(game.turns, focus)
    positions = [rules.start(game.start), *(turn.after for turn in shown)]
    most = max(1, *(sum(rules.piles(position)) for position in positions))
    bars = []
    for turn in shown:
        label, left = f"{turn.number}. {names[SEATS.index(turn.seat)]}", games.figure(rules.left(turn.after))
        bars.append(Bar(label, sum(rules.piles(turn.after)) / most, left, turn.blunder))
    return bars_svg(_("What each move leaves. A blunder is red."), bars)


def solution_html(answer: Solved) -> str:
    rules = answer.rule_set.rules
    blocks: list[Block] = [_("{name}: {rules}", name=answer.rules, rules=rules.describe())]
    if answer.solution.grid:
        blocks.append(pattern_in_words(answer))
    table = answer.table.assign(value=list(answer.values.values())) if answer.values else answer.table
    grid = _grid_svg([answer])  # which says the same in its heading
    return as_html([] if grid else blocks, grid, table.to_html(index=False, max_rows=_MOST_ROWS))


def family_html(answers: Sequence[Solved]) -> str:
    return as_html([Verbatim(family_in_words(answers))], _grid_svg(answers))


def verdict_html(found: AnyVerdict) -> str:
    if not isinstance(found, Verification):
        return as_html([verdicts.verdict_in_words(found)])
    blocks: list[Block] = [Strong(verdicts.headline(found)), verdicts.meaning(found), *verdicts.hints(found)]
    failure = found.shortest
    if failure is None:
        return as_html(blocks)
    before, moves, after = verdicts.story(found, failure)
    game = review(found.rule_set.rules, failure.start, failure.game)
    picture = _game_svg(game, verdicts.players(found.bot, failure.seat), len(failure.line))
    return as_html([*blocks, *before, *moves, *after], picture)


def verdicts_html(all_found: Sequence[AnyVerdict]) -> str:
    """A table of the verdicts, and then the first few that were not expected."""
    rows = [
        (title_of(found), verdict_name(found.verdict), found.checked if isinstance(found, Verification) else "")
        for found in all_found
    ]
    table = Table([_("Claim"), _("Verdict"), _("Starts checked")], rows, "llr")
    told = all_found if len(all_found) == 1 else [found for found in all_found if not found.as_expected]
    return as_html([table] if rows else []) + "".join(map(verdict_html, told[:_MOST_STORIES]))


def _grid_svg(answers: Sequence[Solved]) -> str:
    """The grid is left out where `arena solve --out` would refuse, or where it would swell the notebook."""
    if sum(len(answer.winning_moves) for answer in answers) <= _MOST_DRAWN_STARTS:
        with suppress(ArenaError):
            return poster_bytes([answer.rule_set for answer in answers], None, ".svg").decode()
    return ""
