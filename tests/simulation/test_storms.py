import os
import subprocess
import sys

import pytest

from tests.simulation.storms import weather

FOUND = {
    28: "a player without a journal could not take the unwitnessed way out",
    91: "a stalling cheat kept the notice of a missing majority from showing",
    291: "and so it did by taking part in changes that altered nothing",
    673: "nobody saw that the table waited, when a peer without a journal needed a third",
    983: "the votes of two who had left kept the last player from ending the game",
    1186: "with the timer off, the table waited for a choice that its player could not sign",
    1299: "all who still race have gone on unwitnessed, and those who are home must kick them",
    1420: "one unwitnessed change led to more, and the onlooker mixed up two branches",
}


@pytest.mark.parametrize("seed", sorted({*range(200), *FOUND}))
def test_the_promises_hold(seed):
    weather(seed)


def test_a_seed_replays_exactly():
    def transcript(hash_seed):
        command = [sys.executable, "-m", "tests.simulation", "1", "3"]
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout

    first = transcript("1")
    assert first.count(b" sends ") > 50 and first == transcript("2")
