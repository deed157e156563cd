"""Lines to standard output."""

from collections.abc import Iterable

from p2pludo.ui.text import printable


def write(lines: Iterable[str]) -> None:
    print("".join(printable(line) + "\n" for line in lines), end="", flush=True)
