"""What several benchmarks need: the bare costs, a table of measured peers, one way to report."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.processes import FAST, LOCAL, Process

MEASURED = [sys.executable, "-m", "benchmarks.measured"]
STATEMENT = bytes(220)  # about as long as a share


def compare(
    what: str, figure: float, baseline: float, against: str, unit: str, target: str
) -> None:
    print(
        f"{what}: {figure:,.4g} {unit}; {against}: {baseline:,.4g} {unit}; "
        f"{figure / baseline:.2f} times ({target})",
        flush=True,
    )


def seconds(action: Callable[[], object], repeats: int = 5, clock=time.process_time) -> float:
    """The median of several runs."""
    taken = []
    for _ in range(repeats):
        start = clock()
        action()
        taken.append(clock() - start)
    return statistics.median(taken)


def bare_costs() -> tuple[float, float, float]:
    """The processor time of one signature, one check, and one synced write."""
    private = Ed25519PrivateKey.generate()
    public, signature = private.public_key(), private.sign(STATEMENT)

    def each(action: Callable[[], object]) -> float:
        return seconds(lambda: [action() for _ in range(400)]) / 400

    with tempfile.TemporaryFile(buffering=0, dir=os.environ["P2PLUDO_HOME"]) as file:
        return (
            each(lambda: private.sign(STATEMENT)),
            each(lambda: public.verify(signature, STATEMENT)),
            each(lambda: (file.write(STATEMENT), os.fsync(file.fileno()))),
        )


@contextmanager
def table(players: int, *flags: str) -> Iterator[list[Process]]:
    """Real peers that play by themselves, as fast as they can."""
    usual = ("--code", "bench", *LOCAL, *FAST)
    peers = [Process("host", "--seats", players, *flags, *usual, program=MEASURED)]
    try:
        address = peers[0].expect("listening")["address"]
        peers += [Process("join", address, *usual, program=MEASURED) for _ in range(players - 1)]
        yield peers
    finally:
        for peer in peers:
            peer.kill()
