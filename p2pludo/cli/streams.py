"""Makes the standard streams fit for use, however the program before this one left them."""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TextIO


def set_up() -> None:
    has_chosen = "PYTHONIOENCODING" in os.environ
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # it was closed
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
        stream = getattr(sys, name)
        if sys.platform != "win32":
            with suppress(OSError, ValueError):
                os.set_blocking(stream.fileno(), True)
        elif isinstance(stream, io.TextIOWrapper) and mode == "w" and not has_chosen:
            stream.reconfigure(encoding="utf-8")  # a redirected one has the old code page


def is_terminal(stream: TextIO | None) -> bool:
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":  # there NUL passes for a terminal too
        import ctypes
        import msvcrt

        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)))
    return True
