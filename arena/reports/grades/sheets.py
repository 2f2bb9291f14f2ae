"""The sheets that course sites take grades back in: who each row is, and which cells may be filled."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from arena.entries.courses.sites import CANVAS, MOODLE
from arena.entries.grouping import indexed
from arena.entries.roster.class_list import full_name
from arena.entries.roster.columns import MOST_TITLE_ROWS, Role, role_of
from arena.entries.roster.matching import id_key
from arena.entries.roster.sheets import Rows, Sheet, cell, folded, splittings
from arena.entries.roster.students import Student, Submission
from arena.errors import ArenaError, suggest
from arena.text.language import N_, _

_CANVAS_IDS = ("id", "sis user id", "sis login id")
_CANVAS_FIXED = (*_CANVAS_IDS, "integration id", "root account", "section")
_PARTICIPANT = re.compile(r"\D+\d{1,20}")  # `Participant 11` or `Teilnehmer/in11`
_BRACKETS = re.compile(r" ?\([^()]*\)$")  # after an assignment's title: Canvas's number, or Moodle's `(Real)`
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"\d{10}")

Row = list[str]


@dataclass(frozen=True)
class GradeColumn:
    title: str
    points: float | None  # what the sheet says that it is out of


def read_gradebook(content: bytes, file: str) -> "Gradebook":
    try:
        for sheet in splittings(content, file):
            for kind in (_CanvasGradebook, _MoodleWorksheet, _MoodleGradebook):
                if (header_row := kind.header_row(sheet.rows)) is not None:
                    return kind(replace(sheet, header_row=header_row), file)
    except UnicodeError:
        raise ArenaError(
            _("{file} is not UTF-8 text. Download it again, or save it as 'CSV UTF-8'.", file=file)
        ) from None
    raise ArenaError(
        _(
            "{file} is neither Canvas's gradebook, nor Moodle's gradebook or grading worksheet. "
            "Download one of those as CSV.",
            file=file,
        )
    )


def label(name: str, student_id: str) -> str:
    return _("{name} ({id})", name=name, id=student_id) if name and student_id else name or student_id


class Gradebook(ABC):
    """Rows are known by the numbers that a spreadsheet shows."""

    _id_column = 0

    def __init__(self, sheet: Sheet, file: str) -> None:
        self.sheet = sheet
        self.file = file
        self.titles = _folded(sheet.header)
        self.students = {number: row for number, row in sheet.body() if self._is_student(row)}
        has_commas = any(re.fullmatch(r"\d+,\d\d", text) for _number, row in sheet.body() for text in row)
        self._decimal_mark = "," if has_commas else "."

    @staticmethod
    @abstractmethod
    def header_row(rows: Rows) -> int | None:
        """The header's place, or None if the rows are not a sheet of this kind."""

    @abstractmethod
    def name(self, number: int) -> str: ...

    def label(self, number: int) -> str:
        return label(self.name(number), cell(self.students[number], self._id_column))

    @abstractmethod
    def id_columns(self, target: int) -> list[int]:
        """Where a roster's ids may stand, in a sheet whose column `target` is for grades."""

    def points(self, column: int) -> float | None:
        """What the column is out of, if the sheet says so."""
        return None

    @abstractmethod
    def _is_student(self, row: Row) -> bool: ...

    @abstractmethod
    def _says_who(self, column: int) -> bool: ...

    def _is_read_only(self, column: int) -> bool:
        return False

    def _holds_points(self, column: int) -> bool:
        return True

    def rows_by_download(self, student: Student, submission: Submission) -> list[int] | None:
        """The rows that the site's own numbers give, or None if the entry has no number that this sheet knows."""
        return None

    def why_kept(self, number: int, column: int) -> str:
        """If this cell must stay as it is, the template of a notice that says so of some `names`."""
        return ""

    def grade_columns(self) -> list[GradeColumn]:
        return [
            GradeColumn(self.title(column), self.points(column))
            for column, title in enumerate(self.titles)
            if title and not self._says_who(column) and not self._is_read_only(column) and self._holds_points(column)
        ]

    def check_has_grade_columns(self) -> None:
        if not self.grade_columns():
            for column in range(len(self.titles)):
                self._check_holds_points(column)
            raise ArenaError(
                _(
                    "{file} has no column for grades. Make the assignment on the course site, "
                    "and download the gradebook again.",
                    file=self.file,
                )
            )

    def title(self, column: int) -> str:
        return cell(self.sheet.header, column)

    def column(self, name: str) -> int:
        """Find a column by its title, or by `Bots` for `Bots (77)` and `Assignment: Bots (Real)`."""
        without_brackets = [_BRACKETS.sub("", title) for title in self.titles]
        without_kind = [title.partition(":")[2].strip() for title in without_brackets]
        found: list[int] = []
        for titles in (self.titles, without_brackets, without_kind):
            found = found or [column for column, title in enumerate(titles) if title and title == folded(name)]
        found = list(filter(self._holds_points, found)) or found[:1]
        if len(found) > 1:
            choices = [self.sheet.header[column] for column in found]
            raise ArenaError(_("{file} has the columns {names:and}. Name one in full.", file=self.file, names=choices))
        if not found:
            self.check_has_grade_columns()
            suggestion = suggest(name, [column.title for column in self.grade_columns()])
            raise ArenaError(
                _("{file} has no column '{name}'. {suggestion}", file=self.file, name=name, suggestion=suggestion)
            )
        if self._says_who(found[0]):
            raise ArenaError(_("The column '{name}' says who a student is. Name the assignment's column.", name=name))
        if self._is_read_only(found[0]):
            raise ArenaError(
                _("The column '{name}' is read only, so the site would ignore it. Name the assignment's.", name=name)
            )
        self._check_holds_points(found[0])
        return found[0]

    def _check_holds_points(self, column: int) -> None:
        if not self._holds_points(column):
            raise ArenaError(
                _(
                    "The column '{name}' does not hold points, and Moodle imports nothing else. "
                    "Export the gradebook again, with the grade display type Real.",
                    name=self.title(column),
                )
            )

    def fill(self, number: int, column: int, value: float) -> None:
        row = self.students[number]
        row += [""] * (column + 1 - len(row))
        row[column] = f"{value:.2f}".replace(".", self._decimal_mark)

    def index(self, keys_of: Callable[[Row], Iterable[str]]) -> dict[str, list[int]]:
        return indexed(self.students, lambda number: filter(None, keys_of(self.students[number])))

    def _tells_students_apart(self, column: int) -> bool:
        texts = [text for row in self.students.values() if (text := cell(row, column))]
        return len(set(texts)) == len(texts) and role_of(self.titles[column]) is not Role.TEAM


