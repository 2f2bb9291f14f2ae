"""A person against a bot, at the terminal."""

import secrets

import numpy as np

from arena.api.setup import named_bot, players_for, settings
from arena.cli.options import show
from arena.config.document import node_of
from arena.config.lookup import find_rule_set
from arena.config.numbers import parse_start, tidy
from arena.errors import ArenaError
from arena.game.board import board_of
from arena.game.pattern import solved_up_to
from arena.game.positions import Position
from arena.game.review import review
from arena.game.rules import SEATS, Rules, Seat, seat_after
from arena.game.solver import solved
from arena.players.answers import Fault
from arena.players.player import Player
from arena.players.player_cache import Unloadable
from arena.reports.words.games import review_in_words, standing
from arena.reports.words.rules import describe
from arena.text.language import _
from arena.text.wording import spans

_QUIT = ("quit", "q", "exit")
_HINT = ("hint", "h", "?")


def play_at_terminal(rules_name: str, start_text: str, against: str, seat_text: str, confine: str | None) -> None:
    rule_set = find_rule_set(rules_name)
    rules = rule_set.rules
    start = parse_start(start_text)
    solved_up_to(rule_set, start)
    seat = node_of(seat_text, "seat").word(SEATS)
    with players_for(settings(None, confine), [named_bot(against)]) as (player_cache, [bot]):
        try:
            player = player_cache.enter(bot, board_of(rules), seed=secrets.randbits(64), memoise=False)
        except Unloadable as failure:
            raise ArenaError(_("{bot} {problem}", bot=bot.name, problem=str(failure.fault.problem))) from None
        show(describe(rules))
        show(_("Type a number, 'hint' or 'quit'.") + "\n")
        moves = _play(rules, start, seat, player, bot.name)
    names = (_("you"), bot.name) if seat == "first" else (bot.name, _("you"))
    show("\n" + review_in_words(review(rules, start, moves), names, reader=seat))


def _play(rules: Rules, start: int, seat: Seat, player: Player, name: str) -> list[int]:
    """The moves, until the game ends or someone leaves it."""
    opening = secrets.choice(rules.openings(start))
    for roll in opening.moves:
        show(_("The roll for {player} is {move}.", player=_("you") if seat == "first" else name, move=roll))
    moves = list(opening.moves)
    position = opening.position
    while rules.legal(position):
        if seat_after(len(moves)) == seat:
            move = _ask_person(rules, start, position)
        else:
            move = _ask_bot(player, name, position)
        if move is None:
            break
        moves.append(move)
        position = rules.after(position, move)
    return moves


def _ask_bot(player: Player, name: str, position: Position) -> int | None:
    [answer] = player.ask(player.board.encode([position]), np.array([0])).each()
    if isinstance(answer, Fault):
        show(_("You win, because {bot} forfeits: {problem}", bot=name, problem=answer.problem))
        return None
    move = secrets.choice(answer.moves)
    show(_("{bot} plays {move}.", bot=name, move=move))
    return move


def _ask_person(rules: Rules, start: int, position: Position) -> int | None:
    legal = rules.legal(position)
    if supply := rules.table.supply(position):
        counts = [_("{move} ({times} left)", move=move, times=times) for move, times in supply.items()]
        show(_("The supply: {counts:and}.", counts=counts))
    question = _("Your move ({moves:or}):", moves=spans(legal))
    prompt = f"{standing(rules, start, position.pile)} {question} "
    while True:
        try:
            typed = tidy(input(prompt))
        except EOFError:
            show("")
            return None
        if typed in _QUIT:
            return None
        if typed in _HINT:
            show(_hint(rules, position))
        elif typed.isdecimal() and len(typed) < 10 and int(typed) in legal:
            return int(typed)
        else:
            show(_("That is not a legal move. Type {moves:or}, or 'hint', or 'quit'.", moves=spans(legal)))


def _hint(rules: Rules, position: Position) -> str:
    if winning := solved(rules).winning_moves(position):
        return _("Hint: {moves:or} wins.", moves=spans(winning))
    return _("Hint: no move wins against best play.")
