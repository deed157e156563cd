"""Whole peers in homes of their own, which can call relays but not each other."""

from itertools import combinations

import trio

from p2pludo.net.relays.doors import Door
from tests.net.relays.in_memory import MemoryRelay
from tests.net.wires import machine, until

WORDS = "lemon-robot-garden"
DOOR = Door.of_table(WORDS)
NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo")


class Homes:
    def __init__(self, wires):
        self.wires = wires
        self.relays = []
        self.relay = self.add_relay()
        self._count = 0

    def add_relay(self):
        self.relays.append(MemoryRelay(self.wires, f"203.0.113.{len(self.relays) + 1}"))
        return self.relays[-1]

    def address(self):
        self._count += 1
        self.wires.behind_nat.add(host := f"192.0.2.{self._count}")
        return host

    async def start(self, name=None, **options):
        return await self.wires.start(self.address(), name, **self._with_relays(options))

    async def host(self, seats, **options):
        return await self.wires.host(self.address(), "Ann", seats, **self._with_relays(options))

    async def join(self, name, **options):
        peer = await self.start(name, **options)
        machine.set(peer.machine)
        await peer.knock(DOOR)
        return peer

    async def table(self, players, seats=None, **options):
        """The guests all knock at once. It returns when every two have a link."""
        peers = [await self.host(seats or players, **options)]

        async def join(name):
            peers.append(await self.join(name, **options))

        async with trio.open_nursery() as nursery:
            for name in NAMES[1:players]:
                nursery.start_soon(join, name)
        await until(lambda: are_linked(peers), 15)
        return peers

    def _with_relays(self, options):
        return {"relays": [relay.address for relay in self.relays], "door": WORDS, **options}


def door_of(peer):
    return Door.of_player(peer.key, peer.network.own_door())


def link(peer, other):
    connection = peer.network.mesh.connections.get(other.key)
    return connection and connection.link


def are_linked(peers):
    pairs = combinations(peers, 2)
    return all(
        b.key in a.network.mesh.lively() and a.key in b.network.mesh.lively() for a, b in pairs
    )