class _CanvasGradebook(Gradebook):
    def __init__(self, sheet: Sheet, file: str) -> None:
        self._id_column = _folded(sheet.header).index("id")
        super().__init__(sheet, file)
        self._by_canvas_id = self.index(lambda row: [id_key(cell(row, self._id_column))])
        # `Points Possible` may be in another language. It is the first row that has a title and no id.
        titled = (row for _number, row in sheet.body() if cell(row, 0) and not self._is_student(row))
        self._points_row = next(titled, [])

    @staticmethod
    def header_row(rows: Rows) -> int | None:
        return next((number for number, row in enumerate(rows[:MOST_TITLE_ROWS]) if "id" in _folded(row[1:3])), None)

    def name(self, number: int) -> str:
        return " ".join(self.students[number][: self._id_column])

    def id_columns(self, target: int) -> list[int]:
        return [self.titles.index(title) for title in _CANVAS_IDS if title in self.titles]

    def points(self, column: int) -> float | None:
        return _points(folded(cell(self._points_row, column)))

    def rows_by_download(self, student: Student, submission: Submission) -> list[int] | None:
        if submission.site != CANVAS:
            return None
        has_no_other_id = student.id == student.site_id
        return self._by_canvas_id.get(id_key(student.site_id), [] if has_no_other_id else None)

    def why_kept(self, number: int, column: int) -> str:
        reasons = {
            "ex": N_("Excused, so left as before: {names:and 2000}."),
            "n/a": N_("N/A in the sheet, so left as before: {names:and 2000}."),
        }
        return reasons.get(folded(cell(self.students[number], column)), "")

    def _is_student(self, row: Row) -> bool:
        return bool(cell(row, self._id_column))

    def _says_who(self, column: int) -> bool:
        return column <= self._id_column or self.titles[column] in _CANVAS_FIXED

    def _is_read_only(self, column: int) -> bool:
        """A computed column has `(read only)` in place of its points, in the teacher's language."""
        return folded(cell(self._points_row, column)).startswith("(")


