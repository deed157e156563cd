"""What a guest is told when there is no way in."""

from contextlib import suppress
from types import SimpleNamespace

import pytest
import trio

from p2pludo.net.direct.sockets import UnknownName
from p2pludo.net.link.link import BROKEN
from p2pludo.net.relays.transit import Side
from p2pludo.problem import Problem
from tests.net.relays.homes import DOOR
from tests.net.relays.strangers import stall
from tests.net.wires import identity


async def complaint(homes, within=13, **options):
    """The bound leaves two of the promised 15 s for the program to start."""
    with trio.fail_after(within), pytest.raises(Problem) as raised:
        await homes.join("Bob", **options)
    return str(raised.value)


def replace_relay(homes, greeting=b"", echoes=False, hangs_up=False):
    async def accept(stream):
        async with stream:
            with suppress(*BROKEN):
                await stream.receive_some()
                await stream.send_all(greeting)
                while not hangs_up and (data := await stream.receive_some()):
                    await stream.send_all(data if echoes else b"")

    homes.wires.meshes[homes.relay.address.host] = SimpleNamespace(accept=accept)


async def test_no_table_at_that_door(homes, autojump_clock):
    await homes.host(2, door="lemon-robot-garlic")
    assert (await complaint(homes)).startswith("No table is waiting for these words. Check")


async def test_a_host_that_lost_its_power_is_no_table_and_no_other_program(homes, autojump_clock):
    ann = await homes.host(2)
    await trio.sleep(2)
    homes.wires.unplug(ann.machine.host)
    assert (await complaint(homes)).startswith("No table is waiting")


async def test_a_wrong_code(homes, autojump_clock):
    homes.add_relay().kill()
    await homes.host(2)
    assert "the code is wrong" in await complaint(homes, code="other")


async def test_a_peer_that_is_no_match_says_why(homes, autojump_clock):
    same = identity()
    await homes.host(2, who=same)
    assert "has your own key" in await complaint(homes, who=same)


@pytest.mark.parametrize("how", ["killed", "unplugged"])
async def test_relays_that_are_down_or_blocked_are_all_named(homes, autojump_clock, how):
    for relay in (homes.relay, homes.add_relay(), homes.add_relay()):
        relay.kill() if how == "killed" else homes.wires.unplug(relay.address.host)
    text = await complaint(homes)
    assert all(
        f"{relay.address} is down, or this network blocks it" in text for relay in homes.relays
    )
    assert "No table" not in text


async def test_a_relay_whose_name_is_unknown(homes, autojump_clock):
    async def connect(address, is_typed):
        raise UnknownName("unknown")

    homes.wires.connect = connect
    assert "cannot be found. Check that you are online" in await complaint(homes)


async def test_the_table_may_be_at_the_relay_that_is_down(homes, autojump_clock):
    homes.add_relay().kill()
    text = await complaint(homes)
    assert text.startswith("No table") and "203.0.113.2:4001 is down" in text


@pytest.mark.parametrize(
    "program",
    [
        {},
        {"hangs_up": True},
        {"greeting": b"HTTP/1.1 400 Bad Request\r\n"},
        {"greeting": b"o"},
        {"greeting": b"ok\n"},
        {"greeting": b"ok\n", "echoes": True},
        {"greeting": b"ok\n" * 100_000},
    ],
    ids=["silent", "hangs up", "web server", "half an ok", "only ok", "echo", "flood"],
)
async def test_something_else_on_the_port(homes, autojump_clock, program):
    replace_relay(homes, **program)
    assert (await complaint(homes)).startswith("Something other than a working relay answers at")


async def test_a_guest_gives_up_on_a_crowd_in_the_end(homes, autojump_clock, nursery):
    nursery.start_soon(stall, homes, Side.WAITER)
    homes.add_relay()
    text = await complaint(homes, within=50)
    assert text.startswith("No table is waiting") and "Others keep getting in the way" in text


async def test_a_guest_outlasts_a_crowd(homes, autojump_clock, nursery):
    async def crowd_and_then_host():
        with trio.move_on_after(25):
            await stall(homes, Side.WAITER)
        await homes.host(2)

    nursery.start_soon(crowd_and_then_host)
    assert (await homes.join("Bob")).node.view()


async def test_a_guest_who_is_early_gets_in_when_the_host_arrives(homes, autojump_clock, nursery):
    async def host_late():
        await trio.sleep(7)
        await homes.host(2)

    nursery.start_soon(host_late)
    bob = await homes.join("Bob")
    waits = [r for r in homes.relay.requests if r.token == DOOR.token and r.side is Side.WAITER]
    assert bob.machine.host not in [request.host for request in waits]
