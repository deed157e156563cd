"""A transport needs to give the mesh only streams: no socket, no address, no half-closing."""

import socket

import pytest
import trio
import trio.testing

from p2pludo.net.address import Address
from p2pludo.net.link.link import hosts_of
from p2pludo.protocol.events import Over
from tests.net.wires import until
from tests.simulation.shortcuts import shortcuts


class Bare(trio.abc.Stream):
    def __init__(self, stream):
        self._stream = stream

    async def send_all(self, data):
        await self._stream.send_all(data)

    async def wait_send_all_might_not_block(self):
        await self._stream.wait_send_all_might_not_block()

    async def receive_some(self, max_bytes=None):
        return await self._stream.receive_some(max_bytes)

    async def aclose(self):
        await self._stream.aclose()


async def test_a_game_over_bare_streams(wires, autojump_clock):
    wires.pair = lambda here, there: tuple(map(Bare, trio.testing.memory_stream_pair()))
    with shortcuts():
        ann = await wires.host("192.0.2.1", "Ann", seats=2, autoplay="easy")
        ann.network.mesh.bound = []
        bob = await wires.join("192.0.2.2", "Bob", through=ann, autoplay="easy")
        await until(lambda: all(isinstance(p.events[-1], Over) for p in (ann, bob)), 3000)
    assert ann.events[-1] == bob.events[-1]

    ann.network.mesh.bound = [Address("0.0.0.0")]
    assert not any(address.startswith(":") for address in ann.network.own_addresses())
    await ann.network.mesh.leave()
    await until(lambda: not bob.network.mesh.connections, 2)


@pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="needs Unix sockets")
async def test_a_socket_that_is_not_for_the_internet_has_no_hosts():
    near, far = trio.socket.socketpair(socket.AF_UNIX)
    with near, far:
        assert hosts_of(trio.SocketStream(near)) == ("", "")
