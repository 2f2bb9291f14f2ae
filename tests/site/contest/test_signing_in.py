import io
import stat
import subprocess
import sys

import pytest

from arena.contest.services import MOST_WRONG_CODES
from arena.contest.throttle import Throttle

from contest_site import ROSTER, codes_in, make_folder, open_site
from helpers import needs, wait_for, write


@pytest.fixture
def site():
    with open_site(make_folder()) as opened:
        yield opened


@needs("git")
def test_the_codes_are_private_and_last_and_git_ignores_them_in_an_older_folder():
    folder = make_folder()
    write({"cup/.gitignore": "final.yaml"})
    with open_site(folder):
        codes = codes_in(folder)
    assert list(codes) == ["teacher", "1001", "1002", "1003", "1004"]
    assert len(set(codes.values())) == 5
    (folder / "codes.csv").unlink()
    with open_site(folder):
        assert codes_in(folder) == codes
    if sys.platform != "win32":
        assert stat.S_IMODE((folder / "codes.csv").stat().st_mode) == 0o600
        assert stat.S_IMODE((folder / "site-data").stat().st_mode) == 0o700
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    status = subprocess.run(["git", "status", "--porcelain"], cwd=folder, capture_output=True, text=True).stdout
    assert status.split()[1::2] == [".gitignore", "practice.yaml", "roster.csv"]
    assert (folder / "final.yaml").read_text().count("roster: roster.csv") == 1


def test_a_code_can_be_typed_loosely_and_the_cookie_is_safe(site):
    code = codes_in(site.folder)["1001"]
    full_width = "".join(chr(ord(letter) + 0xFEE0) for letter in code)
    for typed in (code.lower(), f" {code.replace('-', ' ')} ", full_width):
        visitor = site.visitor()
        cookie = visitor.post("/sign-in", code=typed).headers["Set-Cookie"]
        assert "Amy Wu" in visitor.text("/")
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie and "Secure" not in cookie
    assert "Secure" in site.app.test_client().get("/", base_url="https://localhost").headers["Set-Cookie"]
    assert visitor.client.post("/sign-out").status_code == 400
    visitor.post("/sign-out")
    assert visitor.get("/write").status_code == 302
    assert visitor.client.post("/sign-in", data={"code": code}).status_code == 400


def test_a_sign_out_ends_that_session_alone_and_for_good():
    folder = make_folder()
    with open_site(folder) as site:
        at_school, at_home = site.visitor("1001"), site.visitor("1001")
        name = site.app.config["SESSION_COOKIE_NAME"]
        cookies = [visitor.client.get_cookie(name).value for visitor in (at_school, at_home)]
        at_school.post("/sign-out")
        assert statuses_with(site, name, cookies) == [302, 200]
    with open_site(folder) as site:
        assert statuses_with(site, name, cookies) == [302, 200]


def statuses_with(site, name, cookies):
    client = site.app.test_client(use_cookies=False)
    return [client.get("/write", headers={"Cookie": f"{name}={cookie}"}).status_code for cookie in cookies]


def test_a_sign_in_page_that_lay_open_still_works_and_keeps_a_wrong_code(site):
    codes, visitor = codes_in(site.folder), site.visitor()
    old_page = {"csrf_token": visitor.token()}
    assert 'value="ABCDE-&lt;1"' in visitor.post("/sign-in", code="ABCDE-<1").text
    visitor.post("/sign-in", code=codes["1001"])
    amys_draft = {"csrf_token": visitor.token(), "file_name": "starter.py", "source": "# Amy's"}
    assert visitor.client.post("/sign-in", data=old_page | {"code": codes["1001"]}).status_code == 302
    assert visitor.client.post("/draft", data=amys_draft).status_code == 204

    assert visitor.client.post("/sign-in", data=old_page | {"code": codes["1002"]}).status_code == 302
    assert "Ben Ito" in visitor.text("/")
    assert visitor.client.post("/draft", data=amys_draft).status_code == 400


def test_wrong_codes_are_throttled_and_a_classmate_at_that_address_still_gets_in(site):
    statuses = [site.api(f"WRONG{number}", "entries").status_code for number in range(MOST_WRONG_CODES + 1)]
    assert statuses == [401] * MOST_WRONG_CODES + [429]
    refused = site.visitor().post("/sign-in", code="WRONG")
    assert refused.status_code == 429
    assert int(refused.headers["Retry-After"]) > 0
    assert "Ben Ito" in site.visitor("1002").text("/")
    assert site.api("1002", "entries").status_code == 200


def test_a_throttle_lets_go_as_time_passes():
    now = 0
    throttle = Throttle(2, seconds=10, clock=lambda: now)
    assert [throttle.count(key) for key in "aaab"] == [0, 0, 10, 0]
    now = 6
    assert [throttle.count(key) for key in "abb"] == [4, 0, 4]
    now = 10
    assert [throttle.count(key) for key in "aabb"] == [0, 0, 0, 6]


def test_a_replaced_code_or_a_removed_pupil_is_signed_out(site):
    before = codes_in(site.folder)
    teacher, amy, ben = map(site.visitor, ("teacher", "1001", "1002"))
    for person, query in (("1001", f"?pupil={site.contest.class_list.pupils['1001'].key}"), ("teacher", "")):
        teacher.post(f"/teacher/class/new-code{query}")
        assert site.api(before[person], "ladder").status_code == 401
        assert site.api(person, "ladder").status_code == 200
    assert [visitor.get("/ladder").status_code for visitor in (teacher, amy, ben)] == [200, 302, 200]

    write({"cup/roster.csv": ROSTER.replace("1002,Ben Ito,\n", "")})
    wait_for(lambda: "1002" not in codes_in(site.folder))
    assert ben.get("/ladder").status_code == 302
    teacher.post("/teacher/class/add", id="1002", name="Ben Ito")
    assert codes_in(site.folder)["1002"] == before["1002"]


def test_a_class_list_is_pasted_or_uploaded_and_a_bad_one_changes_nothing(site):
    teacher = site.visitor("teacher")
    teacher.save_class(pasted="學號\t姓名\r\n007\t許小明\r\n8\t=SUM(A1)\r\n")
    assert "007,許小明" in (site.folder / "roster.csv").read_text("utf-8-sig")
    assert "8,'=SUM(A1)," in (site.folder / "codes.csv").read_text("utf-8-sig")
    teacher.save_class(file=(io.BytesIO("Name;ID\nZoë;a/b\n".encode("utf-16")), "class.csv"))
    assert list(codes_in(site.folder)) == ["teacher", "a/b"]
    assert "Zoë" in teacher.text(site.page_of("a/b"))

    refusals = {
        "id,name\n1,A\n1,B": "two students",
        "id,name\nTeacher,A": "own code",
        "id,name,team\n1,A,greedy": "another meaning",
        f"id,name\n{'x' * 99},A": "too long",
        "Amy\nBen": "Use the menus",
    }
    for pasted, cause in refusals.items():
        response = teacher.save_class(pasted=pasted)
        assert "Save the class list" not in response.text
        assert cause in response.text and pasted in response.text
    assert teacher.post("/teacher/class/add", id="a/b", name="Twin").status_code == 400
    assert list(codes_in(site.folder)) == ["teacher", "a/b"]
