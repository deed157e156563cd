"""This peer's links: accept them, dial those that are missing, and keep one for each key."""

import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Protocol

import trio

from p2pludo.net import link as handshake
from p2pludo.net.address import Address
from p2pludo.net.connection import Connection
from p2pludo.net.link import BROKEN, HandshakeFailed, Link
from p2pludo.net.sockets import DIAL_SECONDS, calling
from p2pludo.protocol.claims import MAX_ADDRESSES
from p2pludo.protocol.crypto import Identity, Key
from p2pludo.protocol.messages import Message
from p2pludo.rules import Problem

REDIAL = 1.0
_CROSSING = 5.0  # two links this close in time were dialled from both ends at once


class Owner(Protocol):
    def link_up(self, key: Key) -> None: ...
    def link_down(self, key: Key) -> None: ...
    def receive(self, key: Key, message: Message) -> None: ...


class Mesh:
    def __init__(self, identity: Identity, code: str | None, sockets: list[socket.socket]) -> None:
        self.code = code
        self.address = Address(*sockets[0].getsockname()[:2])
        self.connections: dict[Key, Connection] = {}
        self._identity = identity
        self._sockets = sockets
        self._dialling: set[Address] = set()
        self._open: set[Connection] = set()  # with those that are closing
        self._leaving = False

    def start(self, nursery: trio.Nursery, owner: Owner) -> None:
        self._nursery, self._owner = nursery, owner
        listeners = [trio.SocketListener(trio.socket.from_stdlib_socket(s)) for s in self._sockets]
        nursery.start_soon(trio.serve_listeners, self._accept, listeners)

    def own_addresses(self) -> tuple[str, ...]:
        """Where others may reach this peer: at the interfaces that its links run over."""
        hosts = [self.address.host]
        if self.address.host in ("0.0.0.0", "::"):
            hosts = sorted({connection.local_host for connection in self.connections.values()})
        return tuple(str(Address(host, self.address.port)) for host in hosts[:MAX_ADDRESSES])

    async def dial(self, address: Address) -> Key:
        """Open a link, and say to whom. Raises a `Problem` that names the cause."""
        async with calling(address) as stream:
            link = await handshake.dial(stream, self._identity, self.code)
        await self._nursery.start(self._serve, link, True)
        return link.key

    def redial(self, addresses: Iterable[Address], reached: Callable[[Address, Key], None]) -> None:
        """Try these addresses in the background, unless a try is under way."""

        async def attempt(address: Address) -> None:
            with suppress(Problem):
                reached(address, await self.dial(address))
            await trio.sleep(REDIAL)
            self._dialling.remove(address)

        for address in addresses:
            if address not in self._dialling and not self._leaving:
                self._dialling.add(address)
                self._nursery.start_soon(attempt, address)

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
        try:
            with trio.fail_after(DIAL_SECONDS):
                link = await handshake.accept(stream, self._identity, self.code)
        except (*BROKEN, HandshakeFailed, trio.TooSlowError):
            return
        await self._serve(link, dialled=False)

    async def _serve(
        self,
        link: Link,
        dialled: bool,
        task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED,
    ) -> None:
        key, connection = link.key, Connection(link, dialled)
        async with link.stream:
            if self._leaving or not self._replaces(connection):
                task_status.started()
                return
            self.drop(key)
            self.connections[key] = connection
            self._open.add(connection)
            self._owner.link_up(key)
            task_status.started()
            await connection.run(lambda message: self._owner.receive(key, message))
            self._open.remove(connection)
            if self.connections.get(key) is connection:
                del self.connections[key]
                self._owner.link_down(key)

    def _replaces(self, new: Connection) -> bool:
        """A new link wins, as the old may be dead. Of two that crossed, the lower key's does."""
        old = self.connections.get(new.link.key)
        if old and old.dialled != new.dialled and new.opened - old.opened < _CROSSING:
            return new.dialled == (self._identity.key < new.link.key)
        return True
