"""However a command fails, the person gets one line and the documented exit status."""

import errno
import os
import platform
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from p2pludo import __version__
from p2pludo.cli import terminal
from p2pludo.problem import Problem
from p2pludo.store import disk
from p2pludo.store.disk import BadPath
from p2pludo.store.settings import BadSettings
from p2pludo.ui.screens import output
from p2pludo.ui.text.language import explain

E = TypeVar("E", bound=BaseException)


class Usage(Problem):
    """The command line is wrong."""


@contextmanager
def as_usage() -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise Usage(problem.template, **problem.values) from None


def report(error: BaseException) -> int:
    """Say what went wrong, and give the exit status. Several tasks may have failed at once."""
    everything = BaseExceptionGroup("", [error])
    foreseen, unforeseen = everything.split((Problem, OSError, MemoryError, KeyboardInterrupt))
    if unforeseen or not foreseen:
        complain(_own_fault(error))
        return 1
    match first_of(foreseen):
        case Problem() as problem:
            complain(problem)
            return 2 if isinstance(problem, Usage | BadPath | BadSettings) else 1
        case OSError() as refusal if _has_reader_gone(refusal):
            terminal.give_up_output()
            return 0
        case OSError() as refusal:
            complain(_of_the_system(refusal))
            return 1
        case MemoryError():
            complain(Problem("The system is out of memory."))
            return 1
    return 130


def complain(problem: Problem) -> None:
    if sys.stderr:
        with suppress(OSError):
            output.write_aside(f"p2pludo: {explain(problem)}")


@contextmanager
def ignoring_closed_pipe() -> Iterator[None]:
    """Go on silently if the output pipe is closed, so that the command keeps its exit status."""
    try:
        yield
    except OSError as error:
        if not _has_reader_gone(error):
            raise
        terminal.give_up_output()


def first_of(group: BaseExceptionGroup[E]) -> E:
    first = group.exceptions[0]
    return first_of(first) if isinstance(first, BaseExceptionGroup) else first


def _has_reader_gone(error: OSError) -> bool:
    """Whether the program that read our output has closed the pipe."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        # On Windows a closed pipe gives a bare EINVAL. Most other errors get that number too, but
        # come with a path or with a number of Windows' own.
        return not error.filename and not error.winerror
    return isinstance(error, BrokenPipeError)


def _of_the_system(error: OSError) -> Problem:
    cause = disk.cause_of(error)
    if error.filename:
        return Problem("Cannot use {path}: {cause}.", path=error.filename, cause=cause)
    try:
        sys.stdout.flush()
    except OSError:
        terminal.give_up_output()
    return Problem("The system reports an error: {cause}.", cause=cause)


def _own_fault(error: BaseException) -> Problem:
    if path := _write_bug_report(error):
        return Problem(
            "This is a fault in p2pludo, and not yours. For a bug report, send this file: {path}",
            path=path,
        )
    return Problem(
        "This is a fault in p2pludo, and not yours. For a bug report, send this: {error}",
        error=repr(error)[:200],
    )


def _write_bug_report(error: BaseException) -> Path | None:
    """Save the traceback of a fault of our own, in a file that a player can send.

    Returns its path, in the data folder or else the temporary one. None if neither can be written.
    """
    system = f"p2pludo {__version__}, Python {platform.python_version()}, {platform.platform()}"
    lines = [system, *"".join(traceback.format_exception(error)).splitlines()]
    # An error may quote another player, and the file will be shown in someone's terminal.
    text = "".join("".join(c if c.isprintable() else "?" for c in line) + "\n" for line in lines)
    name = time.strftime("p2pludo-%Y-%m-%d-%H%M%S-")
    for folder in (lambda: disk.private_folder("reports"), tempfile.gettempdir):
        with suppress(OSError, Problem):
            descriptor, path = tempfile.mkstemp(".txt", name, folder())
            with os.fdopen(descriptor, "w", encoding="utf-8") as file:
                file.write(text)
            return Path(path)
    return None
