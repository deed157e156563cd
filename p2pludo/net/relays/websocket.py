"""A WebSocket as a stream of bytes. Each write is one binary message, as the relay expects.

The `websockets` library speaks the protocol. Its part without I/O is used here, since that needs no
task of its own, and so the stream can be handed on like any other.
"""

import ssl

import trio
import truststore
from websockets.client import ClientProtocol
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from p2pludo.net.address import WebSocketUrl


async def open_over(stream: trio.abc.Stream, url: WebSocketUrl) -> "WebSocketStream":
    """Open a WebSocket over `stream`, which the caller must close if that fails.

    Raises `trio.BrokenResourceError`, with the reason as its cause.
    """
    if url.scheme == "wss":
        # The system's certificates count, because Python's own list is often empty on a Mac.
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        stream = trio.SSLStream(stream, context, server_hostname=url.host, https_compatible=True)
    websocket = WebSocketStream(stream, ClientProtocol(parse_uri(str(url))))
    await websocket.shake_hands()
    return websocket


class WebSocketStream(trio.abc.HalfCloseableStream):
    def __init__(self, stream: trio.abc.Stream, protocol: ClientProtocol) -> None:
        self._stream = stream
        self._protocol = protocol
        self._received = bytearray()
        self._has_ended = False
        self._sending = trio.Lock()  # the reader sends too, when it answers a ping

    async def shake_hands(self) -> None:
        self._protocol.send_request(self._protocol.connect())
        await self._flush()
        while self._protocol.state is State.CONNECTING and not self._has_ended:
            await self._read()
        if self._protocol.state is not State.OPEN:
            raise trio.BrokenResourceError from self._protocol.handshake_exc

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        if self._protocol.state is not State.OPEN:
            raise trio.BrokenResourceError
        self._protocol.send_binary(data)
        await self._flush()

    async def wait_send_all_might_not_block(self) -> None:
        async with self._sending:
            await self._stream.wait_send_all_might_not_block()

    async def receive_some(self, max_bytes: int | None = None) -> bytearray:
        await trio.lowlevel.checkpoint()
        while not (self._received or self._has_ended):
            await self._read()
        taken = self._received[:max_bytes]
        del self._received[:max_bytes]
        return taken

    async def send_eof(self) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(CloseCode.NORMAL_CLOSURE)
        await self._flush()

    async def aclose(self) -> None:
        await trio.aclose_forcefully(self._stream)  # or else TLS could wait for a dead relay

    async def _read(self) -> None:
        protocol = self._protocol
        if data := await self._stream.receive_some():
            protocol.receive_data(data)
        for event in protocol.events_received():
            if isinstance(event, Frame) and event.opcode in (Opcode.BINARY, Opcode.CONT):
                self._received += event.data
        has_failed = protocol.handshake_exc or protocol.parser_exc
        self._has_ended = not data or bool(has_failed or protocol.close_rcvd)
        if not self._has_ended:
            await self._flush()

    async def _flush(self) -> None:
        if data := b"".join(self._protocol.data_to_send()):
            async with self._sending:
                await self._stream.send_all(data)
