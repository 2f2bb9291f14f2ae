"""The templates with levels: what bots earn there, and what pupils are handed."""

import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from arena.api.setup import named_bot
from arena.config.document import parse_document
from arena.config.lookup import find_config
from arena.config.redrawing import redrawn
from arena.config.tournament import read_config
from arena.contest import materials, packs
from arena.contest.folder import Folder
from arena.contest.new_folder import contest_files, write_folder
from arena.errors import ArenaError
from arena.score.levels import level_scores
from arena.store.scores import total_score
from arena.text.language import speaking

from helpers import REPOSITORY, STARTERS, command, needs, printed_bots, score_bot, write

LADDER_BOT = (Path(__file__).parent / "ladder_bot.py").read_text()
OWN_GAME = 'def pile_moves(pile):\n    """Take *half*, or <more>."""\n    return range((pile + 1) // 2)\n'
OWN_LEVEL = "rules:\n  own: {title: Halves, points: 20, use: games/halves.py, starts: 5+9}\n"


def config_of(text):
    return read_config(parse_document(text.encode(), "config.yaml"), Path(), "config")


@pytest.fixture(scope="module")
def files():
    return contest_files("full")


@pytest.fixture(scope="module")
def practice(files):
    return config_of(files["practice.yaml"])


def only(config, *names, **limits):
    rule_sets = tuple(each for each in config.rule_sets if each.name in names)
    return replace(config, rule_sets=rule_sets, limits=replace(config.limits, **limits))


@pytest.fixture(scope="module")
def one_of_each(practice):
    return only(practice, "race", "die", "small-1", "huge-1", "nim", "sums-1")


def parts_of(source, config, name="bot.py"):
    write({name: source})
    return score_bot(named_bot(name), config)


def ladder_bot(levels, modulus=0):
    return LADDER_BOT.replace("\nLEVELS = 6", f"\nLEVELS = {levels}").replace("MODULUS = 0", f"MODULUS = {modulus}")


def test_each_rung_of_the_ladder_gains_eight_points(one_of_each):
    scores = [total_score(parts_of(ladder_bot(rung), one_of_each), one_of_each.rule_sets) for rung in range(1, 7)]
    assert all(later - earlier >= 8 for earlier, later in zip([0, *scores], scores, strict=False)), scores
    assert scores[-1] == 100


def test_a_remainder_earns_little_on_huge_piles(practice):
    huge = only(practice, "huge-1", "huge-2", "huge-3", "huge-4")
    assert huge.rule_sets[0].level.points >= 15
    assert all(each.rules.table.remembers_only_last for each in huge.rule_sets)
    assert total_score(parts_of(ladder_bot(3, modulus=5040), huge)) < 25


def test_no_published_bot_can_pass_65(practice):
    """Levels are marked until even full marks on the others would not do, and the searchers get little time."""
    installed = [*(REPOSITORY / "bots").glob("[a-z]*.py"), REPOSITORY / "tests" / "contest" / "period_finder.py"]
    sources = {path.name: path.read_text() for path in installed}
    sources |= {name: text for (_page, name), text in printed_bots().items() if name.endswith(".py")}
    for name, source in sources.items():
        most = 100
        for rule_set in ("sums-1", "huge-1", "nim"):
            if most > 65:
                config = only(practice, rule_set, move_seconds=0.05, level_seconds=0.1)
                [level] = level_scores(parts_of(source, config), config.rule_sets)
                most -= level.level.points - level.earned
        assert most <= 65, name


@pytest.mark.parametrize(
    "name",
    [
        "starter.py",
        "starter_card.yaml",
        pytest.param("starter_c.c", marks=needs("cc")),
        pytest.param("starter_cpp.cpp", marks=needs("c++")),
        pytest.param("StarterJava.java", marks=needs("javac", "java")),
        pytest.param("starter_js.js", marks=needs("node")),
    ],
)
def test_each_starter_plays_each_kind_of_level_legally(practice, name):
    parts = score_bot(named_bot(STARTERS / name), only(practice, "huge-1", "nim", "sums-1", "duel"))
    assert [(part.faults, part.unanswered) for part in parts] == [((), 0)] * 4


