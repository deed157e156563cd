"""The secrets and the port by which phones find their seats again when a game is resumed."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from p2pludo.store import disk, places

VERSION = 1

_SHORTEST_SECRET = 22  # characters: 16 bytes in base64


@dataclass
class PhoneAccess:
    """How phones reach one game. The field names are the file's keys, so they must not change."""

    link: str  # the secret in the QR code
    port: int | None = None
    seats: dict[str, str] = field(default_factory=dict)  # each person's own secret, by name

    def save(self, game: str, key: str) -> None:
        disk.private_folder(places.PHONES)
        disk.write_json(_path(game, key), VERSION, asdict(self))


def exist(game: str, key: str) -> bool:
    return disk.exists(_path(game, key))


def load(game: str, key: str) -> PhoneAccess:
    with disk.reading_json(_path(game, key), VERSION) as saved:
        seats = {name: _secret(secret) for name, secret in saved["seats"].items()}
        if saved["port"] not in range(1, 1 << 16):
            raise ValueError
        return PhoneAccess(_secret(saved["link"]), int(saved["port"]), seats)


def forget(game: str, key: str) -> None:
    disk.delete(_path(game, key))


def _secret(text: str) -> str:
    if len(text) < _SHORTEST_SECRET or not text.isascii():
        raise ValueError
    return text


def _path(game: str, key: str) -> Path:
    return places.data_folder() / places.PHONES / f"{game[:16]}-{key[:16]}.json"
