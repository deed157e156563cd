import os
import subprocess
import sys

import pytest

from tests.simulation.storms import weather

FOUND = {
    (28,): "a player without a journal can take the unwitnessed way out",
    (91, 291): "a staller cannot hide that there is no majority by joining in empty changes",
    (673,): "the table says that it waits, when a peer without a journal needs a third",
    (760,): "an old grudge does not keep a minority from agreeing on who it is",
    (983,): "those who have left have no vote",
    (1186,): "nobody waits for an untimed choice that its player cannot sign",
    (1299,): "those who are home can kick the racers who went on without them",
    (1420,): "one unwitnessed change leads to no more",
    (1603, 2508, 2687, 3392, 3417): "a player who is needed and will not request is silent",
}


@pytest.mark.parametrize("seed", sorted(set(range(200)).union(*FOUND)))
def test_the_promises_hold(seed):
    weather(seed)


def test_a_seed_replays_exactly():
    def transcript(hash_seed):
        command = [sys.executable, "-m", "tests.simulation", "1", "3"]
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout

    first = transcript("1")
    assert first.count(b" sends ") > 50 and first == transcript("2")
