"""Fills one column of the sheet that a teacher downloaded from Canvas or Moodle."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from arena.entries.roster.matching import names_overlap
from arena.entries.roster.students import Student, Submission
from arena.errors import ArenaError
from arena.reports.grades.placing import Evidence, Grade, Placement, placed
from arena.reports.grades.sheets import Gradebook, label, read_gradebook
from arena.reports.grades.table import absent_students, marked_students
from arena.standings.tables import Standings
from arena.text.language import N_, _, plural

MOST_POINTS = 1_000_000

_NO_ENTRY = N_("No entry, so left as before: {names:and 2000}.")
_EXCLUDED = N_("Excluded from the contest, so left as before: {names:and 2000}.")
_NOT_ON_ROSTER = N_("Not on the class list by this id or name, so left as before: {names:and 2000}.")
_NOT_MATCHED = N_("No entry has this id or name, so left as before: {names:and 2000}.")
_UNCLEAR = N_("Several students have this name or id, so left as before: {names:and 2000}.")


def filled_gradebook(
    standings: Standings,
    content: bytes,
    file: str,
    column: str,
    points: float = 100,
    today: Mapping[str, Student] | None = None,
) -> tuple[bytes, list[str]]:
    """The sheet with each score scaled to `points`, and notices that name each row left out. `file` is for messages.

    `today` gives each student's present id and name, by the id that they had in the run.
    """

    def relabelled(student: Student) -> Student:
        now = (today or {}).get(student.id, student)
        return replace(student, id=now.id, name=now.name)

    if not 0 < points <= MOST_POINTS:
        raise ArenaError(_("The points must be above 0 and at most {most:,}.", most=MOST_POINTS))
    book = read_gradebook(content, file)
    target = book.column(column)
    roster = list(map(relabelled, standings.manifest.roster))
    grades = [replace(grade, student=relabelled(grade.student)) for grade in _grades(standings)]
    placement = placed(grades, book, target, roster)
    strangers = [label(grade.student.name, grade.student.id) for grade in placement.strangers if grade.bot]
    if not placement.grades and not placement.unclear_rows:
        raise ArenaError(
            _(
                "Nobody in {file} has the id or the name of an entry, such as {names:or 3}. "
                "Use the sheet of the same course and assignment, or a class list with the sheet's ids.",
                file=file,
                names=strangers,
            )
        )

    notices = []
    if (possible := book.points(target)) not in (None, points):
        scales = {"possible": possible, "points": points}
        notices = [_("The sheet gives this column {possible:g} points, but the marks are out of {points:g}.", **scales)]
    unmatched = _NOT_ON_ROSTER if roster else _NOT_MATCHED if strangers else _NO_ENTRY
    left_as_before = defaultdict(list)
    filled = []
    for number in book.students:
        grades = placement.grades.get(number, [])
        bots = sorted({grade.bot for grade in grades if grade.bot})
        name = book.label(number)
        if reason := book.why_kept(number, target):
            left_as_before[reason].append(name)
        elif number in placement.unclear_rows:
            left_as_before[_UNCLEAR].append(name)
        elif not bots and any(grade.student.excluded for grade in grades):
            left_as_before[_EXCLUDED].append(name)
        elif not bots:
            left_as_before[_NO_ENTRY if grades else unmatched].append(name)
        elif len(bots) > 1:
            notices.append(_("{name} has several entries, {bots:and}, and is left as before.", name=name, bots=bots))
        else:
            book.fill(number, target, grades[0].score * points / 100)
            filled.append(number)
    notices += _doubts(book, placement, filled)
    if strangers:
        notices.append(_("Not in {file}, so not marked: {names:and 2000}.", file=file, names=strangers))
    notices += [_(reason, names=names) for reason, names in left_as_before.items()]
    notices.append(plural("Filled in {count:,} mark.", "Filled in {count:,} marks.", count=len(filled)))
    return book.sheet.to_bytes(), notices


def _grades(standings: Standings) -> Iterator[Grade]:
    scores = dict(zip(standings.leaderboard["bot"], standings.leaderboard["score"], strict=True))
    students_of = marked_students(standings.manifest)
    if not students_of:
        raise ArenaError(_("Only bundled bots played, so there are no marks. Add entries, and play again."))
    if any(math.isnan(scores[bot]) for bot in students_of):
        raise ArenaError(
            _(
                "These results hold no scores. Run the tournament again, "
                "with rules and starts in which some moves win and others lose."
            )
        )
    for entrant in standings.manifest.bots:
        for student in students_of.get(entrant.name, ()):
            yield Grade(student, entrant.submission, entrant.name, scores[entrant.name])
    for student in absent_students(standings.manifest):
        yield Grade(student, Submission(), "", 0)


def _doubts(book: Gradebook, placement: Placement, filled: list[int]) -> Iterator[str]:
    """Rows that were filled though the name or the id disagrees."""
    has_rosters_ids = Evidence.ID_AND_NAME in placement.evidence.values()
    for number in filled:
        student = placement.grades[number][0].student
        evidence = placement.evidence[number]
        if evidence in (Evidence.LONG_ID, Evidence.SHORT_ID) and not names_overlap(book.name(number), student.name):
            yield _("Check {name}: by id they get the mark of {other}.", name=book.label(number), other=student.name)
        elif evidence is Evidence.NAME and has_rosters_ids:
            other = label(student.name, student.id)
            yield _("Check {name}: by name alone they get the mark of {other}.", name=book.label(number), other=other)
