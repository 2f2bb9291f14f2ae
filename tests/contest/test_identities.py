"""Who is who, when the class list changes."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from arena.contest.class_list import NO_KEY, Pupil
from arena.contest.database import Database
from arena.contest.entrants import Entrants
from arena.contest.marking import Upload
from arena.contest.versions import Versions

FIRST = "0071 Amy; 2 Ben; 3 Cara Owlz; 4 Dev Owlz; 5 Eve Owlz; 6 Fay Cats; 7 Gus Cats"


class Class:
    """Everybody on the first list has handed something in."""

    def __init__(self, database):
        self.entrants = Entrants(database, b"salt")
        self.first = self.save(FIRST)
        for pupil in self.first.values():
            Versions(database).add(pupil.entrant, pupil.key, Upload("bot.py", b"pass"))

    def save(self, text):
        return self.save_rows([Pupil(*row.split()) for row in text.split(";")])

    def save_rows(self, rows):
        self.changes = self.entrants.changes_by(rows, {})
        self.entrants.enrol(self.changes)
        return {pupil.name: pupil for pupil in self.changes.pupils}

    def as_at_first(self, pupils):
        """The names of those who have their first key and their first entrant."""
        first = {(pupil.key, pupil.entrant): name for name, pupil in self.first.items()}
        return "".join(first.get((pupil.key, pupil.entrant), "-")[0] for pupil in pupils.values())


@pytest.fixture
def pupils():
    with closing(Database(Path("site.db"))) as database:
        yield Class(database)


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("Owlz", "Owls", "ABCDEFG"),
        ("Owlz", "OWLZ", "ABCDEFG"),
        ("0071", "71", "ABCDEFG"),
        ("0071 Amy", "71 艾美", "-BCDEFG"),
        ("0071 Amy", "71 Ami", "ABCDEFG"),
        ("0071", "1071", "ABCDEFG"),
        ("Amy", "Zoe", "-BCDEFG"),
        ("0071 Amy; 2 Ben", "2 Amy; 0071 Ben", "ABCDEFG"),
        ("0071 Amy", "0071 Amy Solo", "ABCDEFG"),
        ("Owlz; 4 Dev Owlz; 5 Eve Owlz", "Owls; 4 Dev Owls; 5 Eve Cats", "ABCD-FG"),
        ("5 Eve Owlz", "5 Eve Cats", "ABCD-FG"),
        ("Amy; 2 Ben", "Amy Pair; 2 Ben Pair", "--CDEFG"),
        ("6 Fay Cats; 7 Gus Cats", "8 Hal Cats; 9 Ivy Cats", "ABCDE--"),
    ],
)
def test_a_correction_keeps_who_is_who_and_a_real_change_does_not(pupils, old, new, same):
    assert pupils.as_at_first(pupils.save(FIRST.replace(old, new))) == same
    assert pupils.as_at_first(pupils.save(FIRST)) == "ABCDEFG"


def test_teams_that_swap_names_keep_their_own_work(pupils):
    swapped = FIRST.replace("Owlz", "x").replace("Cats", "Owlz").replace(" x", " Cats")
    assert pupils.as_at_first(pupils.save(swapped)) == "ABCDEFG"


def test_a_team_that_is_corrected_row_by_row_ends_up_with_its_work(pupils):
    for count in (1, 2, 3):
        saved = pupils.save(FIRST.replace("Owlz", "Owls", count))
    assert pupils.as_at_first(saved) == "ABCDEFG"


def test_a_new_team_of_an_old_name_is_another_entrant(pupils):
    saved = pupils.save(FIRST.replace("6 Fay Cats; 7 Gus Cats", "8 Hal Cats"))
    [left] = pupils.changes.left_behind
    assert [pupil.name for pupil in pupils.changes.removed] == ["Fay", "Gus"]
    assert saved["Hal"].entrant != left.key


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        *(("王小明", new, True) for new in ("王小名", "汪小明", "小名 王", "王明", "13")),
        *(("王小明", new, False) for new in ("王大同", "林志豪", "陳小華")),
        *(("Ann Lee", new, True) for new in ("Anne Lee", "Lee, Anne", "Ann Marie Lee", "Ánn Lée")),
        *(("Ann Lee", new, False) for new in ("Dan Lee", "Bob Lee", "Ann Ng", "Lee")),
        ("王明", "王華", False),
        ("Al Richardson", "Bo Richardson", False),
        ("Jhon Smyth", "John Smith", True),
        ("Amy Wu", "Amy Yu", True),
    ],
)
def test_an_id_with_a_mostly_different_name_is_another_pupil_unless_the_teacher_says_so(pupils, old, new, is_same):
    [before] = pupils.save_rows([Pupil("13", old)]).values()
    for rulings, expected in (({}, is_same), ({("13", new): NO_KEY if is_same else before.key}, not is_same)):
        [(_before, after)] = pupils.entrants.changes_by([Pupil("13", new)], rulings).renamed
        assert (after.key == before.key, after.entrant == before.entrant) == (expected, expected)


def test_a_row_with_a_key_is_that_pupil_whatever_else_changed(pupils):
    rows = list(pupils.first.values())
    rows[0] = replace(rows[0], id="99", name="Zoe")
    assert pupils.as_at_first(pupils.save_rows(rows)) == "ABCDEFG"
    assert [(old.name, new.name) for old, new in pupils.changes.changed] == [("Amy", "Zoe")]


def test_a_newcomer_with_a_leavers_id_inherits_nothing(pupils):
    pupils.save(FIRST.replace("2 Ben;", ""))
    assert pupils.as_at_first(pupils.save(FIRST.replace("Ben", "Zoe"))) == "A-CDEFG"
    pupils.save(FIRST.replace("2 Ben;", ""))
    assert pupils.as_at_first(pupils.save(FIRST)) == "ABCDEFG"


def test_names_that_are_turned_round_count_before_the_ids(pupils):
    before = pupils.save_rows([Pupil("11", "許功蓋"), Pupil("12", "Ann Lee"), Pupil("13", "黃大同")]).values()
    after = pupils.save_rows([Pupil("13", "功蓋 許"), Pupil("11", "Lee, Ann"), Pupil("12", "大同 黃")]).values()
    assert [pupil.key for pupil in after] == [pupil.key for pupil in before]


def test_namesakes_are_told_apart_by_their_ids(pupils):
    before = [pupil.key for pupil in pupils.entrants.changes_by([Pupil("01", "Lee"), Pupil("02", "Lee")], {}).pupils]
    pupils.save("01 Lee; 02 Lee")
    pupils.save("2 Lee; 1 Lee")
    assert [pupil.key for pupil in pupils.changes.pupils] == before[::-1]


@pytest.mark.parametrize(
    ("old", "new", "asked"),
    [
        ("1 Lee; 2 Lee", "2 Lee; 5 Lee", "25"),
        ("1 Lee; 2 Lee", "5 Lee; 6 Lee", "56"),
        ("1 Lee; 2 Lee", "5 Lee", "5"),
        ("1 Lee", "5 Lee; 6 Lee", "56"),
        ("1 Lee; 2 Lee", "2 Lee", ""),
        ("1 Lee; 2 Lee", "1 Lee; 2 Lee; 3 Lee", ""),
        ("1 Lee; 2 Wu", "2 Lee; 5 Wu", ""),
    ],
)
def test_the_teacher_is_asked_when_ids_cannot_tell_namesakes_apart(pupils, old, new, asked):
    pupils.save(old)
    pupils.save(new)
    assert "".join(row.id for row in pupils.changes.undecided) == asked


def test_no_pupil_is_given_to_two_namesakes(pupils):
    pupils.save("1 Lee; 2 Lee")
    first = pupils.changes.pupils[0].key
    changes = pupils.entrants.changes_by(
        [Pupil("2", "Lee"), Pupil("5", "Lee")], {("2", "Lee"): first, ("5", "Lee"): first}
    )
    assert [row.id for row in changes.undecided] == ["5"]


def test_a_namesake_who_is_none_of_the_listed_ones_may_be_a_leaver(pupils):
    pupils.save("1 Lee; 2 Lee; 3 Lee")
    first, _second, third = (pupil.key for pupil in pupils.changes.pupils)
    pupils.save("1 Lee; 2 Lee")
    rulings = {("1", "Lee"): first, ("3", "Lee"): NO_KEY}
    changes = pupils.entrants.changes_by([Pupil("1", "Lee"), Pupil("3", "Lee")], rulings)
    assert [pupil.key for pupil in changes.pupils] == [first, third]