def test_the_final_and_the_autograder_have_the_same_levels_with_other_secrets(files, practice):
    configs = [practice, config_of(files["final.yaml"]), redrawn(practice, "secret")]
    for same in zip(*(level_scores((), config.rule_sets) for config in configs), strict=True):
        assert len({(each.level, len(each.rule_sets), each.rule_sets[0].limits) for each in same}) == 1
        games = {tuple(member.rules for member in each.rule_sets) for each in same}
        assert len(games) == (3 if same[0].level.is_secret or same[0].is_duel else 1)
        assert len(same[0].rule_sets) == (4 if same[0].level.is_secret else 1)
    assert configs[1].limits == practice.limits


def test_one_card_earns_the_first_four_levels_for_beginners():
    config = config_of(contest_files("beginners")["practice.yaml"])
    levels = level_scores(score_bot(named_bot("halving_card"), config), config.rule_sets)
    assert [level.is_passed for level in levels] == [True, True, True, True, False]


@pytest.fixture
def cup():
    """With a game of the teacher's own as a level, and another in the final."""
    files = contest_files("beginners")
    files["practice.yaml"] = files["practice.yaml"].replace("rules:\n", OWN_LEVEL)
    files["final.yaml"] = files["final.yaml"].replace("rules:\n", OWN_LEVEL.replace("games/", "secret/"))
    write_folder(Path("cup"), files | {"games/halves.py": OWN_GAME, "secret/halves.py": OWN_GAME})
    return Folder(Path("cup"))


def on_the_site(folder):
    return str(materials.rendered(materials.handout_text(folder, find_config(folder.practice), "/workbench/")))


def test_the_sites_handout_follows_the_levels_and_speaks_of_no_terminal(cup):
    page = on_the_site(cup)
    assert "1. Halves (20 points)" in page
    assert "Take *half*, or &lt;more&gt;." in page
    assert 'href="/workbench/play?moves=1..6&amp;repeat=on&amp;opposite=on&amp;start=20"' in page
    assert "rules.legal" in page
    assert "Submit" in page
    assert "arena check" not in page
    assert "from practice.yaml" not in page
    with speaking("zh-TW"):
        assert "馬上就贏" in on_the_site(cup)


def test_a_part_of_the_handout_that_was_edited_stays(cup):
    path = cup.root / "handout.md"
    path.write_bytes(path.read_text().replace("Win at once", "Warm up").replace("\n", "\r\n").encode("utf-8-sig"))
    page = on_the_site(cup)
    assert "Warm up" in page
    assert "Submit" in page


def test_a_levels_own_game_is_packed_and_the_finals_is_not(cup):
    write({"cup/gradescope/takeaway_arena-1-py3-none-any.whl": "wheel"})
    command("pack", "cup")
    for_pupils, autograder = (zipfile.ZipFile(f"cup/{name}.zip") for name in ("practice", "gradescope"))
    assert set(autograder.namelist()) == {
        *("setup.sh", "run_autograder", "takeaway_arena-1-py3-none-any.whl", "practice.yaml", "games/halves.py")
    }
    names = {name for name in for_pupils.namelist() if not name.startswith("starters/")}
    assert names == {
        "README.txt",
        "handout.md",
        "practice.yaml",
        "games/halves.py",
        "takeaway_arena-1-py3-none-any.whl",
    }
    for_pupils.extractall("pupil")
    assert find_config("pupil/practice.yaml").rule_sets[0].rules.name == "halves"
    assert "Halves (20 points)" in Path("pupil/handout.md").read_text()


def test_a_game_outside_the_folder_is_not_packed(cup):
    write({"halves.py": OWN_GAME, "cup/practice.yaml": OWN_LEVEL.replace("games/", "../")})
    with pytest.raises(ArenaError, match="outside the contest's folder"):
        packs.practice_pack(cup, find_config(cup.practice))
