"""A person against a bot, at the terminal."""

import secrets

import numpy as np

from arena.api.preparing import named_bot, players_for, settings
from arena.cli.options import show
from arena.config.document import node_of
from arena.config.lookup import find_rule_set
from arena.config.numbers import parse_integer, tidy
from arena.errors import ArenaError
from arena.game.board import Board, board_of
from arena.game.pattern import solved_up_to
from arena.game.review import review
from arena.game.rules import LARGEST_START, SEATS, Rules
from arena.game.solver import solved
from arena.language import listed
from arena.players.answers import Choice
from arena.players.player import Player
from arena.players.player_cache import Unloadable
from arena.reports.games_in_words import review_in_words, standing
from arena.reports.rules_in_words import describe
from arena.wording import spans


def play_at_terminal(rules_name: str, start_text: str, against: str, seat: str, confine: str | None) -> None:
    rule_set, start = find_rule_set(rules_name), parse_integer(start_text, 1, LARGEST_START)
    solved_up_to(rule_set, start)
    own, board = SEATS.index(node_of(seat, "seat").word(SEATS)), board_of(rule_set.rules)
    with players_for(settings(None, confine), [named_bot(against)]) as (player_cache, [bot]):
        try:
            player = player_cache.enter(bot, board, seed=secrets.randbits(64))
        except Unloadable as failure:
            raise ArenaError(f"{bot.name} {failure.fault.message}") from None
        show(f"{describe(board.rules)}\nType a number, 'hint' or 'quit'.\n")
        names = ("you", bot.name) if own == 0 else (bot.name, "you")
        moves = _play(board, start, player, names, own)
    show("\n" + review_in_words(review(board.rules, start, moves), names))


def _play(board: Board, start: int, player: Player, names: tuple[str, str], own: int) -> list[int]:
    rules, moves = board.rules, list[int]()
    pile, last = start, None
    while legal := rules.legal(pile, last):
        if rules.roll and not moves:
            move: int | None = secrets.choice(legal)
            show(f"The roll for {names[0]} is {move}.")
        elif len(moves) % 2 == own:
            move = _ask_person(rules, start, pile, last)
        else:
            move = _ask_bot(player, names[1 - own], board.position(pile, last))
        if move is None:
            break
        moves.append(move)
        pile, last = pile - move, move
    return moves


def _ask_bot(player: Player, name: str, position: int) -> int | None:
    answers = player.ask(np.array([position]), np.array([0]))
    answer = answers.each()[0] or answers.retired
    if not isinstance(answer, Choice):
        show(f"You win, because {name} forfeits: {answer and answer.message}")
        return None
    move = secrets.choice(answer.moves)
    show(f"{name} plays {move}.")
    return move


def _ask_person(rules: Rules, start: int, pile: int, last: int | None) -> int | None:
    legal = rules.legal(pile, last)
    choices = listed(spans(legal), "or")
    while True:
        try:
            typed = tidy(input(f"{standing(rules, start, pile).capitalize()}. Your move ({choices}): "))
        except EOFError:
            show("")
            return None
        if typed in ("quit", "q", "exit"):
            return None
        if typed in ("hint", "h", "?"):
            winning = solved(rules).winning_moves(pile, last)
            show(f"Hint: {listed(spans(winning), 'or')} wins." if winning else "Hint: no move wins against best play.")
        elif typed.isdecimal() and len(typed) < 10 and int(typed) in legal:
            return int(typed)
        else:
            show(f"That is not a legal move. Type {choices}, or 'hint', or 'quit'.")
