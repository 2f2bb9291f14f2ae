"""Groups items by a key. Unlike `itertools.groupby`, it needs no sorting, and keeps the order of the items."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")
_Key = TypeVar("_Key")


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def indexed(items: Iterable[_Item], keys_of: Callable[[_Item], Iterable[_Key]]) -> dict[_Key, list[_Item]]:
    """Like `grouped`, but an item is listed once under each of its keys."""
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        for key in dict.fromkeys(keys_of(item)):
            groups.setdefault(key, []).append(item)
    return groups
