"""Turns dataclasses and named tuples into data for JSON, and back. A field that the data lacks takes its default.

A dataclass is an object, and a named tuple an array. Bytes that are hashed are never made here: see `identity.py`.
"""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, get_type_hints

from arena.game.identity import rule_set_from_data, rule_set_to_data
from arena.game.model import Last, RuleSet, Start
from arena.game.notation import with_tuples
from arena.store.records import Remarks
from arena.text.language import Text
from arena.text.problems import Problem

if TYPE_CHECKING:
    from cattrs import Converter

Value = TypeVar("Value")


def to_data(value: object) -> Any:
    return _converter().unstructure(value)


def from_data(data: object, kind: type[Value]) -> Value:
    """`kind` may be any type, such as `list[PartScore]`. Data that does not fit it raises `ValueError`."""
    try:
        return _converter().structure(data, kind)
    except (TypeError, LookupError, AttributeError) as error:
        raise ValueError(f"not the data of {kind}: {error!r}") from error


def pack_notes(sides: Sequence[Remarks]) -> str | None:
    """A block's notes, which most blocks lack."""
    return json.dumps(to_data(list(sides))) if any(side.causes or side.output for side in sides) else None


@cache
def _converter() -> "Converter":
    """The converter is made at its first use, since cattrs is slow to import."""
    from cattrs import cols
    from cattrs.preconf.json import make_converter

    converter = make_converter(detailed_validation=False)

    def register(kind: type, write: Callable[[Any], Any], read: Callable[[Any], Any]) -> None:
        converter.register_unstructure_hook(kind, write)
        converter.register_structure_hook(kind, lambda data, _kind: read(data))

    def array_reader(kind: Any) -> Callable[[list[Any], Any], Any]:
        field_types = get_type_hints(kind).values()
        return lambda data, _kind: kind(*map(converter.structure, data, field_types))

    register(Problem, Problem.to_data, Problem.from_data)
    register(Text, Text.to_data, Text.from_data)
    register(RuleSet, rule_set_to_data, rule_set_from_data)
    converter.register_structure_hook_factory(cols.is_namedtuple, array_reader)
    # A start, a move or a position is a number or a tuple, as the game chooses.
    game_values = (Start, Start | None, Last)
    converter.register_structure_hook_func(lambda kind: kind in game_values, lambda data, _kind: with_tuples(data))
    return converter
