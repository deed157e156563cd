"""A key belongs to a name. It is made on first use, in a file that only its owner can read."""

import hashlib
import secrets
import unicodedata
from pathlib import Path

from p2pludo.protocol.wire.crypto import Identity
from p2pludo.store.disk import private_folder, reading_json, write_json, writing

VERSION = 1


def identity_of(name: str) -> Identity:
    path = _path(name)
    if not path.exists():
        from filelock import FileLock

        with writing(path), FileLock(path.parent / "making.lock"):
            if not path.exists():
                secret = {"key": secrets.token_hex(32), "seed": secrets.token_hex(32)}
                write_json(path, VERSION, {"name": name, **secret})
    return _read(path)[1]


def all_identities() -> dict[str, Identity]:
    return dict(map(_read, sorted(private_folder("keys").glob("*.json"))))


def passing_identity() -> Identity:
    """A key for one run, as a spectator has."""
    return Identity(secrets.token_bytes(32), secrets.token_bytes(32))


def _path(name: str) -> Path:
    plain = unicodedata.normalize("NFC", name).casefold()
    return private_folder("keys") / f"{hashlib.sha256(plain.encode()).hexdigest()[:32]}.json"


def _read(path: Path) -> tuple[str, Identity]:
    with reading_json(path, VERSION) as saved:
        return saved["name"], Identity(bytes.fromhex(saved["key"]), bytes.fromhex(saved["seed"]))
