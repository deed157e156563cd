"""Lines to standard output, and remarks beside it."""

import os
import sys
from collections.abc import Iterable

from p2pludo.ui.words.text import printable, printable_lines


def write(lines: Iterable[str]) -> None:
    print(printable_lines(lines), end="", flush=True)


def write_aside(line: str) -> None:
    """To standard error, so that the line stays out of any JSON."""
    print(printable(line), file=sys.stderr)


def give_up() -> None:
    """Discard all further output, so that Python reports no broken pipe when it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
