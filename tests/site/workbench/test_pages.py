"""The workbench's answers, without a browser."""

import csv
import html
import io
import json
import re
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.background.children import Budget
from arena.config.lookup import find_rule_set
from arena.config.workbench_address import workbench_query
from arena.game.bundled import GAMES
from arena.game.presets import presets
from arena.site.app import workbench_app
from arena.site.workbench.downloads import FILES
from arena.site.workbench.game_form import ALL_PRESETS, PILES_PRESETS, PRESETS, preset_fields, read_address, read_game
from arena.site.workbench.opponents import chooser
from arena.site.workbench.pages import STEPS
from arena.site.workbench.race_step import chance_of_first
from arena.text.language import LANGUAGES

from helpers import write

DICE = preset_fields("dice")
RACE = preset_fields("race-3")
PENTAGON = preset_fields("pentagon")
NIM = preset_fields("nim")
DOMINEERING = preset_fields("domineering")
KEY_TOTALS = {"what1": "4, 8, 12, 16, 20", "show": "check"}
NINES = {"period": "9", "do1": "leave", "what1": "0, 4"}
EVERY_RULE = {
    "moves": "1..4",
    "second": "2 3 5",
    "start": "17",
    "count": "up",
    "ending": "misere",
    "opening": "roll",
    **dict.fromkeys(["repeat", "opposite", "own_repeat", "whole_pile", "overshoot"], "on"),
    "growth": "3",
    "after1": "2, 3",
    "only1": "1 5",
    "limited1": "1",
    "times1": "2",
    "limited2": "5",
    "times2": "0",
}


@pytest.fixture(scope="module")
def app():
    app = workbench_app()
    with closing(app.extensions["children"]):
        yield app


@pytest.fixture(scope="module")
def get(app):
    def page(path, fields, status=200):
        response = app.test_client().get(f"/workbench/{path}", query_string=fields)
        assert response.status_code == status, words(response)
        return response

    return page


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def kept(response):
    """The fields of the address that brings this page back."""
    return dict(parse_qsl(urlsplit(html.unescape(re.search(r'data-address="(.*?)"', response.text)[1])).query))


def link(response, text):
    """The fields of the link with these words."""
    [address] = re.findall(rf'href="([^"]*)"[^>]*>(?:\s*<svg.*?</svg>)?[^<]*{text}', response.text)
    return dict(parse_qsl(urlsplit(html.unescape(address)).query))


def marked_rows(response):
    return re.findall(r'<li class="at-fault">\s*<b class="number">(\d+)', response.text)


def marked_control(response):
    return re.search(r'<input id="(\w+)"[^>]*aria-invalid', response.text)[1]


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_fills_the_controls_with_its_own_rules(name):
    assert read_game(preset_fields(name)).rules == presets(name)[0].rules


def test_every_rule_has_a_control_and_reaches_the_command_line(get):
    write({"rules.yaml": get("files/rules.yaml", EVERY_RULE).data})
    by_hand = {
        "moves": {"first": "1..4", "second": [2, 3, 5]},
        "count": "up",
        "ending": "misere",
        "opening": "roll",
        "forbid": ["repeat", "opposite", "own_repeat", "whole_pile"],
        "overshoot": True,
        "growth": 3,
        "after": {2: [1, 5], 3: [1, 5]},
        "supply": {1: 2, 5: 0},
    }
    assert find_rule_set("rules.yaml").rules == find_rule_set(by_hand).rules == read_game(EVERY_RULE).rules


@pytest.mark.parametrize(
    "typed",
    [
        "1 2 4",
        "1,2,4,",
        "[1, 2, 4]",
        "\uff11\u3001\uff12\u3001\uff14",
        " 4;1~2 ",
        "1, 2, or 4",
        "1到2或4",
        "1,,2 and 4",
        "1, 2, 4.",
        "1\u30012\u30014\u3002",
    ],
)
def test_lists_are_read_as_people_type_them(typed):
    assert read_game({"moves": typed, "start": "9"}).rules.moves == (1, 2, 4)


def test_a_start_can_be_typed_as_the_page_writes_it(get):
    assert "The goal is 1,000." in words(get("make", RACE | {"start": "1,000"}))


@pytest.mark.parametrize("typed", ["2 3 3 1", "2331", "2-3-3-1", "2 - 3 -> 3.1", "2+3+3+1", "2 3 3 1.", "2、5、8、9"])
def test_a_game_on_paper_is_read_as_people_note_it(get, typed):
    assert kept(get("play", RACE | {"paper": typed, "review": "on"}))["played"] == "2,3,3,1"


def test_legal_moves_are_never_taken_for_totals_or_digits(get):
    assert kept(get("play", RACE | {"paper": "1 2 3", "review": "on"}))["played"] == "1,2,3"
    assert kept(get("play", RACE | {"moves": "1..12", "paper": "12", "review": "on"}))["played"] == "12"


