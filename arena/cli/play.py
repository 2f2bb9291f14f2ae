"""A person against a bot, at the terminal."""

from contextlib import suppress

from arena.api.setup import encoding_beside, named_bot, settings
from arena.api.sparring import opponent
from arena.cli.options import show
from arena.config.document import node_of
from arena.config.lookup import find_rule_set
from arena.config.numbers import tidy
from arena.config.starts import parse_move, with_start
from arena.errors import ArenaError
from arena.game.model import SEATS, Move, Seat, other_seat
from arena.game.notation import spans_of, written
from arena.game.review import Review, review
from arena.game.solving.reach import check_solvable
from arena.game.sparring import Chooser, advance, with_move
from arena.players.player_cache import Unloadable
from arena.reports.words.games import hint, review_in_words
from arena.text.language import _, listed

_QUIT = ("quit", "q", "exit")
_HINT = ("hint", "h", "?")
_LONGEST_CHOICES = 60  # characters, in the prompt


def play_at_terminal(rules_name: str, start_text: str, against: str, seat_text: str, confine: str | None) -> None:
    rule_set = with_start(find_rule_set(rules_name), start_text)
    rules, [start] = rule_set.rules, rule_set.starts
    check_solvable(rule_set)
    seat = node_of(seat_text, "seat").word(SEATS)
    bot = named_bot(against, encoding_beside(rules_name))
    names = {each: _("you") if each == seat else bot.name for each in SEATS}
    try:
        with opponent(bot, settings(None, confine), rules) as chooser:
            show(rules.describe())
            show(rules.how_to_type() + "\n")
            game = _play(review(rules, start, []), chooser, seat, names)
    except Unloadable as unloadable:
        raise ArenaError(_("{bot} {problem}", bot=bot.name, problem=str(unloadable.fault.problem))) from None
    show("\n" + review_in_words(game, list(names.values()), reader=seat))


def _play(game: Review, chooser: Chooser, seat: Seat, names: dict[Seat, str]) -> Review:
    """Play until the game ends, or the person leaves it."""
    while True:
        known = len(game.turns)
        game, forfeit = advance(game, chooser, [seat])
        for turn in game.turns[known:]:
            if turn.rolled:
                show(_("The roll for {player} is {move}.", player=names[turn.seat], move=turn.move))
            else:
                show(_("{bot} plays {move}.", bot=names[turn.seat], move=written(turn.move)))
        if forfeit:
            show(_("You win, because {bot} forfeits: {problem}", bot=names[other_seat(seat)], problem=forfeit))
        if forfeit or game.winner:
            return game
        move = _ask_person(game)
        if move is None:
            return game
        game = with_move(game, move)


def _ask_person(game: Review) -> Move | None:
    rules, position = game.rules, game.end
    legal = rules.legal(position)
    picture = rules.picture(game.start, position)
    if picture.faces and picture.faces.supply:
        show(*rules.memory_in_words(position))
    for number, note in enumerate(() if rules.takes_amounts else picture.notes, 1):
        if note:
            show(_("Pile {number}. {memory}", number=number, memory=note))
    choices = spans_of(legal)
    if len(listed(choices)) <= _LONGEST_CHOICES:
        question = _("Your move ({moves:or}):", moves=choices)
    else:
        question = _("Your move, such as {move}:", move=written(legal[-1]))
    prompt = f"{rules.position_in_words(game.start, position)} {question} "
    while True:
        try:
            typed = tidy(input(prompt))
        except EOFError:
            show("")
            return None
        if typed in _QUIT:
            return None
        if typed in _HINT:
            show(hint(game).sentence)
            continue
        with suppress(ArenaError):
            move: Move = rules.move_meant(legal, parse_move(rules, typed))
            if move in legal:
                return move
        show(_("That is not a legal move. Type {moves:or}, or 'hint', or 'quit'.", moves=choices))
