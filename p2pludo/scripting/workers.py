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
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from p2pludo.rules import Problem

T = TypeVar("T")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def mapped(task: Callable[[int], T], count: int, jobs: int) -> Iterator[Iterator[T]]:
    """`map(task, range(count))`, in processes that end with this context.

    A task's `Problem` is raised in the order of the tasks, so it is the same for any `jobs`.
    """
    if jobs == 1:
        yield map(task, range(count))
        return
    try:
        pickled = pickle.dumps(task)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise Problem(
            "With several jobs, each bot must be a function at the top level of its file."
        ) from error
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
        yield _results(pipes, count)


def _results(pipes: Sequence[Connection], count: int) -> Iterator[T]:
    for number in range(count):
        try:
            result = pipes[number % len(pipes)].recv()
        except (EOFError, OSError):
            raise Problem("A process that played the games has crashed, or was killed.") from None
        if isinstance(result, Problem):
            raise result
        yield result


def _work(pickled: bytes, numbers: range, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows that is not inherited
    threading.Thread(target=_end_with_parent, daemon=True).start()
    task = pickle.loads(pickled)
    with suppress(OSError):  # the parent has gone
        try:
            for number in numbers:
                pipe.send(task(number))
        except Problem as problem:
            pipe.send(problem)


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
