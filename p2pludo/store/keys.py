"""A key belongs to a name. It is made on first use, in a file that only its owner can read."""

import hashlib
import re
import secrets
import unicodedata
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from p2pludo.problem import Problem
from p2pludo.protocol.wire.crypto import Identity, Key
from p2pludo.store.disk import (
    exists,
    files_in,
    private_folder,
    reading_json,
    replace_file,
    write_json,
    writing,
)

VERSION = 1

_NAME = re.compile(r"[0-9a-f]{32}\.json")


def identity_of(name: str) -> Identity:
    path = _path(name)
    if not exists(path):
        with writing(path), FileLock(path.parent / "making.lock"):
            if not exists(path):
                secret = {"key": secrets.token_hex(32), "seed": secrets.token_hex(32)}
                write_json(path, VERSION, {"name": name, **secret})
    return _read(path)[1]


class Copy:
    """A key file's content, kept to restore the file if it is deleted: `resume` needs the key."""

    def __init__(self, name: str) -> None:
        self._name, self._content = name, b""
        with suppress(Problem, OSError):
            self._content = _path(name).read_bytes()

    def put_back(self) -> None:
        with suppress(Problem, OSError):
            if self._content and not exists(path := _path(self._name)):
                replace_file(path, self._content)


def names_by_key() -> dict[Key, str]:
    """The name of each key that can be read. One damaged file hides no other key.

    Raises a `Problem` if the folder itself cannot be listed, so that no key passes for missing.
    """
    names = {}
    for path in _key_files():
        with suppress(Problem):
            name, identity = _read(path)
            names[identity.key] = name
    return names


def all_identities() -> dict[str, Identity]:
    """Raises a `Problem` if a key's file cannot be read."""
    return dict(map(_read, _key_files()))


def temporary_identity() -> Identity:
    """A key that is not saved and lasts for one run, as a spectator has."""
    return Identity(secrets.token_bytes(32), secrets.token_bytes(32))


def _key_files() -> list[Path]:
    """A sync program, or a Mac, may have left files of other names in the folder."""
    return [path for path in files_in("keys") if _NAME.fullmatch(path.name)]


def _path(name: str) -> Path:
    plain = unicodedata.normalize("NFC", name).casefold()
    return private_folder("keys") / f"{hashlib.sha256(plain.encode()).hexdigest()[:32]}.json"


def _read(path: Path) -> tuple[str, Identity]:
    with reading_json(path, VERSION) as saved:
        return saved["name"], Identity(bytes.fromhex(saved["key"]), bytes.fromhex(saved["seed"]))
