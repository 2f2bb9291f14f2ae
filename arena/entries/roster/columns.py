"""Finds the table in a class list's file, and what its columns are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum

from arena.entries.roster.sheets import Sheet, cell, folded, is_workbook, splittings
from arena.entries.roster.workbooks import worksheets
from arena.errors import ArenaError
from arena.text.language import _

MOST_TITLE_ROWS = 50


class Role(StrEnum):
    LEFT_OUT = ""
    ID = "id"
    NAME = "name"
    FIRST_NAME = "first_name"
    LAST_NAME = "last_name"
    TEAM = "team"


# The titles that are known, without spaces, and the best first.
_TITLES = {
    Role.ID: (
        *("id", "studentid", "studentnumber", "學號", "座號", "学号", "座号"),
        *("idnumber", "emailaddress", "編號", "编号"),  # Moodle's
    ),
    Role.NAME: ("name", "fullname", "studentname", "student", "姓名", "全名"),
    Role.FIRST_NAME: ("firstname", "givenname", "名字", "名"),
    Role.LAST_NAME: ("lastname", "surname", "familyname", "姓氏", "姓"),
    Role.TEAM: ("team", "teamname", "group", "組別", "隊伍", "隊名", "小組", "组别", "队伍", "队名", "小组"),
}
_ROLE_OF = {title: role for role, titles in _TITLES.items() for title in titles}


def role_of(title: str) -> Role:
    return _ROLE_OF.get(_squeezed(title), Role.LEFT_OUT)


def name_students(roles: Sequence[Role]) -> bool:
    """Do these columns give each student an id and a name?"""
    return Role.ID in roles and not {Role.NAME, Role.FIRST_NAME, Role.LAST_NAME}.isdisjoint(roles)


def likeliest_roles(sheet: Sheet) -> list[Role]:
    """For each role, the column with the best title. An empty one, as Moodle's `ID number` may be, comes last."""
    rows = [row for _number, row in sheet.body()]
    titles = [_squeezed(title) for title in sheet.header]
    columns = {}
    for role, known_titles in _TITLES.items():
        candidates = [titles.index(title) for title in known_titles if title in titles]
        if role is Role.ID:
            candidates.sort(key=lambda column: not any(cell(row, column) for row in rows))
        if candidates:
            columns[candidates[0]] = role
    needless = (Role.FIRST_NAME, Role.LAST_NAME) if Role.NAME in columns.values() else ()
    roles = [columns.get(column, Role.LEFT_OUT) for column in range(len(titles))]
    return [Role.LEFT_OUT if role in needless else role for role in roles]


def find_table(content: bytes, file: str, encoding: str | None) -> tuple[Sheet, str]:
    """The table, and its sheet's title if a workbook has several. If no title is known, its first row is the header."""
    tables = []
    for sheet, title in _candidates(content, file, encoding):
        for number, row in enumerate(sheet.rows[:MOST_TITLE_ROWS]):
            table = replace(sheet, header_row=number), title
            if name_students([role_of(text) for text in row]):
                return table
            tables.append(table)
    return max(tables, key=lambda table: _header_rank(table[0].header), default=(Sheet([[]]), ""))


def _header_rank(row: list[str]) -> tuple[int, bool]:
    filled = [text for text in row if text.strip()]
    return min(len(filled), 2), any(map(role_of, filled))


def _candidates(content: bytes, file: str, encoding: str | None) -> Iterator[tuple[Sheet, str]]:
    if is_workbook(content):
        sheets = worksheets(content, file)
        yield from ((Sheet(rows), title if len(sheets) > 1 else "") for title, rows in sheets.items())
        return
    try:
        yield from ((sheet, "") for sheet in splittings(content, file, encoding))
    except UnicodeError:
        raise ArenaError(
            _(
                "{file} is not UTF-8 text. Save it as 'CSV UTF-8', or name its encoding in the config, "
                "as in 'encoding: big5'.",
                file=file,
            )
        ) from None


def _squeezed(title: str) -> str:
    return re.sub(r"[\s_.:*-]", "", folded(cell([title], 0)))
