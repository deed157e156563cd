"""Numbered tasks, shared out among processes.

The standard pools will not do for code that other people wrote. One waits for ever once a worker
has died, and the other cannot stop a worker that is stuck in a loop.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import NamedTuple, TypeVar

from p2pludo.problem import Problem
from p2pludo.scripting import own_bots

T = TypeVar("T")
Warn = Callable[[Problem], None]


class _Warning(NamedTuple):
    """What a worker sends while its result is not ready yet."""

    problem: Problem


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def mapped(task: Callable[[int], T], count: int, jobs: int, warn: Warn) -> Iterator[Iterator[T]]:
    """`map(task, range(count))`, in processes that end with this context.

    A task's `Problem` is raised in the order of the tasks, so it is the same for any `jobs`.
    `warn` is told of a bot that keeps the next result waiting.
    """
    if jobs == 1:
        with _watching(warn):
            yield map(task, range(count))
        return
    if getattr(sys.modules["__main__"], "__file__", None) == "<stdin>":
        raise Problem("With several jobs, the script must be a file. Save it, or use jobs=1.")
    try:
        pickled = pickle.dumps(task)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise _not_importable() from error
    context, pipes = multiprocessing.get_context("spawn"), []
    with ExitStack() as running:
        with _ctrl_c_ignored():
            for job in range(jobs):
                pipe, far_end = context.Pipe(duplex=False)
                share = range(job, count, jobs)
                worker = context.Process(target=_work, args=(pickled, share, far_end))
                with far_end:  # once only the worker holds it, the pipe ends when the worker does
                    worker.start()
                pipes.append(running.enter_context(pipe))
                running.callback(worker.join)
                running.callback(worker.kill)
        yield _results(pipes, count, warn)


def _results(pipes: Sequence[Connection], count: int, warn: Warn) -> Iterator[T]:
    for number in range(count):
        try:
            while isinstance(result := pipes[number % len(pipes)].recv(), _Warning):
                warn(result.problem)
        except (EOFError, OSError):
            raise Problem("A process that played the games has crashed, or was killed.") from None
        if isinstance(result, Problem):
            raise result
        yield result


def _work(pickled: bytes, numbers: range, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows that is not inherited
    threading.Thread(target=_end_with_parent, daemon=True).start()
    sending = threading.Lock()

    def send(message: object) -> None:
        with sending:
            pipe.send(message)

    # An OSError means that the parent has gone.
    with suppress(OSError), _watching(lambda problem: send(_Warning(problem))):
        try:
            task = _unpickled(pickled)
            for number in numbers:
                send(task(number))
        except Problem as problem:
            send(problem)


def _unpickled(pickled: bytes) -> Callable[[int], object]:
    try:
        task: Callable[[int], object] = pickle.loads(pickled)
    except (AttributeError, ImportError):
        raise _not_importable() from None
    return task


def _not_importable() -> Problem:
    return Problem(
        "With several jobs, each bot must be a function at the top level of its file. "
        "For one from the interactive prompt or a notebook, use jobs=1."
    )


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers, and a task may never end."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


@contextmanager
def _ctrl_c_ignored() -> Iterator[None]:
    """Workers that start meanwhile inherit this. Otherwise each would print a traceback."""
    if threading.current_thread() is not threading.main_thread():  # only that one may ask for it
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


PATIENCE = 2.0
"""The seconds that a choice may take. Each warning doubles them, so a slow bot causes few."""

_LOOK_EVERY = 0.25  # seconds


@contextmanager
def _watching(warn: Callable[[Problem], None]) -> Iterator[None]:
    """Watch the bots that this thread asks. `warn` is called from another one."""
    done = threading.Event()
    watcher = threading.Thread(target=_watch, args=(threading.get_ident(), warn, done), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _watch(thread: int, warn: Callable[[Problem], None], done: threading.Event) -> None:
    patience = PATIENCE
    while not done.wait(_LOOK_EVERY):
        thought = own_bots.thoughts.get(thread)
        if thought and (seconds := time.monotonic() - thought.began) >= patience:
            stack = traceback.walk_stack(sys._current_frames()[thread])
            warn(thought.is_slow(seconds, reversed(list(stack))))
            patience *= 2
