import json
import re
import sys

import pytest

import arena
from arena.api.setup import named_bot
from arena.text.language import speaking

from helpers import GREEDY, run, write
from reading_entries import read_download

PICK = "def pick(state):\n    return max(state.legal)\n"


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": ["# My bot"]}, *code]}, indent=1)


def plays_as_greedy(path):
    games = run([{"use": path, "name": "it"}, "greedy"], starts=20).games
    return games["moves"][0] == games["moves"][1] and games["ending"].nunique() == 1


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("bot.py.txt", {"bot.py.txt": GREEDY}),
        (
            "a.ipynb",
            {"a.ipynb": notebook("!pip install x\n%matplotlib inline", "%%bash\nls", "%%writefile a.py\n" + GREEDY)},
        ),
        ("e", {"e/bot.py.txt": "from helper import pick as choose", "e/helper.py.txt": PICK}),
        (
            "e",
            {
                "e/mine/__init__.py": "",
                "e/mine/bot.py": "from .helper import pick\nchoose = pick",
                "e/mine/helper.py": PICK,
            },
        ),
        ("e/bot.py", {"e/bot.py": "from . import helper\nchoose = helper.pick", "e/helper.py": PICK}),
        ("mine", {"mine/bot.py": "from mine.helper import pick\nchoose = pick", "mine/helper.py": PICK}),
        ("e", {"e/app/bot.py": "from ..lib.helper import pick\nchoose = pick", "e/lib/helper.py": PICK}),
    ],
)
def test_what_beginners_save_plays(path, files):
    write(files)
    assert plays_as_greedy(path)


USES_PICK = "def choose(state):\n    return pick(state.legal)\n"
COLAB = "!pip install x\n# Commented out IPython magic to ensure Python compatibility.\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ipynb", notebook("%time pick = max\nfiles = !ls\nmax?\n!pip install a \\\n  b", USES_PICK)),
        ("a.ipynb", notebook("if True:\n    pick = %time max\n%timeit pick = min", USES_PICK)),
        ("a.ipynb", notebook("%%time\nn = 2\npick = [min, max][5\n%n]", "%%timeit\npick = min", USES_PICK)),
        ("a.py", "get_ipython().system('ls')\nget_ipython().run_line_magic('time', 'pick = max')\n" + USES_PICK),
        ("a.py", "get_ipython().run_cell_magic('time', '', '!ls\\npick = max\\n')\r\n" + USES_PICK),
        ("a.py", COLAB + "# %matplotlib inline\n# %time pick = max\n" + USES_PICK),
        ("a.py", COLAB + "# %%time\n# if True:\n#     pick = max\n# \n\n# a comment\n" + USES_PICK),
    ],
)
def test_a_notebooks_magics_keep_their_python_also_once_exported(name, content):
    write({name: content})
    bot = named_bot(name)
    names = {}
    exec(bot.files[bot.main], names)
    assert names["pick"] is max
    assert name == "a.ipynb" or bot.files[bot.main].count(b"\n") == content.count("\n")


@pytest.mark.parametrize("lines", ['text = """\r\n%s\r\n!bang\r\nwhy?\r\n"""\r\n', "done = !found\n"])
def test_ordinary_python_that_looks_like_a_magic_is_left_alone(lines):
    source = (lines + GREEDY).encode()
    write({"a.py": source})
    assert named_bot("a.py").files == {"a.py": source}


def test_an_entry_that_played_keeps_its_main_file_and_its_files():
    fallback = "try:\n    from .helper import pick\nexcept ImportError:\n    from helper import pick\nchoose = pick\n"
    files = {"play.py": fallback, "helper.py": PICK, "bot.ipynb": notebook(GREEDY), "bot.py.txt": GREEDY}
    bot = read_download({f"ann/{name}": content for name, content in files.items()} | {"bob.py": GREEDY})["ann"]
    assert (bot.main, bot.files) == ("play.py", {name: content.encode() for name, content in files.items()})


def test_the_digest_of_an_entry_is_that_of_earlier_releases():
    bots = read_download({"ann_101_5001_bot.py": "old", "ann_101_5002_bot-1.py": GREEDY, "bob_102_5003_a.py": GREEDY})
    assert bots["ann"].digest == "2695b858b2aa1ef7071df636044e7587c99e0129198560812e20514269d4b814"


def test_a_broken_entrys_digest_holds_no_wording():
    write({"card.yaml": "advice: [{take: x y}]"})
    english = named_bot("card.yaml")
    with speaking("zh-TW"):
        assert named_bot("card.yaml").digest == english.digest
    write({"card.yaml": "advice: [{take: x z}]"})
    assert named_bot("card.yaml").digest != english.digest


@pytest.mark.parametrize(
    ("file", "content", "words"),
    [
        ("a.py", GREEDY.encode("utf-16"), "saved as UTF-16"),
        ("a.cpp", "int main() {}".encode("utf-16"), "saved as UTF-16"),
        ("a.py", (GREEDY + "name = '成功'").encode("big5"), "line 3: this is not UTF-8.*encoding: big5"),
        ("a.cpp", "int n;\n// 成功\nint main() {}".encode("big5"), "line 2: this is not UTF-8.*encoding: big5"),
        ("a.yaml", "# 成功\nadvice: []".encode("big5"), "line 1: this is not UTF-8.*encoding: big5"),
        ("a.ipynb", b'{"cells": 3}', "cannot be read as a notebook"),
    ],
)
def test_what_cannot_be_read_is_explained(file, content, words):
    write({file: content})
    assert re.search(words, str(named_bot(file).problem))


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.py", GREEDY + "# 成功\n"),
        ("a.py", "# coding: big5\nname = '成功'\n" + GREEDY),
        ("a.cpp", "// 成功\n\nint main() {} // 功能\n"),
    ],
)
def test_big5_that_does_no_harm_is_left_alone(file, text):
    write({file: text.encode("big5")})
    assert (named_bot(file).problem, named_bot(file).files) == (None, {file: text.encode("big5")})


@pytest.mark.parametrize(
    ("file", "text"),
    [("a.py", GREEDY + "name = '成功'"), ("a.cpp", "// 成功\nint main() {}"), ("a.yaml", "# 功\nadvice: []")],
)
def test_with_the_key_big5_is_the_same_as_its_utf_8_copy(file, text):
    write({f"big5/{file}": text.encode("big5"), f"utf8/{file}": text.encode()})
    assert named_bot(f"big5/{file}", "cp950") == named_bot(f"utf8/{file}", "cp950") == named_bot(f"utf8/{file}")


@pytest.mark.skipif(sys.platform == "win32", reason="there, ~bot.py is the home of a user called bot.py")
def test_a_tilde_may_begin_a_files_name():
    with pytest.raises(arena.ArenaError, match="does not exist"):
        named_bot("~bot.py")
    write({"~bot.py": GREEDY})
    assert named_bot("~bot.py").form == "python"
