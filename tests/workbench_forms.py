"""The workbench in both its forms. Import the fixtures `form` and `open_step`, and each test runs against each form."""

import shutil
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin

import pytest
from filelock import FileLock

from arena.site.app import workbench_app

from browser import PATIENCE_MILLISECONDS, served, watch
from helpers import REPOSITORY, needs

needs_npm = needs("npm")

_FOLDER = "any path/數學"
_QUOTED_FOLDER = "any%20path/%E6%95%B8%E5%AD%B8"
_FOLLOW_A_LINK = """address => {
    document.body.dataset.left = "";
    const url = new URL(address);
    const link = Object.assign(document.createElement("a"), { href: url.pathname + url.search });
    document.body.appendChild(link).click();
}"""
_BECOME_A_NEW_VISITOR = """locale => {
    localStorage.clear();
    sessionStorage.clear();
    Object.defineProperty(navigator, "languages", { value: [locale], configurable: true });
}"""


def static_files(tmp_path_factory):
    """What `make static` writes. It is built once, however many processes run the tests."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if own.name.startswith("popen-") else own) / "static-workbench"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            subprocess.run([sys.executable, REPOSITORY / "tools/static/build.py", folder], check=True)
    return folder


class _PlainHost(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        """As a host that has never heard of WebAssembly."""
        return "application/octet-stream" if path.endswith((".wasm", ".mjs")) else super().guess_type(path)

    def log_message(self, *arguments):
        pass


@contextmanager
def hosted(tmp_path_factory):
    """The address and the folder of a copy of the static workbench, on a host that only serves files."""
    top = tmp_path_factory.mktemp("host")
    folder = shutil.copytree(static_files(tmp_path_factory), top / _FOLDER)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_PlainHost, directory=top)) as server:
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{_QUOTED_FOLDER}/", folder
        finally:
            server.shutdown()
            thread.join()


def wait_until_drawn(page):
    page.wait_for_selector("body:not([data-left]) > :is(.site-header, .loading:has([role=alert]:visible))")


class StaticTab:
    """One tab for all tests, since each new document would start Python again. test_static.py loads real ones."""

    def __init__(self, context, home):
        self.home = home
        self.problems = []
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        self.page = context.new_page()
        watch(self.page, home, self.problems)
        self.page.goto(home)
        wait_until_drawn(self.page)
        self.page.goto = self._follow_a_link
        self.page.reload = lambda: self._follow_a_link(self.page.evaluate("location.href"))

    def visit(self, address, width=1280, dark=False, locale="en"):
        self.page.set_viewport_size({"width": width, "height": 800})
        self.page.emulate_media(color_scheme="dark" if dark else "light", reduced_motion="reduce")
        self.page.evaluate(_BECOME_A_NEW_VISITOR, locale)
        self._follow_a_link(address)
        return self.page

    def _follow_a_link(self, address):
        self.page.evaluate(_FOLLOW_A_LINK, address)
        wait_until_drawn(self.page)


@pytest.fixture(scope="module", params=["server", pytest.param("static", marks=needs_npm)])
def form(request, browser, tmp_path_factory):
    """The address of the first page, and for the static form its tab."""
    if request.param == "server":
        with served(workbench_app()) as address:
            yield f"{address}/workbench/", None
    else:
        with hosted(tmp_path_factory) as (home, _folder), closing(browser.new_context()) as context:
            yield home, StaticTab(context, home)


@pytest.fixture
def open_step(form, visit):
    """Opens an address, or a path under the first page, as a new visitor. The page opened before must not be used."""
    home, tab = form
    yield lambda path, **options: (tab.visit if tab else visit)(urljoin(home, path), **options)
    if tab:
        problems, tab.problems[:] = list(tab.problems), []
        assert not problems, problems
