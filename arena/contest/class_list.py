"""The pupils, as `roster.csv` lists them."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from arena.config.tournament import Config
from arena.contest.codes import TEACHER_ID
from arena.entries.lineup import LONGEST_NAME
from arena.entries.roster import class_list as roster
from arena.entries.roster.students import Student
from arena.entries.source.archives import is_clutter
from arena.errors import ArenaError
from arena.files import file_name
from arena.text.language import _

MOST_PUPILS = 2_000
NO_KEY = 0  # of a row that has not been told from the known pupils yet


@dataclass(frozen=True)
class Pupil:
    id: str
    name: str
    team: str = ""
    key: int = NO_KEY  # stays the same when all of the above change
    entrant: int = NO_KEY  # the key of their team, or of their own entrant

    @property
    def entrant_name(self) -> str:
        """That of their folder in `entries/`, and of their bot in a run."""
        return file_name(self.team or self.id)


class ClassList:
    def __init__(self, pupils: Sequence[Pupil] = ()) -> None:
        self.pupils = {pupil.id: pupil for pupil in pupils}
        self.by_key = {pupil.key: pupil for pupil in pupils}
        members = defaultdict(list)
        for pupil in pupils:
            members[pupil.entrant].append(pupil)
        self.members: dict[int, list[Pupil]] = dict(members)  # by entrant

    @property
    def digest(self) -> str:
        """Changes when an id, a name or a team does, and not with the order of the rows."""
        rows = sorted((pupil.id, pupil.name, pupil.team) for pupil in self.pupils.values())
        return hashlib.sha256(ascii(rows).encode()).hexdigest()


def read_class_list(content: bytes, source: str, config: Config) -> list[Pupil]:
    return pupils_of(roster.parse_roster(content, source, config.encoding), config)


def pupils_of(students: Sequence[Student], config: Config) -> list[Pupil]:
    """With no keys."""
    pupils = [Pupil(student.id, student.name, student.team) for student in students]
    if len(pupils) > MOST_PUPILS:
        raise ArenaError(_("The class list is past the limit of {most:,} pupils.", most=MOST_PUPILS))
    _check_entrants(pupils, config)
    return pupils


def roster_bytes(pupils: Sequence[Pupil]) -> bytes:
    return roster.roster_bytes(Student(pupil.name, pupil.id, team=pupil.team) for pupil in pupils)


def _check_entrants(pupils: list[Pupil], config: Config) -> None:
    """Each must be able to have a folder in `entries/`, and a name in a tournament, of its own."""
    other_bots = {(line.name or line.use).casefold() for line in config.bots}
    first_with: dict[str, Pupil] = {}
    for pupil in pupils:
        typed = pupil.team or pupil.id
        if pupil.id.casefold() == TEACHER_ID:
            raise ArenaError(_("The id 'teacher' is for the teacher's own code. Give this pupil another id."))
        if len(pupil.entrant_name) > LONGEST_NAME:
            raise ArenaError(_("'{name}' is too long for an id or a team. Shorten it.", name=typed))
        if is_clutter(pupil.entrant_name) or pupil.entrant_name.casefold() in other_bots:
            raise ArenaError(_("'{name}' has another meaning here, and cannot be an id or a team.", name=typed))
        first = first_with.setdefault(pupil.entrant_name.casefold(), pupil)
        if first is not pupil and not (pupil.team and pupil.team == first.team):
            raise ArenaError(
                _(
                    "'{one}' and '{other}' would share an entry, but are not one team. Change one of them.",
                    one=first.team or first.id,
                    other=typed,
                )
            )
