from pathlib import Path

import pytest

from arena.config.lookup import find_config
from arena.contest.named_files import portable_copy
from arena.files import replace_file

from helpers import write

CONFIG = (
    "# 決賽 🏆\nrules:\n  secret:\n    title: notes\n    points: 1\n    use: ../own.py\nstarts: 2+3\nbots: [greedy]\n"
)


@pytest.mark.parametrize(
    "content",
    [
        CONFIG.encode(),
        CONFIG.encode("utf-16"),
        CONFIG.replace("\n", "\r\n").encode("utf-8-sig"),
        CONFIG.replace(": ", ":\N{NO-BREAK SPACE}").encode(),
        CONFIG.replace("../own.py", "'..\\own.py'").encode() + b"---\n",
    ],
)
def test_a_copy_holds_what_the_config_names_however_that_was_saved(content):
    write({"own.py": "def pile_moves(pile):\n    return range(pile)\n", "cup/notes/a.txt": "", "cup/secret/b.txt": ""})
    config = Path("cup/final.yaml").resolve()
    config.write_bytes(content)
    files = portable_copy(config)
    assert sorted(files) == ["final.yaml", "outside/up/own.py"]
    for name, source in files.items():
        replace_file(Path("far/away", name), source if isinstance(source, bytes) else source.read_bytes())
    [copied], [original] = find_config("far/away/final.yaml").rule_sets, find_config(config).rule_sets
    assert copied.rules.identity() == original.rules.identity()
