"""Tells who is who in a new class list, so that a corrected id, name or team loses nothing."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from arena.contest.class_list import NO_KEY, Pupil
from arena.entries.roster.matching import RosterIndex, id_key, name_words
from arena.entries.roster.students import Student


@dataclass(frozen=True)
class Entrant:
    """A team, or a pupil who has none."""

    key: int
    name: str  # of its folder in `entries/`, and of its bot in a run
    title: str  # the team's name, or the pupil's
    alias: str
    is_team: bool
    members: frozenset[int]  # when it was last on the class list
    is_listed: bool
    chosen: int | None  # None while the latest version is the entry
    extension: float | None  # its own deadline
    excluded: bool

    @property
    def address(self) -> str:
        """Its name in the teacher's addresses. Once it has left, another may take the plain name."""
        return self.name if self.is_listed else f"{self.name}~{self.key}"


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


def identify(rows: Sequence[Pupil], known: Known) -> ClassChanges:
    """A row that has a key is that pupil."""
    pupils = _with_entrants(_with_keys(rows, known), known)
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
    )


def _with_keys(rows: Sequence[Pupil], known: Known) -> list[Pupil]:
    """The name counts before the id, since a class that is numbered again hands its ids on to others.

    So does a school, once a pupil has left. Their id alone is enough only if no name is known.
    """
    names = _plain_names(rows, [*known.listed, *known.former])
    nameless = [pupil for pupil in known.former if pupil.name == pupil.id]
    tests: list[tuple[Sequence[Pupil], Callable[[Pupil], Hashable]]] = [
        (known.listed, lambda pupil: (pupil.id, names[pupil.name])),
        (known.former, lambda pupil: (pupil.id, names[pupil.name])),
        (known.listed, lambda pupil: (id_key(pupil.id), names[pupil.name])),
        (known.listed, lambda pupil: names[pupil.name]),
        (known.listed, lambda pupil: pupil.id),
        (known.listed, lambda pupil: id_key(pupil.id)),
        (known.former, lambda pupil: (id_key(pupil.id), names[pupil.name])),
        (nameless, lambda pupil: pupil.id),
    ]
    keys = {place: row.key for place, row in enumerate(rows) if row.key != NO_KEY}
    for candidates, trait in tests:
        taken = set(keys.values())
        new = _unique((trait(row), place) for place, row in enumerate(rows) if place not in keys)
        old = _unique((trait(pupil), pupil.key) for pupil in candidates if pupil.key not in taken)
        keys |= {place: old[value] for value, place in new.items() if value in old}
    unused = count(1 + max((pupil.key for pupil in (*known.listed, *known.former)), default=NO_KEY))
    return [replace(row, key=keys.get(place) or next(unused)) for place, row in enumerate(rows)]


def _plain_names(rows: Sequence[Pupil], known: Sequence[Pupil]) -> dict[str, str]:
    """For each name, what is equal in all its spellings. A row's `Lee, Ann` counts as the `Ann Lee` who is known."""
    index = RosterIndex([Student(name) for name in {pupil.name for pupil in known}])
    names = {}
    for name in {pupil.name for pupil in (*rows, *known)}:
        alike = {"".join(name_words(student.name)) for student in index.with_name(name)}
        names[name] = alike.pop() if len(alike) == 1 else "".join(name_words(name)) or name
    return names


def _unique(pairs: Iterable[tuple[Hashable, int]]) -> dict[Hashable, int]:
    """Those values that only one has."""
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
    members = defaultdict(list)
    for pupil in pupils:
        members[pupil.entrant_name].append(pupil)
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
    return [replace(pupil, entrant=keys[pupil.entrant_name]) for pupil in pupils]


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
