from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.config.cards import read_card
from arena.config.document import node_of, read_document
from arena.config.lookup import bundled, find_rule_set
from arena.reports.pictures.graph_layout import Arrow, Size, lay_out
from arena.reports.pictures.tree import card_tree

SVG = "{http://www.w3.org/2000/svg}"


def drawn(card, rules, start, **options):
    """The texts of the boxes and of the arrows, and of all that is red."""
    node = read_document(bundled("bots")[card]) if isinstance(card, str) else node_of(card, "card")
    picture = ElementTree.fromstring(card_tree(read_card(node), find_rule_set(rules), start, **options))
    parts = {"node": [], "edge": [], "red": [], "title": picture.find(f"{SVG}title").text}
    for group in picture.iterfind(f".//{SVG}g[@class]"):
        text = " ".join(each.text for each in group.findall(f"{SVG}text"))
        parts[group.get("class")].append(text)
        if any(shape.get("stroke") == "red" for shape in group):
            parts["red"].append(text)
    return parts


def test_the_race_papers_own_tree():
    parts = drawn("key_numbers_card", "race-3", 8)
    assert sorted(parts["node"]) == [*"012345678"]
    assert sorted(parts["edge"]) == sorted("123321" * 2)
    assert parts["red"] == []


def test_equal_positions_are_one_box_and_the_slip_is_red():
    assert drawn("dice_repaired", "dice", 18)["node"].count("0") == 1
    assert {"2 6 wins", "4 lost"} <= set(drawn("nines_card", "dice", 9)["red"])


@pytest.mark.parametrize(("k", "start", "widest"), [(19, 65, 1_200), (47, 200, 5_500)])
def test_a_key_number_is_one_box_whatever_move_reached_it(k, start, widest):
    card = read_card(read_document(bundled("bots")["halving_card"]))
    assert int(ElementTree.fromstring(card_tree(card, find_rule_set(f"no-repeat-{k}"), start)).get("width")) < widest
    totals = [box.split()[0] for box in drawn("halving_card", f"no-repeat-{k}", start)["node"]]
    assert [totals.count(str(key)) for key in range(start, 0, -k - 1)] == [1] * (start // (k + 1) + 1)


def test_positions_with_other_supplies_stay_apart():
    boxes = drawn({"advice": []}, {"moves": [1, 2, 3], "supply": {1: 1, 2: 1}}, 40)["node"]
    assert len(boxes) > len({box.split()[0] for box in boxes})


def test_a_roll_leads_to_each_opening():
    parts = drawn("dice_repaired", {"use": "dice", "opening": "roll"}, 9)
    assert (parts["node"][-1], parts["edge"][:6]) == ("9 roll", [*"123456"])


@pytest.mark.parametrize("name", ["<script>&amp;\\n", "小明"])
def test_a_name_stays_text(name):
    assert drawn("key_numbers_card", "race-3", 1, name=name)["title"] == f"{name} at race-3, from 1"


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(1, 4)), max_size=30))
def test_nothing_overlaps_and_arrows_point_down(steps):
    arrows = [Arrow(tail, tail + step, Size(10 * step, 16)) for tail, step in steps]
    layout = lay_out([Size(30 + 5 * box, 26) for box in range(16)], arrows)
    for one, other in combinations([*layout.boxes, *(spot for spots in layout.waypoints for spot in spots)], 2):
        apart_across = abs(one.x - other.x) > (one.size.width + other.size.width) / 2
        assert apart_across or abs(one.y - other.y) > (one.size.height + other.size.height) / 2
    assert all(layout.boxes[arrow.tail].y < layout.boxes[arrow.head].y for arrow in arrows)
    assert all(0 < box.x < layout.size.width and 0 < box.y < layout.size.height for box in layout.boxes)