class _MoodleWorksheet(Gradebook):
    """Moodle's grading worksheet.

    It begins with the participant's number and, unless marking is anonymous, the name.
    """

    def __init__(self, sheet: Sheet, file: str) -> None:
        super().__init__(sheet, file)
        self._by_participant = self.index(lambda row: re.findall(r"\d+", cell(row, 0)))
        self._by_later_cell = self.index(lambda row: _folded(row[2:]))

    @staticmethod
    def header_row(rows: Rows) -> int | None:
        """Its titles are in the teacher's language, so it is known by its rows, which all begin alike."""
        wide = _wide_rows(rows)
        identifiers = [cell(rows[number], 0) for number in wide[1:]]
        if not identifiers or not all(map(_PARTICIPANT.fullmatch, identifiers)):
            return None
        return wide[0] if len({identifier.rstrip("0123456789") for identifier in identifiers}) == 1 else None

    def name(self, number: int) -> str:
        return cell(self.students[number], 1)

    def id_columns(self, target: int) -> list[int]:
        """The participant's number is not among them: it would mark another student if it happened to equal an id."""
        columns = [at for at in range(2, len(self.titles)) if at < target or role_of(self.titles[at]) is Role.ID]
        return [column for column in columns if self._tells_students_apart(column)]

    def points(self, column: int) -> float | None:
        """The maximum grade comes right after the grade."""
        maxima = {cell(row, column + 1) for row in self.students.values()}
        return _points(maxima.pop()) if len(maxima) == 1 else None

    def grade_columns(self) -> list[GradeColumn]:
        columns = super().grade_columns()
        return [column for column in columns if column.points][-1:] or columns

    def rows_by_download(self, student: Student, submission: Submission) -> list[int] | None:
        if submission.site != MOODLE:
            return None
        # From Moodle 4.1, a team's download has the group's number, which may be somebody's participant number.
        may_be_a_team = not student.site_id or submission.site_name == student.name
        if may_be_a_team and (found := self._by_later_cell.get(folded(submission.site_name))):
            return found
        return self._by_participant.get(student.site_id, []) if student.site_id else None

    def _is_student(self, row: Row) -> bool:
        return bool(_PARTICIPANT.fullmatch(cell(row, 0)))

    def _says_who(self, column: int) -> bool:
        return column == 0 or bool(role_of(self.titles[column]))


class _MoodleGradebook(Gradebook):
    """Moodle's gradebook has names and ids, then titles such as `Assignment: Bots (Real)`, then the download's time."""

    def __init__(self, sheet: Sheet, file: str) -> None:
        super().__init__(sheet, file)
        roles = [role_of(title) for title in self.titles]
        self._first_name = roles.index(Role.FIRST_NAME) if Role.FIRST_NAME in roles else 0
        self._last_name = roles.index(Role.LAST_NAME) if Role.LAST_NAME in roles else 1
        self._first_grade = next((at for at, title in enumerate(self.titles) if _BRACKETS.search(title)), 0)

    @staticmethod
    def header_row(rows: Rows) -> int | None:
        """In another language, the sheet is known by the time of the download in its last column."""
        for number, row in enumerate(rows[:MOST_TITLE_ROWS]):
            if {Role.FIRST_NAME, Role.LAST_NAME} <= set(map(role_of, row)):
                return number
        wide = _wide_rows(rows)
        ends_in_time = len(wide) > 1 and all(_UNIX_TIME.fullmatch(rows[number][-1]) for number in wide[1:])
        return wide[0] if ends_in_time and any(map(_BRACKETS.search, _folded(rows[wide[0]]))) else None

    def name(self, number: int) -> str:
        row = self.students[number]
        return full_name(cell(row, self._first_name), cell(row, self._last_name))

    def label(self, number: int) -> str:
        return _("{name} (row {row})", name=self.name(number), row=number)

    def id_columns(self, target: int) -> list[int]:
        return [at for at in range(len(self.titles)) if self._says_who(at) and self._tells_students_apart(at)]

    def _holds_points(self, column: int) -> bool:
        """Where its title is in another language, a column of percentages is known by its cells."""
        has_percentages = any(cell(row, column).endswith("%") for row in self.students.values())
        return not has_percentages and not self.titles[column].endswith(("(percentage)", "(百分比)", "(letter)"))

    def _is_student(self, row: Row) -> bool:
        return sum(map(bool, _folded(row))) > 1

    def _says_who(self, column: int) -> bool:
        return column < self._first_grade or bool(role_of(self.titles[column]))

    def _is_read_only(self, column: int) -> bool:
        return all(_UNIX_TIME.fullmatch(cell(row, column)) for row in self.students.values())


def _folded(row: Row) -> list[str]:
    return [folded(cell(row, column)) for column in range(len(row))]


def _wide_rows(rows: Rows) -> list[int]:
    return [number for number, row in enumerate(rows) if sum(bool(text.strip()) for text in row) > 1]


def _points(text: str) -> float | None:
    return (float(text.replace(",", ".")) or None) if _NUMBER.fullmatch(text) else None
