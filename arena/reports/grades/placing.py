"""Finds each student's row in a course site's sheet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from arena.entries.courses.sites import CANVAS, MOODLE
from arena.entries.roster.matching import RosterIndex, id_key, names_overlap
from arena.entries.roster.sheets import cell
from arena.entries.roster.students import Student, Submission
from arena.reports.grades.sheets import Gradebook

_SHORTEST_SURE_NUMBER = 5  # digits. A seat number may equal another student's id by chance.


class Evidence(Enum):
    """What ties a student to a row, the surest first."""

    DOWNLOAD = auto()
    ID_AND_NAME = auto()
    LONG_ID = auto()
    NAME = auto()
    SHORT_ID = auto()


@dataclass(frozen=True)
class Grade:
    student: Student
    submission: Submission
    bot: str  # empty for a student who did not play
    score: float


@dataclass(frozen=True)
class Placement:
    grades: dict[int, list[Grade]]  # by row
    evidence: dict[int, Evidence]  # by row
    unclear_rows: set[int]  # each fits several students, or one who fits several rows
    strangers: list[Grade]  # who fit no row


def placed(grades: Sequence[Grade], book: Gradebook, target: int, roster: Sequence[Student]) -> Placement:
    """A row that surer evidence gave to one student is closed to all others."""
    rows = _Rows(book, target, roster)
    waiting = {grade: rows.fitting(grade) for grade in grades}
    grades_of: dict[int, list[Grade]] = defaultdict(list)
    evidence_of: dict[int, Evidence] = {}
    unclear: dict[Grade, list[int]] = {}
    for evidence in Evidence:
        owners = {number: found[0].student.person for number, found in grades_of.items()}
        claims = defaultdict(list)
        for grade, fitting in waiting.items():
            person = grade.student.person
            numbers = [each for each in fitting.get(evidence, []) if owners.get(each, person) == person]
            if len(numbers) > 1 and evidence is not Evidence.DOWNLOAD:  # which gives a team all its rows
                unclear[grade] = numbers
                continue
            for number in numbers:
                claims[number].append(grade)
        for number, claimants in claims.items():
            if len({grade.student.person for grade in claimants}) > 1 and evidence is not Evidence.DOWNLOAD:
                unclear |= {grade: [number] for grade in claimants}
                continue
            grades_of[number] += claimants
            evidence_of.setdefault(number, evidence)
            for grade in claimants:
                waiting.pop(grade, None)
    unclear_rows = {number for grade in waiting for number in unclear.get(grade, [])} - grades_of.keys()
    strangers = [grade for grade in waiting if unclear_rows.isdisjoint(unclear.get(grade, []))]
    return Placement(dict(grades_of), evidence_of, unclear_rows, strangers)


class _Rows:
    def __init__(self, book: Gradebook, target: int, roster: Sequence[Student]) -> None:
        self._book = book
        self._on_roster = {student.person for student in roster}
        self._by_name = RosterIndex([Student(book.name(number), str(number)) for number in book.students])
        id_columns = book.id_columns(target)
        self._by_id = self._index(id_columns)
        named = [(student, rows[0]) for student in roster if len(rows := self._named(student)) == 1]
        self._by_short_id = self._index([column for column in id_columns if self._may_hold_ids_of(named, column)])

    def fitting(self, grade: Grade) -> dict[Evidence, list[int]]:
        student = grade.student
        if (numbers := self._book.rows_by_download(student, grade.submission)) is not None:
            return {Evidence.DOWNLOAD: numbers}
        # The number that one site gave a student means nothing in another sheet.
        is_sites_number = grade.submission.site in (CANVAS, MOODLE) and student.person not in self._on_roster
        is_short = student.id.isdigit() and len(student.id) < _SHORTEST_SURE_NUMBER
        index = self._by_short_id if is_short else self._by_id
        by_id = [] if is_sites_number else index.get(id_key(student.id), [])
        # An id may be one student's ID and another's SIS User ID.
        by_id = [number for number in by_id if names_overlap(self._book.name(number), student.name)] or by_id
        by_name = self._named(student)
        return {
            Evidence.ID_AND_NAME: [number for number in by_id if number in by_name],
            Evidence.SHORT_ID if is_short else Evidence.LONG_ID: by_id,
            Evidence.NAME: by_name,
        }

    def _index(self, columns: list[int]) -> dict[str, list[int]]:
        return self._book.index(lambda row: [id_key(cell(row, column)) for column in columns])

    def _named(self, student: Student) -> list[int]:
        return [int(row.id) for row in self._by_name.with_name(student.name)]

    def _may_hold_ids_of(self, named: list[tuple[Student, int]], column: int) -> bool:
        """A column does not hold the roster's ids if most students who are found by name have other ids there."""
        agreements = []
        for student, number in named:
            if text := cell(self._book.students[number], column):
                agreements.append(id_key(text) == id_key(student.id))
        return agreements.count(True) >= agreements.count(False)
