"""`--debug-log`: opens the file, and notes how the run begins and ends."""

import logging
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from os.path import realpath
from pathlib import Path

from p2pludo import __version__
from p2pludo.cli.options import Usage
from p2pludo.problem import Problem
from p2pludo.store import debug_log

_log = logging.getLogger(__name__)


@contextmanager
def logged(args: Namespace) -> Iterator[None]:
    path = getattr(args, "debug_log", None)
    if path is None:
        yield
        return
    if args.log is not None and realpath(args.log) == realpath(path):
        raise Usage("--log and --debug-log need two different files.")
    with debug_log.recording(Path(path)):
        # Of the command line only the command is noted, because the rest may hold the code.
        python = sys.version.split()[0]
        _log.info(
            "p2pludo %s %s, on %s with Python %s.", __version__, args.command, sys.platform, python
        )
        try:
            yield
        except BaseException as error:
            _log.info("The run ends with: %s", _described(error))
            raise
        _log.info("The run ends.")


def _described(error: BaseException) -> str:
    """A problem's sentence is given without its values, which may be anything that was typed."""
    if isinstance(error, BaseExceptionGroup):
        return "; ".join(map(_described, error.exceptions))
    return error.template if isinstance(error, Problem) else type(error).__name__
