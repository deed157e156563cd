"""How a stream becomes a link.

A greeting in the clear, SPAKE2 on the table's code, Noise NNpsk0 under the key that this gives,
and then each side's signature on the handshake.
"""

from dataclasses import dataclass

import trio
from cryptography.exceptions import InvalidTag
from noise.connection import NoiseConnection
from noise.exceptions import NoiseValueError
from spake2 import SPAKE2_A, SPAKE2_B

from p2pludo.net.invitation.codes import password
from p2pludo.net.link.admission import Visit
from p2pludo.net.link.compressed_link import CompressedLink
from p2pludo.net.link.link import Frames, Link, decrypt, foreign_bytes, relay_of
from p2pludo.problem import Problem
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import VERSION
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.crypto import Identity, Key, Signature
from p2pludo.protocol.wire.errors import Malformed

MAGIC = b"p2pludo"
NOISE = b"Noise_NNpsk0_25519_ChaChaPoly_SHA256"
REPLY_SECONDS = 5.0  # a listener returns a greeting at once, however many callers wait

_GREETING = len(MAGIC) + 2
_HANDSHAKE_FRAME = 256


class HandshakeFailed(Problem):
    """The other end cannot be played with. The text speaks to whoever dialled."""


class WrongCode(HandshakeFailed):
    pass


class NoGreeting(HandshakeFailed):
    """Whatever is at the other end did not greet as a peer does."""


@dataclass(frozen=True, slots=True)
class _Hello:
    key: Key
    signature: Signature


async def asks_for_code(stream: trio.abc.Stream) -> bool:
    """Greet a listener, only to learn whether its table has a code."""
    return _read_greeting(await _greet(Frames(stream), _greeting(code=None)))


async def dial(
    stream: trio.abc.Stream,
    identity: Identity,
    code: str | None,
    expected: Key | None = None,
    reply_seconds: float = REPLY_SECONDS,
) -> Link:
    """The caller's side. Raises `HandshakeFailed`, or one of `BROKEN`.

    Only the greeting has a deadline. A listener other than the `expected` one is never shown this
    peer's key, so a relay that crosses calls cannot make it give up a good link for this one.
    """
    frames, greeting = Frames(stream), _greeting(code)
    reply = await _greet(frames, greeting, reply_seconds)
    if not _read_greeting(reply) and code:
        raise WrongCode("That table has no code. If it is the right one, join without a code.")
    with foreign_bytes():
        spake = SPAKE2_A(password(code), idA=b"dialler", idB=b"listener")
        await frames.send(spake.start())
        noise = _noise(spake, await frames.receive(_HANDSHAKE_FRAME), greeting + reply)
        await frames.send(noise.write_message())
        _read_noise(noise, await frames.receive(_HANDSHAKE_FRAME))
        return await _introduce(frames, noise, identity, b"dialler", b"listener", expected)


async def accept(
    stream: trio.abc.Stream, identity: Identity, code: str | None, visit: Visit
) -> Link:
    """The listener's side. It raises as `dial` does, and the `visit` sets its deadline.

    It answers a caller of any version, so that the caller can say which side must upgrade.
    """
    frames, reply = Frames(stream), _greeting(code)
    greeting = await frames.exactly(_GREETING)
    if greeting.startswith(MAGIC):
        await stream.send_all(reply)
    _read_greeting(greeting)  # raises unless the caller is a p2pludo of this version
    visit.has_greeted = True
    theirs = await frames.receive(_HANDSHAKE_FRAME)
    await visit.wait_for_turn()
    with foreign_bytes():
        spake = SPAKE2_B(password(code), idA=b"dialler", idB=b"listener")
        await frames.send(spake.start())
        noise = _noise(spake, theirs, greeting + reply)
        try:
            _read_noise(noise, await frames.receive(_HANDSHAKE_FRAME))
        except WrongCode:
            visit.gave_wrong_code()
            await frames.send(b"")
            raise
        await frames.send(noise.write_message())
        return await _introduce(frames, noise, identity, b"listener", b"dialler")


async def _greet(frames: Frames, greeting: bytes, seconds: float = REPLY_SECONDS) -> bytes:
    await frames.stream.send_all(greeting)
    with trio.move_on_after(seconds):
        return await frames.exactly(_GREETING)
    raise NoGreeting(
        "Some other program answers there, or one that is stuck. "
        "Check the port that the host printed."
    )


def _greeting(code: str | None) -> bytes:
    return MAGIC + bytes([VERSION, code is not None])


def _read_greeting(greeting: bytes) -> bool:
    """Whether the greeting's sender has a code. Raises for another program or version."""
    if not greeting.startswith(MAGIC):
        raise NoGreeting("Some other program answers there. Check the port that the host printed.")
    if greeting[-2] < VERSION:
        raise HandshakeFailed(
            "That table has an older p2pludo than yours. Ask its players to upgrade."
        )
    if greeting[-2] > VERSION:
        raise HandshakeFailed("That table has a newer p2pludo than yours. Upgrade, and try again.")
    return bool(greeting[-1])


def _noise(spake: SPAKE2_A | SPAKE2_B, theirs: bytes, prologue: bytes) -> NoiseConnection:
    key = spake.finish(theirs)
    noise = NoiseConnection.from_name(NOISE)
    if isinstance(spake, SPAKE2_A):
        noise.set_as_initiator()
    else:
        noise.set_as_responder()
    noise.set_psks(key)
    noise.set_prologue(prologue)
    noise.start_handshake()
    return noise


def _read_noise(noise: NoiseConnection, message: bytes) -> None:
    try:
        noise.read_message(message)
    except (InvalidTag, NoiseValueError, ValueError):
        raise WrongCode("The code is wrong. Ask the host for the exact one.") from None


async def _introduce(
    frames: Frames,
    noise: NoiseConnection,
    identity: Identity,
    role: bytes,
    their_role: bytes,
    expected: Key | None = None,
) -> Link:
    """Each side proves its key by signing this very handshake, so no proof can be passed on."""
    handshake = bytes(noise.get_handshake_hash())
    own = noise.encrypt(encode(_Hello(identity.key, identity.sign("link", handshake + role))))
    if expected is None:
        await frames.send(own)
    hello = decode(_Hello, decrypt(noise, await frames.receive(_HANDSHAKE_FRAME)))
    if not crypto.verify(hello.key, hello.signature, "link", handshake + their_role):
        raise Malformed("the handshake's signature is false")
    if hello.key == identity.key:
        raise HandshakeFailed("That peer has your own key. Choose another name with --name.")
    if expected is not None:
        if hello.key != expected:
            raise Malformed("another peer answered than the one that was called")
        await frames.send(own)
    return (CompressedLink if relay_of(frames.stream) else Link)(frames, noise, hello.key)
