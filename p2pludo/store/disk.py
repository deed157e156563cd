"""The data folder, and writing to it in ways that survive a power cut on any platform."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, BinaryIO

from p2pludo.rules import Problem
from p2pludo.store.places import data_folder


class BadPath(Problem):
    """A path that was named cannot be read, or cannot take a log."""


def private_folder(name: str) -> Path:
    """A folder in the data folder that only its owner can enter."""
    folder = data_folder() / name
    with writing(folder):
        make_folder(folder, mode=0o700)
    return folder


def make_folder(folder: Path, mode: int = 0o777) -> None:
    """Make a folder and those around it, so that they survive a power cut as their files do."""
    new = list(takewhile(lambda path: not path.is_dir(), (folder, *folder.parents)))
    folder.mkdir(mode=mode, parents=True, exist_ok=True)
    for path in new:
        with suppress(PermissionError):  # a folder can be writable and yet not readable
            sync_folder(path.parent)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Problem(
            "Cannot write {path}: {cause}. Make room or mend that, then try again.",
            path=path,
            cause=error.strerror,
        ) from None


def open_for_update(path: Path, mode: int) -> BinaryIO:
    """Open a file unbuffered, to read and write. If it is new it gets these permissions."""
    return open(path, "r+b", buffering=0, opener=lambda p, f: os.open(p, f | os.O_CREAT, mode))


def write_all(file: BinaryIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]


def sync(file: BinaryIO) -> None:
    if sys.platform == "darwin":  # there, fsync stops at the drive's cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)
            return
    os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make a new name in a folder last. Windows has no such call."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace_file(path: Path, data: bytes) -> None:
    """Write a private file whole or not at all."""
    with writing(path):
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
        try:
            with os.fdopen(descriptor, "wb", buffering=0) as file:
                write_all(file, data)
                sync(file)
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)
        sync_folder(path.parent)


def write_json(path: Path, version: int, content: dict[str, Any]) -> None:
    replace_file(path, json.dumps({"version": version, **content}, indent=1).encode())


@contextmanager
def reading_json(path: Path, version: int) -> Iterator[dict[str, Any]]:
    """What `write_json` wrote. A field that the caller finds missing or wrong means damage."""
    try:
        content = json.loads(path.read_bytes())
        if content.pop("version") > version:
            raise newer_version(path)
        yield content
    except Problem:
        raise
    except OSError as error:
        raise unreadable(path, error) from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Problem("{path} is damaged. Restore it, or move it away.", path=path) from None


def newer_version(path: object) -> Problem:
    return Problem("{path} was written by a newer p2pludo. Upgrade to open it.", path=path)


def unreadable(path: object, error: OSError) -> BadPath:
    return BadPath("Cannot read {path}: {cause}.", path=path, cause=error.strerror)
