"""No result may depend on a name, on the order of the matches, or on a promise that a bot does not keep."""

import random
from pathlib import Path

import pytest

import arena

from helpers import GREEDY, RANDOM, command, config, feedback, row, run, write, write_config

QUICK = {"move_seconds": 0.2, "moves": 30}
COLUMNS = ["wins", "forfeits", "conversion", "accuracy", "score"]


def faulty(action, condition, header=""):
    choose = f"def choose(s):\n    if {condition}:\n        {action}\n    return s.legal[s.pile % len(s.legal)]\n"
    return f"import os, random, time\n{header}\n{choose}"


@pytest.mark.parametrize("seed", range(3))
def test_renaming_bots_without_chance_changes_nobodys_results(seed):
    rng = random.Random(seed)
    sources = [GREEDY, "?"]
    for action in ("os._exit(1)", "os._exit(1)", "1 / 0", "return 99"):
        condition = f"s.pile % {rng.randint(3, 9)} == {rng.randint(0, 2)}"
        sources.append(faulty(action, condition, rng.choice(["", "pure = True"])))
    names = list("abcdef")
    tables = []
    for folder, order in (("one", names), ("other", names[::-1])):
        write({f"{folder}/{name}.py": source for name, source in zip(order, sources, strict=True)})
        results = run([folder], f"{folder}-out", starts="10..18", limits={"match_seconds": 60} if seed else {})
        tables.append(results.leaderboard.set_index("bot").loc[order, COLUMNS].reset_index(drop=True))
    assert tables[0]["forfeits"].gt(0).sum() == 5
    assert tables[0].equals(tables[1])


@pytest.mark.parametrize("condition", ["s.pile > 1000", "s.pile > 1000 and s.pile % 2"])
def test_copies_of_a_bot_that_hangs_at_huge_piles_are_equal(condition):
    write({f"{name}.py": faulty("time.sleep(99)", condition) for name in ("adam", "mia", "zoe")})
    results = run(["*.py"], workers=3, starts=["20..24", "1000001..1000008"], limits=QUICK | {"match_seconds": 1})
    assert list(results.leaderboard["rank"]) == [1] * 3
    assert results.leaderboard["win_rate"].between(0.1, 0.5).all()


def test_a_hopeless_bot_forfeits_that_band_unplayed(tmp_path):
    dies = f"open({str(tmp_path / 'deaths')!r}, 'a').write('x'); os._exit(1)"
    write({"bot.py": faulty(dies, "s.pile > 1000")})
    games = run(["bot.py", "random", "greedy", "nines"], starts=["20..24", 10**9], limits=QUICK, confine="off").games
    own = games.query("first == 'bot' or second == 'bot'")
    assert set(own.query("start < 1000")["ending"]) == {"no_move"}
    assert {(game.ending, len(game.moves)) for game in own.query("start > 1000").itertuples()} == {("crash", 0)}
    assert Path("deaths").read_text() == "xxx" + "x"  # at three questions, and at the one start


def test_a_bot_that_can_play_its_starts_is_not_hopeless():
    write({"bot.py": faulty("os._exit(1)", "s.last")})
    games = run(["bot.py", "greedy"], starts=[10**9], limits=QUICK).games
    assert len(games.query("first == 'bot'")["moves"].item()) == 2


@pytest.mark.parametrize("workers", [1, 2])
def test_a_slow_pure_bot_pays_in_every_match(workers):
    write({"slow.py": faulty("time.sleep(0.04)", "True", "pure = True")})
    copies = [{"use": "greedy", "name": name} for name in "abcd"]
    games = run([*copies, "slow.py"], workers=workers, starts="60..75", limits={"match_seconds": 1}).games
    assert set(games.query("first == 'slow' or second == 'slow'")["ending"]) == {"timeout"}


