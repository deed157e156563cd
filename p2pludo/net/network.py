"""Keeps a peer linked to the other players: says where it is, and dials those who are missing."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import trio

from p2pludo.net import interfaces
from p2pludo.net.address import Address, is_loopback, is_relative
from p2pludo.net.address_book import AddressBook
from p2pludo.net.handshake import HandshakeFailed
from p2pludo.net.mesh import Mesh
from p2pludo.protocol.wire.claims import MAX_ADDRESSES
from p2pludo.protocol.wire.crypto import Key
from p2pludo.rules import Problem
from p2pludo.store.bookmarks import Whereabouts

REDIAL = 1.0
"""The rest between two rounds of calls to one player. Several fit before anyone is set away."""

_STAGGER = 0.3  # between the calls to two addresses of one player
_REST_AFTER_REFUSAL = 3.0  # more, if something answered there but the handshake failed


class Network:
    def __init__(self, mesh: Mesh, address_book: AddressBook, whereabouts: Whereabouts) -> None:
        self.mesh = mesh
        self.forwarded: list[Address] = []  # to this peer, by a router or a tunnel
        self._address_book = address_book
        self._whereabouts = whereabouts
        self._calling: set[Key | Address | None] = set()

    def whereabouts(self) -> Whereabouts:
        return replace(self._whereabouts, addresses=self._address_book.saved())

    def own_addresses(self) -> tuple[str, ...]:
        """Where others may reach this peer. Those that its links run over come before the rest."""
        if not (bound := self.mesh.bound):  # its transport listens on no port
            return tuple(map(str, self.forwarded))[:MAX_ADDRESSES]
        used = sorted({connection.link.local_host for connection in self.mesh.connections.values()})
        direct = [
            Address(host, bound[0].port) for host in used if host and interfaces.hears(bound, host)
        ]
        if not direct or not all(map(is_loopback, used)):  # else the game is on this machine
            direct += [invitation.address for invitation in interfaces.invitations(bound)]
        direct.sort(key=lambda address: is_relative(address.host))
        return tuple(map(str, dict.fromkeys([*self.forwarded, *direct])))[:MAX_ADDRESSES]

    def learn(self, signed: Mapping[Key, tuple[str, ...]]) -> None:
        """Take note of the addresses that the players have signed."""
        links = [connection.link for connection in self.mesh.connections.values()]
        self._address_book.learn(signed, {link.key: link.remote_host for link in links})

    async def dial(self, address: Address, is_typed: bool = True) -> None:
        link = await self.mesh.dial(address, is_typed)
        self._address_book.reached(address, link.key, link.remote_host)

    def redial(self, nursery: trio.Nursery, players: Iterable[Key], watching: bool) -> None:
        """Call whoever is missing, unless a call to them is under way."""
        linked = self.mesh.lively()
        calls: dict[Key | Address | None, list[Address]] = {
            a: [a] for a in self._address_book.typed
        }
        wanted = self._address_book.wanted(players, linked, trio.current_time())
        if not watching:
            calls.update(wanted.items())
        elif not linked:  # a spectator needs one link, and more would be a load on the players
            calls[None] = [address for addresses in wanted.values() for address in addresses]
        for whom, addresses in calls.items():
            if addresses and whom not in self._calling:
                self._calling.add(whom)
                nursery.start_soon(self._call, whom, addresses)

    async def _call(self, whom: Key | Address | None, addresses: Sequence[Address]) -> None:
        """Try the addresses, and stop at the first that answers: a second link would replace it."""

        async def attempt(address: Address) -> None:
            with suppress(Problem):
                try:
                    await self.dial(address, is_typed=address == whom)
                except HandshakeFailed:
                    await trio.sleep(_REST_AFTER_REFUSAL)
                else:
                    nursery.cancel_scope.cancel()

        own = self.own_addresses()  # behind two routers, two players may well have the same
        async with trio.open_nursery() as nursery:
            for address in addresses:
                if str(address) not in own:
                    nursery.start_soon(attempt, address)
                    await trio.sleep(_STAGGER)
        await trio.sleep(REDIAL)
        self._calling.remove(whom)
