"""How long the static workbench takes to load, in Chromium and over loopback. It needs the `test` extra.

make static && python benchmarks/static_workbench.py
"""

import shutil
import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from tabulate import tabulate

FOLDER = Path(__file__).parents[1] / "dist" / "workbench"
ROUNDS = 3
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


class Host(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


def waits(browser: Browser, home: str) -> Iterator[tuple[str, float]]:
    with closing(browser.new_context()) as context:
        page = context.new_page()
        actions = {
            "A first visit": (partial(page.goto, f"{home}play/?moves=1..3&start=20&count=up"), "Play it"),
            "A step, the first time": (page.get_by_role("link", name="Next: See who wins").click, "See who wins"),
            "A step that was seen before": (page.go_back, "Play it"),
            "A reload": (page.reload, "Play it"),
        }
        for name, (action, heading) in actions.items():
            began = time.perf_counter()
            action()
            page.wait_for_function("heading => document.querySelector('h1').textContent === heading", arg=heading)
            yield name, time.perf_counter() - began
            page.wait_for_function("() => navigator.serviceWorker.controller")


def main() -> None:
    seconds = defaultdict(list)
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=FOLDER)) as host,
        sync_playwright() as playwright,
    ):
        threading.Thread(target=host.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        for _round in range(ROUNDS):
            for name, wait in waits(browser, f"http://127.0.0.1:{host.server_port}/"):
                seconds[name].append(wait)
        host.shutdown()
    print(f"{sum(path.stat().st_size for path in FOLDER.rglob('*') if path.is_file()) / 1e6:.1f} MB\n")
    rows = [(name, f"{statistics.median(each):.2f} s") for name, each in seconds.items()]
    print(tabulate(rows, ["", "Median wait"], "pipe"))


if __name__ == "__main__":
    main()