FALSELY_PURE = {
    "draws": faulty("return random.choice(s.legal)", "True", "pure = True"),
    "draws from numpy": faulty("return np.random.choice(s.legal)", "True", "pure = True\nimport numpy as np"),
    "draws at import": faulty("return s.legal[AT]", "True", "pure = True\nAT = random.choice([0, -1])"),
    "counts": faulty("return s.legal[next(n) % len(s.legal)]", "True", "pure = True\nn = iter(range(10**9))"),
    # No question is asked at this pile, from which no move wins.
    "draws only in games": faulty("return random.choice(s.legal)", "s.pile == 27", "pure = True"),
}


@pytest.mark.parametrize("source", FALSELY_PURE.values(), ids=FALSELY_PURE)
def test_a_falsely_pure_bot_is_told_so_and_plays_as_an_ordinary_one(source):
    write({"liar/bot.py": source, "honest/bot.py": source.replace("pure = True", "")})
    others = ["greedy", "random", "nines"]
    caught = run(["liar/bot.py", *others], "caught", workers=2)
    assert "says 'pure = True' but" in feedback(caught, "bot")
    assert caught.games.equals(run(["honest/bot.py", *others]).games)
    assert run(["liar/bot.py", *others], "caught").played == 0
    with pytest.raises(arena.ArenaError, match="not pure: bot"):
        arena.run(config(["liar/bot.py", *others]), "exact", exact=True, workers=1)


def test_check_and_verify_do_not_pass_a_falsely_pure_bot():
    write({"liar.py": "import random\npure = True\ndef choose(s):\n    random.random()\n    return s.pile % 4 or 1"})
    text = command("check", "liar.py", "--config", write_config(["random"], rules="race-3")).stdout
    assert "draws random numbers" in text
    assert "ready to hand in" not in text
    assert arena.verify("liar.py", "race-3", "1..20")[0].verdict == "no_fault_found"


@pytest.mark.parametrize("header", ["import numpy.random", "random.seed(7)\nTABLE = [random.random() for _ in 'ab']"])
def test_an_import_or_a_seed_of_its_own_is_no_fault(header):
    write({"bot.py": faulty("pass", "False", f"pure = True\n{header}")})
    assert "pure = True" not in feedback(arena.run(config(["bot.py", "random"]), exact=True, workers=1), "bot")


def test_exact_refuses_an_impure_bot_that_loads_only_under_a_later_rule_set():
    write({"bot.py": "def prepare(rules):\n    assert len(rules.moves) == 3\n" + RANDOM})
    with pytest.raises(arena.ArenaError, match="not pure: bot"):
        arena.run(config(["bot.py", "random"], rules=["dice", "race-3"]), exact=True)


@pytest.mark.parametrize("exact", [False, True])
def test_a_forfeit_in_a_winning_position_is_a_miss(exact):
    write({"bot.py": "pure = True\ndef choose(s):\n    return {5: 1}[s.pile]"})
    results = arena.run(config(["bot.py", "perfect"], rules="race-3", starts=5), exact=exact, workers=1)
    assert row(results, "bot")["accuracy"] == 0.5  # it takes 1 from 5, and then raises with the win in hand


def test_a_block_is_not_reused_under_other_guards_or_beside_other_starts(monkeypatch):
    bots, limits = ["greedy", "random"], {"match_seconds": 10, "moves": 20}
    assert run(bots, starts=[20, 10**9], limits=limits).played == 1
    assert run(bots, starts=[10**9], limits=limits).played == 1
    with monkeypatch.context() as patch:
        patch.setattr("arena.api.plan.check_guards", lambda confinement: "some guards are missing")
        assert run(bots).played == 1
        assert run(bots).played == 0
    with monkeypatch.context() as patch:
        patch.setattr("arena.api.plan.check_guards", lambda confinement: "")
        assert run(bots).played == 1


@pytest.mark.parametrize("wrong", [{"workers": "2"}, {"workers": 1.5}, {"seed": "x"}, {"out": 3}, {"scheduler": 1}])
def test_an_argument_of_the_wrong_type_is_a_clear_error(wrong):
    with pytest.raises(arena.ArenaError):
        arena.run(config(["greedy", "random"]), **wrong)
