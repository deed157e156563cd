"""Whether there is a terminal, and the ways of leaving that no prompt sees."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from p2pludo.cli.streams import is_terminal
from p2pludo.ui.screens import output


def is_there() -> bool:
    return is_terminal(sys.stdin) and is_terminal(sys.stdout)


def is_capable() -> bool:
    return is_there() and os.environ.get("TERM", "").lower() not in ("dumb", "unknown")


def put_in_order() -> None:
    """Restore the terminal's line mode and echo, which a program that crashed may have left off."""
    if sys.platform == "win32" or not is_there():
        return
    import termios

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
        output.give_up()  # the window was closed, and there is nothing left to restore
        raise KeyboardInterrupt from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _as_ctrl_c(number: int, frame: FrameType | None) -> None:
    signal.raise_signal(signal.SIGINT)


async def ends_before_prompt() -> bool:
    """Whether the first key is a Ctrl-D that comes while no prompt reads yet, as when connecting.

    It takes no input away: a terminal that has something to read, but no bytes, is at its end.
    """
    if sys.platform == "win32":
        return False
    import fcntl
    import select
    import termios

    import trio

    await trio.lowlevel.wait_readable(sys.stdin)
    try:
        # A prompt may have taken the key before this task woke, which leaves no bytes either.
        still_readable, _, _ = select.select([sys.stdin], [], [], 0)
        by_lines = termios.tcgetattr(sys.stdin)[3] & termios.ICANON
        has_bytes = any(fcntl.ioctl(sys.stdin, termios.FIONREAD, bytes(4)))
        return bool(still_readable and by_lines and not has_bytes)
    except (termios.error, OSError):  # it has hung up
        return False
