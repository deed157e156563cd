"""One transit relay: how to ask it for a partner, and how to tell that it is none."""

import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from enum import Enum

import trio

from p2pludo.net import sockets
from p2pludo.net.address import Address
from p2pludo.net.dialling import Dialler
from p2pludo.net.link import BROKEN
from p2pludo.net.relays.doors import Door
from p2pludo.rules import Problem

MAX_CONNECTIONS = 10
"""To one relay, which may be a donated machine. `waiting` says how they are shared out."""

RENEW_AFTER = 60.0
"""How long one connection waits for a partner. A relay that has forgotten it would not say so."""

_CONNECT_SECONDS = 6.0  # lets TCP try three times, and a guest hear of a failure within 15 s
_CHECK_SECONDS = 4.0  # a relay answers at once if both sides are there
_PAIRED = b"ok\n"

# An idle connection is probed after 5 s and given up 6 s later. That keeps a router from forgetting
# it, and shows when this machine has a new address. macOS has its own name for the first option.
_KEEPALIVE = {"TCP_KEEPIDLE": 5, "TCP_KEEPALIVE": 5, "TCP_KEEPINTVL": 2, "TCP_KEEPCNT": 3}


class Side(Enum):
    """A relay never pairs two connections of one side."""

    WAITER = b"p2p:wait"
    CALLER = b"p2p:call"


class RelayTrouble(Problem):
    """The relay cannot be used now."""


class Displaced(Exception):
    """The relay hung up before a partner came. It does so when it pairs two others at that door."""


class RelayedStream(trio.abc.HalfCloseableStream):
    """A connection to a relay. It shows no `socket`, since the relay's address is no player's."""

    def __init__(self, stream: trio.abc.Stream, relay: Address, release: Callable[[], None]):
        self.relay = relay
        self._is_closed = False
        self._stream = stream
        self._release = release

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        await self._stream.send_all(data)

    async def wait_send_all_might_not_block(self) -> None:
        await self._stream.wait_send_all_might_not_block()

    async def receive_some(self, max_bytes: int | None = None) -> bytes | bytearray:
        return await self._stream.receive_some(max_bytes)

    async def send_eof(self) -> None:
        """The relay passes on all that came before this, and then closes both connections."""
        if isinstance(self._stream, trio.abc.HalfCloseableStream):
            await self._stream.send_eof()

    async def aclose(self) -> None:
        was_closed, self._is_closed = self._is_closed, True
        try:
            await self._stream.aclose()
        finally:
            if not was_closed:
                self._release()


class Relay:
    def __init__(self, address: Address, dialler: Dialler = sockets.connect) -> None:
        self.address = address
        self.has_failed = False  # the last time that it was used
        self._dialler = dialler
        self._places = trio.Semaphore(MAX_CONNECTIONS)

    async def meet(self, door: Door, side: Side) -> RelayedStream:
        """A stream to whoever comes to the door's other side. At an empty door it waits for ever.

        Raises `RelayTrouble` or `Displaced`. It may be cancelled.
        """
        stream = await self._connect()
        try:
            await _ask(stream, door, side)
            await self._expect(stream, _PAIRED)
        except BaseException as error:
            await trio.aclose_forcefully(stream)
            if isinstance(error, BROKEN):
                raise Displaced from None
            raise
        return stream

    async def check(self) -> None:
        """Raise `RelayTrouble` unless the relay pairs two connections and copies between them.

        Nothing less will do, because an empty door is as silent as many another program.
        """
        door, message = Door(secrets.token_bytes(32)), secrets.token_bytes(16)
        async with await self._connect() as waiter, await self._connect() as caller:
            with trio.move_on_after(_CHECK_SECONDS), suppress(*BROKEN):
                await _ask(waiter, door, Side.WAITER)
                await _ask(caller, door, Side.CALLER)
                await self._expect(caller, _PAIRED)
                await caller.send_all(message)
                await self._expect(waiter, _PAIRED + message)
                self.has_failed = False
                return
        raise self._fail_as_no_relay()

    async def _connect(self) -> RelayedStream:
        await self._places.acquire()
        try:
            stream = await self._dial()
        except BaseException:
            self._places.release()
            raise
        _keep_alive(stream)
        return RelayedStream(stream, self.address, self._places.release)

    async def _dial(self) -> trio.abc.Stream:
        try:
            with trio.fail_after(_CONNECT_SECONDS):
                return await self._dialler(self.address, True)
        except sockets.UnknownName:
            self.has_failed = True
            raise RelayTrouble(
                "The relay {relay} cannot be found. Check that you are online, and its spelling.",
                relay=self.address,
            ) from None
        except (Problem, trio.TooSlowError):
            self.has_failed = True
            raise RelayTrouble(
                "The relay {relay} is down, or this network blocks it. "
                "Try another network, or another relay with --relay.",
                relay=self.address,
            ) from None

    async def _expect(self, stream: RelayedStream, wanted: bytes) -> None:
        """Read these bytes and no more, since what follows belongs to the handshake."""
        while wanted:
            if not (data := await stream.receive_some(len(wanted))):
                raise EOFError
            if not wanted.startswith(data):
                raise self._fail_as_no_relay()
            wanted = wanted[len(data) :]

    def _fail_as_no_relay(self) -> RelayTrouble:
        self.has_failed = True
        return RelayTrouble(
            "Something other than a working relay answers at {relay}. "
            "Check its port, or name another relay with --relay.",
            relay=self.address,
        )


async def _ask(stream: RelayedStream, door: Door, side: Side) -> None:
    await stream.send_all(f"please relay {door.token.hex()} for side {side.value.hex()}\n".encode())


def _keep_alive(stream: trio.abc.Stream) -> None:
    if isinstance(stream, trio.SocketStream):
        with suppress(OSError):  # an older system may know an option's name and yet refuse it
            stream.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
            for name, value in _KEEPALIVE.items():
                if hasattr(socket, name):
                    stream.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
