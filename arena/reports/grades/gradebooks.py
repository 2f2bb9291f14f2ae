"""Fills one column of the sheet that a teacher downloaded from Canvas or Moodle."""

import math
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from arena.entries.courses.sites import CANVAS, MOODLE
from arena.entries.roster.matching import id_key, name_keys, names_overlap
from arena.entries.roster.sheets import Rows, Sheet, cell, folded, parse_sheet
from arena.entries.roster.students import Student, Submission
from arena.errors import ArenaError, suggest
from arena.reports.grades.table import marked_students
from arena.standings.tables import Standings
from arena.text.language import _, plural

MOST_POINTS = 1_000_000

_CANVAS_IDS = ("id", "sis user id", "sis login id")
_CANVAS_FIXED = ("student", "lastname", "firstname", *_CANVAS_IDS, "integration id", "root account", "section")
_PARTICIPANT = re.compile(r"\D+\d{1,20}")  # `Participant 11` or `Teilnehmer/in11`
_CANVAS_NUMBER = re.compile(r" \(\d+\)$")  # after an assignment's title

Row = list[str]


@dataclass(frozen=True)
class _Grade:
    student: Student
    submission: Submission
    bot: str
    score: float


def filled_gradebook(
    standings: Standings, content: bytes, file: str, column: str, points: float = 100
) -> tuple[bytes, list[str]]:
    """The sheet with each score scaled to `points`, and notices about who was not found. `file` is for messages."""
    if not 0 < points <= MOST_POINTS:
        raise ArenaError(_("The points must be above 0 and at most {most:,}.", most=MOST_POINTS))
    book = _read(content, file)
    target = book.column(column, file)
    found = defaultdict(list)
    strangers = []
    for mark in _marks(standings):
        numbers = book.rows_of(mark)
        for number in numbers:
            found[number].append(mark)
        if not numbers:
            strangers.append(_label(mark.student.name, mark.student.id))
    if not found:
        raise ArenaError(
            _(
                "Nobody in {file} has the id of an entry, such as {names:or 3}. Use the sheet of the same course and "
                "assignment as the download, or give the config a roster with the sheet's ids.",
                file=file,
                names=strangers,
            )
        )

    notices = book.points_notices(target, points)
    filled = 0
    for number, marks in sorted(found.items()):
        bots = sorted({mark.bot for mark in marks})
        if len(bots) > 1:
            label = book.label(number)
            notices.append(_("{name} has several entries, {bots:and}, and is left as before.", name=label, bots=bots))
            continue
        book.fill(number, target, marks[0].score * points / 100)
        filled += 1
        if book.seems_another_student(number, marks[0]):
            notices.append(
                _(
                    "Check {name}: by id they get the mark of {other}.",
                    name=book.label(number),
                    other=marks[0].student.name,
                )
            )
    if strangers:
        notices.append(_("Not in {file}, so not marked: {names:and 2000}.", file=file, names=strangers))
    if absent := [book.label(number) for number in book.students if number not in found]:
        notices.append(_("No entry, so left as before: {names:and 2000}.", names=absent))
    notices.append(plural("Filled in {count:,} mark.", "Filled in {count:,} marks.", count=filled))
    return book.sheet.to_bytes(), notices


def _marks(standings: Standings) -> Iterator[_Grade]:
    scores = dict(zip(standings.leaderboard["bot"], standings.leaderboard["score"], strict=True))
    students_of = marked_students(standings.manifest)
    if not students_of:
        raise ArenaError(_("Only bundled bots played, so there are no marks. Add the entries to the config's bots."))
    if any(math.isnan(scores[bot]) for bot in students_of):
        raise ArenaError(
            _(
                "These results hold no scores. Run the tournament again, "
                "with rules and starts in which some moves win and others lose."
            )
        )
    for entrant in standings.manifest.bots:
        for student in students_of.get(entrant.name, ()):
            yield _Grade(student, entrant.submission, entrant.name, scores[entrant.name])


def _label(name: str, student_id: str) -> str:
    return _("{name} ({id})", name=name, id=student_id) if name and student_id else name or student_id


