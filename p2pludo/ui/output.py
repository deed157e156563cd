"""Lines to standard output."""

from collections.abc import Iterable

from p2pludo.ui.text import harmless


def write(lines: Iterable[str]) -> None:
    print("".join(harmless(line) + "\n" for line in lines), end="", flush=True)
