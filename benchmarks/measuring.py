"""What several benchmarks need: a stopwatch, the bare costs, and a table of measured peers."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.processes import LOCAL, Process

MEASURED = [sys.executable, "-m", "benchmarks.measured"]
STATEMENT = bytes(220)  # about as long as a deal


def seconds(action: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    action()
    return clock() - start


class BareCosts(NamedTuple):
    """Seconds of processor time for one of each."""

    signing: float
    checking: float
    syncing: float


def bare_costs() -> BareCosts:
    private = Ed25519PrivateKey.generate()
    public, signature = private.public_key(), private.sign(STATEMENT)

    def each(action: Callable[[], object]) -> float:
        return seconds(lambda: [action() for _ in range(800)]) / 800

    with tempfile.TemporaryFile(buffering=0, dir=os.environ["P2PLUDO_HOME"]) as file:
        return BareCosts(
            each(lambda: private.sign(STATEMENT)),
            each(lambda: public.verify(signature, STATEMENT)),
            each(lambda: (file.write(STATEMENT), os.fsync(file.fileno()))),
        )


@contextmanager
def processes() -> Iterator[Callable[..., Process]]:
    """A way to start peers, none of which outlives the block."""
    with ExitStack() as running:

        def start(*arguments: object, **options: object) -> Process:
            process = Process(*arguments, **options)
            running.callback(process.kill)
            return process

        yield start


@contextmanager
def table(players: int, *flags: str, level: str = "easy") -> Iterator[list[Process]]:
    """Real peers that play by themselves, as fast as they can."""
    usual = ("--code", "bench", *LOCAL, "--autoplay", level, "--pace", "0")
    with processes() as start:
        host = start("host", "--seats", players, *flags, *usual, program=MEASURED)
        address = host.expect("listening")["address"]
        yield [host] + [
            start("join", address, *usual, program=MEASURED) for _ in range(players - 1)
        ]
