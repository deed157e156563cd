"""Reading and writing files, in ways that survive a power cut on any platform."""

import errno
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import Any, BinaryIO, TypeVar

from p2pludo.problem import Problem
from p2pludo.store.places import data_folder

T = TypeVar("T")

PAUSES = (0.01, 0.03, 0.1, 0.2, 0.4) if sys.platform == "win32" else ()
"""The seconds between the tries at a file that another program has open."""

JSON_BEGINNING = b'{\n "version":'
"""How every file of `write_json` begins."""


class BadPath(Problem):
    """A path that was named cannot be read, or cannot take a log."""


class Damaged(Problem):
    """A file does not hold what p2pludo wrote."""


def exists(path: Path) -> bool:
    return bool(_mode(path))


def is_file(path: Path) -> bool:
    return S_ISREG(_mode(path))


def is_folder(path: Path) -> bool:
    return S_ISDIR(_mode(path))


def _mode(path: Path) -> int:
    """The path's `st_mode`, or 0 if nothing is there. Any other failure is raised.

    From Python 3.14 on, `Path.exists` and its like answer False to every failure. A key or a
    journal on a failing disk would pass for missing, and be written over.
    """
    try:
        return path.stat().st_mode
    except ValueError:  # no file can have that name
        return 0
    except OSError as error:
        is_unplugged = getattr(error, "winerror", None) == 21  # a drive that is not ready
        if is_unplugged or error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EINVAL):
            return 0
        raise


def beginning(path: Path, size: int) -> bytes:
    """The first bytes of a file. It does not open a pipe or a device, which could block."""
    if not is_file(path):
        return b""
    with path.open("rb") as file:
        return file.read(size)


def files_in(name: str) -> list[Path]:
    """The entries of a subfolder of the data folder. Raises if it exists but cannot be read."""
    folder = data_folder() / name
    try:
        return sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise unreadable(folder, error) from None


def private_folder(name: str) -> Path:
    """A folder in the data folder that only its owner can enter."""
    folder = data_folder() / name
    with writing(folder):
        make_folder(folder, mode=0o700)
    return folder


def make_folder(folder: Path, mode: int = 0o777) -> None:
    """Make a folder and those around it, so that they survive a power cut as their files do."""
    new = list(takewhile(lambda path: not is_folder(path), (folder, *folder.parents)))
    if new:
        folder.mkdir(mode=mode, parents=True, exist_ok=True)
    for path in new:
        sync_folder(path.parent)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Problem(
            "Cannot write {path}: {cause}. Make room or mend that, then try again.",
            path=path,
            cause=cause_of(error),
        ) from None


def open_for_update(path: Path, mode: int) -> BinaryIO:
    """Open a file unbuffered, to read and write. If it is new it gets these permissions."""

    def create(name: str, flags: int) -> int:
        return patiently(os.open, name, flags | os.O_CREAT, mode)

    return open(path, "r+b", buffering=0, opener=create)


def write_all(file: BinaryIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]


def changed_at(path: Path) -> int:
    """When a file was last made or changed in any way. A program that copies does not keep this."""
    if sys.platform == "win32":  # there, `st_ctime` is when it was made, and outlasts overwriting
        import ctypes
        import msvcrt

        basic_info = (ctypes.c_int64 * 5)()  # four times, of which this is the last, and attributes
        with patiently(lambda: path.open("rb")) as file:
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
            ask = ctypes.windll.kernel32.GetFileInformationByHandleEx
            if not ask(handle, 0, basic_info, ctypes.sizeof(basic_info)):
                raise ctypes.WinError()
        return int(basic_info[3])
    return path.stat().st_ctime_ns


def sync(file: BinaryIO) -> None:
    if sys.platform == "darwin":  # there, fsync stops at the drive's cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)
            return
    _fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make a new name in a folder survive a power cut. Windows has no such call."""
    if sys.platform == "win32":
        return
    with suppress(PermissionError):  # a folder can be writable and yet not readable
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _fsync(descriptor)
        finally:
            os.close(descriptor)


def _fsync(descriptor: int) -> None:
    """Sync, unless the file system cannot, as with a virtual machine's shared folder."""
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP):
            raise


def replace_file(path: Path, data: bytes, keep_mode: bool = False) -> None:
    """Write a file whole or not at all. A symbolic link stays, and its target changes.

    Only its owner can read the file, unless `keep_mode` keeps the permissions that it had.
    """
    with writing(path):
        path = Path(os.path.realpath(path))
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
        try:
            with os.fdopen(descriptor, "wb", buffering=0) as file:
                write_all(file, data)
                sync(file)
            if keep_mode:
                with suppress(OSError):  # some file systems have no permissions
                    Path(temporary).chmod(_mode(path) or 0o600)
            patiently(Path(temporary).replace, path)
        finally:
            with suppress(OSError):
                Path(temporary).unlink()
        sync_folder(path.parent)


def delete(path: Path) -> None:
    with writing(path):
        patiently(path.unlink, True)


def patiently(action: Callable[..., T], *arguments: object) -> T:
    """Call `action`, retrying on Windows while a virus scanner or sync program holds the file."""
    for pause in PAUSES:
        with suppress(PermissionError):
            return action(*arguments)
        time.sleep(pause)
    return action(*arguments)


def is_untouched(path: Path, file: BinaryIO, size: int | None) -> bool:
    """Whether the open `file` is still the one at `path`, and has the `size` that we left.

    The size shows when an older copy was written over it, the only change that Windows allows.
    """
    try:
        opened = os.fstat(file.fileno())
        if S_ISREG(opened.st_mode) and size not in (None, opened.st_size):
            return False
        return sys.platform == "win32" or os.path.samestat(path.stat(), opened)
    except OSError:
        return False


def write_json(path: Path, version: int, content: dict[str, Any]) -> None:
    replace_file(path, json.dumps({"version": version, **content}, indent=1).encode())


@contextmanager
def reading_json(path: Path, version: int) -> Iterator[dict[str, Any]]:
    """Yield what `write_json` wrote. A missing or wrong field in the block raises `Damaged`."""
    try:
        content = json.loads(patiently(path.read_bytes))
        if content.pop("version") > version:
            raise newer_version(path)
        yield content
    except Problem:
        raise
    except OSError as error:
        raise unreadable(path, error) from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Damaged("{path} is damaged. Restore it, or move it away.", path=path) from None


def newer_version(path: object) -> Problem:
    return Problem("{path} was written by a newer p2pludo. Upgrade to open it.", path=path)


def unreadable(path: object, error: OSError) -> BadPath:
    return BadPath("Cannot read {path}: {cause}.", path=path, cause=cause_of(error))


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error) or type(error).__name__).rstrip(".")
