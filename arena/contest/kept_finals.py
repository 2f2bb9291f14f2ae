"""All the contest's finals. Each one's folder holds its record, and `site.db` is an index that they can rebuild."""

import json
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.contest.class_list import NO_KEY, Pupil
from arena.contest.contest import Contest
from arena.contest.database import Database, NotSaved
from arena.contest.final_folder import Final, FinalFolder
from arena.contest.folder import Folder, missing
from arena.files import replace_file
from arena.game.levels import without_retracted
from arena.store.database import STORE, has_store
from arena.store.serialising import from_data, to_data
from arena.text.language import _, language


class KeptFinals:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._lock = threading.RLock()
        rows = contest.database.rows("SELECT number, record FROM finals")
        self._finals = {number: from_data(json.loads(record), Final) for number, record in rows}
        for final in _records_in(contest.folder):
            indexed = self._finals.get(final.number)
            if indexed and indexed.began == final.began:
                # The pupils' keys in a folder may be those of another copy of site.db.
                self._finals[final.number] = replace(final, contestants=indexed.contestants)
            else:
                self._list_again(final)

    def all(self) -> list[Final]:
        """List the finals, the latest last."""
        return [final for _number, final in sorted(self._finals.items())]

    def get(self, number: int) -> Final | None:
        return self._finals.get(number)

    def revealed(self) -> list[Final]:
        return [final for final in self.all() if final.is_revealed]

    def folder_of(self, final: Final) -> FinalFolder:
        return FinalFolder(self._contest.folder.kept_final(final.number))

    def has_grades(self, final: Final) -> bool:
        return bool(final.finished) or self.folder_of(final).has_grades

    def store_of(self, final: Final) -> Path:
        """The folder with its games, or until those have ended the one with its scores."""
        folder = self.folder_of(final)
        place = folder.results if final.finished or not folder.scores.is_dir() else folder.scores
        if not has_store(place):
            raise missing(place / STORE)
        return place

    def note_for(self, final: Final, bot: str) -> str | None:
        """The bot's feedback, in the language in force."""
        path = self.folder_of(final).note(language(), bot)
        return without_retracted(path.read_text("utf-8")) if path.is_file() else None

    def add(self, final: Final) -> None:
        with self._lock:
            save_final(self._contest.database, self.folder_of(final), final)
            self._finals[final.number] = final

    def change(self, number: int, **fields: Any) -> None:
        with self._lock:
            final = replace(self._finals[number], **fields)
            if final != self._finals[number]:
                self.add(final)

    def discard_if_ungraded(self, final: Final) -> None:
        """A final is kept from the moment that its scores are in."""
        with self._lock:
            if not self.has_grades(final):
                shutil.rmtree(self.folder_of(final).root, ignore_errors=True)
                with self._contest.database.transaction() as connection:
                    connection.execute("DELETE FROM finals WHERE number = ?", [final.number])
                self._finals.pop(final.number, None)

    def _list_again(self, final: Final) -> None:
        """`site.db` is older than this final, so it may have given the keys in the record to other pupils."""
        contest = self._contest
        contestants = [replace(each, pupils=list(map(self._rekeyed, each.pupils))) for each in final.contestants]
        final = self._finals[final.number] = replace(final, contestants=contestants)
        with suppress(NotSaved):  # the next start lists it again
            index_final(contest.database, final)
        contest.mended.append(_("site.db lacked the final '{name}', which is listed again.", name=final.title))
        has = contest.versions.has
        if newer := [each.title for each in contestants if each.entry and not has(each.entry.digest, each.alias)]:
            contest.mended.append(
                _(
                    "That final played uploads of {names:and 10} that are newer than site.db. They are in {folder}. "
                    "To make one an entry again, upload it on its pupil's page.",
                    names=newer,
                    folder=self.folder_of(final).entries,
                )
            )

    def _rekeyed(self, pupil: Pupil) -> Pupil:
        query = "SELECT key FROM pupils WHERE name = ? AND (id = ? OR key = ?) ORDER BY id != ?, key"
        key = self._contest.database.value(query, pupil.name, pupil.id, pupil.key, pupil.id)
        return replace(pupil, key=key or NO_KEY)


def unused_number(folder: Folder, indexed: Iterable[int]) -> int:
    """A folder that has grades keeps its number, even if its record is lost."""
    places = [place for place in folder.finals.glob("*") if place.name.isdecimal() and FinalFolder(place).has_grades]
    return 1 + max([*indexed, *(int(place.name) for place in places)], default=0)


def save_final(database: Database, folder: FinalFolder, final: Final) -> None:
    with database.transaction():
        record = index_final(database, final)
        if folder.root.is_dir():  # the teacher may have moved it away
            replace_file(folder.record, record)


def index_final(database: Database, final: Final) -> str:
    """Return the record as it is stored."""
    record = json.dumps(to_data(final))
    with database.transaction() as connection:
        connection.execute("INSERT OR REPLACE INTO finals VALUES (?, ?)", (final.number, record))
    return record


def _records_in(folder: Folder) -> Iterator[Final]:
    for place in folder.finals.glob("*"):
        with suppress(OSError, ValueError):  # the index has a copy of one that is damaged
            yield replace(from_data(json.loads(FinalFolder(place).record.read_bytes()), Final), number=int(place.name))
