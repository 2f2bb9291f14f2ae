"""Every route, as each role."""

import io
import re

import pytest

from contest_site import FINAL_RULES, PERFECT, ROSTER, codes_in, make_folder, open_site
from helpers import needs_guards

pytestmark = needs_guards

MARKUP = "<img src=x>"
AMYS_BOT = f"# amys_source {MARKUP}\nprint('amys_' + 'output {MARKUP}')\n{PERFECT}"
# It prints the rules, so the final's would show if its output did.
BENS_BOT = "def choose(state):\n    print('moves are', *state.rules.moves)\n    return max(state.legal)\n"

PUBLIC = {"/", "/sign-in", "/sign-out"}
SIGNED_IN = {"/handout", "/starters/<name>", "/practice.yaml", "/practice.zip", "/ladder", "/final"}
FORMS = {
    "/draft": {"file_name": "starter.py", "source": "# draft"},
    "/submit": {"file_name": "bot.py", "source": BENS_BOT},
    "/teacher/ladder": {"visibility": "shown"},
    "/teacher/entries/<int:key>/exclusion": {"excluded": "no"},
    "/teacher/class/preview": {"pasted": ROSTER},
    "/teacher/class/pupils/<int:key>": {"id": "1001", "name": f"Amy Wu {MARKUP}"},
    "/teacher/class/add": {"id": "1005", "name": "Eve"},
    "/teacher/setup/template": {"template": "full"},
    "/teacher/setup/language": {"language": "en"},
    "/teacher/setup/handout": {"text": MARKUP, "preview": "yes"},
    "/teacher/final/reveal": {"revealed": "no"},
    "/teacher/final/gradebook": {"column": "Cup", "points": "10"},
}
# They name no files, so they count as out of date.
NAMING_NO_FILES = {"/teacher/setup/template", "/teacher/setup/levels", "/teacher/setup/language"}
QUERIES = {"/versions/<int:number>/against": "?other=1"}
GRADEBOOK = b"Student,ID,SIS User ID,Cup\nAmy Wu,1001,1001,\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("roles"))
        with open_site(make_folder(ROSTER.replace("Amy Wu", f"Amy Wu {MARKUP}"))) as opened:
            opened.upload("1001", AMYS_BOT, f"amys_file{MARKUP}.py")
            opened.upload("1001", AMYS_BOT + "# again\n")
            opened.upload("1002", BENS_BOT)
            opened.marked("1001")
            opened.marked("1002")
            opened.run_final()
            yield opened


def routes(site, method):
    """The contest's rules, each with an address. A new route is tested without being listed."""
    found = {}
    for rule in site.app.url_map.iter_rules():
        view = site.app.view_functions[rule.endpoint]
        if view.__module__.startswith("arena.site.contest") and method in rule.methods:
            address = re.sub(r"<int:\w+>", "1", rule.rule.replace("<name>", "starter.py"))
            found[rule.rule] = re.sub("<any.*>", "csv", address) + QUERIES.get(rule.rule, "")
    return found


def may(person, rule):
    if rule in PUBLIC:
        return True
    if rule in SIGNED_IN:
        return person is not None
    return person == ("teacher" if rule.startswith("/teacher") else "1002")


def pages(site, method="GET"):
    return {rule: address for rule, address in routes(site, method).items() if not rule.startswith("/api")}


@pytest.mark.parametrize("person", [None, "1002", "teacher"])
def test_each_page_opens_for_its_roles_alone(site, person):
    visitor = site.visitor(person)
    assert len(pages(site)) > 20
    for rule, address in pages(site).items():
        response = visitor.get(address)
        if not may(person, rule):
            assert (response.status_code, response.location) == ((403, None) if person else (302, "/")), rule
        elif rule == "/final":
            assert response.status_code == 404
        else:
            assert response.status_code == (302 if person and rule == "/" else 200), rule
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]
        assert response.headers["Cache-Control"] == "no-store"
        assert response.mimetype != "text/html" or MARKUP not in response.text, rule


def test_a_pupil_sees_nothing_of_a_rival_or_of_the_final_until_it_is_revealed(site):
    ben = site.visitor("1002")
    rivals = ["Amy Wu", "amys_", ">1001", "Owls", *codes_in(site.folder).values()]
    finals = [FINAL_RULES, "987654", "1 2 3 5"]

    def all_that_ben_gets():
        addresses = [*pages(site).values(), "/ladder?names=yes", "/final?names=yes", "/versions/2", "/versions/2/file"]
        addresses += [f"/versions/1/play?rules={FINAL_RULES}&seat=second", "/starters/..%2Ffinal.yaml"]
        texts = [ben.client.get(address, follow_redirects=True).data.decode(errors="replace") for address in addresses]
        return "".join([*texts, site.api("1002", "entries").text, site.api("1002", "ladder").text])

    seen = all_that_ben_gets()
    assert "moves are 1 2 3" in seen
    assert [secret for secret in rivals + finals if secret in seen] == []

    teacher = site.visitor("teacher")
    assert "amys_output &lt;img" in teacher.text(site.page_of("1001") + "/versions/1")
    teacher.post("/teacher/final/reveal", revealed="yes")
    seen = all_that_ben_gets()
    teacher.post("/teacher/final/reveal", revealed="no")
    assert "1 2 3 5" in seen
    assert [secret for secret in rivals if secret in seen] == []


def test_the_api_takes_a_code_and_never_a_cookie(site):
    for method in ("GET", "POST"):
        for rule, address in routes(site, method).items():
            if rule.startswith("/api"):
                path = address.removeprefix("/api/")
                assert site.visitor("1002").client.open(address, method=method).status_code == 401
                assert site.api("WRONG", path, method=method).status_code == 401
                assert site.api("teacher", path, method=method).status_code == (200 if path == "ladder" else 403)
    assert {"alias", "rank", "score"} <= site.api("1002", "ladder").json[0].keys()


@pytest.mark.parametrize("person", [None, "1002", "teacher"])
def test_each_form_needs_its_role_and_its_own_token(site, person):
    visitor = site.visitor(person)
    strangers_token = site.visitor().token()
    # Running the final again takes a while, so it comes last.
    forms = sorted(pages(site, "POST").items(), key=lambda item: item[0].endswith("/run"))
    assert len(forms) > 15
    for rule, address in forms:
        if rule in PUBLIC:
            continue
        fields = FORMS.get(rule, {})
        if may(person, rule):
            for token in ({}, {"csrf_token": strangers_token}):
                assert visitor.client.post(address, data=fields | token).status_code == 400, rule
            sheet = (io.BytesIO(GRADEBOOK), "canvas.csv")
            upload = {"file": (io.BytesIO(PERFECT.encode()), "bot.py")} if rule.endswith("/versions") else {}
            accepted = (409,) if rule in NAMING_NO_FILES else (200, 204, 302)
            assert visitor.post(address, **fields, sheet=sheet, **upload).status_code in accepted, rule
        else:
            assert visitor.post(address, **fields).status_code == (403 if person else 401), rule
    if person == "teacher":
        site.run_final()
