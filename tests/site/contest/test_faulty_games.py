"""A fault of a game's file is the teacher's to mend, and never a bot's loss."""

import pytest

from contest_site import make_folder, open_site
from helpers import GREEDY, needs_guards, wait_for, write

pytestmark = needs_guards

SOUND = "def pile_moves(pile):\n    return range(max(0, pile - 2), pile)\n"
CONFIG = "rules:\n  own: {use: own.py, starts: 4+5}\nbots: [greedy, entries]\n"


@pytest.mark.parametrize("body", ["return [pile // 0]", "while True: pass"])
def test_a_faulty_game_is_shown_to_the_teacher_and_all_goes_on_once_it_is_mended(body):
    folder = make_folder()
    write({"cup/own.py": SOUND, "cup/practice.yaml": CONFIG, "cup/final.yaml": CONFIG})
    with open_site(folder) as site:
        teacher = site.visitor("teacher")
        write({"cup/own.py": f"def pile_moves(pile):\n    {body}\n"})
        site.contest.follow_folder()
        site.upload("1001", GREEDY)
        teacher.post("/teacher/final/run")
        wait_for(lambda: not site.services.finals.is_running and "own.py, line 2" in teacher.text("/teacher/"))
        page = teacher.text("/teacher/final/")
        assert "own.py, line 2" in page and "site-data" not in page
        assert teacher.get("/teacher/final/grades.csv?final=1").status_code == 404
        assert not (folder / "site-data/finals/1").exists()

        write({"cup/own.py": SOUND})
        wait_for(lambda: site.api("1001", "entries").json[0]["marked"], seconds=30)
        assert site.api("1001", "entries").json[0]["problem"] is None
        site.run_final()
        assert site.grades("?final=1")["1001"]["forfeits"] == "0"
        wait_for(lambda: not site.services.warnings())


def test_levels_of_one_pile_and_of_several_can_take_each_others_name():
    folder = make_folder()
    with open_site(folder) as site:
        site.upload("1001", GREEDY)
        for starts in ("20", "9+13"):
            config = f"rules: dice\nstarts: {starts}\nbots: [greedy, entries]\n"
            write({"cup/practice.yaml": config, "cup/final.yaml": config})
            site.contest.follow_folder()
            played = site.contest.database.setting("ladder_state")
            site.run_final()
            wait_for(lambda played=played: site.contest.database.setting("ladder_state") != played)
        assert site.grades()["1001"]["win_rate"] and not site.services.warnings()