@pytest.mark.parametrize(
    ("typed", "row"),
    [
        ({"what1": "餘數", "is1": "都可以", "last1": "Any"}, "{take: remainder}"),
        ({"what1": "4 - 上一手、最大或最小"}, "{take: [4 - last, largest, smallest]}"),
        ({"what1": "4 - the last move", "last1": "沒有, 1到2"}, "{last: [none, 1, 2], take: 4 - last}"),
        ({"do1": "leave", "what1": "9p or 9p + 4", "is1": "9n+5"}, "{remainder: 5, leave: [0, 4]}"),
    ],
)
def test_a_card_takes_the_words_of_the_page_and_the_papers(get, typed, row):
    assert get("files/card.yaml", DICE | {"period": "9"} | typed).text.splitlines()[-1] == f"  - {row}"


@pytest.mark.parametrize("tag", LANGUAGES)
def test_every_formula_that_the_page_offers_is_taken(app, get, tag):
    page = app.test_client().get("/workbench/write", query_string=DICE, headers={"Accept-Language": tag})
    offered = re.findall(r'<option value="(.*?)"', re.search("<datalist.*</datalist>", page.text, re.DOTALL)[0])
    card = get("files/card.yaml", DICE | {"period": "9", "what1": ", ".join(offered)})
    assert "take: [remainder, 4 - last, largest, smallest]" in card.text


def test_a_few_moves_are_named_one_by_one(get):
    assert "by taking 2, 3, 4 or 6," in words(get("solve", DICE | {"cell": "7"}))


@pytest.mark.parametrize(
    ("path", "fields", "control", "cause"),
    [
        ("make", {"moves": "one"}, "moves", "with commas between them"),
        ("make", {"moves": "1.2.3"}, "moves", "such as 1, 2, 3"),
        ("make", {"moves": "1/2/3"}, "moves", "such as 1, 2, 3"),
        ("make", {"start": "20個"}, "start", "in digits alone"),
        ("make", {"start": "2 0"}, "start", "in digits alone"),
        ("make", {"start": "3+4", "opening": "roll"}, "start", "chosen freely"),
        ("make", {"game": "wythoff", "start": "3"}, "start", "has 2 piles"),
        ("make", {"game": "chomp", "start": "3+4"}, "start", "longest first"),
        ("make", {"game": "nim", "start": "99999"}, "start", "10,000 moves"),
        ("make", {"game": "octal", "code": "0.9"}, "code", "digits from 0 to 7"),
        ("make", {"game": "moore", "most": ""}, "most", "whole number"),
        ("play", {"paper": "", "review": "on"}, "paper", "Type the moves"),
        ("play", {"paper": "6 two"}, "paper", "such as 2 3 1"),
        ("write", {"show": "check", "what1": "4-對手"}, "what1", "4 - last"),
        ("write", {"show": "check", "what1": "1/2/3"}, "what1", "commas"),
        ("write", {"show": "check", "what1": "1", "last1": "1.2"}, "last1", "commas"),
        ("write", {"show": "check", "what1": "餘數"}, "period", "number to divide by"),
        ("write", {"show": "check", "what1": "1", "period": "4個"}, "period", "in digits alone"),
        ("make", {"moves": "1..5000"}, "moves", "limit of 1,000"),
        ("make", {"start": ""}, "start", "Type a number"),
        ("make", {"start": "5,100"}, "start", "several piles? Then write 5+100. For one pile, write 5100."),
        ("make", {"game": "nim", "start": "5\uff0c100"}, "start", "Did you mean several piles?"),
        ("make", {"moves": "1.."}, "moves", "A range is written"),
        ("play", DOMINEERING | {"paper": "a1-a2 a3-a4"}, "paper", "Move 2 (a3-a4) fits no legal move"),
        ("make", {"start": "3,4,5"}, "start", "type 3+4+5"),
        ("make", {"after1": "9", "only1": "1"}, "after1", "9 is not a move"),
        ("make", {"after1": "2", "only1": "9"}, "only1", "9 is not a move"),
        ("make", {"limited7": "2"}, "times1", "Fill in"),
        ("make", {"moves": "1..20", "times1": "9"}, "moves", "remember too much"),
        ("play", {"paper": "6 1"}, "paper", "Move 2 (1) is not legal"),
        ("play", {"paper": "6 -2"}, "paper", "such as 2 3 1"),
        ("write", {"show": "check", "period": "9", "do1": "leave", "what1": "8p"}, "what1", "8p"),
        ("play", {"paper": "6", "from": "x"}, "from", "in digits alone"),
        ("solve", {"family": "1..99"}, "family", "Up to 40"),
        ("write", {"show": "check", "is1": "3", "what1": "3"}, "period", "number to divide by"),
        ("write", {"show": "check", "what1": "1", "what2": "lsat"}, "what2", "last"),
        ("write", {"show": "check", "what1": "1", "own2": "2", "what2": "1"}, "own2", "own"),
        ("write", {"show": "check", "what1": "1", "starts": "x"}, "starts", "a whole number or a range"),
    ],
)
def test_a_mistake_is_explained_at_its_control(get, path, fields, control, cause):
    response = get(path, DICE | fields, 400)
    assert marked_control(response) == control
    assert cause in html.unescape(re.search(r'id="mistake"[^>]*>(.*)', response.text)[1])


