"""Tells who is who in a new class list, so that a corrected id, name or team loses nothing."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from arena.contest.class_list import NO_KEY, Pupil, by_entrant_name
from arena.entries.roster.matching import RosterIndex, id_key, is_corrected_name, name_words
from arena.entries.roster.students import Student


@dataclass(frozen=True)
class Entrant:
    """A team, or a pupil who has none."""

    key: int
    name: str  # of its bot in a run. Its folder in `entries/` is the `file_name` of this
    title: str  # the team's name or the pupil's, with what tells it from the others
    alias: str
    is_team: bool
    members: frozenset[int]  # when it was last on the class list
    is_listed: bool
    chosen: int | None  # None while the latest version is the entry
    extension: float | None  # its own deadline
    excluded: bool


class Known(NamedTuple):
    listed: Sequence[Pupil]
    former: Sequence[Pupil]
    entrants: Sequence[Entrant]
    with_versions: Set[int]


class ClassChanges(NamedTuple):
    pupils: list[Pupil]  # the new list, with keys
    added: list[Pupil]
    changed: list[tuple[Pupil, Pupil]]  # before and after
    removed: list[Pupil]
    left_behind: list[Entrant]  # these have versions, and are nobody's any more
    renamed: list[tuple[Pupil, Pupil]]  # a pupil, and the row that has their id with another name. It may be a newcomer


# By a pupil's key and the other name that a row gives to their id: does the teacher say that the row is that pupil?
Rulings = Mapping[tuple[int, str], bool]


def identify(rows: Sequence[Pupil], known: Known, rulings: Rulings) -> ClassChanges:
    """A row that has a key is that pupil."""
    with_keys, renamed = _with_keys(rows, known, rulings)
    pupils = _with_entrants(with_keys, known)
    before = {pupil.key: pupil for pupil in known.listed}
    keys = {pupil.key for pupil in pupils}
    entrants = {pupil.entrant for pupil in pupils}
    return ClassChanges(
        pupils,
        added=[pupil for pupil in pupils if pupil.key not in before],
        changed=[(before[pupil.key], pupil) for pupil in pupils if before.get(pupil.key, pupil) != pupil],
        removed=[pupil for pupil in known.listed if pupil.key not in keys],
        left_behind=[
            entrant
            for entrant in known.entrants
            if entrant.is_listed and entrant.key in known.with_versions and entrant.key not in entrants
        ],
        renamed=[(before[key], pupils[place]) for place, key in sorted(renamed.items())],
    )


def _with_keys(rows: Sequence[Pupil], known: Known, rulings: Rulings) -> tuple[list[Pupil], dict[int, int]]:
    """The rows with their keys; and by its place, each row that has a listed pupil's id under another name.

    The name counts before the id, since a class hands its ids on when it is numbered again or a pupil leaves.
    """
    names = _plain_names(rows, [*known.listed, *known.former])
    keys = {place: row.key for place, row in enumerate(rows) if row.key != NO_KEY}

    def matches(candidates: Sequence[Pupil], trait: Callable[[Pupil], Hashable]) -> dict[int, int]:
        taken = set(keys.values())
        new = _unique((trait(row), place) for place, row in enumerate(rows) if place not in keys)
        old = _unique((trait(pupil), pupil.key) for pupil in candidates if pupil.key not in taken)
        return {place: old[value] for value, place in new.items() if value in old}

    keys |= matches(known.listed, lambda pupil: (pupil.id, names[pupil.name]))
    keys |= matches(known.former, lambda pupil: (pupil.id, names[pupil.name]))
    keys |= matches(known.listed, lambda pupil: (id_key(pupil.id), names[pupil.name]))
    keys |= matches(known.listed, lambda pupil: names[pupil.name])
    keys |= matches(known.former, lambda pupil: (id_key(pupil.id), names[pupil.name]))
    renamed = matches(known.listed, lambda pupil: id_key(pupil.id)) | matches(known.listed, lambda pupil: pupil.id)
    listed = {pupil.key: pupil for pupil in known.listed}
    for place, key in renamed.items():
        if rulings.get((key, rows[place].name), _seems_the_same(listed[key], rows[place])):
            keys[place] = key
    keys |= matches([pupil for pupil in known.former if pupil.name == pupil.id], lambda pupil: pupil.id)
    unused = count(1 + max((pupil.key for pupil in (*known.listed, *known.former)), default=NO_KEY))
    return [replace(row, key=keys.get(place) or next(unused)) for place, row in enumerate(rows)], renamed


def _seems_the_same(old: Pupil, new: Pupil) -> bool:
    """In a list without names, the id stands for the name."""
    return old.name == old.id or new.name == new.id or is_corrected_name(old.name, new.name)


def _plain_names(rows: Sequence[Pupil], known: Sequence[Pupil]) -> dict[str, str]:
    """For each name, what is equal in all its spellings. A row's `Lee, Ann` counts as the `Ann Lee` who is known."""
    index = RosterIndex([Student(name) for name in {pupil.name for pupil in known}])
    names = {}
    for name in {pupil.name for pupil in (*rows, *known)}:
        alike = {"".join(name_words(student.name)) for student in index.with_name(name)}
        names[name] = alike.pop() if len(alike) == 1 else "".join(name_words(name)) or name
    return names


