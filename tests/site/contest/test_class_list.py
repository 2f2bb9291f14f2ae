"""The class list's pages: nothing is saved unseen, and a correction loses nothing."""

import html
import io
import re

import pytest
from openpyxl import Workbook

from contest_site import PERFECT, ROSTER, codes_in, make_folder, open_site
from helpers import answer

CLASS_PAGE = "/teacher/class/"
PREVIEW = "/teacher/class/preview"
CARD = "rules:\n  - take: 1\n"


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("class"))
        with open_site(make_folder()) as opened:
            opened.upload("1001", CARD, "card.yaml")
            opened.upload("1003", CARD, "card.yaml")
            yield opened


@pytest.fixture
def site(shared_site):
    shared_site.visitor("teacher").save_class(pasted=ROSTER)
    return shared_site


@pytest.fixture
def teacher(site):
    return site.visitor("teacher")


def listed(site):
    return [(pupil.id, pupil.name, pupil.team) for pupil in site.contest.class_list.pupils.values()]


def words(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def fields_of(page):
    """What a browser would send of the page's hidden fields, menus and tick boxes, and its button to save."""
    fields = dict(re.findall(r'<(?:input type="hidden"|button class="primary") name="(\w+)" value="([^"]*)"', page))
    fields = {name: html.unescape(value) for name, value in fields.items()}
    ticked = dict.fromkeys(re.findall(r'name="(\w+)" checked', page), "on")
    return fields | ticked | {"role": re.findall(r'<option value="(\w*)" selected', page)}


def previewed_and_saved(teacher, pasted):
    preview = teacher.post(PREVIEW, pasted=pasted)
    assert teacher.post(PREVIEW, **fields_of(preview.text), pasted=pasted).status_code == 302
    return words(preview)


def row_of(site, pupil_id):
    return f"{CLASS_PAGE}pupils/{site.contest.class_list.pupils[pupil_id].key}"


def test_a_preview_says_what_would_change_and_saves_nothing(site, teacher):
    before = listed(site)
    pasted = "id,name,小組,Phone\n1002,Ben Itō,-,5\n1003,Cara Diaz,Owls,6\n1004,Dev Rao,Owls,7\n1009,Eve,N/A,8\n"
    said = words(teacher.post(PREVIEW, pasted=pasted))
    for expected in (
        "Removed 1 Id Name Team 1001 Amy Wu",
        "The versions of Amy Wu will be nobody's",
        "1002 Ben Ito → Ben Itō",
        "Added 1 Id Name Team 1009 Eve",
        "Teams 1",
        "Owls: Cara Diaz and Dev Rao",
        "This column is left out: Phone.",
    ):
        assert expected in said
    assert listed(site) == before


def test_menus_say_what_a_workbooks_columns_are(site, teacher):
    book, content = Workbook(), io.BytesIO()
    for row in (["Matrikel", "Wer", "Tisch"], [71, "=1+1", "A"], [72, "林志豪", "A"]):
        book.active.append(row)
    book.active["B2"].data_type = "s"
    book.save(content)
    first = teacher.post(PREVIEW, file=(io.BytesIO(content.getvalue()), "class.xlsx"), pasted=ROSTER)
    assert "Use the menus" in first.text and "Save the class list" not in first.text

    second = teacher.post(PREVIEW, **fields_of(first.text) | {"role": ["id", "name", ""]})
    third = teacher.post(PREVIEW, **fields_of(second.text) | {"role": ["id", "name", "team"]})
    assert third.status_code == 200, "a list that was not shown is not saved"
    assert teacher.post(PREVIEW, **fields_of(third.text)).status_code == 302
    assert listed(site) == [("71", "=1+1", "A"), ("72", "林志豪", "A")]
    assert "71,'=1+1,A" in (site.folder / "roster.csv").read_text("utf-8")


def test_each_wrong_row_is_named_and_the_text_is_kept(teacher):
    response = teacher.post(PREVIEW, pasted="id,name\n1,Amy\n1,Ben\n,Cara\n")
    assert all(part in words(response) for part in ("rows 2 and 3", "row 4: the id is missing", ",Cara"))
    assert "Save the class list" not in response.text
    assert "This is empty" in teacher.post(PREVIEW, pasted=" ").text
    too_large = teacher.post(PREVIEW, file=(io.BytesIO(b"1,Amy\n" * 600_000), "class.csv"))
    assert (too_large.status_code, "3 MB for a table" in too_large.text) == (413, True)


def test_an_outdated_tab_is_refused(site, teacher):
    pasted = ROSTER.replace("Amy", "Aimee")
    tab = fields_of(teacher.post(PREVIEW, pasted=pasted).text) | {"pasted": pasted, "confirmed": "yes"}
    teacher.post(f"{CLASS_PAGE}add", id="1005", name="Eve")
    before, codes, cara = listed(site), codes_in(site.folder), row_of(site, "1003")
    for address in (PREVIEW, cara, f"{cara}/team", f"{cara}/removal"):
        response = teacher.post(address, **tab, id="1003", name="Cara", team="Cats")
        assert (response.status_code, "nothing was saved" in response.text) == (409, True), address
    assert (listed(site), codes_in(site.folder)) == (before, codes)


def test_corrections_keep_versions_alias_extension_and_codes(site, teacher):
    def kept():
        entrants = [site.contest.entrants.get(pupil.entrant) for pupil in site.contest.class_list.pupils.values()]
        state = [(each.alias, each.extension, len(site.contest.versions.of(each.key))) for each in entrants]
        return state, list(codes_in(site.folder).values())

    teacher.post(site.page_of("Owls") + "/extension", moment="2199-01-01T08:00")
    before = kept()
    assert teacher.post(row_of(site, "1001"), id="0071", name="Aimee Woo").status_code == 302
    assert teacher.post(row_of(site, "1003") + "/team", team="Night Owls").status_code == 302
    assert kept() == before
    pasted = "id,name,team\n71,Aimee Woo,\n1002,Ben Ito,\n1003,Cara Diaz,Cats\n1004,Dev Rao,Cats\n"
    assert "0 added, 3 changed, 0 removed" in previewed_and_saved(teacher, pasted)
    assert kept() == before
    teacher.post(row_of(site, "71"), id="1001", name="Amy Wu")


def test_a_newcomer_in_a_leavers_seat_gets_nothing_of_theirs_unless_the_teacher_switches(site, teacher):
    old_code, pasted = codes_in(site.folder)["1001"], ROSTER.replace("Amy Wu", "Zoe Wu")
    page = teacher.post(PREVIEW, pasted=pasted).text
    [field] = map(html.unescape, re.findall(r'name="(who-[^"]+)" value="0" checked', page))
    [amy] = re.findall(r'name="who-[^"]+" value="(\d+)">', page)
    teacher.post(PREVIEW, **fields_of(page), pasted=pasted, **{field: "0"})
    site.contest.follow_folder()
    assert (site.api("1001", "entries").json, site.api(old_code, "entries").status_code) == ([], 401)

    teacher.save_class(pasted=ROSTER)
    teacher.save_class(pasted=pasted.replace("Zoe", "Eve"), **{field.replace("Zoe", "Eve"): amy})
    site.contest.follow_folder()
    assert codes_in(site.folder)["1001"] == old_code and len(site.api("1001", "entries").json) == 1
    teacher.post(row_of(site, "1001"), id="1001", name="Amy Wu")


def test_renumbered_namesakes_wait_for_the_teacher_to_say_who_is_who():
    renumbered = "id,name\n2,Lee\n5,Lee\n"
    folder = make_folder("id,name\n1,Lee\n2,Lee\n")
    with open_site(folder) as site:
        site.upload("1", PERFECT)
        codes = codes_in(folder)
    (folder / "roster.csv").write_text(renumbered)
    with open_site(folder) as site:
        teacher, keys = site.visitor("teacher"), site.contest.class_list.pupils
        assert "say who is who" in teacher.text("/teacher/") and codes_in(folder) == codes
        assert "Had the id 1" in teacher.save_class(pasted=renumbered).text and codes_in(folder) == codes
        teacher.save_class(pasted=renumbered, **{"who-2\tLee": keys["1"].key, "who-5\tLee": keys["2"].key})
        site.contest.follow_folder()
        assert (codes_in(folder)["2"], codes_in(folder)["5"]) == (codes["1"], codes["2"])
        assert [len(site.api(pupil, "entries").json) for pupil in "25"] == [1, 0]
        assert "say who is who" not in teacher.text("/teacher/")


def test_a_page_that_was_open_while_the_class_was_renumbered_still_means_its_pupil(site, teacher):
    page = teacher.text(site.page_of("1001"))
    teacher.save_class(pasted=ROSTER.replace("1001", "x").replace("1002", "1001").replace("x", "1002"))
    assert "Amy Wu" in teacher.text(re.search(r'href="([^"]*slips\?[^"]*)"', page)[1])
    exclusion = re.search(r'action="([^"]*/exclusion)"', page)[1]
    teacher.post(exclusion, excluded="yes")
    assert [each.title for each in site.contest.entrants.all().values() if each.excluded] == ["Amy Wu"]
    teacher.post(exclusion, excluded="no")


def test_everybody_is_told_apart_under_the_name_that_was_typed():
    roster = "id,name,team\n1,王小明,\n2,王小明,\n3,Ann,1\n4,Bob,1\n5,Cat,../貓頭鷹/A?\n"
    with open_site(make_folder(roster)) as site:
        for pupil in "1235":
            site.upload(pupil, PERFECT)
        site.run_final()
        titles = ["王小明 (1)", "王小明 (2)", "1 (Ann, Bob)", "../貓頭鷹/A?"]
        assert all(title in site.visitor("teacher").text("/teacher/") for title in titles)
        bots = {"1": "1 王小明", "2": "2", "3": "1", "4": "1", "5": "../貓頭鷹/A?"}
        assert {pupil: row["bot"] for pupil, row in site.grades().items()} == bots
        assert not list(site.folder.rglob("貓頭鷹"))
    rows = answer("entries", site.folder / "final.yaml")
    assert {row["bot"] for row in rows if row["id"] and not row["problem"]} == set(bots.values())


def test_removing_or_moving_a_pupil_asks_first(site, teacher):
    amy, before = row_of(site, "1001"), listed(site)
    assert "The id '1002' is taken" in words(teacher.post(amy, id="1002", name="Amy Wu"))
    assert "The versions of Amy Wu" in teacher.post(amy, id="1001", name="Amy Wu", team="Owls").text
    question = teacher.post(f"{amy}/removal")
    assert listed(site) == before
    teacher.post(f"{amy}/removal", **fields_of(question.text))
    assert listed(site) == before[1:]
    assert teacher.get(amy).status_code == 404
    teacher.post(f"{CLASS_PAGE}add", id="1001", name="Amy Wu")
    assert len(site.api("1001", "entries").json) == 1


@pytest.mark.parametrize("person", ["1002", "teacher"])
def test_replacing_a_code_asks_first_and_shows_the_new_one(site, teacher, person):
    old = codes_in(site.folder)[person]
    query = "" if person == "teacher" else f"?pupil={site.contest.class_list.pupils[person].key}"
    assert "Replace it?" in teacher.text(f"{CLASS_PAGE}code/replace{query}")
    assert codes_in(site.folder)[person] == old
    page = teacher.text(teacher.post(f"{CLASS_PAGE}new-code{query}").location)
    assert codes_in(site.folder)[person] in page and old not in page


def test_slips_offer_a_reachable_address_and_remember_the_typed_one(site, teacher):
    slips = f"{CLASS_PAGE}slips"
    assert "this computer only" in teacher.text(slips)
    site.app.config["ADDRESSES"] = ["http://127.0.0.1:8000/", "http://school.example:8000/"]
    assert teacher.text(slips).count(">http://school.example:8000/<") == 4
    teacher.post(slips, address="arena.example")
    assert site.visitor("teacher").text(f"{slips}?pupil=2").count(">arena.example<") == 1
