"""Notices a bot that does not come back, and says where it is. It cannot stop one."""

import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from p2pludo.rules import Problem
from p2pludo.scripting import own_bots

PATIENCE = 2.0
"""The seconds that a choice may take. Each warning doubles them, so a slow bot causes few."""

_LOOK_EVERY = 0.25  # seconds


@contextmanager
def watching(warn: Callable[[Problem], None]) -> Iterator[None]:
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
