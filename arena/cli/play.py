"""A person against a bot, at the terminal."""

from arena.api.setup import encoding_beside, named_bot, settings
from arena.api.sparring import opponent
from arena.cli.options import show
from arena.config.document import node_of
from arena.config.lookup import find_rule_set
from arena.config.moves import parse_typed_move
from arena.config.numbers import tidy
from arena.config.starts import with_start
from arena.errors import ArenaError
from arena.game.model import SEATS, Move, Seat, other_seat
from arena.game.notation import spans_of, written
from arena.game.review import Review, moves_meant, review
from arena.game.solving.reach import check_solvable
from arena.game.sparring import Chooser, advance
from arena.players.player_cache import Unloadable
from arena.reports.pictures.squares import board_as_text
from arena.reports.words.games import hint, review_in_words
from arena.text.language import _, listed

_QUIT = ("quit", "q", "exit")
_HINT = ("hint", "h", "?")
_LONGEST_CHOICES = 60  # characters, in the prompt
_MOST_DRAWN = 36  # pieces in a pile
_PIECES = {"piles": "o ", "row": "o ", "pins": "| ", "chocolate": "# "}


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
                show(_("{bot} plays {move}.", bot=names[turn.seat], move=game.rules.move_name(turn.before, turn.move)))
        if board := _board(game):
            show(board)
        if forfeit:
            show(_("You win, because {bot} forfeits: {problem}", bot=names[other_seat(seat)], problem=forfeit))
        if forfeit or game.winner:
            return game
        move = _ask_person(game)
        if move is None:
            return game
        game = review(game.rules, game.start, [*game.moves, move])


def _board(game: Review) -> str:
    """Draw what the prompt does not already say about the last position."""
    rules, picture = game.rules, game.rules.picture(game.start, game.end)
    if picture.rows:
        last = rules.changes(game.turns[-1].before, game.turns[-1].move) if game.turns else []
        return board_as_text(picture.rows, last) + "\n"
    if rules.takes_amounts:
        return rules.memory_in_words(game.end)[0] if picture.faces and picture.faces.supply else ""
    lines = [f"{pile:4}  {_PIECES[picture.look] * pile}" for pile in picture.piles if max(picture.piles) <= _MOST_DRAWN]
    notes = enumerate(picture.notes, 1)
    lines += [_("Pile {number}. {memory}", number=number, memory=note) for number, note in notes if note]
    return "\n".join(map(str.rstrip, lines))


def _ask_person(game: Review) -> Move | None:
    rules, position = game.rules, game.end
    legal = rules.legal(position)
    choices = sorted({rules.move_name(position, move) for move in legal}) if rules.has_picture else spans_of(legal)
    if len(listed(choices)) <= _LONGEST_CHOICES:
        question = _("Your move ({moves:or}):", moves=choices)
    else:
        question = _("Your move, such as {move}:", move=rules.move_name(position, legal[-1]))
    prompt = f"{question} " if rules.has_picture else f"{rules.position_in_words(game.start, position)} {question} "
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
        try:
            meant = moves_meant(rules, position, parse_typed_move(rules, typed))
        except ArenaError:
            meant = []
        if len(meant) == 1:
            return meant[0]
        if meant:
            # Two moves may change the very same squares, and then only their piles tell them apart.
            names = [rules.move_name(position, move) for move in meant]
            distinct = names if len(set(names)) == len(names) else list(map(written, meant))
            show(_("Several moves fit that. Type {moves:or}.", moves=distinct))
        else:
            show(_("That is not a legal move. Type {moves:or}, or 'hint', or 'quit'.", moves=choices))
