from pathlib import Path

import pytest

from arena.config.lookup import find_config
from arena.entries.lineup import lineup_of
from arena.entries.register import Owners, Register
from arena.entries.roster.students import Student
from arena.errors import ArenaError

from helpers import write

BOT = "def choose(state):\n    return state.legal[0]\n"
AMY, BEN, CARA = Student("Amy", "01"), Student("Ben", "02", team="1"), Student("Cara", "03", team="1")
ROSTER = "id,name,team\n01,Amy,\n02,Ben,1\n03,Cara,1\n"


@pytest.fixture(autouse=True)
def exported_contest():
    register = Register((AMY, BEN, CARA), {"1": Owners("Plum Lemur 40", (BEN, CARA))}, ignored=("starter.py",))
    files = {"entries/1/bot.py": BOT, "entries/starter.py": BOT, "entries/teachers.py": BOT}
    write(files | {"entries.register.json": register.to_json(), "roster.csv": ROSTER})


def owners_and_notices(bots="entries", **keys):
    notices = []
    lineup = lineup_of(find_config({"rules": "dice", "bots": [bots], **keys}), notices.append)
    return {bot.name: [student.id for student in bot.submission.students] for bot in lineup.bots}, " ".join(notices)


@pytest.mark.parametrize("bots", ["entries", "entries/*"])
@pytest.mark.parametrize("keys", [{}, {"roster": "roster.csv"}])
def test_a_team_gets_its_entry_though_a_pupil_has_its_name_as_id(bots, keys):
    assert owners_and_notices(bots, **keys)[0] == {"1": ["02", "03"], "teachers": []}


def test_a_roster_with_other_teams_is_named():
    write({"roster.csv": ROSTER.replace("Cara,1", "Cara,2")})
    owners, notices = owners_and_notices(roster="roster.csv")
    assert owners["1"] == ["02", "03"] and "gives Cara another team" in notices


def test_a_missing_entry_and_a_damaged_register_are_named():
    Path("entries/1").rename("gone")
    assert "lacks the entries of 1." in owners_and_notices()[1]
    write({"entries.register.json": "{"})
    with pytest.raises(ArenaError, match=r"entries\.register\.json is damaged"):
        owners_and_notices()
