"""The file of `--debug-log`: what the package gives to `logging`, a line each, with the time."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from p2pludo.store import disk

TITLE = b"p2pludo debug log\n"

MAX_BYTES = 16 << 20
"""The most that one run may write. Every caller is logged, and strangers must not fill the disk."""

_TAKEN_SUFFIXES = (".journal", ".json", ".ludo", ".toml")  # p2pludo may want that name later


@contextmanager
def recording(path: Path) -> Iterator[None]:
    """Add to a debug log while this block runs.

    Raises `BadPath` if the file cannot be written, or holds anything but a debug log. The loggers
    of libraries are left out, because nobody has made sure that they keep secrets.
    """
    logger = logging.getLogger("p2pludo")
    level = logger.level
    with _open(path) as file:
        handler = _Handler(file)
        logger.addHandler(handler)
        logger.setLevel(logging.DEBUG)
        try:
            yield
        finally:
            logger.setLevel(level)
            logger.removeHandler(handler)


def _open(path: Path) -> BinaryIO:
    if path.suffix.lower() in _TAKEN_SUFFIXES:
        raise disk.BadPath(
            "A debug log cannot end in {suffix}. Name it like debug.txt.", suffix=path.suffix
        )
    try:
        beginning = disk.beginning(path, len(TITLE))
        if beginning not in (b"", TITLE):
            raise disk.BadPath(
                "{path} exists, and is no debug log. Name another --debug-log.", path=path
            )
        # It holds addresses, so only its owner may read it.
        file = open(path, "ab", buffering=0, opener=lambda p, f: os.open(p, f, 0o600))  # noqa: SIM115
    except OSError as error:
        raise disk.BadPath(
            "Cannot write a debug log to {path}: {cause}.", path=path, cause=disk.cause_of(error)
        ) from None
    if not beginning:
        _write(file, TITLE)
    return file


def _write(file: BinaryIO, data: bytes) -> None:
    with suppress(OSError):  # a game matters more than its debug log
        disk.write_all(file, data)


class _Handler(logging.Handler):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
        self._file = file
        self._room = MAX_BYTES

    def emit(self, record: logging.LogRecord) -> None:
        if self._room <= 0:
            return
        # Other players choose their names, and the file will be shown in someone's terminal.
        line = "".join(c if c.isprintable() else "?" for c in self.format(record)).encode() + b"\n"
        self._room -= len(line)
        _write(self._file, line if self._room > 0 else b"This run's share of the file is full.\n")
