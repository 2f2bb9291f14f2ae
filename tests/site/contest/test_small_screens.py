"""Every page that a link leads to, on a phone and on a tablet."""

import html
import re
from urllib.parse import urlsplit

import pytest

from browser import browser, needs_browser, served, visit  # noqa: F401
from contest_site import CRASHING, make_folder, open_site
from helpers import GREEDY, needs_guards

pytestmark = [needs_browser, needs_guards]

WIDTHS = (390, 768)
ROSTER = (
    "id,name,team\n1001,Maria Wolfeschlegelsteinhausenbergerdorff,The_Extraordinary_Owls_of_Class_7B\n1002,林志豪,\n"
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("screens"))
        with open_site(make_folder(ROSTER)) as opened:
            opened.upload("1001", GREEDY, "Maria_take_away_contest_final_version.py.txt")
            opened.upload("1001", CRASHING)
            opened.upload("1002", GREEDY)
            opened.marked("1001")
            opened.run_final()
            opened.visitor("teacher").post("/teacher/final/reveal", revealed="yes")
            yield opened


def linked_pages(site, visitor, seen):
    """One address for each view that is not among those seen."""
    routes = site.app.url_map.bind("")
    found, waiting = [], ["/"]
    for address in waiting:
        view, _values = routes.match(urlsplit(address).path)
        if address != "/" and (view in seen or view.endswith(("static", "switch"))):
            continue
        seen.add(view)
        response = visitor.client.get(address, follow_redirects=True)
        if response.mimetype == "text/html":
            assert response.status_code == 200, address
            found.append(address)
            links = map(html.unescape, re.findall(r'<a [^>]*href="(/[^"#]+)', response.text))
            waiting += links
    return found


def test_no_page_is_wider_than_the_screen(site, visit):  # noqa: F811
    seen, too_wide = set(), []
    cookie = site.app.config["SESSION_COOKIE_NAME"]
    with served(site.app) as server:
        page = visit(server)
        for person in (None, "1001", "teacher"):
            visitor = site.visitor(person)
            for address in linked_pages(site, visitor, seen):
                for language in ("en", "zh-TW"):
                    cookies = {cookie: visitor.client.get_cookie(cookie).value, "language": language}
                    page.context.add_cookies(
                        [{"name": name, "value": cookies[name], "url": server} for name in cookies]
                    )
                    page.goto(server + address)
                    for width in WIDTHS:
                        page.set_viewport_size({"width": width, "height": 800})
                        if page.evaluate("document.documentElement.scrollWidth") > width:
                            too_wide.append((address, language, width))
        page.close()
    assert {"pupil.drafts", "everyone.final_standings", "class_list.show"} <= seen
    assert not too_wide
