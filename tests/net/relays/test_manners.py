"""A relay may be a donated machine, so there are bounds on what a peer asks of it."""

from itertools import pairwise

import pytest
import trio

from p2pludo.net.address import Address
from p2pludo.net.link import handshake
from p2pludo.net.relays.doors import Door
from p2pludo.net.relays.news import RelayLost
from p2pludo.net.relays.transit import Relay, Side
from p2pludo.problem import Problem
from p2pludo.protocol.events import Rolled
from p2pludo.protocol.wire.messages import Refusal
from tests.net.relays.homes import DOOR, are_linked, door_of, link
from tests.net.relays.strangers import stall
from tests.net.wires import CODE, Machine, hears, identity, machine, seen, until

pytestmark = pytest.mark.slow


def calls(relay, peer, since):
    own = [request for request in relay.requests if request.host == peer.machine.host]
    return [request.time for request in own if request.side is Side.CALLER and request.time > since]


async def test_forty_minutes_of_a_four_player_game_are_at_most_five_megabytes(
    homes, autojump_clock
):
    """At four seconds a roll, which leaves a family time to think, that is a game of 600 rolls."""
    ann, *_ = await homes.table(4, autoplay="easy", pace=4)
    await trio.sleep(5 * 60)
    assert len(seen(ann, Rolled)) > 70 and 8 * homes.relay.copied <= 5_000_000


async def test_an_eleventh_connection_waits_for_room(homes, autojump_clock, nursery):
    machine.set(Machine("192.0.2.1"))
    relay = Relay(homes.relay.address, homes.wires.connect)
    for _ in range(11):
        nursery.start_soon(relay.meet, Door.of_table("a"), Side.WAITER)
    await trio.sleep(5)
    assert homes.relay.most_held == {"192.0.2.1": 10}


async def test_spectators_and_stallers_leave_room_for_all_six_players(
    homes, autojump_clock, nursery
):
    peers = await homes.table(6, autoplay="easy", pace=30)
    for _ in range(6):
        await homes.join(None)
    for _ in range(20):
        nursery.start_soon(stall, homes)
    await trio.sleep(10)
    homes.wires.move(peers[0], homes.address())
    await trio.sleep(5)
    await until(lambda: are_linked(peers), 10)
    assert max(homes.relay.most_held[peer.machine.host] for peer in peers) <= 10


async def test_stallers_at_the_door_hold_only_the_places_for_visitors(
    homes, autojump_clock, nursery
):
    ann = await homes.host(2)
    await homes.join(None)
    for _ in range(10):
        nursery.start_soon(stall, homes)
    await trio.sleep(20)
    assert homes.relay.most_held[ann.machine.host] == 1 + 4


async def test_each_player_serves_two_spectators_and_the_next_is_told_so(homes, autojump_clock):
    ann = await homes.host(2)
    for _ in range(2):
        await homes.join(None)
    with pytest.raises(Problem, match="no room for another spectator"):
        await homes.join(None)
    await hears(ann, await homes.join("Bob"))
    await trio.sleep(2)
    assert await homes.join(None)  # Bob has room


async def test_a_call_to_an_absent_player_simply_stays_open(homes, autojump_clock):
    ann, bob = await homes.table(2, autoplay="easy", pace=30)
    homes.wires.unplug(bob.machine.host)
    gone = trio.current_time()
    await trio.sleep(5 * 60)
    assert 4 <= len(calls(homes.relay, ann, since=gone + 30)) <= 5


async def test_calls_that_fail_at_once_are_ten_seconds_apart_after_a_minute(homes, autojump_clock):
    ann, bob = await homes.table(2, autoplay="easy", pace=30)
    homes.wires.unplug(bob.machine.host)
    gone = trio.current_time()
    homes.relay.hangs_up_on = lambda token, side: token == door_of(bob).token
    await trio.sleep(3 * 60)
    assert len(calls(homes.relay, ann, since=gone)) < 60
    late = calls(homes.relay, ann, since=gone + 60)
    assert len(late) > 8 and min(b - a for a, b in pairwise(late)) > 9.999


async def test_a_player_who_always_hangs_up_counts_as_absent(homes, autojump_clock):
    ann, bob = await homes.table(2, autoplay="easy", pace=30)
    await until(lambda: bob.node.table)
    bob.node.link_up = lambda now, key, relayed: bob.node.context.refuse(key, Refusal("running"))
    bob.network.mesh.drop(ann.key)
    await trio.sleep(70)
    since = trio.current_time()
    await trio.sleep(60)
    assert 3 <= len(calls(homes.relay, ann, since)) <= 6


async def test_a_relay_that_is_down_is_tried_every_ten_seconds_after_a_minute(
    homes, autojump_clock
):
    homes.relay.kill()
    await homes.host(2)
    await trio.sleep(65)
    before = len(homes.wires.calls)
    await trio.sleep(100)
    assert before < 35 and len(homes.wires.calls) - before == 10


async def test_a_door_that_is_always_displaced_reopens_once_a_second(homes, autojump_clock):
    await homes.host(2)
    await trio.sleep(3)
    homes.relay.hangs_up_on = lambda token, side: token == DOOR.token
    await trio.sleep(90)
    before = len(homes.relay.requests)
    await trio.sleep(30)
    assert len(homes.relay.requests) - before in (30, 31)  # its own door may be renewed meanwhile


async def test_a_relay_that_begins_to_hang_up_on_everyone_counts_as_down(homes, autojump_clock):
    ann = await homes.host(2)
    await trio.sleep(3)
    homes.relay.hangs_up_on = lambda token, side: True
    await until(lambda: seen(ann, RelayLost), 75)
    await trio.sleep(60)
    before = len(homes.wires.calls)
    await trio.sleep(100)
    assert len(homes.wires.calls) - before == 2 * 10  # a check takes two connections


async def test_a_spectator_who_is_refused_later_on_keeps_asking(homes, autojump_clock):
    ann = await homes.host(4)
    first, _ = [await homes.join(None) for _ in range(2)]
    bob = await homes.join("Bob")
    await trio.sleep(2)
    third = await homes.join(None)
    await trio.sleep(2)
    homes.wires.unplug(bob.machine.host)
    await trio.sleep(20)  # only Ann is left to ask, and she is full
    homes.wires.unplug(first.machine.host)
    await until(lambda: third.node.players == (ann.key,))


async def test_callers_who_never_ask_for_a_seat_get_three_links(homes, autojump_clock):
    ann = await homes.host(2)
    machine.set(Machine("198.51.100.1"))
    relay = Relay(homes.relay.address, homes.wires.connect)
    for _ in range(4):
        await handshake.dial(await relay.meet(DOOR, Side.CALLER), identity(), CODE)
    await trio.sleep(0.5)
    assert len(ann.network.mesh.connections) == 3


async def test_a_relayed_player_is_dialled_directly_only_now_and_then(homes, autojump_clock):
    ann, bob = await homes.table(2, seats=3)
    homes.wires.closed.add(bob.machine.host)
    await trio.sleep(60)
    assert link(ann, bob).relay
    assert 4 <= homes.wires.calls.count((ann.machine.host, Address(bob.machine.host))) <= 7
