"""The real relay's logic on the network in memory, with a record of all that it sees."""

import re
from collections import Counter
from contextlib import suppress
from types import SimpleNamespace
from typing import NamedTuple

import trio
from wormhole_transit_relay import server_state

from p2pludo.net.address import Address
from p2pludo.net.link.link import BROKEN
from p2pludo.net.relays.transit import Side

_REQUEST = re.compile(rb"please relay (\w{64}) for side (\w{16})\n")


class Request(NamedTuple):
    time: float
    host: str
    token: bytes
    side: Side


class MemoryRelay:
    """A test makes it misbehave by replacing `route`, `alter` or `hangs_up_on`."""

    def __init__(self, wires, host, delay=0.04):
        self.address = Address(host, 4001)
        self.requests = []
        self.copied = 0  # bytes
        self.most_held = Counter()  # connections at once, by host
        self.route = lambda token, side: token
        self.alter = lambda data: data
        self.hangs_up_on = lambda token, side: False
        self.delay = delay
        self._held = Counter()
        self._scopes = set()
        self._pending = server_state.PendingRequests(server_state.ActiveConnections())
        self._wires = wires
        self.start()

    def start(self):
        self._wires.meshes[self.address.host] = self
        self._wires.closed.discard(self.address.host)

    def kill(self):
        self._wires.closed.add(self.address.host)
        for scope in self._scopes:
            scope.cancel()

    async def accept(self, stream):
        await trio.sleep(0.001)  # so a connection that was closed before this one ends first
        host = stream.socket.getpeername()[0]
        client = _Client(self, stream)
        state = server_state.TransitServerState(self._pending, SimpleNamespace(record=dict))
        state.connection_made(client)
        self._held[host] += 1
        self.most_held[host] = max(self.most_held[host], self._held[host])
        try:
            async with stream, trio.open_nursery() as nursery:
                self._scopes.add(nursery.cancel_scope)
                nursery.start_soon(client.write, nursery.cancel_scope)
                with suppress(*BROKEN):
                    await self._read(stream, host, state, client)
                nursery.cancel_scope.cancel()
        finally:
            self._scopes.discard(nursery.cancel_scope)
            self._held[host] -= 1
            state.connection_lost()

    async def _read(self, stream, host, state, client):
        if not (request := _REQUEST.fullmatch(await stream.receive_some())):
            return
        token, side = bytes.fromhex(request[1].decode()), Side(bytes.fromhex(request[2].decode()))
        self.requests.append(Request(trio.current_time(), host, token, side))
        if self.hangs_up_on(token, side):
            return
        state.please_relay_for_side(self.route(token, side).hex().encode(), request[2])
        async for data in stream:
            self.copied += len(data)
            if not client.is_closing:
                state.got_bytes(self.alter(bytes(data)))


class _Client:
    """What the relay's logic asks of a connection. All that it sends arrives late."""

    started_time = 0
    factory = SimpleNamespace(log_requests=False)

    def __init__(self, relay, stream):
        self.is_closing = False
        self._relay, self._stream = relay, stream
        self._put, self._queue = trio.open_memory_channel(float("inf"))

    def send(self, data):
        self._put.send_nowait((trio.current_time() + 2 * self._relay.delay, data))

    def disconnect(self):
        self.is_closing = True
        self.send(None)

    def connect_partner(self, other):
        self._partner = other._client

    def disconnect_partner(self):
        self._partner.disconnect()

    async def write(self, scope):
        with suppress(*BROKEN):
            async for due, data in self._queue:
                await trio.sleep_until(due)
                if data is None:
                    break
                await self._stream.send_all(data)
        scope.cancel()