def _read(content: bytes, file: str) -> "_Gradebook":
    try:
        if sheet := parse_sheet(content, file, _canvas_header):
            return _CanvasGradebook(sheet)
        if sheet := parse_sheet(content, file, _moodle_header):
            return _MoodleWorksheet(sheet)
    except UnicodeError:
        raise ArenaError(
            _("{file} is not UTF-8 text. Download it again, or save it as 'CSV UTF-8'.", file=file)
        ) from None
    raise ArenaError(
        _(
            "{file} is neither Canvas's gradebook, with the columns Student and ID, nor Moodle's grading worksheet, "
            "with identifiers such as 'Participant 11'. Download one of those as CSV.",
            file=file,
        )
    )


def _titles(row: Row) -> list[str]:
    return [folded(cell(row, column)) for column in range(len(row))]


def _canvas_header(rows: Rows) -> int | None:
    return next((number for number, row in enumerate(rows[:50]) if "id" in _titles(row)[1:3]), None)


def _moodle_header(rows: Rows) -> int | None:
    """Its titles are in the teacher's language, so it is known by its rows, which all begin alike."""
    wide = [number for number, row in enumerate(rows) if sum(map(bool, _titles(row))) > 1]
    identifiers = [cell(rows[number], 0) for number in wide[1:]]
    if not identifiers or not all(map(_PARTICIPANT.fullmatch, identifiers)):
        return None
    return wide[0] if len({identifier.rstrip("0123456789") for identifier in identifiers}) == 1 else None


class _Gradebook(ABC):
    """Rows are known by the numbers that a spreadsheet shows."""

    def __init__(self, sheet: Sheet, students: dict[int, Row]) -> None:
        self.sheet = sheet
        self.students = students
        self._decimal_mark = _decimal_mark(sheet)

    @abstractmethod
    def rows_of(self, mark: _Grade) -> list[int]: ...

    @abstractmethod
    def seems_another_student(self, number: int, mark: _Grade) -> bool:
        """Do the names disagree, where the id may have matched by chance?"""

    @abstractmethod
    def label(self, number: int) -> str: ...

    @abstractmethod
    def is_fixed(self, column: int) -> bool:
        """Does this column say who the student is?"""

    @abstractmethod
    def points_possible(self, column: int) -> str: ...

    def column(self, name: str, file: str) -> int:
        titles = _titles(self.sheet.header)
        found = [column for column, title in enumerate(titles) if title == folded(name)]
        found = found or [
            column for column, title in enumerate(titles) if _CANVAS_NUMBER.sub("", title) == folded(name)
        ]
        if len(found) > 1:
            choices = [self.sheet.header[column] for column in found]
            raise ArenaError(_("{file} has the columns {names:and}. Name one in full.", file=file, names=choices))
        if not found:
            open_titles = [title for column, title in enumerate(self.sheet.header) if not self.is_fixed(column)]
            suggestion = suggest(name, open_titles)
            raise ArenaError(
                _("{file} has no column '{name}'. {suggestion}", file=file, name=name, suggestion=suggestion)
            )
        if self.is_fixed(found[0]):
            raise ArenaError(_("The column '{name}' says who a student is. Name the assignment's column.", name=name))
        return found[0]

    def fill(self, number: int, column: int, value: float) -> None:
        row = self.students[number]
        row += [""] * (column + 1 - len(row))
        row[column] = f"{value:.2f}".replace(".", self._decimal_mark)

    def points_notices(self, column: int, points: float) -> list[str]:
        possible = self.points_possible(column).replace(",", ".")
        if not re.fullmatch(r"\d+(\.\d+)?", possible) or float(possible) in (0, points):
            return []
        return [
            _(
                "The sheet gives this column {possible:g} points, but the marks are out of {points:g}. "
                "To scale them, add --points {possible:g}.",
                possible=float(possible),
                points=points,
            )
        ]


def _decimal_mark(sheet: Sheet) -> str:
    cells = (text for _number, row in sheet.body() for text in row)
    return "," if any(re.fullmatch(r"\d+,\d\d", text) for text in cells) else "."