def _unique(pairs: Iterable[tuple[Hashable, int]]) -> dict[Hashable, int]:
    """The values that only one holder has, each with its holder."""
    holders = defaultdict(list)
    for value, holder in pairs:
        holders[value].append(holder)
    return {value: found[0] for value, found in holders.items() if len(found) == 1}


class _Group(NamedTuple):
    """The pupils of the new list who share an entry."""

    name: str
    is_team: bool
    members: frozenset[int]


def _with_entrants(pupils: list[Pupil], known: Known) -> list[Pupil]:
    members = by_entrant_name(pupils)
    groups = [_Group(name, bool(some[0].team), frozenset(each.key for each in some)) for name, some in members.items()]

    # Those with versions choose first, so a team whose name is corrected row by row ends up with its work.
    with_versions = [entrant for entrant in known.entrants if entrant.key in known.with_versions]
    without = [entrant for entrant in known.entrants if entrant.key not in known.with_versions]
    keys: dict[str, int] = {}
    for entrants in (with_versions, without):
        for is_same in (_kept_its_name, _kept_its_members, _kept_most_of_a_team):
            _pair_up(groups, entrants, is_same, keys)
    unused = count(1 + max((entrant.key for entrant in known.entrants), default=NO_KEY))
    keys |= {group.name: next(unused) for group in groups if group.name not in keys}
    entrant_of = {member: keys[group.name] for group in groups for member in group.members}
    return [replace(pupil, entrant=entrant_of[pupil.key]) for pupil in pupils]


def _pair_up(
    groups: list[_Group], entrants: list[Entrant], is_same: Callable[[_Group, Entrant], bool], keys: dict[str, int]
) -> None:
    """Add to `keys`, by a group's name, the entrant that it is."""
    by_member: dict[int, list[Entrant]] = defaultdict(list)
    for entrant in entrants:
        for member in entrant.members:
            by_member[member].append(entrant)
    taken = set(keys.values())
    for group in groups:
        if group.name in keys:
            continue
        near = {entrant for member in group.members for entrant in by_member[member]}
        same = [entrant for entrant in near if entrant.key not in taken and is_same(group, entrant)]
        if same:
            keys[group.name] = max(same, key=lambda entrant: (entrant.is_listed, entrant.key)).key
            taken.add(keys[group.name])


def _kept_its_name(group: _Group, entrant: Entrant) -> bool:
    """The same name with only other pupils is another entrant, who must not see this one's code."""
    has_same_name = (group.name.casefold(), group.is_team) == (entrant.name.casefold(), entrant.is_team)
    return has_same_name and bool(group.members & entrant.members)


def _kept_its_members(group: _Group, entrant: Entrant) -> bool:
    return group.members == entrant.members and (entrant.is_listed or group.is_team == entrant.is_team)


def _kept_most_of_a_team(group: _Group, entrant: Entrant) -> bool:
    are_teams = group.is_team and entrant.is_team and entrant.is_listed
    return are_teams and 2 * len(group.members & entrant.members) > len(entrant.members)
