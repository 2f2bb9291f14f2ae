"""Up to version 4.0, Moodle gives a team's files once for each member, as `Group-Full Name`. This makes them one."""

import re
from dataclasses import replace

from arena.entries.bot import Bot
from arena.entries.grouping import grouped, indexed
from arena.entries.reading import Reading
from arena.text.language import _

# Both names may hold hyphens. The one in `Team-1-Ann` or `Team-A-Ann` is the team's own.
_AFTER_TEAM = re.compile(r"-(?!(?:\d+|\w)-)")
_UNLIKE_A_FIRST_NAME = re.compile(r"[\d ]|team|group|[^\x00-\u024f]", re.IGNORECASE)


def merged_teams(bots: list[Bot], reading: Reading) -> list[Bot]:
    by_prefix = indexed(bots, lambda bot: _prefixes(bot.name))
    with_same_files = {prefix for prefix, some in by_prefix.items() if len({bot.digest for bot in some}) == 1}
    # In a team assignment every name has a hyphen. Elsewhere, Mary-Ann and Mary-Jane may hand in the same starter.
    is_team_assignment = all("-" in bot.name for bot in bots)

    def team_of(bot: Bot) -> str | None:
        if reading.roster.has_exactly(bot.name):
            return None
        for prefix in _prefixes(bot.name):
            if prefix in with_same_files and (is_team_assignment or _UNLIKE_A_FIRST_NAME.search(prefix)):
                return prefix
        return None

    teams = grouped(sorted(bots, key=lambda bot: bot.name), team_of)
    alone = teams.pop(None, [])
    has_real_team = any(len(copies) > 1 for copies in teams.values())
    merged = []
    for team, copies in teams.items():
        if team and (len(copies) > 1 or (has_real_team and is_team_assignment)):
            merged.append(_team_entry(team, copies, reading))
        else:
            alone += copies
    return alone + merged


def _prefixes(name: str) -> list[str]:
    return [name[: hyphen.start()] for hyphen in _AFTER_TEAM.finditer(name) if 0 < hyphen.start() < len(name) - 1]


def _team_entry(team: str, copies: list[Bot], reading: Reading) -> Bot:
    students = tuple(
        replace(student, name=student.name.removeprefix(f"{team}-"), team=team)
        for bot in copies
        for student in bot.submission.students
    )
    if len(students) > 1:
        names = [student.name for student in students]
        reading.notify(_("{students:and} have the same files, and enter once as '{team}'.", students=names, team=team))
    paths = tuple(path for bot in copies for path in bot.submission.feedback_paths)
    return replace(copies[0], name=team).with_submission(students=students, site_name=team, feedback_paths=paths)
