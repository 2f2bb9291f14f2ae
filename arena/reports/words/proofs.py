"""A card's proof, written out for a pupil."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from string import ascii_uppercase

from arena.errors import ArenaError
from arena.game.model import OnePileGame
from arena.game.notation import amounts_in_words
from arena.game.positions import PilePosition
from arena.proofs.verification import Verification
from arena.proofs.written_proof import Case, Exchange, WrittenProof
from arena.reports.tables.text import Block, Heading, Table
from arena.reports.words.games import seat_name
from arena.reports.words.verdicts import meaning
from arena.text.language import _, paragraph

_FEWEST_FOR_A_FORMULA = 7  # rows; fewer are easier to read one by one

_Line = tuple[int, int | None, str]  # a move or a start, the card's move, and what that leaves
_Naming = Callable[[PilePosition], str]


def proof_blocks(found: Verification) -> list[Block]:
    if found.verdict != "proved" or not found.card:
        raise ArenaError(
            _("Only the verdict 'proved' has a written proof. That takes a card for one pile, judged for every start.")
        )
    proof = WrittenProof(found.card.under(found.rule_set.rules), found.seat, found.every)
    rules, numbers = proof.rules, {"least": proof.least, "period": proof.period}
    labels = {kind: _label(number) for number, kind in enumerate(proof.kinds)}

    def kind(position: PilePosition) -> str:
        return labels[proof.kind_of(position)]

    def pile(position: PilePosition) -> str:
        return str(position.pile)

    kinds = [(labels[each], each.pile, *_memory(rules, case).values()) for each, case in proof.kinds.items()]
    steps = [(labels[each], *row) for each, case in proof.kinds.items() for row in _exchange_rows(case, kind)]
    small = [
        (each.pile, *_memory(rules, case).values(), *row)
        for each, case in proof.small_cases.items()
        for row in _exchange_rows(case, pile)
    ]
    memory = list(_memory(rules, Case([], set())))
    exchange = [_("Opponent's move (m)"), _("Card's reply")]
    distance = _("The pile is how far there is still to go.") if rules.counts_up else ""
    return [
        Heading(_("Why {bot} wins {rules}", bot=found.bot, rules=found.rules), 1),
        paragraph(filter(None, [_("The rules: {rules}", rules=rules.describe()), distance])),
        _("Claim: {claim}", claim=meaning(found)),
        Heading(_("The kinds of position that the card leaves")),
        _("Divide the pile by {period:,}, and look at the remainder.", **numbers),
        *_table([_("Kind"), _("Remainder"), *memory], kinds),
        Heading(_("How the game begins")),
        _("From a start of {least:,} or more, the opponent is given one of these kinds.", **numbers),
        *_opening_table(proof.openings, [_("Start's remainder (r)"), _("Kind reached")], rules, kind),
        Heading(_("Every move of the opponent")),
        _("With a pile of {least:,} or more, every legal move is listed here, and its reply is legal too.", **numbers),
        *_table([_("Kind"), *exchange, _("Kind reached")], steps),
        Heading(_("The small cases")),
        _("These are all the positions with a pile below {least:,} that the opponent can be given.", **numbers),
        *_table([_("Pile now"), *memory, *exchange, _("Pile left")], small),
        *_opening_table(proof.small_openings, [_("Start (r)"), _("Pile left")], rules, pile),
        Heading(_("Why this covers every N")),
        _(
            "Adding {period:,} to a pile of {least:,} or more changes neither its kind nor the replies. So however "
            "large N is, the opponent is always given a position of one of the kinds, or one of the small cases. "
            "In each of them the card has an answer to every move. The pile keeps shrinking, so the game ends, "
            "and it can end only as these tables allow: with a win for the card.",
            **numbers,
        ),
    ]


def _label(number: int) -> str:
    lap, place = divmod(number, len(ascii_uppercase))
    return ascii_uppercase[place] + (str(lap) if lap else "")


def _table(headers: list[str], rows: Sequence[Sequence[object]]) -> list[Block]:
    return [Table(headers, rows, "l" * len(headers))] if rows else []


def _memory(rules: OnePileGame, case: Case) -> dict[str, str]:
    """A cell for each thing that the rules remember, by its title."""
    table, positions = rules.table, case.positions
    cells = {}
    if len(set(table.following)) > 1:
        cells[_("Last move")] = _numbers(map(rules.last, positions))
    if table.own_lasts:
        cells[_("Move before that")] = _numbers(map(table.own_last, positions))
    if table.seats:
        cells[_("Opponent's seat")] = seat_name(table.seat(positions[0]) or "first") if positions else ""
    if table.supplies:
        supply = table.supplies[positions[0].context] if positions else ()
        cells[_("Supply")] = " ".join(f"{move}\N{MULTIPLICATION SIGN}{times}" for move, times in supply)
    return cells


def _exchange_rows(case: Case, name: _Naming) -> list[tuple[str, str, str]]:
    if not case.exchanges:
        return [(_("cannot move"), "-", _("the card has won"))]
    return _merged([_line(each.move or 0, each, name) for each in case.exchanges], "m", "-")


def _opening_table(
    openings: dict[int, set[Exchange]], titles: list[str], rules: OnePileGame, name: _Naming
) -> list[Block]:
    by_roll = defaultdict(list)
    for start, exchanges in openings.items():
        for each in exchanges:
            by_roll[each.move or 0].append(_line(start, each, name))
    rows = [
        (starts, *([_numbers([roll or None])] if rules.roll else []), move, left)
        for roll, lines in sorted(by_roll.items())
        for starts, move, left in _merged(lines, "r", _("let the opponent move"))
    ]
    return _table([titles[0], *([_("Roll")] if rules.roll else []), _("Card's move"), titles[1]], rows)


def _line(number: int, exchange: Exchange, name: _Naming) -> _Line:
    return number, exchange.reply, name(exchange.left) if exchange.left else ""


def _merged(lines: list[_Line], letter: str, no_move: str) -> list[tuple[str, str, str]]:
    """Lines that leave the same are one row if they have the same reply, or if many follow one formula."""

    def formula(number: int, reply: int) -> str:
        if letter == "m":
            return f"{number + reply} - m"
        return f"r {'+' if reply > number else '-'} {abs(reply - number)}" if reply != number else "r"

    by_formula = defaultdict(list)
    for number, reply, left in lines:
        by_formula[reply and formula(number, reply), left].append(number)
    rows = defaultdict(list)
    for number, reply, left in sorted(lines, key=lambda line: (line[0], line[1] or 0)):
        if reply is None:
            rows[(no_move, left) if left else (_("cannot move"), _("the card has won"))].append(number)
        elif len(by_formula[formula(number, reply), left]) >= _FEWEST_FOR_A_FORMULA:
            rows[formula(number, reply), left].append(number)
        else:
            rows[str(reply), left].append(number)
    return [(_numbers(numbers), reply, left) for (reply, left), numbers in rows.items()]


def _numbers(numbers: Iterable[int | None]) -> str:
    distinct = set(numbers)
    words = amounts_in_words(sorted(number for number in distinct if number is not None))
    return _(", ").join([_("none"), *words] if None in distinct else words)
