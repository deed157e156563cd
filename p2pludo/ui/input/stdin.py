"""Lines from standard input, in one way for pipes, files and consoles on every platform."""

import sys
from collections.abc import Callable

import trio

from p2pludo.ui.input.typed import LONGEST

_CHUNK = 1 << 16
_KEPT = 4 * (LONGEST + 1)  # bytes of a line, which in any encoding still make it too long


_unread = bytearray()


def read_line() -> str | None:
    """None at the end of input. Of a line that is too long, the tail is dropped."""
    while (end := _unread.find(b"\n")) < 0:
        del _unread[_KEPT:]
        if not (data := _read()):
            if not _unread:
                return None
            data = b"\n"
        _unread.extend(data)
    line = bytes(_unread[: min(end, _KEPT)]).rstrip(b"\r")
    del _unread[: end + 1]
    return _decoded(line).lstrip("\ufeff")


def read_pasted() -> str | None:
    """A line, with those that continue it as a narrow window prints a long command."""
    line = read_line()
    while line and line.rstrip().endswith("\\") and len(line) <= LONGEST:
        line = line.rstrip()[:-1] + (read_line() or "").strip()
    return line


async def feed(submit: Callable[[str], None], is_done: Callable[[], bool] = lambda: False) -> None:
    """Pass on each line. No read begins once `is_done`: it would rob the next screen."""
    while not is_done():
        if (line := await trio.to_thread.run_sync(read_line, abandon_on_cancel=True)) is None:
            return
        submit(line)


def _read() -> bytes:
    """Past Python's buffer, so that a thread left waiting holds no lock."""
    try:
        return sys.stdin.buffer.raw.read(_CHUNK) or b""  # type: ignore[union-attr]
    except (OSError, ValueError, AttributeError):  # closed, or there is none
        return b""


def _decoded(line: bytes) -> str:
    """A script may write UTF-8 in any locale. Text in another encoding seldom passes for that."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode(sys.stdin.encoding, errors="replace")
