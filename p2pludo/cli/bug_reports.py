"""The traceback of a fault of our own, in a file that a player can send."""

import os
import platform
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path

from p2pludo import __version__
from p2pludo.problem import Problem
from p2pludo.store import disk


def write(error: BaseException) -> Path | None:
    """It goes in the data folder, or else among the temporary files. None if neither takes it."""
    system = f"p2pludo {__version__}, Python {platform.python_version()}, {platform.platform()}"
    lines = [system, *"".join(traceback.format_exception(error)).splitlines()]
    # An error may quote another player, and the file will be shown in someone's terminal.
    text = "".join("".join(c if c.isprintable() else "?" for c in line) + "\n" for line in lines)
    name = time.strftime("p2pludo-%Y-%m-%d-%H%M%S-")
    for folder in (lambda: disk.private_folder("reports"), tempfile.gettempdir):
        with suppress(OSError, Problem):
            descriptor, path = tempfile.mkstemp(".txt", name, folder())
            with os.fdopen(descriptor, "w", encoding="utf-8") as file:
                file.write(text)
            return Path(path)
    return None