def test_a_later_step_leads_back_to_a_mistake(get):
    assert "Change the game" in words(get("solve", DICE | {"moves": "x"}, 400))
    assert "Change the card" in words(get("race", DICE | {"what1": "x"}, 400))


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("game", [EVERY_RULE, {"moves": "5", "start": "2"}, {"moves": "1..70", "start": "9"}])
def test_every_step_works_for_odd_games(get, step, game):
    get(step, game | {"what1": "largest", "show": "check"})


@pytest.mark.parametrize("name", FILES)
def test_every_file_downloads(get, name):
    response = get(f"files/{name}", RACE | {"period": "4", "do1": "leave", "what1": "0", "family": "3..5"})
    assert response.data
    assert response.headers["Content-Disposition"] == f"attachment; filename={name}"


def test_the_reply_is_kept_in_the_address_and_not_drawn_again(get):
    after = kept(get("play", RACE | {"against": "perfect", "move": "1"}))
    assert after["played"] == "1,3"
    assert kept(get("play", after)) == after


def test_a_roll_is_made_for_the_visitor_and_cannot_be_undone(get):
    response = get("play", DICE | {"opening": "roll", "against": "random"})
    assert len(kept(response)["played"].split(",")) == 2
    assert "Undo" not in words(response)


def test_nothing_is_given_away_until_the_game_is_over(get):
    response = get("play", RACE | {"against": "friend", "played": "2,3"})
    assert json.loads(re.search(r"data-live-board='(.*?)'", response.text)[1])["games"][0]["blunders"] == {}
    assert "force a win" not in response.text


def test_the_grid_is_the_die_papers(get):
    lost = re.findall(r'class="cell lost" id="cell-(\d+)-(\d+)"', get("solve", DICE).text)
    assert [int(pile) for pile, last in lost if last == "0"] == [9, 18, 27, 36, 45, 54]
    assert {last for pile, last in lost if pile == "13"} == {"3", "4"}


def test_a_cell_that_depends_on_earlier_moves_shows_both_cases(get):
    page = words(get("solve", preset_fields("thirty-one") | {"cell": "3-1"}))
    assert "You win" in page
    assert page.count("The supply:") == 2


@pytest.mark.parametrize("game", [DICE, RACE, preset_fields("pentagon"), {"moves": "2", "start": "9"}])
def test_a_winning_card_is_proved_here_and_on_the_command_line(get, game):
    response = get("write", game | {"edit": "suggest"})
    assert "Proved for every N" in words(response)
    write({name: get(f"files/{name}", kept(response)).data for name in ("rules.yaml", "card.yaml")})
    assert [found.verdict for found in arena.verify("card.yaml", "rules.yaml")] == ["proved"]


@pytest.mark.parametrize(("edit", "left"), [("remove-2", "134"), ("remove-3", "14"), ("up-4", "143"), ("up-1", "134")])
def test_a_rows_buttons_act_on_that_row_though_another_is_empty(get, edit, left):
    fields = kept(get("write", RACE | {"what1": "1", "what2": "", "what3": "3", "what4": "4", "edit": edit}))
    assert "".join(value for name, value in fields.items() if name.startswith("what")) == left


def test_totals_written_as_piles_get_a_hint(get):
    card = {"period": "4", "do1": "leave", "what1": "1", "show": "check"}
    assert "running totals" in words(get("write", RACE | card | {"start": "21"}))
    assert "running totals" not in words(get("write", RACE | card))


def test_totals_count_towards_the_games_goal(get):
    card = {"do1": "reach", "what1": "4 8 12 16 20", "show": "check"}
    assert "Your card can lose" not in words(get("write", RACE | card))
    assert "Your card can lose" in words(get("write", RACE | card | {"start": "21"}))


@pytest.mark.parametrize(
    ("first", "second", "start", "chance"),
    [("random", "random", 18, 0.513844), ("greedy", "random", 20, 0.666667), ("random", "nines", 18, 0.059109)],
)
def test_chances_are_the_known_ones(first, second, start, chance):
    rules = presets("dice")[0].rules
    players = (chooser(first, rules), chooser(second, rules))
    assert chance_of_first(rules, [start], players) == pytest.approx(chance, abs=1e-6)


