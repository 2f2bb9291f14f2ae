"""The pupils and entrants that the contest has known."""

import json
from collections.abc import Sequence
from dataclasses import astuple
from functools import lru_cache
from typing import Any, Literal

from arena.contest.class_list import MOST_PUPILS, Pupil, by_entrant_name, entrant_titles
from arena.contest.database import Database
from arena.contest.identities import ClassChanges, Entrant, Rulings, identify
from arena.reports.aliases import aliases_of

_QUERY = """
SELECT key, name, title, alias, is_team, members, is_listed, chosen, extension, excluded,
    EXISTS (SELECT 1 FROM versions WHERE entrant = key)
FROM entrants
"""


class Entrants:
    def __init__(self, database: Database, salt: bytes) -> None:
        self._database = database
        self._salt = salt

    def all(self) -> dict[int, Entrant]:
        deadline = self._database.setting("deadline")
        return {row[0]: _entrant(*row, deadline) for row in self._database.rows(_QUERY)}

    def get(self, key: int) -> Entrant:
        [row] = self._database.rows(f"{_QUERY} WHERE key = ?", key)
        return _entrant(*row, self._database.setting("deadline"))

    def pupils(self, is_listed: bool) -> list[Pupil]:
        """Those who are on the class list, or else those who have left it, as they were last listed."""
        query = "SELECT id, name, team, key, entrant FROM pupils WHERE is_listed = ?"
        return [Pupil(*row) for row in self._database.rows(query, is_listed)]

    def change(self, key: int, column: Literal["chosen", "extension", "excluded"], value: object) -> None:
        with self._database.transaction() as connection:
            connection.execute(f"UPDATE entrants SET {column} = ? WHERE key = ?", (value, key))

    def changes_by(self, rows: Sequence[Pupil], rulings: Rulings) -> ClassChanges:
        """Work out what saving this class list would change."""
        listed, former = self.pupils(is_listed=True), self.pupils(is_listed=False)
        return identify(rows, listed, former, list(self.all().values()), rulings)

    def enrol(self, changes: ClassChanges) -> None:
        known = self.all()
        members = by_entrant_name(changes.pupils)
        titles = entrant_titles(members)
        labels = {pupils[0].entrant: (name, titles[name]) for name, pupils in members.items()}
        old_labels = {key: (entrant.name, entrant.title) for key, entrant in known.items() if entrant.is_listed}
        if not (changes.added or changes.changed or changes.removed) and labels == old_labels:
            return
        new_names = {key: name for key, (name, _title) in labels.items() if key not in known}
        aliases = aliases_of(self._salt, sorted(new_names.values()), [entrant.alias for entrant in known.values()])
        with self._database.transaction() as connection:
            connection.execute("UPDATE pupils SET is_listed = 0")
            connection.executemany(
                "INSERT OR REPLACE INTO pupils (id, name, team, key, entrant, is_listed) VALUES (?, ?, ?, ?, ?, 1)",
                map(astuple, changes.pupils),
            )
            connection.execute("UPDATE entrants SET is_listed = 0")
            for key, name in new_names.items():
                connection.execute("INSERT INTO entrants (key, alias) VALUES (?, ?)", (key, aliases[name]))
            for pupils in members.values():
                first, keys = pupils[0], json.dumps([pupil.key for pupil in pupils])
                connection.execute(
                    "UPDATE entrants SET name = ?, title = ?, is_team = ?, members = ?, is_listed = 1 WHERE key = ?",
                    (*labels[first.entrant], bool(first.team), keys, first.entrant),
                )


@lru_cache(maxsize=2 * MOST_PUPILS)  # each upload reads all the entrants, and they seldom change
def _entrant(key: int, name: str, title: str, alias: str, is_team: bool, members: str, *state: Any) -> Entrant:
    return Entrant(key, name, title, alias, is_team, frozenset(json.loads(members)), *state)
