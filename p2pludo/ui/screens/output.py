"""Lines to standard output."""

import os
import sys
from collections.abc import Iterable

from p2pludo.ui.words.text import printable


def write(lines: Iterable[str]) -> None:
    print("".join(printable(line) + "\n" for line in lines), end="", flush=True)


def give_up() -> None:
    """Discard all further output, so that Python reports no broken pipe when it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