def test_a_race_agrees_with_an_exact_tournament(get):
    fields = EVERY_RULE | {"what1": "smallest", "over": "all"}
    write({name: get(f"files/{name}", fields).data for name in ("rules.yaml", "card.yaml")})
    rules = "".join(f"  {line}\n" for line in Path("rules.yaml").read_text().splitlines())
    write({"race.yaml": f"rules:\n{rules}starts: 1..17\nbots: [card.yaml, lookahead]\n"})
    leaderboard = arena.run("race.yaml", "out", workers=1, exact=True).leaderboard.set_index("bot")
    races = {row["opponent"]: row for row in csv.DictReader(io.StringIO(get("files/race.csv", fields).text))}
    chance = (float(races["lookahead"]["as_first"]) + float(races["lookahead"]["as_second"])) / 2
    assert chance == pytest.approx(leaderboard.loc["card", "win_rate"])


def test_typed_text_is_never_a_path_or_markup(get):
    write({"mine.py": "open('ran', 'w')\ndef choose(state): return 1\n", "final.yaml": "moves: 1..77\n"})
    for name in ("mine.py", "mine", str(Path("mine.py").resolve())):
        assert kept(get("play", RACE | {"against": name}))["against"] == "noisy"
    assert not Path("ran").exists()
    assert "77" not in words(get("make", RACE | {"moves": "final.yaml"}, 400))
    get("files/final.yaml", RACE, 404)
    assert "<b>x" not in get("write", RACE | {"what1": '"><b>x', "show": "check"}, 400).text


def test_a_loss_with_no_blunder_is_explained_and_the_other_seat_offered(get):
    response = get("play", RACE | {"against": "perfect", "played": "1,3,2,2,3,1,1,3,1,3"})
    assert "The first player was lost from the start." in words(response)
    assert "here 4, 8, 12, 16 and 20." in words(response)
    assert "Nobody blundered" not in words(response)
    assert link(response, "Try going second") == RACE | {"against": "perfect", "seat": "second"}
    assert "Try going" not in words(get("play", RACE | {"start": "5", "against": "perfect", "played": "2,3"}))


@pytest.mark.parametrize(
    "row", [{"what2": "4"}, {"last2": "5", "what2": "1"}, {"when2": "pile", "is2": "1", "what2": "2"}]
)
def test_a_row_that_can_never_happen_is_marked(get, row):
    response = get("write", RACE | {"period": "4", "do1": "leave", "what1": "0", "show": "check"} | row)
    assert marked_rows(response) == ["2"]
    assert "Row 2 can never happen in this game" in words(response)


def test_a_barred_move_is_named_as_the_reason(get):
    page = words(get("write", PENTAGON | KEY_TOTALS | {"do1": "reach"}))
    assert "reaching 4 needs the move 2, which is barred" in page


@pytest.mark.parametrize("game", [RACE, PENTAGON])
def test_totals_under_add_get_the_hint_and_a_loss_at_the_pupils_own_goal(get, game):
    response = get("write", game | KEY_TOTALS)
    assert "loses at N = 20" in words(response)
    assert link(response, "Yes, they are totals")["do1"] == "reach"


def test_a_card_that_wins_its_own_goal_is_told_so_before_another_loss(get):
    response = get("write", RACE | {"what1": "4 - last", "show": "check"})
    assert "Your card wins at N = 20, but not from every start Here is how it loses at N = 2." in words(response)
    played = get("play", link(response, "Try to beat your card"))
    assert "The goal is 2." in words(played)
    assert "The goal is 20." in words(get("play", link(played, "Back to the start 20")))
    assert "from" not in link(get("make", kept(played)), "The race to 20")


def test_a_card_that_no_longer_fits_gives_way_to_another_opponent(get):
    response = get("play", RACE | KEY_TOTALS | {"do1": "reach", "start": "10", "against": "card"})
    assert "so you meet another opponent. The total 20 is past the goal" in words(response)
    assert kept(response)["against"] == "noisy"
    assert kept(get("play", preset_fields("thirty-one") | {"against": "winning"}))["against"] == "perfect"


def test_thirty_ones_grid_counts_only_games_that_reach_the_total(get):
    response = get("solve", preset_fields("thirty-one") | {"cell": "30-1"})
    assert re.findall(r"The supply: (.*?), 3 .*?\. You (\w+)", words(response)) == [("1 (3 left), 2 (4 left)", "lose")]
    assert 'class="cell lost" id="cell-30-1"' in response.text
    assert 'class="cell depends"' in response.text


