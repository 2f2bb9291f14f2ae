"""From nothing to a running contest, with no editor."""

import io
import zipfile

import pytest

from contest_site import codes_in, make_folder, open_site

CARD = "rules:\n  - take: 1\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("setup"))
        with open_site(make_folder()) as opened:
            yield opened


def test_the_printed_link_signs_the_teacher_in_once(site):
    link = f"/?key={site.services.sign_in_link.key}"
    teacher, latecomer = site.visitor(), site.visitor("1001")
    assert [teacher.get(wrong).status_code for wrong in ("/?key=", "/?key=錯", link[:-1])] == [401] * 3
    teacher.client.head(link)
    assert teacher.get(link).location == teacher.get(link).location == "/teacher/"
    assert teacher.get("/teacher/").status_code == 200
    assert "has been used" in latecomer.get(link).text
    assert latecomer.get("/teacher/").status_code == 403


def test_a_backup_is_the_contest_again(site, tmp_path):
    site.upload("1003", CARD, "card.yaml")
    versions = site.marked("1003")
    with site.visitor("teacher").get("/teacher/setup/backup.zip") as response:
        zipfile.ZipFile(io.BytesIO(response.data)).extractall(tmp_path)
    with open_site(tmp_path / "cup") as restored:
        assert codes_in(restored.folder) == codes_in(site.folder)
        assert restored.api("1004", "entries").json == versions
        assert restored.services.warnings() + restored.services.repairs() == []
        assert restored.services.sign_in_link.key != site.services.sign_in_link.key
