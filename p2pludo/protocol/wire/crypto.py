"""Hashes, signatures and secrets. Each use has its own label, so none can stand in for another."""

import hashlib
import hmac
from functools import cache, lru_cache
from typing import Annotated

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from p2pludo.protocol.wire.codec import Size

VERSION = 1
"""The version of the labels, which all versions of the protocol share. A game's own version is in
its charter, and so in its id, which every statement and die of that game depends on."""

Key = Annotated[bytes, Size(32, 32)]
Hash = Annotated[bytes, Size(32, 32)]
Signature = Annotated[bytes, Size(64, 64)]
BoxKey = Annotated[bytes, Size(32, 32)]  # the public half of an X25519 key
BoxSecret = Annotated[bytes, Size(32, 32)]  # its private half
NO_HASH = bytes(32)

_PRIME = 2**255 - 19
_ORDER_8 = 2707385501144840649318225287225658788936804267575313519463743609750303402022
_SMALL_ORDER = {0, 1, _PRIME - 1, _ORDER_8, _PRIME - _ORDER_8}  # the y of each such point
_SMALL_ORDER_BOX_KEYS = {
    0,
    1,
    _PRIME - 1,
    325606250916557431795983626356110631294008115727848805560023387167927233504,
    39382357235489614581723060781553021112529911719440698176882885853963445705823,
}


def labelled(label: str, *parts: bytes) -> bytes:
    return _prefix(label) + b"".join(parts)


@cache
def _prefix(label: str) -> bytes:
    return f"p2pludo/{VERSION}/{label}\0".encode()


def digest(label: str, *parts: bytes) -> Hash:
    return hashlib.sha256(labelled(label, *parts)).digest()


def number(value: int) -> bytes:
    return value.to_bytes(8, "big")


def is_sound(key: Key) -> bool:
    """Whether a key is usable. Under a key of small order, one signature fits every message."""
    y = int.from_bytes(key, "little") & ((1 << 255) - 1)
    return y < _PRIME and y not in _SMALL_ORDER


def verify(key: Key, signature: Signature, label: str, message: bytes) -> bool:
    try:
        _public_key(key).verify(signature, labelled(label, message))
    except (InvalidSignature, ValueError):
        return False
    return True


@lru_cache(maxsize=64)
def _public_key(key: Key) -> Ed25519PublicKey:
    if not is_sound(key):
        raise ValueError("a key of small order")
    return Ed25519PublicKey.from_public_bytes(key)


def is_sound_box_key(key: BoxKey) -> bool:
    """Whether a box key is usable. With a key of small order, everyone shares the same secret."""
    u = int.from_bytes(key, "little")
    return u < _PRIME and u not in _SMALL_ORDER_BOX_KEYS


def box_key(secret: BoxSecret) -> BoxKey:
    return _private_box_key(secret).public_key().public_bytes_raw()


@lru_cache(maxsize=32)  # a dealer needs the same secret for several of its boxes
def shared_secret(secret: BoxSecret, key: BoxKey) -> bytes:
    """The X25519 secret that only the holders of two box keys can compute. `key` must be sound."""
    return _private_box_key(secret).exchange(X25519PublicKey.from_public_bytes(key))


@lru_cache(maxsize=32)  # loading one costs as much as using it
def _private_box_key(secret: BoxSecret) -> X25519PrivateKey:
    return X25519PrivateKey.from_private_bytes(secret)


def fingerprint(key: Key) -> str:
    """A short form of a key, for people to compare."""
    return digest("fingerprint", key)[:8].hex("-", 2)


class Identity:
    """What only one player has: a signing key, and the seed of their dice secrets."""

    def __init__(self, private_key: bytes, seed: bytes) -> None:
        self._private_key = Ed25519PrivateKey.from_private_bytes(private_key)
        self._seed = seed
        self.key: Key = self._private_key.public_key().public_bytes_raw()

    def sign(self, label: str, message: bytes) -> Signature:
        return self._private_key.sign(labelled(label, message))

    def secret(self, label: str, nonce: Hash, epoch: int, draw: int) -> bytes:
        """Derive a secret from the seed. A game's nonce, the epoch, draw and label all alter it."""
        message = labelled(label, nonce, number(epoch), number(draw))
        return hmac.digest(self._seed, message, "sha256")