@pytest.mark.parametrize(
    ("game", "start", "typed", "played"),
    [
        ("kayles", "5", "2+2 2 0", "2+2,0+2,0+0"),
        ("chomp", "2+2", "2+1 2 1", "2+1,2+0,1+0"),
        ("nim", "3+4+5", "1 4 5, 1 4 2", "1+4+5,1+4+2"),
        ("grundy", "7", "4+3", "3+4"),
    ],
)
def test_piles_on_paper_need_no_more_than_makes_them_clear(get, game, start, typed, played):
    assert kept(get("play", {"game": game, "start": start, "paper": typed}))["played"] == played


def test_piles_whose_places_matter_are_not_reordered(get):
    assert "is not legal" in words(get("play", {"game": "staircase", "start": "0+2", "paper": "1+0"}, 400))


def test_a_sound_card_is_told_its_seat_and_takes_it(get):
    response = get("write", RACE | KEY_TOTALS | {"do1": "reach"})
    assert "It beats every opponent in the race to 20, going second." in words(response)
    assert link(response, "Try to beat your card")["seat"] == "first"
    response = get("write", RACE | {"start": "21", "edit": "suggest"})
    assert kept(get("play", link(response, "Try to beat your card")))["played"] == "1"


def test_a_winning_card_is_shown_beside_the_pupils_own(get):
    response = get("write", DICE | NINES | {"edit": "suggest"})
    assert kept(response) == DICE | NINES | {"show": "winning"}
    own, winning = re.findall("<table>.*?</table>", response.text, re.DOTALL)
    assert "<td>leave the remainder 0, 4</td>" in own
    assert "</td><td>take " in winning


def test_a_card_too_long_for_the_editor_can_be_read_downloaded_and_played(get):
    game = {"moves": "1..5", "start": "20", "own_repeat": "on"}
    response = get("write", game | {"edit": "suggest"})
    rows = response.text.count("<tr><td>")
    assert rows > 200
    assert len(get("files/winning.csv", game).text.splitlines()) > rows
    assert kept(get("play", link(response, "Play against it")))["against"] == "winning"


def test_thirty_one_has_a_game_in_place_of_a_card_and_a_family_that_fits(get):
    game = preset_fields("thirty-one")
    challenge = link(get("write", game | {"edit": "suggest"}), "Play against Perfect")
    assert (challenge["against"], challenge["seat"]) == ("perfect", "second")
    offered = re.search(r'id="family" name="family" value="(.*?)"', get("solve", game).text)[1]
    assert get("solve", game | {"family": offered}).text.count('class="length"') == 5


def test_a_paper_race_says_how_it_was_read_and_offers_the_other_way(get):
    response = get("play", RACE | {"paper": "1 2 4", "review": "on"})
    assert "Read as running totals, so the moves were 1, 1 and 2." in words(response)
    as_moves = get("play", link(response, "these numbers are the moves"), 400)
    assert "Move 3 (4) is not legal" in words(as_moves)
    assert kept(get("play", link(as_moves, "these numbers are running totals")))["played"] == "1,1,2"


def test_a_mistake_on_paper_leaves_the_game_in_progress(get):
    playing = kept(get("play", RACE | {"against": "greedy", "played": "1,3"}))
    assert link(get("play", playing | {"paper": "9 9", "from": "30"}, 400), "Next: See who wins") == playing


@pytest.mark.parametrize("step", [step for step in STEPS if step != "play"])
def test_a_game_in_progress_outlasts_a_visit_to_another_step(get, step):
    playing = kept(get("play", RACE | {"against": "greedy", "seat": "second", "played": "3,1"}))
    elsewhere = kept(get(step, playing))
    assert kept(get("play", elsewhere)) == playing
    assert kept(get("play", elsewhere | {"start": "21"}))["played"] == "3"


@pytest.mark.parametrize(
    "path", ["play", "solve", "write", "race", "files/grid.svg", "files/grid.csv", "files/tree.svg"]
)
def test_a_race_never_speaks_of_what_is_left(get, path):
    fields = PENTAGON | {"period": "6", "do1": "leave", "what1": "0", "show": "check", "played": "5,4,5,4,2"}
    assert not re.findall(r"(?i)\b(piles?|left|leaves|leave the)\b", words(get(path, fields)))


def test_a_races_grid_runs_from_0_to_the_goal_and_has_only_what_can_happen(get):
    lost = re.findall(r'class="cell lost" id="cell-(\d+)-0"', get("solve", RACE).text)
    assert [20 - int(pile) for pile in lost] == [0, 4, 8, 12, 16]
    cells = re.findall(r'id="cell-(20|18)-(\d)"', get("solve", PENTAGON).text)
    assert cells == [("20", "0"), ("18", "1"), ("18", "2")]


