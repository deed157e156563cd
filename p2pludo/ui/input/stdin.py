"""Lines from standard input, in one way for pipes, files and consoles on every platform."""

import sys
import time
from collections.abc import Callable

import trio

from p2pludo.ui.input.typed import LONGEST

_CHUNK = 1 << 16
_PASTE_SECONDS = 0.03  # between two parts of one paste
_KEPT = 4 * (LONGEST + 1)  # bytes kept of a long line: in any encoding, still over the limit


_unread = bytearray()


def read_line() -> str | None:
    """The next line, or None at the end of input. A line that is too long loses its tail."""
    while (end := _unread.find(b"\n")) < 0:
        del _unread[_KEPT:]
        if not (data := _read()):
            if not _unread:
                return None
            data = b"\n"
        _unread.extend(data)
    line = bytes(_unread[: min(end, _KEPT)]).rstrip(b"\r")
    del _unread[: end + 1]
    return line.decode(sys.stdin.encoding, errors="replace").lstrip("\ufeff")


def read_pasted() -> str | None:
    """A line, with those that were pasted with it, or that continue it as in a shell."""
    line = read_line()
    while line is not None and len(line) <= LONGEST:
        if not (line.rstrip().endswith("\\") or _is_more_typed()) or (more := read_line()) is None:
            break
        is_broken = line.rstrip().endswith(("\\", "-"))  # in the middle of a word or a code
        line = (line.rstrip().removesuffix("\\") if is_broken else line + " ") + more.strip()
    return line


async def feed(submit: Callable[[str], None], is_done: Callable[[], bool] = lambda: False) -> None:
    """Pass each line to `submit`. Once `is_done`, leave further lines for the next screen."""
    while not is_done():
        if (line := await trio.to_thread.run_sync(read_line, abandon_on_cancel=True)) is None:
            return
        submit(line)


def _is_more_typed() -> bool:
    """Whether more input is already waiting at the terminal, which means that it was pasted."""
    if not sys.stdin.isatty():
        return False
    if _unread:
        return True
    if sys.platform == "win32":
        import msvcrt

        time.sleep(_PASTE_SECONDS)
        return msvcrt.kbhit()
    import select
    import termios

    by_lines = termios.tcgetattr(sys.stdin)
    by_keys = [*by_lines[:3], by_lines[3] & ~termios.ICANON, *by_lines[4:]]
    termios.tcsetattr(sys.stdin, termios.TCSANOW, by_keys)  # a paste may not end in a newline
    try:
        if select.select([sys.stdin], [], [], _PASTE_SECONDS)[0]:
            _unread.extend(_read())
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, by_lines)
    return bool(_unread)


def _read() -> bytes:
    """Read a chunk, bypassing Python's buffer so that a thread left waiting holds no lock."""
    try:
        return sys.stdin.buffer.raw.read(_CHUNK) or b""  # type: ignore[union-attr]
    except (OSError, ValueError, AttributeError):  # closed, or there is none
        return b""
