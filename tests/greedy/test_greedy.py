"""The measurement works: python -m tests.greedy has the figures."""

import pytest

from tests.greedy.cases import Case


def test_the_cheats_find_what_version_1_lets_through():
    wins, tricks = zip(*map(Case(3, cheats=2, version=1).play, range(5)), strict=True)
    assert all(wins) and min(tricks) > 10


def test_at_a_table_of_two_version_2_refuses_every_trick():
    assert Case(2, preset="casual", version=1).play(1)[1] > 0
    assert Case(2, preset="casual").play(1)[1] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", [Case(3, bots=1), Case(4, cheats=2, only_by_picks=True)], ids=["keeper", "pair"]
)
def test_version_2_takes_away_what_they_won(case):
    def wins(version):
        return sum(case._replace(version=version).play(seed)[0] for seed in range(40))

    assert wins(2) < 0.45 * 40 < wins(1)
