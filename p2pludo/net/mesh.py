"""This peer's links: accept them, dial them, and keep one for each key."""

import socket
from collections.abc import Iterable, Sequence
from contextlib import suppress

import trio

from p2pludo.net import handshake
from p2pludo.net.address import Address
from p2pludo.net.connection import Connection, Owner
from p2pludo.net.gate import Gate
from p2pludo.net.limits import Ration
from p2pludo.net.link import BROKEN, Link
from p2pludo.net.sockets import calling
from p2pludo.protocol.crypto import Identity, Key

QUIET_AFTER = 5.0
"""A link that brought nothing for this long may be dead, and is worth dialling again."""

SHUNNED_FOR = 5.0
"""How long a peer that flooded gets no new link."""

_CROSSING = 5.0  # two links this close in time were dialled from both ends at once


class Mesh:
    def __init__(
        self, identity: Identity, code: str | None, listeners: Sequence[socket.socket]
    ) -> None:
        self.code = code
        self.bound = [Address(*listener.getsockname()[:2]) for listener in listeners]
        self.connections: dict[Key, Connection] = {}
        self._identity = identity
        self._listeners = listeners
        self._gate = Gate()
        self._ration = Ration()
        self._shunned: set[Key] = set()
        self._open: set[Connection] = set()  # with those that are closing
        self._leaving = False

    def start(self, nursery: trio.Nursery, owner: Owner) -> None:
        self._nursery, self._owner = nursery, owner
        listeners = map(trio.SocketListener, map(trio.socket.from_stdlib_socket, self._listeners))
        nursery.start_soon(trio.serve_listeners, self._accept, list(listeners))

    def lively(self) -> set[Key]:
        """Whose links have brought something of late."""
        since = trio.current_time() - QUIET_AFTER
        return {key for key, connection in self.connections.items() if connection.heard > since}

    async def dial(self, address: Address, is_typed: bool = True) -> Link:
        """Open a link, and put it in service. Raises a `Problem` that names the cause."""
        async with calling(address, is_typed) as stream:
            link = await handshake.dial(stream, self._identity, self.code)
        self._nursery.start_soon(self._serve, link, True)
        return link

    def send(self, keys: Iterable[Key], message: bytes) -> None:
        for key in keys:
            if connection := self.connections.get(key):
                connection.send(message)

    def drop(self, key: Key) -> None:
        if connection := self.connections.pop(key, None):
            connection.close()

    async def leave(self) -> None:
        """Close every link, and wait until what is queued has gone out."""
        self._leaving = True
        for key in list(self.connections):
            self.drop(key)
        while self._open:
            await trio.sleep(0.01)

    async def _accept(self, stream: trio.SocketStream) -> None:
        link = None
        with (
            suppress(*BROKEN, handshake.HandshakeFailed),
            self._gate.visit(stream.socket.getpeername()[0]) as visit,
        ):
            link = await handshake.accept(stream, self._identity, self.code, visit)
        if link:
            await self._serve(link, dialled=False)

    async def _serve(self, link: Link, dialled: bool) -> None:
        key, connection = link.key, Connection(link, dialled, self._owner, self._ration)
        async with link.stream:
            if self._leaving or key in self._shunned or not self._replaces(connection):
                return
            self.drop(key)
            self.connections[key] = connection
            self._open.add(connection)
            try:
                self._owner.link_up(key)
                await connection.run()
            finally:
                self._open.remove(connection)
            if self.connections.get(key) is connection:
                del self.connections[key]
                self._owner.link_down(key)
        if connection.has_flooded:
            self._shunned.add(key)
            await trio.sleep(SHUNNED_FOR)
            self._shunned.discard(key)

    def _replaces(self, new: Connection) -> bool:
        """A new link wins, as the old may be dead. Of two that crossed, the lower key's does."""
        old = self.connections.get(new.link.key)
        if old and old.dialled != new.dialled and new.opened - old.opened < _CROSSING:
            return new.dialled == (self._identity.key < new.link.key)
        return True
