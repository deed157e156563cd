"""An encrypted link over any stream: bytes make frames, and frames make messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import trio
from noise.connection import NoiseConnection

from p2pludo.net.address import RelayAddress
from p2pludo.problem import Problem
from p2pludo.protocol.wire.codec import MAX_BYTES
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.errors import Malformed

MAX_FRAME = 65535
MAX_PLAIN = MAX_FRAME - 16  # a Noise message, less its tag

_CHUNK = MAX_PLAIN - 1  # less our flag
_LAST, _MORE = b"\0", b"\1"

BROKEN = (trio.BrokenResourceError, trio.ClosedResourceError, OSError, EOFError, Malformed)
"""The errors that can end a link through no fault of this peer."""


@contextmanager
def foreign_bytes() -> Iterator[None]:
    """Turn any unexpected error into `Malformed`, while a library parses the other end's bytes."""
    try:
        yield
    except (*BROKEN, Problem):
        raise
    except Exception as error:
        raise Malformed("what it sent makes no sense") from error


def cause_of(error: Exception) -> str:
    """Why a link or a handshake ended, for the debug log. It quotes nothing that was received."""
    if isinstance(error, Problem):
        return error.template
    return "the other end closed it" if isinstance(error, EOFError) else "the connection broke"


def hosts_of(stream: trio.abc.Stream) -> tuple[str, str]:
    """The IP addresses of this peer and the other, if the stream is a `socket` between the two.

    For any other stream they are unknown, and both are empty.
    """
    socket = getattr(stream, "socket", None)
    if socket is None or not isinstance(here := socket.getsockname(), tuple):
        return "", ""
    return here[0], socket.getpeername()[0]


def relay_of(stream: trio.abc.Stream) -> RelayAddress | None:
    """The relay through which a stream runs, if there is one."""
    return getattr(stream, "relay", None)


class Frames:
    """A stream, cut into frames that each begin with their length in two bytes.

    It reads only when it holds no whole frame, so it never holds as much as two of the largest.
    """

    def __init__(self, stream: trio.abc.Stream) -> None:
        self.stream = stream
        self._buffer = bytearray()

    async def exactly(self, count: int) -> bytes:
        while len(self._buffer) < count:
            await self.fill()
        taken = bytes(self._buffer[:count])
        del self._buffer[:count]
        return taken

    async def receive(self, limit: int) -> bytes:
        while (frame := self.take(limit)) is None:
            await self.fill()
        return frame

    async def send(self, *frames: bytes) -> None:
        await self.stream.send_all(b"".join([len(frame).to_bytes(2) + frame for frame in frames]))

    async def fill(self) -> None:
        if not (data := await self.stream.receive_some(MAX_FRAME)):
            raise EOFError
        self._buffer += data

    def take(self, limit: int = MAX_FRAME) -> bytes | None:
        """The next frame, if all of it has arrived."""
        buffer = self._buffer
        if len(buffer) < 2:
            return None
        end = 2 + (buffer[0] << 8 | buffer[1])
        if end > 2 + limit:
            raise Malformed("a frame is too long")
        if len(buffer) < end:
            return None
        frame = bytes(buffer[2:end])
        del buffer[:end]
        return frame


class Link:
    """Whole messages, to and from the holder of `key`."""

    def __init__(self, frames: Frames, noise: NoiseConnection, key: Key) -> None:
        self.key = key
        self.stream = frames.stream
        self.local_host, self.remote_host = hosts_of(self.stream)
        self.relay = relay_of(self.stream)
        self._frames = frames
        self._noise = noise
        self._begun = bytearray()  # the start of a message that takes several frames

    async def send(self, messages: Iterable[bytes]) -> None:
        encrypt, frames = self._noise.encrypt, []
        for rest in messages:
            while len(rest) > _CHUNK:
                frames.append(encrypt(_MORE + rest[:_CHUNK]))
                rest = rest[_CHUNK:]
            frames.append(encrypt(_LAST + rest))
        await self._frames.send(*frames)

    async def finish_sending(self) -> None:
        """Tell the other end that nothing follows, if the stream can do that and stay open."""
        if isinstance(self.stream, trio.abc.HalfCloseableStream):
            await self.stream.send_eof()

    async def receive(self, limit: int = MAX_BYTES) -> list[bytes]:
        """All the messages that have arrived, as soon as there is one."""
        messages: list[bytes] = []
        while True:
            while (frame := self._frames.take()) is not None:
                chunk = decrypt(self._noise, frame)
                self._begun += chunk[1:]
                if len(chunk) < 2 or chunk[0] > 1 or len(self._begun) > limit:
                    raise Malformed("a message is empty, or too long")
                if not chunk[0]:
                    messages.append(bytes(self._begun))
                    self._begun.clear()
            if messages:
                return messages
            await self._frames.fill()


def decrypt(noise: NoiseConnection, frame: bytes) -> bytes:
    try:
        plain: bytes = noise.decrypt(frame)
    except Exception:  # noqa: BLE001  (see `foreign_bytes`, which is too slow for each frame)
        raise Malformed("a frame was changed on its way") from None
    return plain
