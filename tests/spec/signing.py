"""What handmade logs of all versions need: the keys of the test vectors, charters and files."""

import hmac

import msgpack
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.spec.encoding import digest, labelled, u64
from tests.spec.verifier import MAGIC


class Signer:
    def __init__(self, name, number):
        self.name = name
        self.private = Ed25519PrivateKey.from_private_bytes(bytes([number]) * 32)
        self.key = self.private.public_key().public_bytes_raw()
        self.secret = bytes([0x64 + number]) * 32

    def __repr__(self):
        return self.name

    def derive(self, label, epoch, number):
        """A secret for one commitment. The nonce is always zero."""
        message = labelled(label, bytes(32), u64(epoch), u64(number))
        return hmac.digest(self.secret, message, "sha256")

    def sign(self, label, message):
        return self.private.sign(labelled(label, message))


def seat_records(seats):
    """`seats` maps each colour to a Signer, or to the name of a bot."""
    records = []
    for colour, seat in seats.items():
        if not isinstance(seat, Signer):
            records.append([seat, colour, None, "normal"])
        elif any(key == seat.key for _, _, key, _ in records):
            records.append([f"{seat.name} {colour}", colour, seat.key, None])
        else:
            records.append([seat.name, colour, seat.key, None])
    return records


def sign_charter(fields, players):
    body = msgpack.packb(fields)
    return ["charter", body, [player.sign("charter", digest("game", body)) for player in players]]


def hash_of(statement):
    return digest("statement", statement[0])


def pack_file(items, version):
    packed = [item if isinstance(item, bytes) else msgpack.packb(item) for item in items]
    framed = (len(item).to_bytes(4, "big") + item for item in packed)
    return MAGIC + bytes([version]) + b"".join(framed)
