"""`format_1.zip` is a folder that abef5fc wrote, less its logs and pages. `seen.json` is what that site showed."""

import json
import zipfile
from pathlib import Path

from arena.contest.database import FORMAT

from contest_site import PERFECT, codes_in, grades_in, open_site
from helpers import needs_guards, wait_for


@needs_guards
def test_a_folder_of_site_format_1_opens_whole():
    with zipfile.ZipFile(Path(__file__).with_name("format_1.zip")) as archive:
        archive.extractall()
    seen = json.loads(Path("seen.json").read_bytes())
    folder = Path("cup").resolve()
    with open_site(folder) as site:
        teacher = site.visitor("teacher")
        assert site.contest.database.format == FORMAT
        assert {person: site.api(person, "entries").json for person in seen["entries"]} == seen["entries"]
        assert {entrant.name: entrant.alias for entrant in site.contest.entrants.all().values()} == seen["aliases"]
        assert site.api("1002", "ladder").json == seen["ladder"]
        assert site.grades() == grades_in(seen["grades"])
        assert "out of date" not in teacher.text("/teacher/final/")
        assert "Feedback for Owls" in site.visitor("1003").text("/final")
        assert "# 草稿" in site.visitor("1003").text("/write")
        assert "Dev Rao" in teacher.text(site.page_of("Owls"))
        assert [site.upload(person, PERFECT).status_code for person in ("1003", "1006")] == [403, 201]

        roster = (folder / "roster.csv").read_text("utf-8-sig").replace("Owls", "Hawks") + "1005,Eve Gone,\n"
        teacher.save_class(pasted=roster)
        assert codes_in(folder) == seen["codes"]
        assert [len(site.api(person, "entries").json) for person in ("1003", "1005")] == [2, 1]
        wait_for(lambda: "should have won" in site.visitor("0071").text("/versions/2"))

        site.run_final()
        old, new = site.grades("?final=1"), site.grades()
        assert [new[person]["score"] for person in ("0071", "1003", "1007")] == [
            old[person]["score"] for person in ("0071", "1003", "1007")
        ]
        assert (new["1002"]["problem"], new["1007"]["extension"]) == ("excluded", "True")
        assert not site.services.warnings()
