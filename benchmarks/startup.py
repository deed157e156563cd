"""How long the program takes to show the first board."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pexpect

from benchmarks.report import Figure

ROUNDS = 7
PROGRAM = str(Path(sys.executable).with_name("p2pludo"))


def until_first_board() -> float:
    start = time.monotonic()
    child = pexpect.spawn(PROGRAM, ["play"], dimensions=(24, 80))
    child.expect_exact("Botho")
    taken = time.monotonic() - start
    child.terminate(force=True)
    return taken


def figures() -> Iterator[Figure]:
    yield Figure("To the first board", [until_first_board() for _ in range(ROUNDS)], "s")
