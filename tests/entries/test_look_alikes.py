import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.entries import look_alikes as module
from arena.entries.look_alikes import PRINTED_BOTS, Fingerprint, fingerprint, look_alikes

from helpers import GREEDY, REPOSITORY, STARTERS, answer, command, printed_bots, write
from reading_entries import read_download

ORIGINAL = """
def choose(state):
    pile = state.pile
    good = [move for move in state.legal if (pile - move) % 9 == 0]
    return max(good or state.legal)
"""
DISGUISED = '''
"""Mine."""
def choose( s ):
  # my own idea
  n=s.pile

  wins=[m for m in s.legal if (n-m)%9==0]
  return max(wins or s.legal)
'''
C = '#include <stdio.h>\nint main(void) { int pile, n = 0; while (scanf("%d", &pile) == 1) printf("%d", n + 1); }'
C_DISGUISED = (
    '#include <stdio.h>\n/* mine */ int main(void){int p,k=0; // go\nwhile(scanf("%d",&p)==1)printf("%d",k+1);}'
)


def are_alike(files):
    return look_alikes(list(read_download(files).values()), Path()) == {"ann": ["bob"], "bob": ["ann"]}


@pytest.mark.parametrize(
    "files",
    [
        {"ann.py": ORIGINAL, "bob/mine.py": DISGUISED, "bob/notes.txt": "mine"},
        {"ann.c": C, "bob.c": C_DISGUISED},
        {"ann.yaml": "advice: [{take: 1}]", "bob.yaml": "# mine\nadvice:\n  - take: 1"},
        {
            "ann/bot.py": "import helper\ndef choose(state): return helper.pick(state)",
            "ann/helper.py": "def pick(state): return 1",
            "bob/bot.py": "import tools\ndef choose(s): return tools.best(s)",
            "bob/tools.py": "def best(now): return 1",
        },
    ],
)
def test_names_comments_and_spacing_do_not_count(files):
    assert are_alike(files)


@pytest.mark.parametrize(("old", "new"), [("max", "min"), ("9", "7"), ("state.pile", "state.last"), ("==", "!=")])
def test_another_meaning_counts(old, new):
    assert not are_alike({"ann.py": ORIGINAL, "bob.py": ORIGINAL.replace(old, new)})


HELPER = "def is_lost(pile):\n    return pile % 9 in (0, 4)\n"
C_HELPER = "\nint lost(int pile) { return pile % 9 == 0; }\n"


@pytest.mark.parametrize(
    "files",
    [
        {"ann.py": HELPER + ORIGINAL, "bob.py": DISGUISED + HELPER},
        {"ann.py": ORIGINAL, "bob.py": "import os, sys\nfrom math import (\n  gcd,\n)\n" + ORIGINAL},
        {"ann.py": HELPER + ORIGINAL, "bob.py": HELPER + ORIGINAL.replace("    good", "    print(pile)\n    good")},
        {"ann.c": C + C_HELPER, "bob.c": "#include <math.h>" + C_HELPER + C_DISGUISED},
    ],
)
def test_swapped_functions_an_unused_import_or_one_more_line_hide_no_copy(files):
    assert are_alike(files)


def test_a_starters_own_lines_make_no_look_alikes():
    starter = (STARTERS / "starter_c.c").read_text()
    assert not are_alike({"ann.c": starter + C_HELPER, "bob.c": starter + "int twice(int n, int m) { return 2 * n; }"})
    assert are_alike({"ann.c": starter + C_HELPER, "bob.c": starter + C_HELPER.replace("pile", "n")})


def test_other_data_counts():
    code = ORIGINAL + "table = open('table.json')"
    assert not are_alike({"ann/a.py": code, "ann/table.json": "1", "bob/a.py": code, "bob/table.json": "2"})


@pytest.mark.parametrize("starter", sorted(STARTERS.glob("*.*")), ids=lambda path: path.name)
def test_an_unchanged_starter_is_no_lead(starter):
    assert not are_alike({f"{name}{starter.suffix}": starter.read_bytes() for name in ("ann", "bob")})


