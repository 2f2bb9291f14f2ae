"""An entrant is a team, or a pupil who has none. Its name is that of its folder in `entries/`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from arena.contest.database import Database
from arena.contest.results import Placing
from arena.reports.aliases import aliases_of

_QUERY = "SELECT name, alias, chosen, extension, excluded FROM entrants"


@dataclass(frozen=True)
class Entrant:
    name: str
    alias: str
    chosen: int | None  # None while the latest version is the entry
    extension: float | None  # their own deadline
    excluded: bool


class Entrants:
    def __init__(self, database: Database, salt: bytes) -> None:
        self._database = database
        self._salt = salt

    def all(self) -> dict[str, Entrant]:
        return {row[0]: Entrant(*row) for row in self._database.rows(_QUERY)}

    def get(self, name: str) -> Entrant:
        [row] = self._database.rows(f"{_QUERY} WHERE name = ?", name)
        return Entrant(*row)

    def add_missing(self, names: Iterable[str]) -> None:
        known = self.all()
        missing = sorted(set(names) - set(known))
        if not missing:
            return
        taken = {entrant.alias for entrant in known.values()}
        with self._database.transaction() as connection:
            for name in missing:
                alias = self._free_alias(name, taken)
                taken.add(alias)
                connection.execute("INSERT OR IGNORE INTO entrants (name, alias) VALUES (?, ?)", (name, alias))

    def with_aliases(self, placings: list[Placing]) -> list[Placing]:
        """Entries that the teacher put into the folder get one too."""
        self.add_missing(row.bot for row in placings if not row.bundled)
        entrants = self.all()
        return [row._replace(alias=row.bot if row.bundled else entrants[row.bot].alias) for row in placings]

    def change(self, name: str, column: Literal["chosen", "extension", "excluded"], value: object) -> None:
        with self._database.transaction() as connection:
            connection.execute(f"UPDATE entrants SET {column} = ? WHERE name = ?", (value, name))

    def _free_alias(self, name: str, taken: set[str]) -> str:
        while (alias := aliases_of(self._salt, [name])[name]) in taken:
            name += "/"
        return alias
