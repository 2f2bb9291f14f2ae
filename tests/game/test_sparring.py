"""A person against a bot."""

import pytest

from arena.config.lookup import find_rule_sets_from
from arena.game.sparring import playable_start


@pytest.mark.parametrize(
    ("rules", "start", "piles"),
    [
        ("dice", "1000", (1000,)),
        ("dice", "1000007", (27,)),
        ("nim", "5+2001+2002", (5, 21, 22)),
        ("domineering", "2047+2047", (2047, 2047)),
    ],
)
def test_only_a_pile_that_nobody_could_finish_is_made_small(rules, start, piles):
    assert playable_start(find_rule_sets_from(rules, start)[0]) == piles