def test_nor_is_the_teachers_own_starter_or_no_bot_at_all():
    write({"starters/ours.py": ORIGINAL})
    assert not are_alike({"ann.py": ORIGINAL, "bob.py": ORIGINAL})
    assert not any(look_alikes(read_download({"cat.pdf": "", "dan.pdf": ""}).values(), Path()).values())


def test_a_copy_of_one_of_arenas_own_bots_is_a_lead():
    finder = (REPOSITORY / "bots" / "lookahead.py").read_text().replace("known", "seen")
    files = {"ann.py": finder, "bob.py": printed_bots()["docs/bots.md", "searcher.py"], "cat.py": GREEDY}
    assert look_alikes(list(read_download(files).values()), Path()) == {
        "ann": ["bots/lookahead.py"],
        "bob": ["docs/bots.md: searcher.py"],
        "cat": [],
    }


def test_the_fingerprints_of_the_docs_bots_are_up_to_date():
    longer = {place: text for place, text in printed_bots().items() if text.count("\n") > 5}
    bots = read_download({name: text for (_page, name), text in longer.items()})
    found = {f"{page}: {name}": sorted(fingerprint(bots[Path(name).stem]).statements) for page, name in longer}
    assert found == json.loads(PRINTED_BOTS.read_bytes()), f"Put this in {PRINTED_BOTS.name}: {json.dumps(found)}"


def calls_of(monkeypatch, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: calls.append(arguments) or function(*arguments))
    return calls


def test_a_rerun_lexes_only_the_changed_bot(monkeypatch):
    assert are_alike({"ann.py": ORIGINAL, "bob.py": DISGUISED})
    lexed = calls_of(monkeypatch, "fingerprint")
    assert not are_alike({"ann.py": ORIGINAL, "bob.py": ORIGINAL.replace("max", "min")})
    assert [bot.name for (bot,) in lexed] == ["bob"]


@given(st.lists(st.frozensets(st.integers(0, 12), max_size=4), max_size=30), st.integers(1, 13))
def test_the_groups_are_those_that_comparing_every_pair_gives(left_out, size):
    field = [frozenset(range(size)) - each or frozenset([0]) for each in left_out]
    first_alike = {}
    for each in field:
        alike = (first for first in first_alike.values() if 5 * len(each & first) >= 4 * len(each | first))
        first_alike.setdefault(each, next(alike, each))
    found = module._first_alike(list(map(Fingerprint, field)))
    assert {each.statements: first.statements for each, first in found.items()} == first_alike


@pytest.mark.parametrize(("shared", "own"), [(2, 1), (4, 1), (14, 2)])
def test_bots_that_differ_only_in_their_constants_are_not_all_compared(monkeypatch, shared, own):
    compared = calls_of(monkeypatch, "_share_enough")
    field = [Fingerprint(frozenset([*range(shared), *range(100 * n, 100 * n + own)])) for n in range(1, 100)]
    assert (list(module._first_alike(field).values()), compared) == (field, [])


def test_the_entries_command():
    write({"d/ann_LATE_101_5001_bot.py": ORIGINAL, "d/bob_102_5002_mine.py": DISGUISED, "d/cat_103_5003_a.pdf": ""})
    write({"final.yaml": "bots: [d, greedy]\nexclude: [bob]"})
    rows = answer("entries", "d")
    assert rows[0] == {
        "bot": "ann",
        "student": "ann",
        "id": "101",
        "late": True,
        "file": "bot.py",
        "problem": "",
        "same_as": ["bob"],
    }
    assert "only a.pdf" in rows[2]["problem"]
    assert "Name a download" in command("entries", "nothing", status=2).stderr
    assert "a lead and not a finding" in command("entries", "d").stdout
    assert [row["bot"] for row in answer("entries", "final.yaml")] == ["ann", "cat", "greedy"]
