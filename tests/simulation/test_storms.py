"""To see why a seed fails: python -m tests.simulation 1 SEED"""

import os
import subprocess
import sys
from collections import Counter

import pytest

from tests.simulation.census import KINDS, RARE
from tests.simulation.sweep import Sweep, sweep


def test_the_promises_hold_in_a_few_storms():
    assert sweep(range(10)).broken == []


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [range(100), range(100, 300)], ids=str)
def test_the_promises_hold_in_storms_that_reach_every_hard_path(seeds):
    assert sweep(seeds).complaints() == []


def test_a_sweep_that_misses_a_path_or_waives_too_often_is_no_pass():
    assert Sweep(10, 1, [], Counter(KINDS)).complaints() == []
    common = Counter(set(KINDS) - set(RARE))
    assert Sweep(999, 0, [], common).complaints() == []
    assert len(Sweep(1000, 0, [], common).complaints()) == len(RARE)
    assert Sweep(10, 2, [], Counter(KINDS[1:])).complaints() == [
        "no storm had captures",
        "2 of 10 seeds allowed an unwitnessed result",
    ]


@pytest.mark.parametrize("seed", [4, *(pytest.param(n, marks=pytest.mark.slow) for n in range(4))])
def test_a_seed_replays_exactly(seed):
    def transcript(hash_seed):
        command = [sys.executable, "-m", "tests.simulation", "1", str(seed)]
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout

    first = transcript("1")
    assert first.count(b" sends ") > 50 and first == transcript("2")
