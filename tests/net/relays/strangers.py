"""People who know a table's door, but not its code. Most go on until they are cancelled."""

from contextlib import suppress
from itertools import count, islice

import trio

from p2pludo.net.link import handshake
from p2pludo.net.relays.calling import CALL_FAILED
from p2pludo.net.relays.transit import Relay, Side
from tests.net.relays.homes import DOOR
from tests.net.wires import Machine, accept, identity, machine


async def _repeat(homes, side, act, times=None):
    machine.set(Machine("198.51.100.1"))
    relay = Relay(homes.relay.address, homes.wires.connect)
    for _ in islice(count(), times):
        with suppress(*CALL_FAILED):
            async with await relay.meet(DOOR, side) as stream:
                await act(stream)


async def stall(homes, side=Side.CALLER):
    async def wait_until_closed(stream):
        async for _ in stream:
            pass

    await _repeat(homes, side, wait_until_closed)


async def guess(homes, guesses):
    async def try_a_code(stream):
        try:
            await handshake.dial(stream, identity(), "a-guess")
        except handshake.WrongCode:
            guesses.append(trio.current_time())

    await _repeat(homes, Side.CALLER, try_a_code)


async def pose_as_host(homes, times):
    await _repeat(homes, Side.WAITER, lambda stream: accept(stream, code="a-guess"), times)
