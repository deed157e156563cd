"""What makes thousands of simulated games affordable. None of it changes what the protocol does."""

import hashlib
from contextlib import contextmanager
from functools import lru_cache
from unittest.mock import patch

from cryptography.exceptions import InvalidSignature

from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import Charter
from tests.simulation.starts import near_the_goal

_opening = Charter.opening


@contextmanager
def shortcuts(start=near_the_goal):
    """Check each signature once for all peers, and begin each game at `start(opening)`."""
    with (
        patch.object(crypto, "verify", lru_cache(maxsize=4096)(crypto.verify)),
        patch.object(Charter, "opening", lambda charter: start(_opening(charter))),
    ):
        yield


class _HashKey:
    """Stands in for both halves of an Ed25519 key. Anyone could forge it, but no cheat does."""

    def __init__(self, key):
        self._key = key

    @classmethod
    def from_private_bytes(cls, private):
        return cls(hashlib.sha256(private).digest())

    def public_key(self):
        return self

    def public_bytes_raw(self):
        return self._key

    def sign(self, message):
        return hashlib.blake2b(message, key=self._key).digest()

    def verify(self, signature, message):
        if signature != self.sign(message):
            raise InvalidSignature


@contextmanager
def cheap_signatures():
    """Signing, checking and boxing would be a third of a storm's time."""
    with patch.multiple(
        crypto,
        Ed25519PrivateKey=_HashKey,
        _public_key=_HashKey,
        box_key=_cheap_box_key,
        shared_secret=lambda secret, key: min(own := _cheap_box_key(secret), key) + max(own, key),
    ):
        yield


def _cheap_box_key(secret):
    """Anyone could work out what two such keys share, but no cheat does."""
    return hashlib.sha256(secret).digest()[:31] + b"\0"
