"""Locks between the processes that share a data folder. The system frees them after a crash."""

import hashlib
from contextlib import ExitStack

from filelock import FileLock, Timeout

from p2pludo.store.disk import private_folder, writing


def try_lock(held: ExitStack, *subject: str) -> bool:
    """Lock a subject until `held` closes. False if another process has it."""
    path = private_folder("locks") / hashlib.sha256(repr(subject).encode()).hexdigest()[:32]
    lock = FileLock(path, thread_local=False)
    with writing(path):
        try:
            held.enter_context(lock.acquire(timeout=0))
        except Timeout:
            return False
    return True
