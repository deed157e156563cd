"""One encrypted connection between two peers, and the handshake that makes it.

A greeting in the clear, SPAKE2 on the table's code, Noise NNpsk0 under the key that this gives,
and then each side's signature on the handshake.
"""

from collections.abc import Iterable

import trio
from cryptography.exceptions import InvalidTag
from noise.connection import NoiseConnection
from noise.exceptions import NoiseInvalidMessage, NoiseValueError
from spake2 import SPAKE2_A, SPAKE2_B

from p2pludo.net.codes import password
from p2pludo.protocol import crypto
from p2pludo.protocol.codec import MAX_BYTES, decode, encode, frozen
from p2pludo.protocol.crypto import Identity, Key, Signature
from p2pludo.protocol.errors import Malformed
from p2pludo.rules import Problem

MAGIC = b"p2pludo"
NOISE = b"Noise_NNpsk0_25519_ChaChaPoly_SHA256"

_GREETING = len(MAGIC) + 2
_HANDSHAKE_FRAME = 256
_CHUNK = 65535 - 16 - 1  # a Noise message, less its tag and our flag

BROKEN = (trio.BrokenResourceError, trio.ClosedResourceError, OSError, EOFError, Malformed)
"""What can end a link, through no fault of this peer."""


class HandshakeFailed(Problem):
    """The other end cannot be played with. The text speaks to whoever dialled."""


class WrongCode(HandshakeFailed):
    pass


@frozen
class _Hello:
    key: Key
    signature: Signature


class Frames:
    """A stream, cut into frames that each begin with their length in two bytes."""

    def __init__(self, stream: trio.SocketStream) -> None:
        self.stream = stream
        self._buffer = bytearray()

    async def exactly(self, count: int) -> bytes:
        while len(self._buffer) < count:
            if not (data := await self.stream.receive_some(65536)):
                raise EOFError
            self._buffer += data
        taken = bytes(self._buffer[:count])
        del self._buffer[:count]
        return taken

    async def receive(self, limit: int = 65535) -> bytes:
        length = int.from_bytes(await self.exactly(2))
        if length > limit:
            raise Malformed("a frame is too long")
        return await self.exactly(length)

    async def send(self, *frames: bytes) -> None:
        await self.stream.send_all(b"".join(len(frame).to_bytes(2) + frame for frame in frames))


class Link:
    """Whole messages, to and from the holder of `key`."""

    def __init__(self, frames: Frames, noise: NoiseConnection, key: Key) -> None:
        self.key = key
        self.stream = frames.stream
        self._frames = frames
        self._noise = noise

    async def send(self, messages: Iterable[bytes]) -> None:
        await self._frames.send(
            *(
                self._noise.encrypt(
                    bytes([start + _CHUNK < len(message)]) + message[start : start + _CHUNK]
                )
                for message in messages
                for start in range(0, len(message), _CHUNK)
            )
        )

    async def receive(self) -> bytes:
        message = b""
        while True:
            chunk = _decrypt(self._noise, await self._frames.receive())
            message += chunk[1:]
            if len(chunk) < 2 or chunk[0] > 1 or len(message) > MAX_BYTES:
                raise Malformed("a message is empty, or longer than the limit of 1 MiB")
            if not chunk[0]:
                return message


async def asks_for_code(stream: trio.SocketStream) -> bool:
    """Greet a listener, only to learn whether its table has a code."""
    await stream.send_all(_greeting(code=None))
    return _read_greeting(await Frames(stream).exactly(_GREETING))


async def dial(stream: trio.SocketStream, identity: Identity, code: str | None) -> Link:
    frames, greeting = Frames(stream), _greeting(code)
    await stream.send_all(greeting)
    reply = await frames.exactly(_GREETING)
    if not _read_greeting(reply) and code:
        raise HandshakeFailed(
            "That table has no code. If it is the right one, join without a code."
        )
    spake = SPAKE2_A(password(code), idA=b"dialler", idB=b"listener")
    await frames.send(spake.start())
    noise = _noise(spake, await frames.receive(_HANDSHAKE_FRAME), greeting + reply)
    await frames.send(noise.write_message())
    _read_noise(noise, await frames.receive(_HANDSHAKE_FRAME))
    return await _introduce(frames, noise, identity, b"dialler", b"listener")


async def accept(stream: trio.SocketStream, identity: Identity, code: str | None) -> Link:
    frames, reply = Frames(stream), _greeting(code)
    greeting = await frames.exactly(_GREETING)
    if greeting.startswith(MAGIC):
        await stream.send_all(reply)
    _read_greeting(greeting)
    theirs = await frames.receive(_HANDSHAKE_FRAME)
    spake = SPAKE2_B(password(code), idA=b"dialler", idB=b"listener")
    await frames.send(spake.start())
    noise = _noise(spake, theirs, greeting + reply)
    try:
        _read_noise(noise, await frames.receive(_HANDSHAKE_FRAME))
    except WrongCode:
        await frames.send(b"")
        raise
    await frames.send(noise.write_message())
    return await _introduce(frames, noise, identity, b"listener", b"dialler")


def _greeting(code: str | None) -> bytes:
    return MAGIC + bytes([crypto.VERSION, code is not None])


def _read_greeting(greeting: bytes) -> bool:
    """Whether its sender has a code."""
    if not greeting.startswith(MAGIC):
        raise HandshakeFailed(
            "Some other program answers there. Check the port that the host printed."
        )
    if greeting[-2] != crypto.VERSION:
        raise HandshakeFailed(
            "That table speaks protocol {theirs}, and this p2pludo {ours}. Upgrade the older one.",
            theirs=greeting[-2],
            ours=crypto.VERSION,
        )
    return bool(greeting[-1])


def _noise(spake: SPAKE2_A | SPAKE2_B, theirs: bytes, prologue: bytes) -> NoiseConnection:
    try:
        key = spake.finish(theirs)
    except Exception:  # noqa: BLE001  (for a bad point, spake2 raises classes with no common base)
        raise Malformed("the key exchange is not SPAKE2") from None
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


def _decrypt(noise: NoiseConnection, frame: bytes) -> bytes:
    try:
        return bytes(noise.decrypt(frame))
    except NoiseInvalidMessage:
        raise Malformed("a frame was changed on its way") from None


async def _introduce(
    frames: Frames, noise: NoiseConnection, identity: Identity, role: bytes, their_role: bytes
) -> Link:
    handshake = bytes(noise.get_handshake_hash())
    hello = _Hello(identity.key, identity.sign("link", handshake + role))
    await frames.send(noise.encrypt(encode(hello)))
    hello = decode(_Hello, _decrypt(noise, await frames.receive(_HANDSHAKE_FRAME)))
    if not crypto.verify(hello.key, hello.signature, "link", handshake + their_role):
        raise Malformed("the handshake's signature is false")
    if hello.key == identity.key:
        raise HandshakeFailed("That peer has your own key. Choose another name with --name.")
    return Link(frames, noise, hello.key)
