"""Keeps a bot's modules and output apart from p2pludo's and other bots'. It is no sandbox."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO

_is_bot_running = ContextVar("is_bot_running", default=False)


class Isolation:
    """A bot's module and those it imports from its folder, in `sys.modules` only while it runs.

    So two bots may each have a `helper.py`, as two versions of one bot will.
    """

    def __init__(self, path: Path) -> None:
        name = path.stem
        is_free = name.isidentifier() and name not in {*sys.modules, *sys.stdlib_module_names}
        self.module = ModuleType(name if is_free else "own_bot")
        self.module.__file__ = str(path)
        self._folder = path.parent
        self._modules = {self.module.__name__: self.module}
        if not isinstance(sys.stdout, _Output):
            sys.stdout = _Output(sys.stdout)

    @contextmanager
    def entered(self) -> Iterator[None]:
        sys.path.append(str(self._folder))  # last, so that no file there hides a module of ours
        sys.modules.update(self._modules)
        known, token = len(sys.modules), _is_bot_running.set(True)
        try:
            yield
        finally:
            _is_bot_running.reset(token)
            for name in list(sys.modules)[known:]:
                self._adopt(name)
            for name in self._modules:
                sys.modules.pop(name, None)
            sys.path.remove(str(self._folder))

    def _adopt(self, name: str) -> None:
        module = sys.modules.get(name)
        places = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", ())]
        is_beside = "." not in name and any(Path(p).parent == self._folder for p in places)
        if module and (is_beside or name.partition(".")[0] in self._modules):
            self._modules[name] = module


class _Output:
    """A standard output that diverts a bot's prints to standard error, to keep them out of JSON.

    `redirect_stdout` would not do: at a table, the screen writes while the bot thinks. And a bot
    may start threads, or programs, which write to the descriptor itself.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        if stream is sys.__stdout__:
            stream.flush()
            own = os.dup(stream.fileno())
            os.dup2(sys.stderr.fileno(), stream.fileno())
            self._stream = os.fdopen(own, "w", encoding=stream.encoding, errors=stream.errors)

    def __getattr__(self, name: str) -> Any:
        is_ours = (
            threading.current_thread() is threading.main_thread() and not _is_bot_running.get()
        )
        return getattr(self._stream if is_ours else sys.stderr, name)
