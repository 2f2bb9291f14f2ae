"""Feedback as blocks of text, for the terminal or for Markdown."""

from collections.abc import Iterable, Iterator
from statistics import fmean

from arena.game.bands import band_of
from arena.reports.feedback.content import Feedback
from arena.reports.pictures.squares import board_as_text
from arena.reports.replays import Replay
from arena.reports.tables.text import Block, Heading, Strong, Table, Verbatim
from arena.reports.words.games import better_moves, figure, moves_blocks
from arena.reports.words.levels import earned_in_words, level_rules
from arena.reports.words.scores import band_title, change_in_words
from arena.score.levels import LevelScore
from arena.standings.examples import Example
from arena.store.scores import SMALL
from arena.text.language import _, paragraph
from arena.text.wording import points

_GRID_ROWS = 10


def feedback_blocks(feedback: Feedback, on_its_games: Iterable[Block]) -> Iterator[Block]:
    if feedback.score is not None:
        yield Strong(_("Score: {score} of 100, where guessing gets 0.", score=points(feedback.score)))
        if feedback.previous_score is not None:
            yield change_in_words(feedback.previous_score, feedback.score)
    if feedback.why_no_score:
        yield feedback.why_no_score
    if feedback.levels:
        yield _levels_table(feedback)
    if feedback.next_level:
        yield Heading(_("Next level: {title}", title=feedback.next_level.level.title))
        yield level_rules(feedback.next_level)
    for fault in feedback.faults:
        yield fault.sentence
        if fault.detail:
            yield Verbatim(fault.detail)
    if feedback.grid:
        yield from _grid(feedback)
    advice = [feedback.hint, feedback.on_lost_points] if feedback.next_level else [feedback.advice]
    wrong = [position.sentence for position in feedback.wrong_positions]
    yield from filter(None, [*advice, *wrong, feedback.impurity])
    yield from on_its_games
    if feedback.output:
        yield Heading(_("What your bot printed, in part"))
        yield Verbatim(feedback.output)
    for example in list(filter(_can_be_followed, feedback.lost_games)) or feedback.lost_games[:1]:
        yield from _lost_game(example, feedback.replay(example), feedback.title_of(example.game.rules_name))
    if others := [each for each in feedback.levels if each is not feedback.next_level]:
        yield Heading(_("The other levels") if feedback.next_level else _("The levels"))
        told = {feedback.first_problem}
        for each in others:
            yield _("{title}: {rules}", title=each.level.title, rules=level_rules(each))
            problems = {fault.problem for part in each.parts for fault in part.faults}
            if problems - told:
                yield from (fault.sentence for fault in feedback.at(each).faults)
            told |= problems


def _levels_table(feedback: Feedback) -> Table:
    def state(each: LevelScore) -> str:
        if each is feedback.next_level:
            return _("next")
        return _("passed") if each.is_passed else ""

    rows = [[each.level.title, points(each.score), earned_in_words(each), state(each)] for each in feedback.levels]
    return Table([_("Level"), _("Score"), _("Points"), ""], rows, "lrrl")


def _grid(feedback: Feedback) -> Iterator[Block]:
    """Where there are many rule sets, only the weakest are shown."""
    grid, bands = feedback.grid, feedback.bands
    weakest = sorted(grid, key=lambda name: fmean(part.score or 0 for part in grid[name].values()))[:_GRID_ROWS]
    rows = [
        [feedback.title_of(name), *(points(parts[band].score if band in parts else None) for band in bands)]
        for name, parts in grid.items()
        if name in weakest
    ]
    yield Table([_("Rules"), *map(band_title, bands)], rows, "l" + "r" * len(bands))
    if len(rows) < len(grid):
        yield _("These are the weakest {shown} of {count:,} rule sets.", shown=len(rows), count=len(grid))


def _lost_game(example: Example, replay: Replay, title: str) -> Iterator[Block]:
    game = example.game
    rules = replay.game.rules
    blunder = replay.game.turns[replay.focus - 1]
    yield Heading(_("A game it should have won: {rules} from {start}", rules=title, start=figure(game.start)))
    yield rules.describe()
    if rows := rules.drawn_rows(blunder.before):
        yield Verbatim(board_as_text(rows))
    standing = [] if rows else [rules.position_in_words(game.start, blunder.before)]
    move = rules.move_name(blunder.before, blunder.move)
    played = _("At move {number:,} your bot plays {move}.", number=blunder.number, move=move)
    yield paragraph([*standing, played, better_moves(replay.game, blunder)])
    if _can_be_followed(example):
        yield from moves_blocks(replay.game, replay.players, replay.focus)
        yield replay.last_words


def _can_be_followed(example: Example) -> bool:
    """Is the game small enough to show? Nobody learns from a page of 15-digit piles."""
    return band_of(example.game.start) == SMALL
