"""The Encoding section of protocol.md: shapes, hashes and signatures."""

import hashlib

import msgpack
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

P = 2**255 - 19
W = 2707385501144840649318225287225658788936804267575313519463743609750303402022
SMALL_BOX_KEYS = (
    0,
    1,
    P - 1,
    325606250916557431795983626356110631294008115727848805560023387167927233504,
    39382357235489614581723060781553021112529911719440698176882885853963445705823,
)


class InvalidLogError(Exception):
    pass


def require(condition, complaint):
    if not condition:
        raise InvalidLogError(complaint)


def distinct(items):
    return len(set(items)) == len(items)


# A shape is a type, a literal, a tuple for a record, or a predicate.


def fits(value, shape):
    if isinstance(shape, type):
        return type(value) is shape and (shape is not int or 0 <= value < 2**53)
    if isinstance(shape, tuple):
        return type(value) is list and len(value) == len(shape) and all(map(fits, value, shape))
    if callable(shape):
        return shape(value)
    return type(value) is type(shape) and value == shape


def binary(least, most):
    return lambda value: type(value) is bytes and least <= len(value) <= most


def array(shape, least=0, most=6):
    return lambda value: (
        type(value) is list and least <= len(value) <= most and all(fits(v, shape) for v in value)
    )


def either(*shapes):
    return lambda value: any(fits(value, shape) for shape in shapes)


KEY = HASH = binary(32, 32)
SIGNATURE = binary(64, 64)


def unpack(data):
    try:
        return msgpack.unpackb(data, max_array_len=256)
    except (ValueError, msgpack.UnpackException) as error:
        raise InvalidLogError("not msgpack") from error


def decode(data, shape):
    value = unpack(data)
    require(fits(value, shape), "a malformed record")
    require(msgpack.packb(value) == data, "not the shortest form")
    return value


def labelled(label, *parts):
    return b"p2pludo/1/" + label.encode() + b"\0" + b"".join(parts)


def digest(label, *parts):
    return hashlib.sha256(labelled(label, *parts)).digest()


def u64(number):
    return number.to_bytes(8, "big")


def is_sound(box_key):
    number = int.from_bytes(box_key, "little")
    return number < P and number not in SMALL_BOX_KEYS


def check_signature(key, signature, label, message):
    y = int.from_bytes(key, "little") % 2**255
    require(y < P and y not in (0, 1, P - 1, W, P - W), "a weak key")
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, labelled(label, message))
    except InvalidSignature as error:
        raise InvalidLogError("a false signature") from error
