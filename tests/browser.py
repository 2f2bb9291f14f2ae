"""A real browser for tests. Import the fixtures `browser` and `visit` into a test module."""

import shutil
import threading
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from helpers import skip_if

# The shell is the same engine without the windows and toolbars, and takes under half the processor time.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _PROGRAMS)), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
PATIENCE_MILLISECONDS = 60_000
ANDROID = {"is_mobile": True, "has_touch": True, "user_agent": "Mozilla/5.0 (Linux; Android 14) Chrome/130.0 Mobile"}

needs_browser = skip_if(not CHROMIUM, "no Chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    assert CHROMIUM
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)) as it,
    ):
        yield it


def watch(page, url, problems):
    """Adds to `problems` each script's error, each alert, and each request to another host than that of `url`."""

    def note_error(message):
        if message.type == "error" and "the server responded with a status" not in message.text:
            problems.append(message.text)

    page.on("console", note_error)
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    own_hosts = (urlsplit(url).netloc, "")
    page.on("request", lambda request: urlsplit(request.url).netloc in own_hosts or problems.append(request.url))


@pytest.fixture
def visit(browser):
    """Opens a page as a new visitor. A script's error, an alert, or a request to elsewhere fails the test."""
    contexts = []
    problems = []

    def opened(url, width=1280, dark=False, locale="en", is_phone=False):
        context = browser.new_context(
            viewport={"width": width, "height": 800},
            color_scheme="dark" if dark else "light",
            locale=locale,
            reduced_motion="reduce",
            permissions=["clipboard-write"],  # which every browser but the shell grants by itself
            **(ANDROID if is_phone else {}),
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        page = context.new_page()
        watch(page, url, problems)
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not problems, problems


@contextmanager
def served(app):
    """The address of an application, on a free port of this machine and with no slash at the end."""
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = 3600  # or each page would ask for all its scripts again
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05})
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()
        app.extensions["children"].close()


def assert_accessible(page):
    """It passes axe-core, and needs no scrolling sideways."""
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
