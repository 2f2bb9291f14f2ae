"""All that knows an old format of a contest's folder. Each module converts one format to the next."""

from arena.contest.database import FORMAT, Database
from arena.contest.folder import Folder
from arena.contest.migrations import format_1, format_2

_CONVERSIONS = {1: format_1.convert, 2: format_2.convert}


def migrate(database: Database, folder: Folder) -> None:
    """`site.db` changes in one transaction, and the other files so that a migration that is cut short can run again."""
    if database.format == FORMAT:
        return
    folder.keep_copy(folder.database)
    with database.transaction() as connection:
        for number in range(database.format, FORMAT):
            _CONVERSIONS[number](database, folder)
        connection.execute(f"PRAGMA user_version = {FORMAT}")
