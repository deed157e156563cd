"""One transit relay: how to ask it for a partner, and how to check that it works.

The relay pairs two connections that ask for the same *door*, and then copies bytes between them.
"""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from enum import Enum

import trio

from p2pludo.net.address import RelayAddress
from p2pludo.net.direct import sockets
from p2pludo.net.direct.dialling import Dialler
from p2pludo.net.link.link import BROKEN
from p2pludo.net.relays import routes
from p2pludo.net.relays.doors import Door
from p2pludo.net.relays.routes import RelayTrouble, Route

MAX_CONNECTIONS = 10
"""The most connections to one relay, which may be a donated machine. `waiting` shares them out."""

RENEW_AFTER = 60.0
"""How long one connection waits for a partner. A relay that has forgotten it would not say so."""

_CHECK_SECONDS = 4.0  # a relay answers at once if both sides are there
_PAIRED = b"ok\n"


class Side(Enum):
    """A relay never pairs two connections of one side."""

    WAITER = b"p2p:wait"
    CALLER = b"p2p:call"


class Displaced(Exception):
    """The relay hung up before a partner came. It does so when it pairs two others at that door."""


class RelayedStream(trio.abc.HalfCloseableStream):
    """A connection to a relay. It shows no `socket`, since the relay's address is no player's."""

    def __init__(self, stream: trio.abc.Stream, relay: RelayAddress, release: Callable[[], None]):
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
    """One relay. Each connection tries all routes to it, until a check has shown which works."""

    def __init__(self, address: RelayAddress, dialler: Dialler = sockets.connect) -> None:
        self.address = address
        self.has_failed = False  # the last time that it was used
        self._dialler = dialler
        self._routes = routes.to(address)
        self._checked: Route | None = None
        self._places = trio.Semaphore(MAX_CONNECTIONS)

    async def meet(self, door: Door, side: Side) -> RelayedStream:
        """A stream to whoever comes to the door's other side. At an empty door it waits for ever.

        Raises `RelayTrouble` or `Displaced`. It may be cancelled.
        """
        stream = await self._connect()
        try:
            await _ask(stream, door, side)
            if not await _hears(stream, _PAIRED):
                self._fail()
                raise routes.no_relay_at(self.address)
        except BaseException as error:
            await trio.aclose_forcefully(stream)
            if isinstance(error, BROKEN):
                raise Displaced from None
            raise
        return stream

    async def check(self) -> None:
        """Raise `RelayTrouble` unless the relay pairs two connections and copies between them.

        A plain call proves nothing: a relay is silent at an empty door, as is many another program.
        """
        async with self._places, self._places:
            self._checked = await self._race(self._routes, self._check)
        self.has_failed = False

    async def _check(self, route: Route) -> None:
        door, message = Door(secrets.token_bytes(32)), secrets.token_bytes(16)
        with trio.move_on_after(routes.CONNECT_SECONDS + _CHECK_SECONDS):  # if each part is slow
            async with (
                await route.open(self._dialler) as waiter,
                await route.open(self._dialler) as caller,
            ):
                with trio.move_on_after(_CHECK_SECONDS), suppress(*BROKEN):
                    await _ask(waiter, door, Side.WAITER)
                    await _ask(caller, door, Side.CALLER)
                    if await _hears(caller, _PAIRED):
                        await caller.send_all(message)
                        if await _hears(waiter, _PAIRED + message):
                            return
        raise routes.no_relay_at(route.target)

    async def _connect(self) -> RelayedStream:
        opened: list[trio.abc.Stream] = []

        async def open_one(route: Route) -> None:
            opened.append(await route.open(self._dialler))

        await self._places.acquire()
        try:
            await self._race([self._checked] if self._checked else self._routes, open_one)
            return RelayedStream(opened.pop(0), self.address, self._places.release)
        except BaseException:
            self._places.release()
            raise
        finally:
            for loser in opened:
                await trio.aclose_forcefully(loser)

    async def _race(self, among: list[Route], attempt: Callable[[Route], Awaitable[None]]) -> Route:
        try:
            return await routes.race(among, attempt)
        except RelayTrouble:
            self._fail()
            raise

    def _fail(self) -> None:
        self.has_failed, self._checked = True, None


async def _ask(stream: trio.abc.Stream, door: Door, side: Side) -> None:
    await stream.send_all(f"please relay {door.token.hex()} for side {side.value.hex()}\n".encode())


async def _hears(stream: trio.abc.Stream, wanted: bytes) -> bool:
    """Whether these bytes come next. It reads no more, since what follows is the handshake's."""
    while wanted:
        if not (data := await stream.receive_some(len(wanted))):
            raise EOFError
        if not wanted.startswith(data):
            return False
        wanted = wanted[len(data) :]
    return True
