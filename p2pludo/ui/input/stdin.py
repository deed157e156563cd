"""Lines from standard input, in one way for pipes, files and consoles on every platform."""

import sys
from collections.abc import Callable

import trio

_LONGEST = 4096


def read_line() -> str | None:
    """None at the end of input. Unbuffered, so that a thread left waiting holds no lock."""
    try:
        data = sys.stdin.buffer.raw.readline(_LONGEST)  # type: ignore[union-attr]
    except (OSError, ValueError, AttributeError):  # closed, or there is none
        return None
    return data.decode(errors="replace").lstrip("\ufeff").rstrip("\r\n") if data else None


async def feed(submit: Callable[[str], None], is_done: Callable[[], bool] = lambda: False) -> None:
    """Pass on each line. No read begins once `is_done`: it would rob the next screen."""
    while not is_done():
        if (line := await trio.to_thread.run_sync(read_line, abandon_on_cancel=True)) is None:
            return
        submit(line)
