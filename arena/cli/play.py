"""A person against a bot, at the terminal."""

from arena.api.setup import encoding_beside, named_bot, settings
from arena.api.sparring import opponent
from arena.cli.options import show
from arena.config.document import node_of
from arena.config.lookup import find_rule_set
from arena.config.numbers import parse_start, tidy
from arena.errors import ArenaError
from arena.game.pattern import solved_up_to
from arena.game.review import Review, review
from arena.game.rules import SEATS, Seat, other_seat
from arena.game.sparring import Chooser, advance, with_move
from arena.players.player_cache import Unloadable
from arena.reports.words.games import hint, review_in_words, standing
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
    bot = named_bot(against, encoding_beside(rules_name))
    names = {each: _("you") if each == seat else bot.name for each in SEATS}
    try:
        with opponent(bot, settings(None, confine), rules) as chooser:
            show(describe(rules))
            show(_("Type a number, 'hint' or 'quit'.") + "\n")
            game = _play(review(rules, start, []), chooser, seat, names)
    except Unloadable as unloadable:
        raise ArenaError(_("{bot} {problem}", bot=bot.name, problem=str(unloadable.fault.problem))) from None
    show("\n" + review_in_words(game, list(names.values()), reader=seat))


def _play(game: Review, chooser: Chooser, seat: Seat, names: dict[Seat, str]) -> Review:
    """Until the game ends, or someone leaves it."""
    while True:
        known = len(game.turns)
        game, forfeit = advance(game, chooser, [seat])
        for turn in game.turns[known:]:
            if turn.rolled:
                show(_("The roll for {player} is {move}.", player=names[turn.seat], move=turn.move))
            else:
                show(_("{bot} plays {move}.", bot=names[turn.seat], move=turn.move))
        if forfeit:
            show(_("You win, because {bot} forfeits: {problem}", bot=names[other_seat(seat)], problem=forfeit))
        if forfeit or game.winner:
            return game
        move = _ask_person(game)
        if move is None:
            return game
        game = with_move(game, move)


def _ask_person(game: Review) -> int | None:
    rules, position = game.rules, game.end
    legal = rules.legal(position)
    if supply := rules.table.supply(position):
        counts = [_("{move} ({times} left)", move=move, times=times) for move, times in supply.items()]
        show(_("The supply: {counts:and}.", counts=counts))
    question = _("Your move ({moves:or}):", moves=spans(legal))
    prompt = f"{standing(rules, game.start, position.pile)} {question} "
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
        elif typed.isdecimal() and len(typed) < 10 and int(typed) in legal:
            return int(typed)
        else:
            show(_("That is not a legal move. Type {moves:or}, or 'hint', or 'quit'.", moves=spans(legal)))
