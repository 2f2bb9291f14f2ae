"""Times `arena serve` on loopback, with a contest without levels: python benchmarks/live_contest.py

First one pupil submits while 30 entries are on the ladder. Then 100 pupils submit within a minute, all watching it.
Then six upload an endless loop, and a seventh a sound bot. The teacher starts the final of a large class.
Last, the largest class has the editor open.
"""

import argparse
import csv
import http.client
import io
import json
import re
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from measuring import ARENA
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

EXAMPLES = Path(__file__).parents[1] / "tests" / "contest"
ON_THE_LADDER = 30
SUBMITTING_SECONDS = 60
PATIENCE_SECONDS = 300
# As often as the pages themselves ask.
LADDER_SECONDS = 3
RESULT_SECONDS = 0.7
EDITOR_SECONDS = 10
LOOPS = 6
LOOP_IN = {
    "choose": "def choose(state):\n    while True:\n        pass\n",
    "prepare": "def prepare(rules):\n    while True:\n        pass\ndef choose(state):\n    return 1\n",
    "the import": "while True:\n    pass\ndef choose(state):\n    return 1\n",
}
LARGE_CLASSES = (190, 570)
LARGEST_CLASS = 2_000


class Browser:
    """One tab of one pupil."""

    def __init__(self, port: int, code: str, home: str = "/write", keeps_connection: bool = False) -> None:
        self._keeps_connection = False
        self._cookie = ""
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.page_seconds: list[float] = []
        self.failures: list[str] = []
        self._token = _token_in(self._request("GET", "/"))
        self.post("/sign-in", {"code": code})
        self._token = _token_in(self.get(home))
        self.page_seconds.clear()
        self._keeps_connection = keeps_connection

    def get(self, path: str) -> str:
        return self._request("GET", path)

    def submit(self, source: str) -> None:
        self.post("/submit", {"file": FileStorage(io.BytesIO(source.encode()), "bot.py")})

    def wait_for_score(self) -> None:
        self.wait_for('class="score"')

    def wait_for(self, pattern: str, path: str = "/write", seconds: float = PATIENCE_SECONDS) -> None:
        deadline = time.monotonic() + seconds
        while not re.search(pattern, self.get(path)):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{pattern} never came")
            time.sleep(RESULT_SECONDS)

    def post(self, path: str, fields: dict[str, object]) -> None:
        boundary, body = encode_multipart({"csrf_token": self._token, **fields})
        self._request("POST", path, body, {"Content-Type": f'multipart/form-data; boundary="{boundary}"'})

    def _request(self, method: str, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> str:
        began = time.perf_counter()
        try:
            self._connection.request(method, path, body, {"Cookie": self._cookie, **(headers or {})})
            response = self._connection.getresponse()
            text = response.read().decode()
        except (OSError, http.client.HTTPException) as error:
            self.failures.append(f"{path}: {error!r}")
            self._connection.close()
            return ""
        if not self._keeps_connection:
            self._connection.close()
        self.page_seconds.append(time.perf_counter() - began)
        if response.status >= 400:
            self.failures.append(f"{path}: {response.status}")
        self._cookie = response.getheader("Set-Cookie", self._cookie).partition(";")[0]
        return text


def _token_in(page: str) -> str:
    found = re.search(r'name="csrf_token" value="([^"]+)"', page)
    assert found, page
    return found[1]


@contextmanager
def contest(pupils: int, template: str | None = None) -> Iterator[tuple[Path, int, list[str]]]:
    """Its folder, its port and the pupils' codes. With no template, it is a contest without levels."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "cup")
        subprocess.run([*ARENA, "init", str(folder), "--template", template or "full"], check=True, capture_output=True)
        if not template:
            shutil.copytree(EXAMPLES / "without_levels", folder, dirs_exist_ok=True)
        (folder / "roster.csv").write_text("id,name\n" + "".join(f"s{each},Pupil {each}\n" for each in range(pupils)))
        with subprocess.Popen(
            [*ARENA, "serve", str(folder), "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                assert server.stdout
                port = int(server.stdout.readline().rstrip("/\n").rpartition(":")[2])
                yield folder, port, [code for person, code in codes_in(folder).items() if person != "teacher"]
            finally:
                server.terminate()


def codes_in(folder: Path) -> dict[str, str]:
    return {
        row["id"]: row["code"] for row in csv.DictReader(io.StringIO((folder / "codes.csv").read_text("utf-8-sig")))
    }


def entry_source(folder: Path, number: int) -> str:
    """In turn the starter, a table builder and a period finder. No two are equal, so each is marked."""
    paths = [folder / "starters" / "starter.py", EXAMPLES / "table_builder.py", EXAMPLES / "period_finder.py"]
    return f"{paths[number % len(paths)].read_text()}# Entry {number}\n"


def one_score() -> dict[str, object]:
    """Each timed entry arrives while the ladder's games are being played."""
    timed = 6
    with contest(ON_THE_LADDER + timed) as (folder, port, codes):
        browsers = [Browser(port, code) for code in codes]
        for number, browser in enumerate(browsers[:ON_THE_LADDER]):
            browser.submit(entry_source(folder, number))
        for browser in browsers[:ON_THE_LADDER]:
            browser.wait_for_score()
        seconds = []
        for number, browser in enumerate(browsers[ON_THE_LADDER:], ON_THE_LADDER):
            time.sleep(3)
            began = time.perf_counter()
            browser.submit(entry_source(folder, number))
            browser.wait_for_score()
            seconds.append(round(time.perf_counter() - began, 1))
    return {"entries on the ladder": ON_THE_LADDER, "seconds to each score": seconds}


def whole_class(pupils: int) -> dict[str, object]:
    with contest(pupils) as (folder, port, codes):
        writers = [Browser(port, code) for code in codes]
        watchers = [Browser(port, code) for code in codes]  # a second tab each
        all_scored = threading.Event()
        began = time.monotonic()

        def watch(number: int) -> None:
            pause = LADDER_SECONDS * number / pupils
            while not all_scored.wait(pause):
                watchers[number].get("/ladder")
                pause = LADDER_SECONDS

        def submit(number: int) -> float:
            time.sleep(SUBMITTING_SECONDS * number / pupils)
            submitted = time.monotonic()
            writers[number].submit(entry_source(folder, number))
            writers[number].wait_for_score()
            return time.monotonic() - submitted

        with ThreadPoolExecutor(2 * pupils) as pool:
            watching = pool.map(watch, range(pupils))
            try:
                waits = list(pool.map(submit, range(pupils)))
                last_score = time.monotonic() - began - SUBMITTING_SECONDS
            finally:
                all_scored.set()
            list(watching)
    seconds = [each for browser in (*writers, *watchers) for each in browser.page_seconds]
    return {
        "pupils": pupils,
        "requests": len(seconds),
        "failures": [failure for browser in (*writers, *watchers) for failure in browser.failures],
        "median page, ms": round(1000 * statistics.median(seconds)),
        "95% of pages, ms": round(1000 * statistics.quantiles(seconds, n=20)[-1]),
        "median wait for a score, s": round(statistics.median(waits), 1),
        "last score after the minute, s": round(last_score, 1),
    }


def behind_endless_loops(place: str) -> dict[str, object]:
    with contest(LOOPS + 1) as (folder, port, codes):
        *loopers, sound = [Browser(port, code) for code in codes]
        time.sleep(5)  # a server that has run for a while has its markers ready
        began = time.monotonic()
        for number, browser in enumerate(loopers):
            browser.submit(f"{LOOP_IN[place]}# Entry {number}\n")
        sound.submit(entry_source(folder, 2))

        def seconds_until(browser: Browser, pattern: str) -> float:
            browser.wait_for(pattern)
            return round(time.monotonic() - began, 1)

        with ThreadPoolExecutor(LOOPS + 1) as pool:
            scored = pool.submit(seconds_until, sound, 'class="score"')
            told = list(pool.map(seconds_until, loopers, [r"bot\.py\S*, line \d"] * LOOPS))
    return {
        "loops in": place,
        "seconds to the sound bot's score": scored.result(),
        "seconds until each loop's line is shown": told,
    }


def starting_the_final(pupils: int) -> dict[str, object]:
    with contest(pupils) as (folder, port, codes):
        for code in codes:
            Browser(port, code).submit(entry_source(folder, 0))
        teacher = Browser(port, codes_in(folder)["teacher"], home="/teacher/")
        teacher.post("/teacher/final/run", {})
        assert not teacher.failures, teacher.failures
    return {"entries": pupils, "Run the final is answered, ms": round(1000 * teacher.page_seconds[-1])}


def editors_open(pupils: int) -> dict[str, object]:
    """Each asks twice, as an idle editor does, and keeps its connection for as long as the server lets it."""
    with contest(pupils) as (_folder, port, codes), ThreadPoolExecutor(200) as pool:
        browsers = [Browser(port, code, keeps_connection=True) for code in codes]
        began = time.monotonic()

        def ask(turn: int) -> None:
            time.sleep(max(0, began + EDITOR_SECONDS * turn / pupils - time.monotonic()))
            browsers[turn % pupils].get("/write")

        list(pool.map(ask, range(2 * pupils)))
        took = time.monotonic() - began
    seconds = [each for browser in browsers for each in browser.page_seconds]
    return {
        "editors open": pupils,
        "failures": [failure for browser in browsers for failure in browser.failures],
        "pages a second, asked and answered": [pupils / EDITOR_SECONDS, round(len(seconds) / took)],
        "95% of pages, ms": round(1000 * statistics.quantiles(seconds, n=20)[-1]),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=100)
    arguments = parser.parse_args()
    print(json.dumps(one_score(), indent=2), flush=True)
    print(json.dumps(whole_class(arguments.pupils), indent=2), flush=True)
    print(json.dumps([behind_endless_loops(place) for place in LOOP_IN], indent=2), flush=True)
    print(json.dumps([starting_the_final(pupils) for pupils in LARGE_CLASSES], indent=2))
    print(json.dumps(editors_open(LARGEST_CLASS), indent=2))
