"""Shares a tournament's games out among processes, and warns of a bot that is slow to choose."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from itertools import islice
from multiprocessing.queues import SimpleQueue
from typing import Any, TypeVar

from p2pludo.problem import Problem
from p2pludo.scripting import own_bots

T = TypeVar("T")
Warn = Callable[[Problem], None]

BATCH = 10  # the fewest games that are worth sending to a process
PATIENCE = 2.0
"""The seconds that a choice may take before a warning. Each warning doubles them."""

_LOOK_EVERY = 0.25  # seconds

_pickled_task = b""  # in a worker


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def is_shared(count: int, jobs: int) -> bool:
    """Whether `mapped` starts processes for so many tasks."""
    return jobs > 1 and count > BATCH


@contextmanager
def mapped(task: Callable[[int], T], count: int, jobs: int, warn: Warn) -> Iterator[Iterator[T]]:
    """`map(task, range(count))`, in up to `jobs` processes that end with this context.

    A task's `Problem` is raised in the order of the tasks, so it is the same for any `jobs`.
    `warn` is told of a bot that is slow to choose.
    """
    if not is_shared(count, jobs):
        done = threading.Event()
        _watch_bots(lambda patience, problem: warn(problem), until=done)
        try:
            yield map(task, range(count))
        finally:
            done.set()
        return
    pickled, context = _pickled(task), multiprocessing.get_context("spawn")
    warnings = context.SimpleQueue()
    if sys.platform == "win32":
        jobs = min(jobs, 61)  # the most that a pool takes there
    with ProcessPoolExecutor(jobs, context, _prepare_worker, (pickled, warnings)) as pool:
        batches = (
            pool.submit(_run, range(first, min(first + BATCH, count)))
            for first in range(0, count, BATCH)
        )

        def results() -> Iterator[T]:
            longest = 0.0  # several workers may be stuck alike, and one warning will do
            with _ctrl_c_ignored():
                queued = deque(islice(batches, 4 * jobs))
            while queued:
                if wait([queued[0]], _LOOK_EVERY).done:
                    yield from queued.popleft().result()
                    queued.extend(islice(batches, 1))
                while not warnings.empty():
                    patience, problem = warnings.get()
                    if patience > longest:
                        longest = patience
                        warn(problem)

        try:
            yield results()
        except Problem as problem:
            raise problem from None  # the pool's traceback would say nothing about the bot
        except BrokenExecutor:
            raise Problem("A process that played the games has crashed, or was killed.") from None
        finally:
            # The pool would wait for its workers, and a bot may be stuck in a loop. Only from
            # Python 3.14 on does it have a public way to kill them.
            for worker in list(pool._processes.values()):
                worker.kill()


def _pickled(task: Callable[[int], object]) -> bytes:
    if getattr(sys.modules["__main__"], "__file__", None) == "<stdin>":
        raise Problem("With several jobs, the script must be a file. Save it, or use jobs=1.")
    try:
        return pickle.dumps(task)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise _not_importable() from error


def _run(numbers: range) -> list[Any]:
    return list(map(_task(), numbers))


@cache
def _task() -> Callable[[int], object]:
    """A worker unpickles its task only once, so that a bot keeps what it has worked out."""
    try:
        task: Callable[[int], object] = pickle.loads(_pickled_task)
    except (AttributeError, ImportError):
        raise _not_importable() from None
    return task


def _not_importable() -> Problem:
    return Problem(
        "With several jobs, each bot must be a function at the top level of its file. "
        "For one from the interactive prompt or a notebook, use jobs=1."
    )


def _prepare_worker(pickled: bytes, warnings: "SimpleQueue[tuple[float, Problem]]") -> None:
    global _pickled_task
    _pickled_task = pickled
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not pass on the parent's setting
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _watch_bots(lambda *warning: warnings.put(warning), until=threading.Event())


def _end_with_parent() -> None:
    """End this worker when its parent dies, since a parent that is killed cannot stop it."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _watch_bots(warn: Callable[[float, Problem], None], until: threading.Event) -> None:
    """Start a thread that reports slow bots among those this thread calls. It cannot stop them.

    `warn` is given the limit that a bot has exceeded, in seconds, and a sentence with its line.
    """
    thread = threading.get_ident()

    def watch() -> None:
        patience = PATIENCE
        while not until.wait(_LOOK_EVERY):
            thought = own_bots.thoughts.get(thread)
            if thought and (seconds := time.monotonic() - thought.began) >= patience:
                stack = traceback.walk_stack(sys._current_frames()[thread])
                warn(patience, thought.is_slow(seconds, reversed(list(stack))))
                patience *= 2

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _ctrl_c_ignored() -> Iterator[None]:
    """Ignore Ctrl-C, so that workers started meanwhile ignore it too and print no traceback."""
    if threading.current_thread() is not threading.main_thread():  # only it may set a handler
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
