"""Locks between the processes that share a data folder. The system frees them after a crash."""

import hashlib
import os
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from p2pludo.store.disk import private_folder, writing


def try_lock(held: ExitStack, *subject: str) -> bool:
    """Lock a subject until `held` closes. False if another process has it."""
    path = _path(subject)
    lock = FileLock(path, thread_local=False)
    with writing(path):
        try:
            held.enter_context(lock.acquire(timeout=0))
        except Timeout:
            return False
    return True


class KeptLock:
    """A lock keeps nobody out once its file is deleted or replaced. This one is taken anew then."""

    def __init__(self, *subject: str) -> None:
        self._subject, self._path = subject, _path(subject)
        self._held = ExitStack()
        self._locked: os.stat_result | None = None

    def keep(self) -> bool:
        """False if another process has it."""
        with suppress(OSError):
            if self._locked and os.path.samestat(self._locked, self._path.stat()):
                return True
        self.close()
        if try_lock(self._held, *self._subject):
            with writing(self._path):
                self._locked = self._path.stat()
        return self._locked is not None

    def close(self) -> None:
        self._locked = None
        self._held.close()


def _path(subject: tuple[str, ...]) -> Path:
    return private_folder("locks") / hashlib.sha256(repr(subject).encode()).hexdigest()[:32]
