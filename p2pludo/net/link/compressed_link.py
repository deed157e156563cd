"""A link through a relay is compressed, because someone else pays for its traffic.

Most of the bytes are heartbeats and status messages, which differ little from the last ones.
Compression leaks no secret: everyone who can put text into a link knows all that it carries.
"""

import zlib
from collections.abc import Iterable

import trio
from noise.connection import NoiseConnection

from p2pludo.net.link.link import MAX_FRAME, MAX_PLAIN, Frames, Link, decrypt
from p2pludo.protocol.wire.codec import MAX_BYTES
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.errors import Malformed

_RAW_DEFLATE = -zlib.MAX_WBITS
_LENGTH = 3  # bytes, before each message


class CompressedLink(Link):
    """A link whose frames carry one DEFLATE stream in each direction, which holds the messages."""

    def __init__(self, frames: Frames, noise: NoiseConnection, key: Key) -> None:
        super().__init__(frames, noise, key)
        self._deflater = zlib.compressobj(wbits=_RAW_DEFLATE)
        self._inflater = zlib.decompressobj(wbits=_RAW_DEFLATE)
        self._has_more = False  # the last frame is not yet inflated to its end

    async def send(self, messages: Iterable[bytes]) -> None:
        plain = b"".join(len(message).to_bytes(_LENGTH) + message for message in messages)
        packed = self._deflater.compress(plain) + self._deflater.flush(zlib.Z_SYNC_FLUSH)
        parts = (packed[start : start + MAX_PLAIN] for start in range(0, len(packed), MAX_PLAIN))
        await self._frames.send(*map(self._noise.encrypt, parts))

    async def receive(self, limit: int = MAX_BYTES) -> list[bytes]:
        while not (messages := self._whole_messages(limit)):
            await self._inflate()
        return messages

    async def _inflate(self) -> None:
        """Decompress at most `MAX_FRAME` more bytes, since a frame can expand a thousandfold."""
        if self._has_more:
            await trio.lowlevel.checkpoint()
            packed = self._inflater.unconsumed_tail
        else:
            packed = decrypt(self._noise, await self._frames.receive(MAX_FRAME))
        try:
            plain = self._inflater.decompress(packed, MAX_FRAME)
        except zlib.error:
            raise Malformed("a frame cannot be decompressed") from None
        if self._inflater.eof:  # zlib would hoard all that follows
            raise Malformed("a frame cannot be decompressed")
        self._begun += plain
        self._has_more = len(plain) == MAX_FRAME

    def _whole_messages(self, limit: int) -> list[bytes]:
        messages, buffer = [], self._begun
        while len(buffer) >= _LENGTH:
            size = int.from_bytes(buffer[:_LENGTH])
            if not 0 < size <= limit:
                raise Malformed("a message is empty, or too long")
            if len(buffer) < _LENGTH + size:
                break
            messages.append(bytes(buffer[_LENGTH : _LENGTH + size]))
            del buffer[: _LENGTH + size]
        return messages
