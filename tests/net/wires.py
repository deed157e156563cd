"""A network in memory, for whole peers under trio's mock clock. Nothing here opens a socket."""

import secrets
from contextvars import ContextVar
from dataclasses import dataclass
from types import SimpleNamespace

import trio
import trio.testing

from p2pludo.net.access import TableAccess
from p2pludo.net.address import Address
from p2pludo.net.direct.address_book import AddressBook
from p2pludo.net.link import handshake
from p2pludo.net.link.admission import Admission
from p2pludo.net.mesh import Mesh
from p2pludo.net.network import Network
from p2pludo.net.relays.relaying import Relaying
from p2pludo.net.relays.transit import Relay
from p2pludo.problem import Problem
from p2pludo.protocol.commands import Say
from p2pludo.protocol.events import Spoke
from p2pludo.protocol.lobby import plans
from p2pludo.protocol.room.context import Preferences
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.rules import Rules
from p2pludo.session.peer import Peer

CODE = "otter-piano"

machine = ContextVar("machine")


@dataclass
class Machine:
    host: str


def identity():
    return Identity(secrets.token_bytes(32), secrets.token_bytes(32))


class End(trio.abc.HalfCloseableStream):
    """One end of a connection. Once it is `severed`, the other end notices nothing at all."""

    def __init__(self, stream, here, there):
        self.socket = SimpleNamespace(getsockname=lambda: (here, 0), getpeername=lambda: (there, 0))
        self.hosts = {here, there}
        self.severed = False
        self.sent = bytearray()
        self._stream = stream

    async def send_all(self, data):
        self.sent += data
        await self._unless_severed(self._stream.send_all, data)

    async def send_eof(self):
        await self._unless_severed(self._stream.send_eof)

    async def aclose(self):
        await self._unless_severed(self._stream.aclose)

    async def receive_some(self, max_bytes=None):
        return await self._stream.receive_some(max_bytes)

    async def wait_send_all_might_not_block(self):
        await self._stream.wait_send_all_might_not_block()

    async def _unless_severed(self, act, *arguments):
        await (trio.lowlevel.checkpoint() if self.severed else act(*arguments))


def pair(here="192.0.2.1", there="192.0.2.2"):
    near, far = trio.testing.memory_stream_pair()
    return End(near, here, there), End(far, there, here)


async def accept(stream, who=None, code=CODE):
    with Admission().visit("192.0.2.1") as visit:
        return await handshake.accept(stream, who or identity(), code, visit)


async def linked(streams=None):
    """The dialler's and the listener's end of a link."""
    near, far = streams or pair()
    accepted = []

    async def listen():
        accepted.append(await accept(far))

    async with trio.open_nursery() as nursery:
        nursery.start_soon(listen)
        dialled = await handshake.dial(near, identity(), CODE)
    return dialled, accepted[0]


async def until(condition, seconds=60):
    """The seconds are the mock clock's."""
    with trio.fail_after(seconds):
        while not condition():
            await trio.sleep(0.05)


def seen(peer, kind):
    return [event for event in peer.events if isinstance(event, kind)]


async def hears(listener, speaker, seconds=60):
    text = f"it is {trio.current_time()}"
    speaker.command(Say(text))
    await until(lambda: text in [said.text for said in seen(listener, Spoke)], seconds)


class Wires:
    """A transport. A task's `machine` is where it calls from."""

    def __init__(self, nursery):
        self.nursery = nursery
        self.pair = pair  # makes the two streams of a call
        self.meshes = {}
        self.blocked = set()  # pairs of a caller and whom it cannot call
        self.behind_nat = set()  # whom nobody can call
        self.closed = set()  # who refuses calls
        self.calls = []
        self._ends = []

    async def connect(self, address, is_typed=True):
        here, host = machine.get().host, address.host
        self.calls.append((here, address))
        if host in self.closed:
            raise Problem("It refused the connection.")
        if (here, host) in self.blocked or host in self.behind_nat or host not in self.meshes:
            await trio.sleep_forever()
        near, far = self.pair(here, host)
        self._ends += near, far
        self.nursery.start_soon(self.meshes[host].accept, far)
        return near

    def unplug(self, host):
        """Its connections still look open."""
        self.meshes.pop(host)
        self.blocked |= {(host, other) for other in self.meshes}
        for end in self._ends:
            end.severed |= host in end.hosts

    def move(self, peer, host):
        """To another network, without a word to anyone."""
        self.unplug(peer.machine.host)
        peer.machine.host, peer.network.mesh.bound = host, [Address(host)]
        self.meshes[host] = peer.network.mesh

    async def start(
        self, host, name=None, *, pace=1.0, autoplay=None, who=None, relays=(), door=None, code=CODE
    ):
        """A running peer, which keeps its events in `events`. Without a name it watches."""
        who = who or identity()
        mesh = self.meshes[host] = Mesh(who, code, [], self.connect)
        mesh.bound = [Address(host)]
        through = [Relay(address, self.connect) for address in relays]
        relaying = Relaying(mesh, through, door) if relays else None
        access = TableAccess(code, table_door=door)
        network = Network(mesh, AddressBook(who.key, {}), access, relaying)
        preferences = Preferences((name,) if name else (), pace=pace, autoplay=autoplay)
        peer = Peer(who, preferences, network)
        peer.events, peer.machine, peer.key = [], Machine(host), who.key
        peer.subscribe(peer.events.append)

        async def run(task_status):
            machine.set(peer.machine)
            async with peer.running():
                task_status.started()
                await trio.sleep_forever()

        await self.nursery.start(run)
        return peer

    async def host(self, host, name, seats, **options):
        peer = await self.start(host, name, **options)
        settings = Settings(Rules.preset("official"), 60, True, True)
        peer.host(plans.first_plan(peer.key, (name,), settings, seats, []))
        return peer

    async def join(self, host, name, through, **options):
        peer = await self.start(host, name, **options)
        machine.set(peer.machine)
        await peer.join(Address(through.machine.host))
        return peer

    async def dial(self, peer, other):
        machine.set(peer.machine)
        await peer.network.dial(Address(other.machine.host))

    async def intrude(self, host, through, who=None):
        """A bare link, over which a test can send what it likes."""
        machine.set(Machine(host))
        stream = await self.connect(Address(through.machine.host))
        return await handshake.dial(stream, who or identity(), CODE)