@pytest.mark.parametrize("game", [PENTAGON | {"start": "5"}, PENTAGON | {"moves": "1..39"}, DICE | {"start": "3"}])
def test_a_downloaded_grid_holds_a_whole_period(get, game):
    assert 'class="period"' in get("files/grid.svg", game).text


def test_each_member_of_a_downloaded_family_has_a_whole_period(get):
    assert get("files/family.svg", PENTAGON | {"family": "5, 39"}).text.count('class="period"') == 2


def test_the_chances_can_be_read_in_chinese(app):
    table = app.test_client().get(
        "/workbench/files/race.csv", query_string=RACE | {"what1": "1"}, headers={"Accept-Language": "zh-TW"}
    )
    assert table.text.startswith("\ufeff對手,")
    assert not re.search("[a-z]", table.text)


@pytest.mark.parametrize(
    "rules",
    [
        {
            "moves": {"first": "1..4", "second": [2, 5]},
            "after": {2: [], 3: [1, 5]},
            "supply": {1: 2, 5: 0},
            "starts": 9,
        },
        {"use": "thirty-one", "ending": "misere", "opening": "roll", "overshoot": True, "starts": 31},
        {"use": "fibonacci-9", "starts": "9+13"},
        {"use": "moore-3", "ending": "misere", "starts": "1+2+0"},
        {"use": "octal-4.07", "starts": 9},
        {"use": "chomp", "solve": False, "starts": "9+9"},
    ],
)
def test_a_rule_set_survives_its_address_and_the_file_made_from_that(get, rules):
    rule_set = find_rule_set(rules)
    query = workbench_query(rule_set)
    assert read_address(f"/workbench/play?{query}#main")[:2] == (rule_set.rules, rule_set.starts[0])
    keys = yaml.safe_load(get("files/rules.yaml", query).text)
    assert find_rule_set(keys | {"starts": rules["starts"]}).rules == rule_set.rules


def test_a_teachers_own_game_has_no_address_and_no_address_names_a_file(get):
    write({"mine.py": "open('ran', 'w')\ndef pile_moves(pile): return range(pile)\n"})
    assert workbench_query(find_rule_set("mine.py")) is None
    get("play", {"game": "mine.py", "start": "3"}, 400)
    assert not Path("ran").exists()


def test_every_bundled_game_is_offered():
    assert set(GAMES) < set(PILES_PRESETS)


@pytest.mark.parametrize("name", PILES_PRESETS)
def test_a_game_with_several_piles_is_played_and_solved(get, name):
    game = preset_fields(name)
    start = "4x4" if name == "domineering" else ALL_PRESETS[name].start
    assert f'value="{start}"' in get("make", game).text
    assert kept(get("play", game | {"against": "perfect", "seat": "second"}))["played"]
    assert "can force a win" in words(get("solve", game))


def test_nim_is_explained_by_its_binary_sum(get):
    page = words(get("solve", NIM | {"start": "3 4 5"}))
    assert "by leaving 1+4+5." in page
    assert "3 3 011 4 4 100 5 5 101 sum 2 010" in page
    assert "a 1 in that column: the pile 3. Flip its digits wherever the sum has a 1, so that 011 becomes 001" in page


def test_kayles_has_its_values_and_their_period(get):
    page = get("solve", preset_fields("kayles"))
    assert re.findall(r"</small>(\d+)</button>", page.text)[:12] == list("012314321426")
    assert "From the pile 71 on, the values repeat every 12 piles." in words(page)


def test_wythoffs_grid_shows_its_two_rays(get):
    lost = re.findall(r'class="cell lost" id="cell-(\d+)\+(\d+)"', get("solve", preset_fields("wythoff")).text)
    pairs = {(0, 0), (1, 2), (3, 5), (4, 7), (6, 10)}
    assert {(int(one), int(other)) for one, other in lost} == pairs | {pair[::-1] for pair in pairs}


def test_side_by_side_a_hint_leads_to_the_position_with_its_memory(get):
    why = link(get("play", DICE | {"start": "9+13", "against": "friend", "played": "9+11", "hint": "on"}), "See why")
    assert "Pile 2. Last move: 2. Barred now: 2 and 5." in words(get("solve", why))


def test_a_card_of_remainders_is_told_why_it_cannot_speak_of_several_piles(get):
    response = get("write", NIM | NINES | {"show": "check"}, 400)
    assert "the game can have several piles" in words(response)
    assert 'value="9"' in response.text


