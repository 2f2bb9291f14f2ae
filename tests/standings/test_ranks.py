import math

from arena.standings.ranks import rank_bots


def rows(**columns):
    blank = dict.fromkeys(["score", "win_rate", "elo"])
    return [blank | dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def test_equal_bots_share_a_rank_and_blank_ones_come_last():
    assert rank_bots(rows(elo=[0.5, None, 0.9, 0.5, math.nan, 0, -3]), ["elo"], False).ranks == [2, 6, 1, 2, 6, 4, 5]
    assert rank_bots([], ["score"], False).ranks == []


def test_later_columns_break_ties():
    field = rows(score=[50, 100, 100, 100, None], elo=[9, 1, 2, 2, 9])
    assert rank_bots(field, ["score", "elo"], False).ranks == [4, 3, 1, 1, 5]


def test_blank_columns_are_passed_over():
    assert rank_bots(rows(score=[1]), ["score", "elo"], is_sampled=False).by == ["score"]
    assert rank_bots(rows(score=[1]), ["win_rate"], is_sampled=False).by == ["score"]
    assert rank_bots(rows(win_rate=[1], elo=[1]), ["score"], is_sampled=True).by == ["elo"]
