"""Locks between the processes that share a data folder. The system frees them after a crash.

A lock's file is named by a quick hash of its subject, which may hold a table's code. So a process
that lets go of a lock deletes the files of all locks that nobody holds.
"""

import hashlib
import os
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from p2pludo.store.disk import private_folder, writing

_NAME_LENGTH = 32


def try_lock(held: ExitStack, *subject: str) -> bool:
    """Lock a subject until `held` closes. False if another process has it."""
    path = _path(subject)
    lock = FileLock(path, thread_local=False)
    with writing(path), _one_at_a_time(path.parent):
        try:
            lock.acquire(timeout=0)
        except Timeout:
            return False
    held.callback(_delete_unheld, path.parent)
    held.callback(lock.release)
    return True


class KeptLock:
    """A lock that `keep` takes anew if its file was deleted or replaced, which voids a lock."""

    def __init__(self, *subject: str) -> None:
        self._subject, self._path = subject, _path(subject)
        self._held = ExitStack()
        self._locked: os.stat_result | None = None

    def keep(self) -> bool:
        """Take the lock, or make sure that it still holds. False if another process has it."""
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


def _delete_unheld(folder: Path) -> None:
    with suppress(OSError), _one_at_a_time(folder):
        for path in folder.glob("[0-9a-f]" * _NAME_LENGTH):
            with suppress(OSError):  # `Timeout` is one
                with FileLock(path, timeout=0):
                    pass
                path.unlink()


def _one_at_a_time(folder: Path) -> FileLock:
    """The lock around taking and deleting locks, so that none is taken just as it is deleted."""
    return FileLock(folder / "taking.lock")


def _path(subject: tuple[str, ...]) -> Path:
    return (
        private_folder("locks") / hashlib.sha256(repr(subject).encode()).hexdigest()[:_NAME_LENGTH]
    )
