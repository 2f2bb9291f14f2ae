"""The record of one final. It is made when the final starts, and gains its places when the matches have ended."""

from dataclasses import dataclass, field

from arena.contest.contestants import Contestant
from arena.contest.runs import Placing, Table
from arena.text.language import _


@dataclass(frozen=True)
class Basis:
    """All that a final's grades rest on. The final is out of date when today's differs."""

    entries: dict[int, str]  # the digest of each entrant's, excluded or not
    other_bots: str  # a digest of the files that the config names besides
    class_list: str
    excluded: list[int]
    config: str  # with the files of its games


@dataclass(frozen=True)
class Final:
    number: int
    name: str  # as the teacher typed it, or empty
    began: float
    deadline: float | None  # an entry that came after it is late
    contestants: list[Contestant]
    rule_sets: list[str]  # those with matches
    bot_lines: list[str]
    game_files: list[str]  # from the contest's folder
    basis: Basis
    finished: float = 0  # until the matches have ended
    table: Table = field(default_factory=Table)
    notices: dict[str, list[str]] = field(default_factory=dict)  # by language
    is_revealed: bool = False
    was_shown: bool = False  # pupils may know its rule sets

    @property
    def title(self) -> str:
        return self.name or _("Final {number}", number=self.number)

    def placing_of(self, pupil: int) -> Placing | None:
        names = [each.name for each in self.contestants if each.entry and pupil in (own.key for own in each.pupils)]
        return next((row for row in self.table.rows if row.bot in names), None)
