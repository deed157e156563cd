"""A progress bar on standard error, and functions that read and analyse a log with one."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from p2pludo.analysis.luck import Analysis, analyze
from p2pludo.cli.errors import complain
from p2pludo.cli.terminal import is_terminal
from p2pludo.problem import Problem
from p2pludo.progress import Progress
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.store.games import logfile
from p2pludo.ui.text.characters import printable
from p2pludo.ui.text.language import _

PATIENCE = 0.5
"""The seconds before a bar appears, so that quick work leaves no flicker."""

# The cursor waits at the start of the line, so that the echo of a Ctrl-C is wiped with the bar.
_FORMAT = "[{bar:30}] {percentage:3.0f}% {desc}\r"


@contextmanager
def progress_bar(label: str = "") -> Iterator[Progress]:
    """Yield a function that moves the bar. The bar is wiped however the block ends."""
    with tqdm(
        desc=printable(label),
        total=100,
        bar_format=_FORMAT,
        ascii=" #",
        ncols=80,  # tqdm would show nothing on a terminal that does not tell its size
        nrows=24,
        delay=PATIENCE,
        leave=False,
        disable=not is_terminal(sys.stderr),
    ) as bar:

        def show(share: float) -> None:
            bar.update(int(100 * share) - bar.n)

        yield show


def complain_above_bar(problem: Problem) -> None:
    with tqdm.external_write_mode(sys.stderr):
        complain(problem)


def read(log: Path, lean: bool = True) -> logfile.Reading:
    with progress_bar(_("Checking the log")) as progress:
        return logfile.read(log, lean, progress)


def analysed(ledger: Chronicle) -> Analysis:
    with progress_bar(_("Weighing the moves")) as progress:
        return analyze(ledger.course(), ledger.state.game, progress)
