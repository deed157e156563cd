"""Doors: the names at which peers meet on a relay, and the tokens that the relay sees for them.

No token derives from the table's code, because a relay could then try every code offline.
"""

import hashlib
import secrets
from typing import NamedTuple

from p2pludo.protocol.wire.crypto import Key


class Door(NamedTuple):
    token: bytes
    owner: Key | None = None  # the one player who may answer there; None at a table's door

    @staticmethod
    def of_table(words: str) -> "Door":
        return Door(_token("table", words.encode()))

    @staticmethod
    def of_player(key: Key, secret: str) -> "Door":
        """A player's door. Its token covers the key, so no player can claim another's door."""
        return Door(_token("player", key + secret.encode()), key)


def make_secret() -> str:
    return secrets.token_hex(16)


def secret_of_game(game: bytes) -> str:
    """The door secret for every player of a game that began without relays, and so signed none."""
    return game[:16].hex()


def _token(kind: str, name: bytes) -> bytes:
    """A door's token. It has no version, so that any two releases meet and see who must upgrade."""
    return hashlib.sha256(f"p2pludo/door/{kind}\0".encode() + name).digest()
