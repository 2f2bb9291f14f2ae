"""The teacher's table of marks."""

import pandas as pd

from arena.reports.rankings import cause_in_words
from arena.standings.tables import Standings


def grades(standings: Standings) -> pd.DataFrame:
    """A row for each bot that is not bundled. Outside a course's download, its name stands for the student's."""
    entrants = {entrant.name: entrant for entrant in standings.manifest.entrants if not entrant.bundled}
    board = standings.leaderboard[standings.leaderboard["bot"].isin(entrants)]
    students = [entrants[bot].student for bot in board["bot"]]
    causes = [next(iter(standings.conduct[bot].forfeits.values()), None) for bot in board["bot"]]
    table = board.assign(
        student=[student.name if student else bot for student, bot in zip(students, board["bot"], strict=True)],
        id=[student.id if student else "" for student in students],
        late=[bool(student and student.late) for student in students],
        problem=[f"{cause[1].kind}: {cause_in_words(*cause)}" if cause else "" for cause in causes],
    )
    columns = ["student", "id", "late", "bot", "rank", "win_rate", "conversion", "forfeits", "problem"]
    return table[columns].reset_index(drop=True)
