"""A disk on which any one operation can be made to fail."""

import errno
import os
import sys
import traceback
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import p2pludo
from p2pludo.store import disk

PACKAGE = str(Path(p2pludo.__file__).parent)
ON_PATHS = {"open", "os.listdir", "os.mkdir", "os.remove", "os.rename", "os.scandir"}

_watchers = []


def _audit(event, arguments):
    if _watchers and event in ON_PATHS:
        _watchers[0](event, arguments[0])


sys.addaudithook(_audit)


class FailingDisk:
    """An operation is known by its kind, and by the two innermost calls of ours that lead to it.

    `failing` is one of them, and the time at which it fails, counted from 1.
    """

    def __init__(self, root, failing=None, is_lasting=False):
        self.operations = Counter()
        self.has_failed = False
        self._root, self._failing, self._is_lasting = str(root), failing, is_lasting

    @contextmanager
    def in_use(self):
        def watched(kind, action, has_path=False):
            def call(first, *more, **options):
                self._notice(kind, first if has_path else self._root)
                return action(first, *more, **options)

            return call

        with (
            patch.object(disk, "write_all", watched("write", disk.write_all)),
            patch.object(os, "fsync", watched("sync", lambda descriptor: None)),
            patch.object(os, "stat", watched("stat", os.stat, has_path=True)),
        ):
            _watchers.append(self._notice)
            try:
                yield self
            finally:
                _watchers.clear()

    def _notice(self, kind, path):
        if not str(path).startswith(self._root):
            return
        calls = [
            (frame.f_code.co_name, line)
            for frame, line in traceback.walk_stack(sys._getframe())
            if frame.f_code.co_filename.startswith(PACKAGE)
            and not frame.f_code.co_filename.endswith("disk.py")
        ]
        operation = kind, *calls[:2]
        self.operations[operation] += 1
        is_due = self._failing == (operation, self.operations[operation])
        if self._is_lasting if self.has_failed else is_due:
            self.has_failed = True
            raise OSError(errno.EIO, "Input/output error", str(path))
