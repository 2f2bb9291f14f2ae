"""The pupils, as `roster.csv` lists them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from arena.config.tournament import Config
from arena.contest.folder import digest_of
from arena.entries.grouping import grouped
from arena.entries.lineup import LONGEST_NAME
from arena.entries.roster.class_list import parse_roster
from arena.entries.roster.sheets import Sheet, as_cell, folded
from arena.entries.roster.students import Student
from arena.entries.source.archives import is_clutter
from arena.errors import ArenaError
from arena.files import file_name
from arena.text.language import _

MOST_PUPILS = 2_000
TEACHER_ID = "teacher"
NO_KEY = 0  # of a row that has not been told from the known pupils yet


@dataclass(frozen=True)
class Pupil:
    id: str
    name: str
    team: str = ""
    key: int = NO_KEY  # stays the same when all of the above change
    entrant: int = NO_KEY  # the key of their team, or of their own entrant


class ClassList:
    def __init__(self, pupils: Sequence[Pupil] = ()) -> None:
        self.pupils = {pupil.id: pupil for pupil in pupils}
        self.by_key = {pupil.key: pupil for pupil in pupils}
        self.members = grouped(pupils, lambda pupil: pupil.entrant)

    def relabelled(self, pupil: Pupil) -> Pupil:
        """Give a pupil of an earlier list today's id and name. A leaver gets no id if another pupil has it by now."""
        if now := self.by_key.get(pupil.key):
            return replace(pupil, id=now.id, name=now.name)
        return replace(pupil, id="") if pupil.id in self.pupils else pupil

    @property
    def digest(self) -> str:
        """The digest changes when an id, a name or a team does, but not with the order of the rows."""
        return digest_of(sorted((pupil.id, pupil.name, pupil.team) for pupil in self.pupils.values()))


def by_entrant_name(pupils: Sequence[Pupil]) -> dict[str, list[Pupil]]:
    """Those who share an entry, by the name of its bot: the team or the id. An id that a team has too gains a name."""
    teams = {pupil.team.casefold() for pupil in pupils}
    members = defaultdict(list)
    for pupil in pupils:
        own_name = f"{pupil.id} {pupil.name}"[:LONGEST_NAME].strip() if pupil.id.casefold() in teams else pupil.id
        members[pupil.team or own_name].append(pupil)
    return dict(members)


def entrant_titles(members_of: Mapping[str, list[Pupil]]) -> dict[str, str]:
    """What the teacher sees of each: the team or the name, with the members or the id if that would not say who."""
    plain = {name: members[0].team or members[0].name for name, members in members_of.items()}
    uses = Counter(map(folded, plain.values()))
    titles = {}
    for name, members in members_of.items():
        title = plain[name]
        who = ", ".join(pupil.name if pupil.team else pupil.id for pupil in members)
        says_who = uses[folded(title)] == 1 and (any(map(str.isalpha, title)) or who == title)
        titles[name] = title if says_who else f"{title} ({who})"
    return titles


def read_class_list(content: bytes, source: str, config: Config) -> list[Pupil]:
    return pupils_of(parse_roster(content, source, config.encoding), config)


def pupils_of(students: Sequence[Student], config: Config) -> list[Pupil]:
    """The pupils have no keys yet."""
    pupils = [Pupil(student.id, student.name, student.team) for student in students]
    if len(pupils) > MOST_PUPILS:
        raise ArenaError(_("The class list is past the limit of {most:,} pupils.", most=MOST_PUPILS))
    _check_entrants(pupils, config)
    return pupils


def roster_bytes(pupils: Sequence[Pupil]) -> bytes:
    """Write the list as CSV whose cells stay text in a spreadsheet, and read back the same."""
    rows = [[as_cell(text) for text in (pupil.id, pupil.name, pupil.team)] for pupil in pupils]
    is_ascii = all(text.isascii() for row in rows for text in row)
    return Sheet([["id", "name", "team"], *rows], encoding="utf-8" if is_ascii else "utf-8-sig").to_bytes()


def _check_entrants(pupils: list[Pupil], config: Config) -> None:
    """Each entrant needs a folder in `entries/`, and a name in a tournament, of its own."""
    other_bots = {(line.name or line.use).casefold() for line in config.bots}
    first_with: dict[str, Pupil] = {}
    for name, members in by_entrant_name(pupils).items():
        if len(name) > LONGEST_NAME:
            raise ArenaError(_("'{name}' is too long for an id or a team. Shorten it.", name=name))
        if is_clutter(file_name(name)) or name.casefold() in other_bots:
            raise ArenaError(_("'{name}' has another meaning here, and cannot be an id or a team.", name=name))
        for pupil in members:
            if pupil.id.casefold() == TEACHER_ID:
                raise ArenaError(_("The id 'teacher' is for the teacher's own code. Give this pupil another id."))
            first = first_with.setdefault(name.casefold(), pupil)
            if first is not pupil and not (pupil.team and pupil.team == first.team):
                raise ArenaError(
                    _(
                        "'{one}' and '{other}' would share an entry, but are not one team. Change one of them.",
                        one=first.name,
                        other=pupil.name,
                    )
                )
