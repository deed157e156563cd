"""The processor time and the memory of a process, as Linux counts them."""

import ctypes
import os
import re
import time
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    cpu: float  # seconds, in all its threads
    peak: float  # the most MB that were ever resident


def usage(pid: int | None = None) -> Usage:
    """Of a process that still runs, or else of this one."""
    pid = pid or os.getpid()
    status = Path(f"/proc/{pid}/status").read_text()
    kibibytes = int(re.search(r"VmHWM:\s+(\d+)", status)[1])
    # The times in /proc count in hundredths of a second, which is too coarse for a waiting screen.
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return Usage(time.clock_gettime(clock.value), kibibytes * 1024 / 1e6)
