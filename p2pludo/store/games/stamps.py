"""Tells the journal that this peer last wrote from one that was restored, copied or synced.

Nothing inside a file can show that, since a copy has all that the original has. So beside the
journal lies a *stamp*: an empty file that is never written to, and is replaced each time that the
journal is opened or closed. The journal's header has a fingerprint of facts that no copy can keep:
the inode numbers of both files, and the moment at which the stamp was made. A crash or a reboot
changes none of that.
"""

import hashlib
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from p2pludo.problem import Problem
from p2pludo.store import disk

SIZE = 16  # bytes of a fingerprint
SUFFIX = ".stamp"


def matches(journal: Path, fingerprint: bytes) -> bool:
    with suppress(FileNotFoundError):
        return any(_fingerprint(journal, stamp) == fingerprint for stamp in _stamps_of(journal))
    return False


def renew(journal: Path, save: Callable[[bytes], None]) -> None:
    """Make a new stamp, and `save` its fingerprint. The old one stays until that is on the disk."""
    stamp = journal.with_suffix(f".{secrets.token_hex(4)}{SUFFIX}")
    with disk.writing(stamp):
        with disk.open_for_update(stamp, 0o600) as file:
            disk.sync(file)
        disk.sync_folder(stamp.parent)
        save(_fingerprint(journal, stamp))
    delete(journal, but=stamp)


def delete(journal: Path, but: Path | None = None) -> None:
    for stamp in set(_stamps_of(journal)) - {but}:
        with suppress(Problem):
            disk.delete(stamp)


def _stamps_of(journal: Path) -> list[Path]:
    return list(journal.parent.glob(f"{journal.stem}.*{SUFFIX}"))


def _fingerprint(journal: Path, stamp: Path) -> bytes:
    facts = stamp.name, stamp.stat().st_ino, disk.changed_at(stamp), journal.stat().st_ino
    return hashlib.sha256(repr(facts).encode()).digest()[:SIZE]
