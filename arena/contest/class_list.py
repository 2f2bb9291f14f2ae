"""The pupils, as `roster.csv` lists them."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from arena.config.tournament import Config
from arena.contest.codes import TEACHER
from arena.entries.lineup import LONGEST_NAME
from arena.entries.roster.class_list import parse_roster
from arena.entries.source.archives import is_clutter
from arena.errors import ArenaError
from arena.files import file_name
from arena.text.language import _

MOST_PUPILS = 2_000


@dataclass(frozen=True)
class Pupil:
    id: str
    name: str
    team: str = ""

    @property
    def entrant(self) -> str:
        return file_name(self.team or self.id)


class ClassList:
    def __init__(self, pupils: Sequence[Pupil] = ()) -> None:
        self.pupils = {pupil.id: pupil for pupil in pupils}
        members = defaultdict(list)
        for pupil in pupils:
            members[pupil.entrant].append(pupil)
        self.members: dict[str, list[Pupil]] = dict(members)  # by entrant

    def title(self, entrant: str) -> str:
        """The team's name, or the pupil's."""
        if entrant not in self.members:
            return entrant
        pupil = self.members[entrant][0]
        return pupil.team or pupil.name or pupil.id


def read_class_list(content: bytes, source: str, config: Config) -> ClassList:
    pupils = [Pupil(row.id, row.name, row.team) for row in parse_roster(content, source, config.encoding)]
    if len(pupils) > MOST_PUPILS:
        raise ArenaError(_("The class list is past the limit of {most:,} pupils.", most=MOST_PUPILS))
    _check_entrants(pupils, config)
    return ClassList(pupils)


def roster_bytes(pupils: Sequence[Pupil]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([("id", "name", "team"), *((pupil.id, pupil.name, pupil.team) for pupil in pupils)])
    content = text.getvalue()
    return content.encode("utf-8" if content.isascii() else "utf-8-sig")


def _check_entrants(pupils: list[Pupil], config: Config) -> None:
    """Each must be able to have a folder in `entries/`, and a name in a tournament, of its own."""
    other_bots = {(line.name or line.use).casefold() for line in config.bots}
    first_with: dict[str, Pupil] = {}
    for pupil in pupils:
        typed = pupil.team or pupil.id
        if pupil.id.casefold() == TEACHER:
            raise ArenaError(_("The id 'teacher' is for the teacher's own code. Give this pupil another id."))
        if len(pupil.entrant) > LONGEST_NAME:
            raise ArenaError(_("'{name}' is too long for an id or a team. Shorten it.", name=typed))
        if is_clutter(pupil.entrant) or pupil.entrant.casefold() in other_bots:
            raise ArenaError(_("'{name}' has another meaning here, and cannot be an id or a team.", name=typed))
        first = first_with.setdefault(pupil.entrant.casefold(), pupil)
        if first is not pupil and not (pupil.team and pupil.team == first.team):
            raise ArenaError(
                _(
                    "'{one}' and '{other}' would share an entry, but are not one team. Change one of them.",
                    one=first.team or first.id,
                    other=typed,
                )
            )
