"""Reads the class list."""

import re
import unicodedata
from pathlib import Path

from arena.entries.roster.sheets import Rows, Sheet, cell, folded, parse_sheet, sheet_bytes
from arena.entries.roster.students import Student
from arena.errors import ArenaError
from arena.text.language import _
from arena.text.wording import one_line

MOST_STUDENTS = 20_000

# For each column, the headers that are taken, the best first.
_HEADERS = {
    "id": ("id", "student id", "student number", "學號", "座號"),
    "name": ("name", "full name", "student name", "student", "姓名"),
    "team": ("team", "team name", "group", "組別", "隊伍", "隊名"),
}


def read_roster(path: Path, encoding: str | None = None) -> tuple[Student, ...]:
    return parse_roster(sheet_bytes(path), str(path), encoding)


def parse_roster(content: bytes, file: str, encoding: str | None = None) -> tuple[Student, ...]:
    """From a saved CSV file, or from cells pasted out of a spreadsheet. `file` is its name in messages."""
    try:
        sheet = parse_sheet(content, file, _header_row, encoding)
    except UnicodeError:
        raise ArenaError(
            _(
                "{file} is not UTF-8 text. Save it as 'CSV UTF-8', or name its encoding in the config, "
                "as in 'encoding: big5'.",
                file=file,
            )
        ) from None
    if sheet is None:
        raise ArenaError(_("{file} needs a first row with the columns id and name, and optionally team.", file=file))
    columns = _columns(sheet.header)
    rows = sheet.body()
    if len(rows) > MOST_STUDENTS:
        raise ArenaError(_("{file} is past the limit of {most:,} students.", file=file, most=MOST_STUDENTS))

    students: list[Student] = []
    row_of_id: dict[str, int] = {}
    team_spellings: dict[str, str] = {}
    for number, row in rows:
        if row == sheet.header or folded(cell(row, columns["name"])) == "points possible":  # Canvas's gradebook
            continue
        _check_row(row, sheet, file, number)
        student_id = _id(cell(row, columns["id"]), file, number)
        first = row_of_id.setdefault(folded(student_id), number)
        if first != number:
            raise ArenaError(
                _(
                    "{file}, rows {first} and {row}: two students have the id '{id}'. Give each their own.",
                    file=file,
                    first=first,
                    row=number,
                    id=student_id,
                )
            )
        name = _tidy(cell(row, columns["name"])) or student_id
        team = _tidy(cell(row, columns.get("team")))
        students.append(Student(name, student_id, team=team_spellings.setdefault(folded(team), team)))
    if not students:
        raise ArenaError(_("{file} lists no students. Add a row for each.", file=file))
    return tuple(students)


def _header_row(rows: Rows) -> int | None:
    return next((number for number, row in enumerate(rows[:50]) if {"id", "name"} <= _columns(row).keys()), None)


def _columns(header: list[str]) -> dict[str, int]:
    titles = [folded(cell(header, column).replace("_", " ")) for column in range(len(header))]
    columns = {}
    for column, known_titles in _HEADERS.items():
        if title := next((title for title in known_titles if title in titles), None):
            columns[column] = titles.index(title)
    return columns


def _check_row(row: list[str], sheet: Sheet, file: str, number: int) -> None:
    taken = [cell(row, column) for column in _columns(sheet.header).values()]
    if any(sheet.delimiter in line for text in taken for line in text.splitlines()[1:]):
        raise ArenaError(_("{file}, row {row}: a quote is not closed. Close it, or remove it.", file=file, row=number))
    if "".join(row[len(sheet.header) :]).strip():
        raise ArenaError(
            _(
                "{file}, row {row}: there are more cells than columns. Put a name that holds a comma in quotes.",
                file=file,
                row=number,
            )
        )


def _id(text: str, file: str, number: int) -> str:
    if not text:
        raise ArenaError(_("{file}, row {row}: the id is missing. Add it, or remove the row.", file=file, row=number))
    if re.fullmatch(r"\d(?:[.,]\d+)?E\+\d+", text, re.IGNORECASE):
        raise ArenaError(
            _(
                "{file}, row {row}: the spreadsheet rounded the id to {id}. Format that column as text, "
                "and enter the ids again.",
                file=file,
                row=number,
                id=text,
            )
        )
    text = one_line(unicodedata.normalize("NFKC", text))
    return re.sub(r"^(\d+)[.,]00?$", r"\1", text)  # a column formatted with decimals


def _tidy(text: str) -> str:
    return one_line(unicodedata.normalize("NFC", text))
