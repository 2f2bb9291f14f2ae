"""Who takes part in a run, and with which version. These values stay true when the class list changes."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.contest.class_list import Pupil
from arena.contest.versions import EnteredVersion
from arena.entries.register import Owners, Register
from arena.entries.roster.students import Student


@dataclass(frozen=True)
class Contestant:
    """A team, or a pupil who has none."""

    name: str  # of its bot
    title: str
    alias: str
    pupils: list[Pupil]
    entry: EnteredVersion | None  # None if it is excluded, or has handed in nothing
    excluded: bool

    @property
    def students(self) -> tuple[Student, ...]:
        late, extension = (self.entry.is_late, self.entry.under_extension) if self.entry else (False, False)
        return tuple(
            Student(pupil.name, pupil.id, late, pupil.team, extension=extension, excluded=self.excluded)
            for pupil in self.pupils
        )


def register_of(contestants: Sequence[Contestant]) -> Register:
    owners = {each.name: Owners(each.alias, each.students) for each in contestants if each.entry}
    return Register(tuple(student for each in contestants for student in each.students), owners)
