from pathlib import Path

import pytest

from arena.entries.look_alikes import PRINTED_BOTS, likenesses, look_alikes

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
    return look_alikes(read_download(files).values(), Path()) == {"ann": ["bob"], "bob": ["ann"]}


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
    finder = (REPOSITORY / "configs" / "contest" / "period_finder.py").read_text().replace("losing", "lost")
    files = {"ann.py": finder, "bob.py": printed_bots()["docs/bots.md", "searcher.py"], "cat.py": GREEDY}
    assert look_alikes(read_download(files).values(), Path()) == {
        "ann": ["configs/contest/period_finder.py"],
        "bob": ["docs/bots.md: searcher.py"],
        "cat": [],
    }


def test_the_likenesses_of_the_docs_bots_are_up_to_date():
    longer = {place: text for place, text in printed_bots().items() if text.count("\n") > 5}
    found = likenesses(read_download({name: text for (_page, name), text in longer.items()}).values(), Path())
    assert {f"{page}: {name}": found[Path(name).stem] for page, name in longer} == PRINTED_BOTS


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