class _CanvasGradebook(_Gradebook):
    def __init__(self, sheet: Sheet) -> None:
        titles = _titles(sheet.header)
        self._id_column = titles.index("id")
        students = {number: row for number, row in sheet.body() if cell(row, self._id_column)}
        super().__init__(sheet, students)
        self._by_id = {title: self._index(titles.index(title)) for title in _CANVAS_IDS if title in titles}

    def _index(self, column: int) -> dict[str, list[int]]:
        index = defaultdict(list)
        for number, row in self.students.items():
            if text := cell(row, column):
                index[id_key(text)].append(number)
        return index

    def rows_of(self, mark: _Grade) -> list[int]:
        student = mark.student
        if mark.submission.site == CANVAS and (found := self._by_id["id"].get(id_key(student.site_id))):
            return found
        if student.id == student.site_id and mark.submission.site in (CANVAS, MOODLE):
            return []  # that site's own number, which means nothing in the other columns
        candidates = [index[id_key(student.id)] for index in self._by_id.values() if id_key(student.id) in index]
        # A roster's id may be one student's ID and another's SIS User ID.
        return min(candidates, key=lambda numbers: self.seems_another_student(numbers[0], mark), default=[])

    def label(self, number: int) -> str:
        row = self.students[number]
        return _label(" ".join(row[: self._id_column]), cell(row, self._id_column))

    def is_fixed(self, column: int) -> bool:
        return column <= self._id_column or _titles(self.sheet.header)[column] in _CANVAS_FIXED

    def points_possible(self, column: int) -> str:
        rows = (row for _number, row in self.sheet.body() if folded(cell(row, 0)) == "points possible")
        return cell(next(rows, []), column)

    def seems_another_student(self, number: int, mark: _Grade) -> bool:
        row = self.students[number]
        is_sure = mark.submission.site == CANVAS and id_key(mark.student.site_id) == id_key(cell(row, self._id_column))
        return not is_sure and not names_overlap(" ".join(row[: self._id_column]), mark.student.name)


class _MoodleWorksheet(_Gradebook):
    """Its first column holds the participant's number, and its second the full name, unless marking is anonymous."""

    def __init__(self, sheet: Sheet) -> None:
        students = {number: row for number, row in sheet.body() if _PARTICIPANT.fullmatch(cell(row, 0))}
        super().__init__(sheet, students)
        self._by_participant = defaultdict(list)
        self._by_name = defaultdict(list)
        self._by_later_cell = defaultdict(list)
        for number, row in students.items():
            self._by_participant[self._participant(number)].append(number)
            self._by_name[min(name_keys(cell(row, 1)), default="")].append(number)
            for text in set(_titles(row)[2:]) - {""}:
                self._by_later_cell[text].append(number)

    def _participant(self, number: int) -> str:
        identifier = cell(self.students[number], 0)
        return identifier[len(identifier.rstrip("0123456789")) :]

    def rows_of(self, mark: _Grade) -> list[int]:
        student = mark.student
        submission = mark.submission
        if submission.site == MOODLE:
            # From Moodle 4.1, a team's download has the group's number, which may be somebody's participant number.
            is_team = not student.site_id or submission.site_name == student.name
            if is_team and (found := self._by_later_cell.get(folded(submission.site_name))):
                return found
            if student.site_id:
                return self._by_participant.get(student.site_id, [])
        # Any other id is no participant number, and would mark another student if it happened to equal one.
        named = self._by_name.get(min(name_keys(student.name), default="?"), [])
        could_be_a_grade = student.id.isdigit() and len(student.id) < 5
        by_id = [] if could_be_a_grade else self._by_later_cell.get(folded(student.id), [])
        both = [number for number in named if self._participant(number) == student.id]
        return next((numbers for numbers in (by_id, both, named) if len(numbers) == 1), [])

    def label(self, number: int) -> str:
        row = self.students[number]
        return _label(cell(row, 1), cell(row, 0))

    def is_fixed(self, column: int) -> bool:
        return column == 0 or _titles(self.sheet.header)[column] in ("full name", "email address", "group")

    def points_possible(self, column: int) -> str:
        """The maximum grade comes right after the grade."""
        maxima = {cell(row, column + 1) for row in self.students.values()}
        return maxima.pop() if len(maxima) == 1 else ""

    def seems_another_student(self, number: int, mark: _Grade) -> bool:
        row = self.students[number]
        is_team = folded(mark.submission.site_name) in set(_titles(row)) - {""}
        return not is_team and not names_overlap(" ".join(row[:2]), mark.student.name)
