"""The teacher's table of marks."""

import pandas as pd

from arena.entries.look_alikes import same_as
from arena.entries.roster.students import Student
from arena.reports.aliases import public_names
from arena.reports.words.scores import cause_in_words
from arena.standings.tables import Standings
from arena.store.manifest import Manifest
from arena.text.language import _

_FROM_LEADERBOARD = ["bot", "rank", "win_rate", "conversion", "forfeits", "score"]
_COLUMNS = [
    *("student", "id", "late", "bot", "rank", "win_rate", "conversion", "forfeits", "problem"),
    *("score", "alias", "same_as"),
]


def grades(standings: Standings) -> pd.DataFrame:
    """A row for each student of each bot that is not bundled, and then for each on the roster who has no entry."""
    manifest = standings.manifest
    students_of = marked_students(manifest)
    aliases = public_names(standings.store) if manifest.aliases else {}
    look_alikes = same_as({entrant.name: entrant.submission.likeness for entrant in manifest.bots})
    rows = []
    for standing in standings.leaderboard[_FROM_LEADERBOARD].to_dict("records"):
        bot = standing["bot"]
        if bot not in students_of:
            continue
        notes = {"problem": _problem(standings, bot), "alias": aliases.get(bot, ""), "same_as": lead(look_alikes[bot])}
        rows += [{**_about(student), **standing, **notes} for student in students_of[bot]]
    absent = absent_students(manifest)
    for student in absent:
        reason = _("excluded") if student.excluded else _("no entry")
        rows.append(_about(student) | {"bot": "", "problem": str(reason), "alias": "", "same_as": ""})
    columns = [*_COLUMNS, "extension"] if any(row["extension"] for row in rows) else _COLUMNS
    table = pd.DataFrame(rows, columns=columns).astype({"late": bool, "score": float})
    if absent:  # or their blanks would turn everyone's rank into 1.0
        table["rank"] = table["rank"].astype("Int64")
        table["forfeits"] = table["forfeits"].astype(float).convert_dtypes()
    return table


def marked_students(manifest: Manifest) -> dict[str, tuple[Student, ...]]:
    """Who gets each bot's mark. Where nobody is known, the bot's name stands for the student's."""
    return {
        entrant.name: entrant.submission.students or (Student(entrant.name),)
        for entrant in manifest.bots
        if not entrant.bundled
    }


def absent_students(manifest: Manifest) -> list[Student]:
    present = {(student.id, student.name) for entrant in manifest.bots for student in entrant.submission.students}
    return [student for student in manifest.roster if (student.id, student.name) not in present]


def lead(look_alikes: list[str]) -> str:
    """Worded with care: simple bots are often alike without any copying."""
    return str(_("resembles {bots:and 30}", bots=look_alikes)) if look_alikes else ""


def _about(student: Student) -> dict[str, object]:
    return {"student": student.name, "id": student.id, "late": student.late, "extension": student.extension}


def _problem(standings: Standings, bot: str) -> str:
    for rules, forfeit in standings.conduct[bot].forfeits.values():
        return str(_("{kind}: {cause}", kind=forfeit.kind, cause=cause_in_words(rules, forfeit)))
    return ""
