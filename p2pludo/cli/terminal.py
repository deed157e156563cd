"""The state of the standard streams and of the terminal, and the signals that end a run."""

import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import TextIO

if sys.platform == "win32":
    import ctypes
    import msvcrt
else:
    import termios


def set_up_streams() -> None:
    """Make the standard streams fit for use, however the program before this one left them."""
    has_chosen = "PYTHONIOENCODING" in os.environ
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # it was closed
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
        stream = getattr(sys, name)
        if sys.platform != "win32":
            with suppress(OSError, ValueError):
                os.set_blocking(stream.fileno(), True)
        elif isinstance(stream, io.TextIOWrapper) and not has_chosen:
            with suppress(io.UnsupportedOperation):  # a program that calls `main` has read from it
                stream.reconfigure(encoding="utf-8")  # a redirected stream has the old code page


def is_terminal(stream: TextIO | None) -> bool:
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":  # on Windows, NUL passes for a terminal too
        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)))
    return True


def give_up_output() -> None:
    """Discard all further output, so that Python reports no broken pipe when it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def is_there() -> bool:
    return is_terminal(sys.stdin) and is_terminal(sys.stdout)


def is_capable() -> bool:
    return is_there() and os.environ.get("TERM", "").lower() not in ("dumb", "unknown")


def put_in_order() -> None:
    """Restore the terminal's line mode and echo, which a program that crashed may have left off."""
    if sys.platform == "win32" or not is_there():
        return
    with suppress(termios.error, OSError):
        if os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp():
            return  # in the background, where the terminal is the shell's
        before = termios.tcgetattr(sys.stdin)
        incoming, outgoing, control, local, *rest = before
        local |= termios.ICANON | termios.ECHO | termios.ISIG
        wanted = [incoming | termios.ICRNL, outgoing | termios.OPOST, control, local, *rest]
        if wanted != before:
            termios.tcsetattr(sys.stdin, termios.TCSANOW, wanted)


@contextmanager
def interrupted_by_signals() -> Iterator[None]:
    """SIGTERM and SIGHUP act as Ctrl-C does: the table is told, and the terminal restored.

    They are passed on as SIGINT, which must therefore be heard even if a shell's `&` has turned it
    off. Under `nohup`, SIGHUP stays ignored.
    """
    handlers: dict[int, Callable[[int, FrameType | None], None]] = {
        signal.SIGINT: signal.default_int_handler,
        signal.SIGTERM: _as_ctrl_c,
    }
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        handlers[signal.SIGHUP] = _as_ctrl_c
    had_terminal = is_there()
    before = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        yield
    except* OSError:
        if is_there() or not had_terminal:
            raise
        give_up_output()  # the window was closed, and there is nothing left to restore
        raise KeyboardInterrupt from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _as_ctrl_c(number: int, frame: FrameType | None) -> None:
    signal.raise_signal(signal.SIGINT)
