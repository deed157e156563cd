"""This peer's links: accept them, dial them, and keep one for each key."""

import logging
import math
import socket
from collections.abc import Iterable, Sequence

import trio

from p2pludo.net.address import Address, ip_of
from p2pludo.net.direct import sockets
from p2pludo.net.direct.dialling import Dialler, calling
from p2pludo.net.link import handshake
from p2pludo.net.link.admission import Admission
from p2pludo.net.link.connection import Connection, Owner
from p2pludo.net.link.limits import Ration
from p2pludo.net.link.link import BROKEN, Link, cause_of, hosts_of
from p2pludo.problem import Problem
from p2pludo.protocol.wire.crypto import Identity, Key

STALE_AFTER = 5.0
"""A link that brought nothing for this long may be dead, and is worth dialling again."""

SHUNNED_FOR = 5.0
"""How long a peer that flooded gets no new link, which would come with a full allowance."""

_CROSSING = 5.0  # two links this close in time were dialled from both ends at once

_log = logging.getLogger(__name__)


class Mesh:
    """The links to other peers. The `dialler` opens outgoing streams; `accept` takes incoming ones.

    The mesh itself accepts from the TCP `listeners`. Any other transport must call `accept`.
    """

    def __init__(
        self,
        identity: Identity,
        code: str | None,
        listeners: Sequence[socket.socket],
        dialler: Dialler = sockets.connect,
    ) -> None:
        self.key = identity.key
        self.code = code
        self.code_refused_at = math.inf  # when a dialled peer first refused the code
        self.bound = [Address(*listener.getsockname()[:2]) for listener in listeners]
        self.connections: dict[Key, Connection] = {}
        self._identity = identity
        self._listeners = listeners
        self._dialler = dialler
        self._admission = Admission()
        self._ration = Ration()
        self._shunned: set[Key] = set()
        self._endings: dict[Link, trio.Event] = {}  # of each link that is open, or closing
        self._leaving = False

    def start(self, nursery: trio.Nursery, owner: Owner) -> None:
        self._nursery, self._owner = nursery, owner
        listeners = [
            trio.SocketListener(trio.socket.from_stdlib_socket(s)) for s in self._listeners
        ]
        if listeners:
            nursery.start_soon(trio.serve_listeners, self.accept, listeners)

    def lively(self) -> set[Key]:
        """The keys whose links have received something within `STALE_AFTER`."""
        since = trio.current_time() - STALE_AFTER
        return {key for key, connection in self.connections.items() if connection.heard > since}

    def is_relayed(self, key: Key) -> bool:
        return key in self.connections and self.connections[key].link.relay is not None

    def unseated(self) -> list[Link]:
        """The links to spectators, and to newcomers who have no seat yet."""
        return [c.link for key, c in self.connections.items() if self._owner.is_unseated(key)]

    async def dial(self, address: Address, is_typed: bool = True) -> Link:
        """Open a link, and put it in service. Raises a `Problem` that names the cause."""
        # What was typed as a host's name may be the table's code by mistake, so it is not logged.
        logged = address if ip_of(address.host) else Address("(a name)", address.port)
        _log.debug("Dialling %s.", logged)
        try:
            async with calling(address, is_typed, self._dialler) as stream:
                link = await self._shake_hands(stream)
        except Problem as problem:
            cause = str(problem).replace(address.host, logged.host)
            _log.info("Dialling %s failed: %s", logged, cause)
            raise
        self._start_serving(link, dialled=True)
        return link

    async def dial_over(
        self, stream: trio.abc.Stream, expected: Key | None, reply_seconds: float
    ) -> Link:
        """Make a link of an open stream as `handshake.dial` does, or else close the stream."""
        try:
            link = await self._shake_hands(stream, expected, reply_seconds)
        except BaseException:
            await trio.aclose_forcefully(stream)
            raise
        self._start_serving(link, dialled=True)
        return link

    async def accept(self, stream: trio.abc.Stream) -> None:
        """Admit a caller who knows the code, and serve its link. The stream is closed at the end.

        Nothing that the caller does makes this raise.
        """
        async with stream:
            if link := await self._admit(stream):
                self._endings[link] = trio.Event()
                await self._serve(link, dialled=False)

    async def admit(self, stream: trio.abc.Stream, source: str) -> None:
        """Like `accept`, but it returns after the handshake, and the link outlives the caller.

        Callers from one `source` take turns, and wrong codes from any of them delay them all.
        """
        link = None
        try:
            link = await self._admit(stream, source)
        finally:
            if link:
                self._start_serving(link, dialled=False)
            else:
                await trio.aclose_forcefully(stream)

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
        for ending in list(self._endings.values()):
            await ending.wait()

    async def until_unlinked(self, key: Key) -> None:
        """Wait until every link to this key has ended, including one that was only just made."""
        while endings := [ending for link, ending in self._endings.items() if link.key == key]:
            await endings[0].wait()

    def _start_serving(self, link: Link, dialled: bool) -> None:
        self._endings[link] = trio.Event()
        self._nursery.start_soon(self._serve, link, dialled)

    async def _shake_hands(
        self,
        stream: trio.abc.Stream,
        expected: Key | None = None,
        reply_seconds: float = handshake.REPLY_SECONDS,
    ) -> Link:
        try:
            return await handshake.dial(stream, self._identity, self.code, expected, reply_seconds)
        except handshake.WrongCode:
            self.code_refused_at = min(self.code_refused_at, trio.current_time())
            raise

    async def _admit(self, stream: trio.abc.Stream, source: str = "") -> Link | None:
        cause = "it took too long, or too many were waiting"
        try:
            source = source or hosts_of(stream)[1]
            with self._admission.visit(source) as visit:
                return await handshake.accept(stream, self._identity, self.code, visit)
        except (*BROKEN, handshake.HandshakeFailed) as error:
            cause = cause_of(error)
        _log.info("A caller from %s was not admitted: %s", source or "elsewhere", cause)
        return None

    async def _serve(self, link: Link, dialled: bool) -> None:
        key, connection = link.key, Connection(link, dialled, self._owner, self._ration)
        far_end = f"the relay {link.relay}" if link.relay else link.remote_host or "elsewhere"
        which = f"The link {'to' if dialled else 'from'} {far_end}"
        async with link.stream:
            if self._leaving or key in self._shunned or not self._replaces(connection):
                _log.info("%s is not wanted.", which)
                self._endings.pop(link).set()
                return
            _log.info("%s is open.", which)
            self.drop(key)
            self.connections[key] = connection
            try:
                self._owner.link_up(key)
                await connection.run()
            finally:
                self._endings.pop(link).set()
            _log.info("%s has ended: %s.", which, connection.ending)
            if self.connections.get(key) is connection:
                del self.connections[key]
                self._owner.link_down(key)
        if connection.has_flooded:
            self._shunned.add(key)
            await trio.sleep(SHUNNED_FOR)
            self._shunned.discard(key)

    def _replaces(self, new: Connection) -> bool:
        """Whether a new link takes the place of any old one to that key.

        Usually it does, since the old one may be dead. But of two that were dialled at once, the
        ends might each keep one and close the other. So a direct link always replaces a relayed
        one, and otherwise the one that the lower key dialled stays.
        """
        old = self.connections.get(new.link.key)
        if old is None or new.opened - old.opened >= _CROSSING:
            return True
        if (old.link.relay is None) != (new.link.relay is None):
            return new.link.relay is None
        return old.dialled == new.dialled or new.dialled == (self.key < new.link.key)
