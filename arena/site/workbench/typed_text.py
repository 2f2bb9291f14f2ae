"""From what a pupil types to what the readers of config files take.

What cannot be read is refused here, in the page's own words: the readers' advice is for those who write files.
The words of every language count on every page, because an address may be opened in another language.
"""

import re
from collections.abc import Callable, Collection

from arena.config.document import Node
from arena.config.moves import with_plus_signs
from arena.config.numbers import is_span, parse_integer, parse_span, split_piles, tidy
from arena.errors import ArenaError
from arena.game.cards.formulas import value_of
from arena.game.cards.parsing import parse_formula
from arena.game.model import LARGEST_START
from arena.game.piles import Piles
from arena.site.workbench.project import FieldError, blaming_controls, list_node, node
from arena.text.language import N_, _
from arena.text.wording import one_line

_ANYTHING = ("any", "anything", "都可以", "任何")
_SPELLINGS = {
    ",": r"\bor\b|\band\b|或是?|和|;",
    "..": r"到|至",
    "remainder": r"the remainder|餘數",
    "last": r"(?:the )?last move|上一手",
    "largest": r"最大",
    "smallest": r"最小",
    "none": r"沒有",
}
_ANY_SIZE = 10**99  # whether a number is too large is for its reader to say
_LONGEST_QUOTE = 60


def means_anything(typed: str) -> bool:
    """Is this a word such as "anything"? An empty box shows that word, so people type it too."""
    return tidy(typed) in _ANYTHING


def unpunctuated(typed: str) -> str:
    """The plain form of a text, without the full stop with which people end it. Two dots begin an unfinished range."""
    return re.sub(r"(?<!\.)[.\u3002]$", "", tidy(typed)).strip()


def items_of(typed: str) -> list[str]:
    """The items of a list such as `1 2 4`, `1, 2 or 4,` or `1到3`, in their plain form."""
    text = unpunctuated(typed).strip("[]\u3010\u3011")
    for plain, spellings in _SPELLINGS.items():
        text = re.sub(spellings, plain, text)
    text = re.sub(r"(?<=\d) +(?=\d)", ",", text)
    return [item.strip() for item in text.split(",") if item.strip()]


def as_remainders(item: str, period: str) -> str:
    """The die paper writes the remainders 0 and 4 as `9p` and `9p + 4`."""
    multiple = rf"\b{re.escape(tidy(period))} ?[pn](?![a-z])(?: ?\+ ?(?P<remainder>\d+))?"
    return re.sub(multiple, lambda found: found["remainder"] or "0", item)


def unreadable(typed: str, field: str, advice: str) -> FieldError:
    quoted = one_line(typed)[:_LONGEST_QUOTE]
    if not quoted:
        return FieldError(advice, field)
    return FieldError(_("'{typed}' cannot be read here. {advice}", typed=quoted, advice=advice), field)


def number_node(typed: str, field: str) -> Node:
    if not _is_read_by(parse_integer, unpunctuated(typed)):
        raise unreadable(typed, field, _("Type one whole number, in digits alone, such as 4."))
    return node(unpunctuated(typed), field)


def numbers_node(typed: str, field: str) -> Node:
    items = items_of(typed)
    if not (items and all(is_term(item, names=()) for item in items)):
        raise unreadable(typed, field, advice_on_lists())
    return list_node(items, field)


def advice_on_lists() -> str:
    return _("Type whole numbers with commas between them, such as 1, 2, 3. A range is written 1..3.")


def _is_read_by(parse: Callable[[str, int, int], object], typed: str, least: int = -_ANY_SIZE) -> bool:
    try:
        parse(typed, least, _ANY_SIZE)
    except ArenaError:
        return False
    return True


def is_term(item: str, names: Collection[str]) -> bool:
    """Is it a number, a range, or a formula of these names? `1/2/3` and `1-2-3` are lists gone wrong."""
    if is_span(item) or not names:
        return _is_read_by(parse_span, item, least=0)
    try:
        formula = parse_formula(item, names)
    except ArenaError:
        return False
    return bool(formula.names) or ("/" not in item and (value_of(formula, {}) or 0) > 0)


def read_piles(typed: str, field: str, has_piles: bool) -> Piles:
    """Where the game `has_piles` whatever is typed, they may have spaces or commas between them."""
    text = unpunctuated(typed)
    if re.fullmatch(r"\d{1,3}(,\d{3})+", text):  # as the pages write a thousand
        if ",0" not in text:  # no pile is written with a leading 0
            ways = {"one": text.replace(",", ""), "several": text.replace(",", "+")}
            message = N_("Did you mean several piles? Then write {several}. For one pile, write {one}.")
            raise FieldError(_(message, **ways), field)
        text = text.replace(",", "")
    if has_piles:
        text = with_plus_signs(text)
    with blaming_controls(field):
        piles = split_piles(text)
        if all(_is_read_by(parse_integer, pile) for pile in piles):
            least = 0 if has_piles or len(piles) > 1 else 1
            return tuple(parse_integer(pile, least, LARGEST_START) for pile in piles)
    if has_piles:
        raise unreadable(typed, field, _("Type whole numbers with plus signs between them, such as 3+4+5."))
    raise unreadable(
        typed, field, _("Type one whole number, in digits alone, such as 20. For several piles, type 3+4+5.")
    )