@pytest.mark.parametrize(
    ("game", "conditions"),
    [
        (NIM, ["xor(piles) = 0"]),
        (NIM | {"start": "4+7"}, ["\uff41 \uff1d \uff42\u3002"]),
        (NIM | {"ending": "misere"}, ["max(piles) > 1 and xor(piles) = 0", "max(piles) <= 1 and sum(piles) % 2 = 1"]),
        (preset_fields("wythoff"), ["min(a, b) = floor(phi * (max(a, b) - min(a, b)))"]),
    ],
)
def test_conditions_hold_here_and_on_the_command_line(get, game, conditions):
    for number, condition in enumerate(conditions, 1):
        game = game | {f"do{number}": "condition", f"what{number}": condition}
    assert "It holds for every start that was checked" in words(get("write", game | {"show": "check"}))
    assert "Perfect,1.0,0.0" in get("files/race.csv", game).text.title()
    assert get("files/tree.svg", game).data
    write({name: get(f"files/{name}", game).data for name in ("rules.yaml", "card.yaml")})
    assert [found.verdict for found in arena.verify("card.yaml", "rules.yaml", starts=game["start"])] == ["holds"]


def test_a_condition_that_fails_at_a_smaller_start_loses_there_and_can_be_played(get):
    card = {"do1": "condition", "what1": "paired(piles)", "show": "check"}
    response = get("write", NIM | card | {"start": "4+4+5"})
    assert "Your card wins at 4+4+5, but not from every start" in words(response)
    assert kept(get("play", link(response, "Try to beat your card")))["against"] == "card"


def test_a_start_too_large_to_search_gives_way_to_small_ones(get):
    card = {"start": "11+21+34+55", "do1": "condition", "what1": "paired(piles)", "show": "check"}
    assert "Your card can lose Here is how it loses at 1+" in words(get("write", NIM | card))


def test_a_proved_card_shows_its_proof(get):
    response = get("write", RACE | {"do1": "leave", "what1": "pile % 4 = 0", "show": "check"})
    assert "The kinds of position that the card leaves" in words(get("write", link(response, "Show the proof")))
    assert "Show the proof" not in words(get("write", RACE | KEY_TOTALS | {"do1": "reach"}))


def test_totals_are_never_shifted_to_fit_another_goal(get):
    card = RACE | KEY_TOTALS | {"do1": "reach"}
    response = get("write", card | {"starts": "16, 17"})
    assert "Your card can lose Here is how it loses at N = 17." in words(response)
    assert kept(get("play", link(response, "Try to beat your card")))["against"] == "card"
    assert "from the 3 starts checked" in words(get("write", card | {"starts": "12 16 20"}))
    perfect = get("files/race.csv", card | {"start": "8", "what1": "4 8", "over": "all"}).text.splitlines()[-1]
    at_each = [
        get("files/race.csv", RACE | {"start": str(goal), "do1": "condition", "what1": "total = 4 or total = 8"}).text
        for goal in range(1, 9)
    ]
    first_seat = [float(table.splitlines()[-1].split(",")[1]) for table in at_each]
    assert float(perfect.split(",")[1]) == pytest.approx(sum(first_seat) / 8)


@pytest.mark.parametrize(
    "rows",
    [
        {"do1": "leave", "what1": "1"},
        {"is1": "0", "what1": "1", "is2": "2", "what2": "3", "is3": "3", "what3": "2"},
        {"is1": "0", "what1": "1", "what2": "5 - remainder"},
    ],
)
def test_rows_by_the_totals_remainder_win_once_the_hint_is_followed(get, rows):
    response = get("write", RACE | rows | {"start": "21", "period": "4", "show": "check"})
    assert "this card wins the race to 21" in words(response)
    assert "It beats every opponent in the race to 21" in words(get("write", link(response, "Yes, they are totals")))


@pytest.mark.parametrize(("period", "remainder"), [("4", "4"), ("k + 1", "4"), ("4", "k + 1")])
def test_a_remainder_as_large_as_the_divisor_is_refused_however_it_is_written(get, period, remainder):
    response = get("write", RACE | {"period": period, "do1": "leave", "what1": remainder, "show": "check"}, 400)
    assert "Dividing by 4 leaves 0 to 3. Write 0." in words(response)
    assert marked_control(response) == "what1"


@pytest.mark.parametrize("edit", ["multiples", "remove-1"])
def test_a_change_that_drops_typing_can_be_undone(get, edit):
    assert link(get("write", RACE | {"what1": "2", "edit": edit}), "Change it back") == RACE | {"what1": "2"}


@pytest.mark.parametrize("game", [DICE, DICE | NINES])
def test_a_winning_card_says_that_its_missing_remainders_are_lost(get, game):
    page = words(get("write", game | {"edit": "suggest"}))
    assert "Positions with the remainder 0 are lost whatever you play" in page


def test_a_hint_at_nim_is_explained_at_its_own_position(get):
    why = link(get("play", NIM | {"against": "friend", "played": "3+4+2", "hint": "on"}), "See why")
    page = words(get("solve", why))
    assert "Who wins 3+4+2?" in page
    assert "Who wins 3+4+5?" not in page


