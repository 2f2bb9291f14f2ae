"""Reads the class list."""

import csv
import re
import unicodedata
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.entries.roster.columns import Role, find_table, likeliest_roles, name_students
from arena.entries.roster.sheets import DELIMITERS, FULL_WIDTH_COMMA, Sheet, cell, folded
from arena.entries.roster.students import Student
from arena.errors import ArenaError
from arena.text.language import N_, _, plural
from arena.text.wording import one_line

MOST_STUDENTS = 20_000
MOST_COLUMNS = 2_000

_EXAMPLES = 3
# Nothing, a Markdown table's rule or fence, or a row of Canvas's gradebook.
_NOBODY = re.compile(r"[-:]*|(?:```|~~~)\w*|points possible")
# Only punctuation, such as a dash, a word for none, or "no team" in other words.
_NO_TEAM = re.compile(
    r"[-\u2010-\u2015\u2212\u2500\u30fc_/\\.?\s]*"
    r"|[(\[]?(?:#?n[/.]?a|none|null|nil|no|solo|alone|individual|tb[ad]|[個个]人|[未待]定|不[適适]用"
    r"|(?:un|not (?:yet )?)(?:assigned|grouped|applicable)|(?:no|(?:not in|without)(?: a| any)?) ?(?:team|group)s?"
    r"|[尚暫暂還还]?(?:[無无未不]|[沒没]有?)(?:分|加入)?(?:[小群]?[組组][別别]?|[組组]?[隊队]伍?)?)[.。)\]]?"
)
_FAMILY_NAME_FIRST = re.compile(r"[\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff]+")


@dataclass(frozen=True)
class Column:
    title: str
    role: Role
    examples: tuple[str, ...]  # its first cells that are not blank


@dataclass(frozen=True)
class Roster:
    """What was understood of a class list."""

    columns: tuple[Column, ...]
    has_header: bool
    students: tuple[Student, ...]  # those of the rows that are right
    errors: tuple[str, ...]  # each names a row or a column that is wrong
    notices: tuple[str, ...]  # what was left out, or assumed


def parse_roster(
    content: bytes, file: str, encoding: str | None = None, notify: Callable[[str], None] = lambda notice: None
) -> tuple[Student, ...]:
    """The students of a list that nobody is there to correct, so its first error is raised."""
    roster = understand_roster(content, file, encoding)
    if roster.errors:
        raise ArenaError(roster.errors[0])
    for notice in roster.notices:
        notify(_("{file}: {notice}", file=Path(file).name, notice=notice))
    return roster.students


def understand_roster(
    content: bytes,
    file: str,
    encoding: str | None = None,
    roles: Sequence[Role] | None = None,
    has_header: bool | None = None,
) -> Roster:
    """Read CSV, an .xlsx workbook, or cells pasted out of a spreadsheet. `file` is its name in messages.

    `roles` and `has_header` overrule what the first row seems to say. Only a file that holds no table raises an error.
    """
    sheet, sheet_title = find_table(content, file, encoding)
    if len(sheet.header) > MOST_COLUMNS:
        raise ArenaError(_("{file} is past the limit of {most:,} columns.", file=file, most=MOST_COLUMNS))
    if len(sheet.body()) > MOST_STUDENTS:
        raise ArenaError(_("{file} is past the limit of {most:,} students.", file=file, most=MOST_STUDENTS))
    likeliest = likeliest_roles(sheet)
    if has_header is None:
        has_header = any(likeliest) or not re.search(r"\d", "".join(sheet.header))
    rows = sheet.body() if has_header else [(sheet.header_row + 1, sheet.header), *sheet.body()]
    rows = [(number, _split_again(row, sheet)) for number, row in rows]
    titles = sheet.header if has_header else []
    columns = _columns(titles, rows, likeliest if roles is None else roles)
    if error := _error_in_columns(columns, file):
        return Roster(columns, has_header, (), (error,), ())

    students, errors, notices = _read_rows(rows, columns, file, sheet.delimiter)
    if not students and not errors:
        errors.append(_("{file} lists no students. Add a row for each.", file=file))
    of_sheet = [_("Only the sheet '{title}' is read.", title=one_line(sheet_title))] if sheet_title else []
    return Roster(columns, has_header, tuple(students), tuple(errors), (*of_sheet, *notices))


def full_name(first: str, last: str) -> str:
    """Chinese, Japanese and Korean names have the family name first and no space: Ann Lee, but 林志豪."""
    return last + first if _FAMILY_NAME_FIRST.fullmatch(last + first) else f"{first} {last}".strip()


def _split_again(row: list[str], sheet: Sheet) -> list[str]:
    """A row that was added with another delimiter lies whole in its first cell."""
    if "".join(row[1:]).strip() or re.search("[\r\n]", row[0]):
        return row
    others = (delimiter for delimiter in DELIMITERS if delimiter != sheet.delimiter and delimiter in row[0])
    delimiter = next(others, None)
    return next(csv.reader(row[:1], delimiter=delimiter)) if delimiter else row


