"""Who is signed in. A session lasts until its sign-out, or for a week, and a copy of its cookie lasts no longer."""

import hmac
import secrets
import threading
import time
from contextlib import suppress
from datetime import timedelta

from arena.contest.database import Database, NotSaved

LONGEST_SESSION = timedelta(days=7)


class Sessions:
    """Only the ended sessions are kept, so that signing in needs no room on the disk."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._ended = {ended for (ended,) in database.rows("SELECT id FROM ended_sessions")}

    def begin(self) -> tuple[str, float]:
        """Return a new session's id, and when it began."""
        return secrets.token_hex(12), time.time()

    def is_open(self, session_id: str, began: float) -> bool:
        return session_id not in self._ended and began > _earliest_beginning()

    def end(self, session_id: str) -> None:
        """End a session. If the disk is full, the sign-out is remembered only until the server stops."""
        self._ended.add(session_id)
        with suppress(NotSaved), self._database.transaction(is_shown=False) as connection:
            connection.execute("DELETE FROM ended_sessions WHERE ended < ?", [_earliest_beginning()])
            connection.execute("INSERT OR REPLACE INTO ended_sessions VALUES (?, ?)", (session_id, time.time()))


class SignInLink:
    """The link that each start prints for the teacher. It works once, and is never written to the folder."""

    def __init__(self) -> None:
        self.key = secrets.token_hex(16)
        self._unused = threading.Semaphore(1)

    def use(self, key: str) -> bool:
        return hmac.compare_digest(ascii(key), ascii(self.key)) and self._unused.acquire(blocking=False)


def _earliest_beginning() -> float:
    return time.time() - LONGEST_SESSION.total_seconds()
