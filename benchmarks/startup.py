"""How long the program takes to show something."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import pexpect

from benchmarks.measuring import compare

RUNS = 15
PROGRAM = str(Path(sys.executable).with_name("p2pludo"))
DEPENDENCIES = (
    "trio, prompt_toolkit, msgpack, filelock, cryptography.hazmat.primitives.asymmetric.ed25519"
)


def until_exit(*command: str) -> float:
    start = time.monotonic()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.monotonic() - start


def until_shown(text: str, *command: str) -> float:
    start = time.monotonic()
    child = pexpect.spawn(command[0], list(command[1:]), dimensions=(24, 80))
    child.expect_exact(text)
    taken = time.monotonic() - start
    child.terminate(force=True)
    return taken


def medians(*measures) -> list[float]:
    """In milliseconds. They take turns, so that a busy moment hits each alike."""
    runs = [[measure() for measure in measures] for _ in range(RUNS)]
    return [1000 * statistics.median(column) for column in zip(*runs, strict=True)]


def main() -> None:
    figures = medians(
        lambda: until_shown("Botho", PROGRAM, "play"),
        lambda: until_shown(
            "imported", sys.executable, "-c", f"import {DEPENDENCIES}; print('imported')"
        ),
    )
    compare("Start to the first board", *figures, "importing what it needs", "ms", "at most 1.5")
    figures = medians(
        lambda: until_exit(PROGRAM, "--help"), lambda: until_exit(sys.executable, "-c", "")
    )
    compare("--help", *figures, "a bare interpreter", "ms", "at most 4")
