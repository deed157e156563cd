"""The names at which peers meet on a relay, and the tokens that the relay is shown for them.

No token derives from the table's code, because a relay could then try every code offline.
"""

import hashlib
import re
import secrets
from collections.abc import Iterable
from typing import NamedTuple

from p2pludo.protocol.wire.crypto import Key

_SIGNED = re.compile("door:([0-9a-f]{32})")


class Door(NamedTuple):
    token: bytes
    owner: Key | None = None  # the one player who may answer there; None at a table's door

    @staticmethod
    def of_table(words: str) -> "Door":
        return Door(_token("table", words.encode()))

    @staticmethod
    def of_player(key: Key, secret: str) -> "Door":
        """The key is part of it, so that no player can pass off another's door as its own."""
        return Door(_token("player", key + secret.encode()), key)


def make_secret() -> str:
    return secrets.token_hex(16)


def secret_of_game(game: bytes) -> str:
    """Stands in for the secrets in a game that began without relays, where none were signed."""
    return game[:16].hex()


def as_address(secret: str) -> str:
    """A door as a pulse lists it. To a peer that knows no doors it is a malformed address."""
    return f"door:{secret}"


def secret_among(addresses: Iterable[str]) -> str | None:
    return next((found[1] for found in map(_SIGNED.fullmatch, addresses) if found), None)


def _token(kind: str, name: bytes) -> bytes:
    """The label has no version, so that peers of any two meet and can tell who must upgrade."""
    return hashlib.sha256(f"p2pludo/door/{kind}\0".encode() + name).digest()
