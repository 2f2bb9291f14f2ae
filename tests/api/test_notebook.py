"""What a notebook needs: states, checks, reviews, graded moves and their display."""

from contextlib import chdir
from xml.etree import ElementTree

import pytest

import arena
from arena.reports.tables import moves as moves_module

import oracles
from helpers import REPOSITORY, answer, run, write, write_config

RULES = {
    "dice": oracles.DICE | {"starts": "1..12"},
    "rolled": oracles.DICE | {"opening": "roll", "ending": "misere", "starts": "1..12"},
    "own": {"use": "own.py", "starts": ["0+0", "1+2+3", "3+4+5"]},
    "sides": oracles.DICE | {"starts": "5+8"},
    "unsolved": {"use": "chomp", "starts": "3+3", "solve": False},
}
NAME = "<b>$x$"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("notebook")):
        write({"own.py": "def pile_moves(pile):\n    return range(pile)\n"})
        write({"slips.py": "def choose(state):\n    return None if state.pile == 7 else state.legal\n"})
        return run(["greedy", {"use": "slips.py", "name": NAME}], rules=RULES, games=2)


@pytest.mark.parametrize("start", ["3+4+5", (3, 4, 5), [3, 4, 5]])
def test_a_start_is_text_or_piles(start):
    assert arena.start("nim", start) == arena.start("nim", "3+4+6").after((3, 4, 5))


def test_a_start_is_what_a_bot_sees():
    state = arena.start("thirty-one", 31).after(6)
    assert isinstance(state, arena.State)
    assert (state.pile, state.last, state.supply[6], state.rng.choice(state.legal) in state.legal) == (25, 6, 3, True)
    with pytest.raises(arena.ArenaError, match="has 2 piles"):
        arena.start("wythoff", 5)
    with pytest.raises(TypeError, match=r"arena\.start\("):
        arena.Rules("dice")


def test_review_and_check_give_their_json_as_attributes():
    reviewed = arena.review("dice", 20, [6, 4, 5, 3, 2])
    assert (reviewed.winner, reviewed.blunders) == ("first", [1, 2])
    assert arena.review("nim", (1, 2), [(1, 0), "0+0"]).to_dict() == {"winner": "second", "blunders": [1]}

    file = write_config(["dice_replies"])
    data, checked = answer("check", "greedy", "--config", file), arena.check("greedy", file)
    assert {name: getattr(checked, name) for name in data} == checked.to_dict() == data | {"previous": data["score"]}
    assert not hasattr(checked, "scor")


def test_scores_are_by_part(results):
    scores = results.scores.query("bot == 'greedy'")
    assert scores["rules"].tolist() == ["dice", "rolled", "own", "sides"]
    assert scores["score"].mean() == pytest.approx(results.leaderboard.set_index("bot")["score"]["greedy"], abs=0.1)


def test_every_move_is_graded_as_a_review_grades_it(results):
    games, moves = results.games, results.moves
    assert len(moves) == games["moves"].map(len).sum()
    assert moves["blunder"].isna().equals(moves["rules"] == "unsolved")
    for number, own in moves.groupby("game"):
        game = games.loc[number]
        assert own["move"].tolist() == game["moves"]
        assert own["bot"].tolist() == ([game["first"], game["second"]] * len(own))[: len(own)]
        if game["rules"] in ("dice", "rolled"):
            places = [oracles.replay(RULES[game["rules"]], game["start"], game["moves"][:n]) for n in range(len(own))]
            assert list(zip(own["position"], own["last"].fillna(0), strict=True)) == [(a, b or 0) for a, b in places]
        else:
            assert own["position"].tolist() == [game["start"], *game["moves"][:-1]]
        if game["rules"] != "unsolved":
            rules = "nim" if game["rules"] == "own" else RULES[game["rules"]]
            assert own["number"][own["blunder"]].tolist() == arena.review(rules, game["start"], game["moves"]).blunders


def test_too_many_moves_are_refused(results, monkeypatch):
    monkeypatch.setattr(moves_module, "MOST_MOVES", 100)
    with pytest.raises(arena.ArenaError, match="past the limit of 100 moves"):
        _ = arena.load(results.folder).moves


def tags_and_text(shown):
    root = ElementTree.fromstring(f"<div>{shown._repr_html_()}</div>")
    return {element.tag.rpartition("}")[2] for element in root.iter()}, "".join(root.itertext())


def test_results_show_as_a_table_and_a_picture_in_which_names_stay_text(results):
    tags, text = tags_and_text(results)
    assert {"table", "svg"} <= tags and "b" not in tags
    assert NAME in text and "answered None" in text


@pytest.mark.parametrize(
    ("make", "expected_tags", "words"),
    [
        (lambda: arena.solve("dice", "1..30"), {"table", "svg"}, "multiples of 9"),
        (lambda: arena.solve("wythoff"), {"table", "svg"}, "wythoff"),
        (lambda: arena.solve("nim"), {"table"}, "value"),
        (lambda: arena.solve("race-2..4", 20), {"svg"}, "race-3"),
        (lambda: arena.verify("nines_card", "dice", 9), {"table", "svg"}, "threw the game away"),
        (lambda: arena.verify("dice_repaired", "dice")[0], {"strong"}, "proved"),
        (lambda: arena.review("nim", "1+2", "1+0"), {"table", "svg"}, "1+1 would have won"),
    ],
)
def test_solutions_verdicts_and_reviews_show(make, expected_tags, words):
    tags, text = tags_and_text(make())
    assert expected_tags <= tags and words in text


def test_the_example_notebook_trains_a_learner_in_a_real_kernel():
    # These need a system library that Wine lacks, and this file must still load there.
    import nbclient
    import nbformat

    notebook = nbformat.read(REPOSITORY / "docs" / "learner.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("assert scores[0] == 0 < scores[400] < 90 < scores[6000]"))
    nbclient.execute(notebook, timeout=120)
    shown = [kind for cell in notebook.cells for output in cell.get("outputs", ()) for kind in output.get("data", ())]
    assert (shown.count("text/html"), shown.count("image/png")) == (4, 1)


def test_a_tuple_of_starts_that_looks_like_a_position_is_warned_of():
    with pytest.warns(UserWarning, match="several starts"):
        assert list(arena.solve("nim", (1, 2, 3)).winning_moves) == [(1,), (2,), (3,)]
