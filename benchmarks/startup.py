"""How long the program takes to show something, in milliseconds."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pexpect

from benchmarks.report import Figure, at_most, ratio

ROUNDS = 11
PROGRAM = str(Path(sys.executable).with_name("p2pludo"))
DEPENDENCIES = (
    "trio, prompt_toolkit, msgpack, filelock, cryptography.hazmat.primitives.asymmetric.ed25519"
)


def until_exit(*command: str) -> float:
    start = time.monotonic()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return 1000 * (time.monotonic() - start)


def until_shown(text: str, *command: str) -> float:
    start = time.monotonic()
    child = pexpect.spawn(command[0], list(command[1:]), dimensions=(24, 80))
    child.expect_exact(text)
    taken = time.monotonic() - start
    child.terminate(force=True)
    return 1000 * taken


def figures() -> Iterator[Figure]:
    importing = (sys.executable, "-c", f"import {DEPENDENCIES}; print('imported')")
    pairs = [
        (until_shown("Botho", PROGRAM, "play"), until_shown("imported", *importing))
        for _ in range(ROUNDS)
    ]
    yield ratio("To the first board", "importing its libraries", pairs, "ms", at_most(1.7))
    pairs = [
        (until_exit(PROGRAM, "--help"), until_exit(sys.executable, "-c", "")) for _ in range(ROUNDS)
    ]
    yield ratio("--help", "a bare interpreter", pairs, "ms", at_most(4))
