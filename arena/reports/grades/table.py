"""The teacher's table of marks."""

from collections.abc import Sequence
from itertools import islice

import pandas as pd

from arena.entries.look_alikes import group_members
from arena.entries.roster.students import Student
from arena.game.model import RuleSet
from arena.reports.aliases import public_names
from arena.reports.words.forfeits import cause_in_words
from arena.score.levels import level_scores, rule_sets_beyond
from arena.standings.tables import Standings
from arena.store.manifest import Manifest
from arena.store.records import Forfeit
from arena.store.scores import FaultCount, PartScore
from arena.text.language import _, listed

_MOST_LOOK_ALIKES = 30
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
    group_of = {entrant.name: entrant.submission.look_alike_group for entrant in manifest.bots}
    groups = group_members(group_of)
    rows = []
    for standing in standings.leaderboard[_FROM_LEADERBOARD].to_dict("records"):
        bot = standing["bot"]
        if bot not in students_of:
            continue
        same_as = _look_alikes(bot, groups.get(group_of[bot], []))
        notes = {"problem": _problem(standings, bot), "alias": aliases.get(bot, ""), "same_as": same_as}
        levels = level_columns(standings.store.scores.get(bot, ()), manifest.rule_sets)
        rows += [{**_about(student), **standing, **notes, **levels} for student in students_of[bot]]
    absent = absent_students(manifest)
    for student in absent:
        reason = _("excluded") if student.excluded else _("no entry")
        rows.append(_about(student) | {"bot": "", "problem": str(reason), "alias": "", "same_as": ""})
    columns = [*_COLUMNS, "extension"] if any(row["extension"] for row in rows) else _COLUMNS
    level_titles = list(level_columns((), manifest.rule_sets))
    table = pd.DataFrame(rows, columns=[*columns, *level_titles])
    table = table.astype({"late": bool} | dict.fromkeys(["score", *level_titles], float))
    if absent:  # or their blanks would turn everyone's rank into 1.0
        table["rank"] = table["rank"].astype("Int64")
        table["forfeits"] = table["forfeits"].astype(float).convert_dtypes()
    return table


def level_columns(parts: Sequence[PartScore], rule_sets: Sequence[RuleSet]) -> dict[str, float | None]:
    """Each level's score, from 0 to 100. The prefix keeps a level's name from the other columns', and from formulas."""
    return {f"level {each.level.name}": each.score for each in level_scores(parts, rule_sets) if not each.is_duel}


def marked_students(manifest: Manifest) -> dict[str, tuple[Student, ...]]:
    """Who gets each bot's mark. Where nobody is known, the bot's name stands for the student's."""
    return {
        entrant.name: entrant.submission.students or (Student(entrant.name),)
        for entrant in manifest.bots
        if entrant.is_entrant
    }


def absent_students(manifest: Manifest) -> list[Student]:
    present = {student.person for entrant in manifest.bots for student in entrant.submission.students}
    return [student for student in manifest.roster if student.person not in present]


def _look_alikes(bot: str, group: list[str]) -> str:
    """The note claims no copying, since simple bots are often alike without any. A group may be the whole field."""
    named = list(islice((name for name in group if name != bot), _MOST_LOOK_ALIKES))
    if not named:
        return ""
    return str(_("resembles {bots}", bots=listed(named, most=len(named), left_out=len(group) - 1 - len(named))))


def _about(student: Student) -> dict[str, object]:
    return {"student": student.name, "id": student.id, "late": student.late, "extension": student.extension}


def _problem(standings: Standings, bot: str) -> str:
    """The bot's first forfeit at the levels that it has reached, or its first fault where there are no matches."""
    parts = standings.store.scores.get(bot, ())
    beyond = rule_sets_beyond(level_scores(parts, standings.manifest.rule_sets))
    cases: list[tuple[str, Forfeit | FaultCount]] = list(standings.store.conduct[bot].forfeits.values())
    cases += [
        (part.rules_name, fault) for part in parts for fault in part.faults if part.rules_name not in standings.played
    ]
    for rules, case in cases:
        if rules not in beyond:
            return str(_("{kind}: {cause}", kind=case.kind, cause=cause_in_words(standings.rule_sets[rules], case)))
    return ""
