"""A bar on standard error, for work that keeps a person at a terminal waiting."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from p2pludo.cli.streams import is_terminal
from p2pludo.progress import Progress
from p2pludo.ui.text.characters import printable

BAR = 30  # characters
PATIENCE = 0.5
"""The seconds before a bar appears, so that quick work leaves no flicker."""


class Bar:
    def __init__(self) -> None:
        self._due = time.monotonic() + PATIENCE if is_terminal(sys.stderr) else None
        self._shown = ""

    def stage(self, label: str = "") -> Progress:
        """What one part of the work calls as it goes. Each part fills the bar anew."""
        return partial(self._show, printable(label))

    def wipe(self) -> None:
        if self._shown:
            self._write(" " * (len(self._shown) + len("^C")) + "\r")
            self._shown = ""

    def _show(self, label: str, share: float) -> None:
        if self._due is None or time.monotonic() < self._due:
            return
        line = f"[{'#' * int(BAR * share):{BAR}}] {int(100 * share):3}% {label}"
        if (line := line.ljust(len(self._shown))) != self._shown:
            self._shown = line
            self._write(line)

    def _write(self, text: str) -> None:
        print(f"\r{text}", end="", file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[Bar]:
    """The bar is gone by the end of this context, however that ends."""
    bar = Bar()
    try:
        yield bar
    finally:
        bar.wipe()
