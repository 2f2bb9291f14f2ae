"""The key in the link that each start prints for the teacher."""

import hmac
import secrets
import threading


class SignInLink:
    """It works once, and is never written to the folder."""

    def __init__(self) -> None:
        self.key = secrets.token_hex(16)
        self._unused = threading.Semaphore(1)

    def use(self, key: str) -> bool:
        return hmac.compare_digest(ascii(key), ascii(self.key)) and self._unused.acquire(blocking=False)
