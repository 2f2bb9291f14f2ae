import math

from arena.standings.ranks import ranks


def test_equal_merits_share_a_rank_and_blank_ones_come_last():
    assert ranks([0.5, None, 0.9, 0.5, math.nan, 0, -3]) == [2, 6, 1, 2, 6, 4, 5]
    assert ranks([]) == []