def test_a_hint_is_explained_with_the_supply_that_is_really_left(get):
    playing = preset_fields("thirty-one") | {"against": "friend", "played": "5,5,5,5,1", "hint": "on"}
    page = words(get("solve", link(get("play", playing), "See why")))
    assert "Total 21, after 1" in page
    assert page.count("The supply:") == page.count("5 (0 left)") == 1


def test_domineering_is_told_by_its_squares(get):
    game = DOMINEERING | {"start": "3 x 3"}
    response = get("play", game | {"paper": "A1 A2, b1-c1"})
    assert kept(response)["played"] == "6+6+7,0+6+7"
    assert "Move 1: Player 1 played a1-a2, but b1-b2 or b2-b3 would have won." in words(response)
    response = get("solve", game)
    assert "At 3x3 the first player can force a win, by playing b1-b2 or b2-b3" in words(response)
    assert "Say you are the second player. You lose" in words(get("solve", link(response, "<b>b1-b2")))
    assert "grid.svg" not in get("keep", game).text


@pytest.mark.parametrize(("start", "name"), [("7+7", "2x3"), ("3 by 2", "3x2"), ("7+5+7", "7+5+7"), ("5+5", "5+5")])
def test_a_whole_board_is_named_by_its_size(get, start, name):
    card = {"what1": "2", "show": "check"}
    assert f"At {name} the " in words(get("solve", DOMINEERING | {"start": start}))
    assert f" at {name}" in words(get("write", DOMINEERING | card | {"starts": start.replace("3 by 2", "3+3+3")}))


def test_an_opponent_who_takes_over_is_not_credited_with_earlier_moves(get):
    def with_opponent(response, name):
        form = re.search(r'<form class="panel stack".*?</form>', response.text, re.DOTALL)[0]
        return get("play", dict(re.findall(r'"hidden" name="(\w+)" value="(.*?)"', form)) | {"against": name})

    begun = get("play", RACE | {"start": "13", "against": "greedy", "move": "3"})
    assert "Move 2: Greedy played 3" in words(get("play", kept(begun) | {"review": "on"}))
    changed = with_opponent(begun, "perfect")
    for response in (changed, with_opponent(changed, "greedy")):
        assert "Move 2: Opponent played 3" in words(get("play", kept(response) | {"review": "on"}))
    for fresh_start in ("Undo", "New game</a>"):
        replayed = get("play", link(changed, fresh_start) | {"move": "1"})
        assert "before" not in kept(replayed)


def test_a_game_too_large_to_solve_can_still_be_played(get):
    game = {"game": "chomp", "start": "+".join(["16"] * 10), "unsolved": "on", "seat": "second", "against": "perfect"}
    assert kept(get("play", game))["against"] == "random"
    assert "does not know who wins" in words(get("solve", game))


_TYPED = st.sampled_from(
    ["", "0", "1", "3", "2..5", "-1", "9" * 30, "k", "none", "on", "1 2", "1+2", "[", ",", "\0", "\u00b2"]
)
_CONTROLS = [
    *EVERY_RULE,
    "game",
    "code",
    "unsolved",
    "period",
    "starts",
    "when1",
    "is1",
    "last1",
    "own1",
    "seat1",
    "do1",
    "what1",
    "edit",
]
_CHOICES = ["against", "seat", "played", "move", "paper", "hint", "review", "cell", "family", "over", "from", "read"]


@given(
    st.sampled_from(list(STEPS)),
    st.sampled_from([RACE, NIM, RACE | {"start": "3+4"}]),
    st.dictionaries(st.sampled_from(_CONTROLS + _CHOICES), _TYPED, max_size=3),
)
def test_nothing_typed_breaks_a_page(app, step, game, fields):
    query = game | {"what1": "1", "show": "check"} | fields
    assert app.test_client().get(f"/workbench/{step}", query_string=query).status_code in (200, 400, 422)


def test_a_huge_game_is_refused_and_the_next_is_answered():
    app = workbench_app(Budget(seconds=0.5))
    with closing(app.extensions["children"]):
        huge = app.test_client().get("/workbench/race", query_string=DICE | NINES | {"start": "1e9"})
        assert huge.status_code == 422
        assert "takes over 0.5 seconds" in words(huge)
        card = app.test_client().get(
            "/workbench/write", query_string=DICE | NINES | {"starts": "1..100000", "show": "check"}
        )
        assert 'value="0, 4"' in card.text
        assert 'id="mistake"' in card.text
        chomp = app.test_client().get("/workbench/play", query_string={"game": "chomp", "start": "20+" * 9 + "20"})
        assert link(chomp, "Play it with no hints")["unsolved"] == "on"
        assert app.test_client().get("/workbench/solve", query_string=RACE).status_code == 200
