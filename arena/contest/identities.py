"""Tells who is who in a new class list, so that a corrected id, name or team loses nothing."""

import time
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from arena.contest.class_list import NO_KEY, Pupil, by_entrant_name
from arena.entries.grouping import grouped, indexed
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
    has_versions: bool
    common_deadline: float | None

    @property
    def deadline(self) -> float | None:
        """The moment until which it may change its entry."""
        return self.common_deadline and max(self.common_deadline, self.extension or 0)

    @property
    def is_open(self) -> bool:
        return self.deadline is None or time.time() <= self.deadline


class ClassChanges(NamedTuple):
    pupils: list[Pupil]  # the new list, with keys
    added: list[Pupil]
    changed: list[tuple[Pupil, Pupil]]  # before and after
    removed: list[Pupil]
    left_behind: list[Entrant]  # these have versions, and are nobody's any more
    renamed: list[tuple[Pupil, Pupil]]  # a pupil, and the row that has their id with another name. It may be a newcomer
    namesakes: list[tuple[Pupil, list[Pupil]]]  # a row, and the pupils of its name who have been numbered again
    undecided: list[Pupil]  # the rows of `namesakes` on which the teacher has yet to rule


# By a row's id and name: the key of the pupil who the teacher says it is, or `NO_KEY` for a newcomer.
Rulings = Mapping[tuple[str, str], int]


def identify(
    rows: Sequence[Pupil], listed: list[Pupil], former: list[Pupil], entrants: list[Entrant], rulings: Rulings
) -> ClassChanges:
    """A row that has a key is that pupil. The others are matched by their names and ids.

    The name counts before the id, since a class hands its ids on when it is numbered again or a pupil leaves.
    """
    before = {pupil.key: pupil for pupil in listed}
    names = _plain_names(rows, listed + former)
    keys = {place: row.key for place, row in enumerate(rows) if row.key != NO_KEY}

    def matches(candidates: Sequence[Pupil], trait: Callable[[Pupil], Hashable]) -> dict[int, int]:
        taken = set(keys.values())
        new = _unique((trait(row), place) for place, row in enumerate(rows) if place not in keys)
        old = _unique((trait(pupil), pupil.key) for pupil in candidates if pupil.key not in taken)
        return {place: old[value] for value, place in new.items() if value in old}

    namesakes = _renumbered_namesakes(rows, listed, names)
    leavers = {(pupil.id, names[pupil.name]): pupil.key for pupil in former}
    undecided = []
    for place, candidates in namesakes.items():
        row = rows[place]
        ruling = rulings.get((row.id, row.name))
        if ruling and ruling in {pupil.key for pupil in candidates} - set(keys.values()):
            keys[place] = ruling
        elif ruling == NO_KEY:  # none of them, so a leaver who returns, or a newcomer
            keys[place] = leavers.get((row.id, names[row.name]), NO_KEY)
        else:
            keys[place] = NO_KEY
            undecided.append(place)
    keys |= matches(listed, lambda pupil: (pupil.id, names[pupil.name]))
    keys |= matches(former, lambda pupil: (pupil.id, names[pupil.name]))
    keys |= matches(listed, lambda pupil: (id_key(pupil.id), names[pupil.name]))
    keys |= matches(listed, lambda pupil: names[pupil.name])
    keys |= matches(former, lambda pupil: (id_key(pupil.id), names[pupil.name]))
    renamed = matches(listed, lambda pupil: id_key(pupil.id)) | matches(listed, lambda pupil: pupil.id)
    for place, key in renamed.items():
        guess = key if _seems_the_same(before[key], rows[place]) else NO_KEY
        if rulings.get((rows[place].id, rows[place].name), guess) == key:
            keys[place] = key
    keys |= matches([pupil for pupil in former if pupil.name == pupil.id], lambda pupil: pupil.id)

    unused = count(1 + max((pupil.key for pupil in listed + former), default=NO_KEY))
    with_keys = [replace(row, key=keys.get(place) or next(unused)) for place, row in enumerate(rows)]
    pupils = _with_entrants(with_keys, entrants)
    staying, playing = set(keys.values()), {pupil.entrant for pupil in pupils}
    return ClassChanges(
        pupils,
        added=[pupil for pupil in pupils if pupil.key not in before],
        changed=[(before[pupil.key], pupil) for pupil in pupils if before.get(pupil.key, pupil) != pupil],
        removed=[pupil for pupil in listed if pupil.key not in staying],
        left_behind=[each for each in entrants if each.is_listed and each.has_versions and each.key not in playing],
        renamed=[(before[key], pupils[place]) for place, key in sorted(renamed.items())],
        namesakes=[(pupils[place], candidates) for place, candidates in namesakes.items()],
        undecided=[pupils[place] for place in undecided],
    )


def _renumbered_namesakes(rows: Sequence[Pupil], listed: list[Pupil], names: dict[str, str]) -> dict[int, list[Pupil]]:
    """By its place, each row whose id cannot tell which pupil of its name it is, with those pupils.

    If two namesakes had 1 and 2, and now have 2 and 5, then either 1 became 5, or 1 became 2 and 2 became 5.
    """
    old_pupils = grouped(listed, lambda pupil: names[pupil.name])
    new_places = grouped(range(len(rows)), lambda place: names[rows[place].name])
    found: dict[int, list[Pupil]] = {}
    for name, places in new_places.items():
        old_ids = {id_key(pupil.id) for pupil in old_pupils.get(name, [])}
        new_ids = {id_key(rows[place].id) for place in places}
        if old_ids - new_ids and new_ids - old_ids and max(len(old_ids), len(new_ids)) > 1:
            found |= {place: old_pupils[name] for place in places if rows[place].key == NO_KEY}
    return found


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
    return dict(same[0] for same in grouped(pairs, lambda pair: pair[0]).values() if len(same) == 1)


class _Group(NamedTuple):
    """The pupils of the new list who share an entry."""

    name: str
    is_team: bool
    members: frozenset[int]


def _with_entrants(pupils: list[Pupil], known: list[Entrant]) -> list[Pupil]:
    members = by_entrant_name(pupils)
    groups = [_Group(name, bool(some[0].team), frozenset(each.key for each in some)) for name, some in members.items()]

    # Those with versions choose first, so a team whose name is corrected row by row ends up with its work.
    with_versions = [entrant for entrant in known if entrant.has_versions]
    without = [entrant for entrant in known if not entrant.has_versions]
    keys: dict[str, int] = {}
    for entrants in (with_versions, without):
        for is_same in (_kept_its_name, _kept_its_members, _kept_most_of_a_team):
            _pair_up(groups, entrants, is_same, keys)
    unused = count(1 + max((entrant.key for entrant in known), default=NO_KEY))
    keys |= {group.name: next(unused) for group in groups if group.name not in keys}
    entrant_of = {member: keys[group.name] for group in groups for member in group.members}
    return [replace(pupil, entrant=entrant_of[pupil.key]) for pupil in pupils]


def _pair_up(
    groups: list[_Group], entrants: list[Entrant], is_same: Callable[[_Group, Entrant], bool], keys: dict[str, int]
) -> None:
    """Add to `keys`, by a group's name, the entrant that it is."""
    by_member = indexed(entrants, lambda entrant: entrant.members)
    taken = set(keys.values())
    for group in groups:
        if group.name in keys:
            continue
        near = {entrant for member in group.members for entrant in by_member.get(member, [])}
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