def _columns(titles: list[str], rows: list[tuple[int, list[str]]], roles: Sequence[Role]) -> tuple[Column, ...]:
    width = len(titles) or min(max((len(row) for _number, row in rows), default=0), MOST_COLUMNS)
    examples: list[list[str]] = [[] for _column in range(width)]
    for _number, row in rows:
        for found, text in zip(examples, row, strict=False):
            if len(found) < _EXAMPLES and text.strip():
                found.append(one_line(cell([text], 0)))
    roles = [*roles, *[Role.LEFT_OUT] * width]
    return tuple(Column(one_line(cell(titles, at)), roles[at], tuple(examples[at])) for at in range(width))


def _error_in_columns(columns: Sequence[Column], file: str) -> str:
    roles = [column.role for column in columns if column.role]
    if not name_students(roles):
        return _("{file} needs a first row with the columns id and name, and optionally team.", file=file)
    if len(set(roles)) < len(roles) or {Role.NAME, Role.FIRST_NAME} <= set(roles):
        return _("Two columns are given the same meaning. Leave one of them out.")
    return ""


def _read_rows(
    rows: list[tuple[int, list[str]]], columns: Sequence[Column], file: str, delimiter: str
) -> tuple[list[Student], list[str], Iterator[str]]:
    """The students, the errors and the notices."""
    students, errors, rows_of_nobody, rows_with_no_name = [], [], [], []
    row_of_id: dict[str, int] = {}
    team_spellings: dict[str, str] = {}
    column_of = {column.role: at for at, column in enumerate(columns) if column.role}
    titles = {role: columns[at].title for role, at in column_of.items()}
    for number, row in rows:
        cells = {role: cell(row, at) for role, at in column_of.items()}
        student = _student(cells)
        if cells == titles or _NOBODY.fullmatch(folded("".join(cells.values()))):
            rows_of_nobody.append(number)
        elif error := _error_in_cells(row, cells, len(columns), delimiter) or _error_in_id(student.id, row_of_id):
            errors.append(_(error, file=file, row=number, id=student.id, first=row_of_id.get(folded(student.id))))
        else:
            row_of_id[folded(student.id)] = number
            team = team_spellings.setdefault(folded(student.team), student.team)
            students.append(replace(student, name=student.name or student.id, team=team))
            if not student.name:
                rows_with_no_name.append(number)
    return students, errors, _notices(columns, rows_of_nobody, rows_with_no_name)


def _notices(columns: Sequence[Column], rows_of_nobody: list[int], rows_with_no_name: list[int]) -> Iterator[str]:
    left_out = [
        column.title or _("column {number}", number=number)
        for number, column in enumerate(columns, start=1)
        if column.examples and not column.role
    ]
    if left_out:
        yield plural(
            "This column is left out: {titles:and}.",
            "These columns are left out: {titles:and}.",
            count=len(left_out),
            titles=left_out,
        )
    if rows_of_nobody:
        yield plural(
            "Row {rows:and} names no student, and is left out.",
            "Rows {rows:and} name no student, and are left out.",
            count=len(rows_of_nobody),
            rows=rows_of_nobody,
        )
    if rows_with_no_name:
        yield plural(
            "Row {rows:and} has no name, so the id stands for it.",
            "Rows {rows:and} have no name, so the id stands for it.",
            count=len(rows_with_no_name),
            rows=rows_with_no_name,
        )


def _error_in_cells(row: list[str], cells: dict[Role, str], width: int, delimiter: str) -> str:
    if any(delimiter in line for text in cells.values() for line in text.splitlines()[1:]):
        return N_("{file}, row {row}: a quote is not closed. Close it, or remove it.")
    if "".join(row[width:]).strip():
        return N_("{file}, row {row}: there are more cells than columns. Put a name that holds a comma in quotes.")
    suspects = "".join(cells.values()) if len(row) < width else cells[Role.ID]
    is_one_phrase = len(row) == 1 and len(row[0].split()) > 1
    if "\t" in suspects or FULL_WIDTH_COMMA in suspects or is_one_phrase:
        return N_("{file}, row {row}: its cells are not separated as those of the other rows are.")
    return ""


def _error_in_id(student_id: str, earlier_ids: Container[str]) -> str:
    if not student_id:
        return N_("{file}, row {row}: the id is missing. Add it, or remove the row.")
    if re.fullmatch(r"\d(?:[.,]\d+)?E\+\d+", student_id, re.IGNORECASE):
        return N_(
            "{file}, row {row}: the spreadsheet rounded the id to {id}. Format that column as text, "
            "and enter the ids again."
        )
    if folded(student_id) in earlier_ids:
        return N_("{file}, rows {first} and {row}: two students have the id '{id}'. Give each their own.")
    return ""


def _student(cells: dict[Role, str]) -> Student:
    tidy = {role: one_line(unicodedata.normalize("NFC", cells.get(role, ""))) for role in Role}
    name = full_name(tidy[Role.NAME] or tidy[Role.FIRST_NAME], tidy[Role.LAST_NAME])
    student_id = one_line(unicodedata.normalize("NFKC", cells[Role.ID]))
    student_id = re.sub(r"^(\d+)[.,]00?$", r"\1", student_id)  # a column formatted with decimals
    team = "" if _NO_TEAM.fullmatch(folded(tidy[Role.TEAM])) else tidy[Role.TEAM]
    return Student(name, student_id, team=team)
