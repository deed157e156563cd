import sys
from importlib import import_module

import pytest
from benchmarks import PARTS
from benchmarks.report import Figure, at_most, ratio, under


def test_a_target_is_judged_by_the_median():
    assert str(Figure("A roll", [1, 9, 2], "ms", at_most(2))) == (
        "A roll: 2.00 ms (3 rounds, 1.00 to 9.00); at most 2: met"
    )
    assert str(Figure("Games", [1, 9, 2], "s", under(2))).endswith("under 2: MISSED")


def test_each_round_is_set_against_its_own_baseline():
    assert ratio("Ours", "theirs", [(2, 1), (30, 10), (4, 4)], "s").rounds == [2, 3, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks need Linux")
@pytest.mark.parametrize(
    "part",
    PARTS,
)
def test_each_part_still_loads(part):
    assert callable(import_module(f"benchmarks.{part}").figures)
