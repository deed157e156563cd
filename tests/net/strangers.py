"""Callers who are not players. Each visits a table on loopback, and returns once it is shut out."""

import os
import ssl
from contextlib import AsyncExitStack, suppress

import trio

from p2pludo.net.direct import dialling
from p2pludo.net.link import handshake
from p2pludo.net.link.link import BROKEN
from p2pludo.protocol.wire.charter import VERSION
from p2pludo.protocol.wire.codec import MAX_BYTES, encode
from p2pludo.protocol.wire.messages import Ping
from tests.net.wires import identity

GREETING = handshake.MAGIC + bytes([VERSION, 1])


def tls_hello():
    outgoing = ssl.MemoryBIO()
    client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_bio(
        ssl.MemoryBIO(), outgoing, server_hostname="localhost"
    )
    with suppress(ssl.SSLWantReadError):
        client.do_handshake()
    return outgoing.read()


def nonsense():
    return [
        b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
        tls_hello(),
        os.urandom(1 << 16),
        b"\xff" * 64,
        GREETING + b"\xff\xff" + bytes(1000),  # a huge length
        GREETING + b"\x00\x21" + b"A" + bytes(32),
    ]


async def babble(address, data):
    """Send this, and return all that comes back."""
    answer = b""
    async with await trio.open_tcp_stream(*address) as stream:
        with suppress(*BROKEN):
            await stream.send_all(data)
            async for part in stream:
                answer += part
    return answer


async def loiter(address, count, task_status=trio.TASK_STATUS_IGNORED):
    """Hold connections open until cancelled. Every other one has sent a first byte."""
    async with AsyncExitStack() as held:
        for number in range(count):
            stream = await held.enter_async_context(await trio.open_tcp_stream(*address))
            if number % 2:
                await stream.send_all(GREETING[:1])
        task_status.started()
        await trio.sleep_forever()


async def enter(address, code):
    async with dialling.calling(address) as stream:
        return await handshake.dial(stream, identity(), code)


async def guess(address):
    with suppress(handshake.WrongCode):
        await enter(address, "not the code")
        raise AssertionError("a wrong code got in")


async def flood(address, code, message=None):
    """With the code, send as fast as the table takes it, and never read. True if it is cut off."""
    messages = [message] if message else [encode(Ping(1, is_echo=False))] * 1000
    link = await enter(address, code)
    async with link.stream:
        try:
            for _ in range(64 * MAX_BYTES // sum(map(len, messages))):
                await link.send(messages)
        except BROKEN:
            return True
    return False
