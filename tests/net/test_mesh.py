"""Whole peers on a network in memory. All times here are the mock clock's."""

from contextlib import suppress
from itertools import permutations

import pytest
import trio

from p2pludo.net.address import Address
from p2pludo.net.link import limits
from p2pludo.net.link.link import BROKEN
from p2pludo.net.mesh import SHUNNED_FOR
from p2pludo.protocol.events import Over, Rolled
from p2pludo.protocol.node import MAX_UNSEATED
from p2pludo.protocol.wire.codec import MAX_BYTES, decode, encode
from p2pludo.protocol.wire.messages import Message, Ping, Refusal
from p2pludo.store.games import logfile
from tests.net.wires import hears, identity, seen, until

ANN, BOB, CY, ELSEWHERE = (f"192.0.2.{number}" for number in (1, 2, 3, 99))
PING = encode(Ping(1, is_echo=False))


def links(peer):
    return dict(peer.network.mesh.connections)


async def table(wires, **options):
    """Cy joins through Bob, who is not the host."""
    ann = await wires.host(ANN, "Ann", seats=3, **options)
    bob = await wires.join(BOB, "Bob", through=ann, **options)
    return ann, bob, await wires.join(CY, "Cy", through=bob, **options)


async def meshed(peers):
    await until(lambda: all(other.key in links(peer) for peer, other in permutations(peers, 2)))
    await trio.sleep(2)  # calls that crossed are settled by now


async def is_closed(link):
    with trio.move_on_after(3) as patience, suppress(*BROKEN):
        while True:
            await link.receive()
    return not patience.cancelled_caught


async def test_peers_form_a_mesh_and_then_dial_no_more(wires, autojump_clock):
    peers = await table(wires)
    await meshed(peers)
    before = len(wires.calls), list(map(links, peers))
    await trio.sleep(30)
    assert (len(wires.calls), list(map(links, peers))) == before


async def test_calls_that_cross_leave_one_link(wires, autojump_clock):
    ann, bob = await wires.start(ANN, "Ann"), await wires.start(BOB, "Bob")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(wires.dial, ann, bob)
        nursery.start_soon(wires.dial, bob, ann)
    await meshed([ann, bob])
    assert links(ann)[bob.key].dialled != links(bob)[ann.key].dialled


async def test_players_who_cannot_call_each_other_talk_through_a_third(wires, autojump_clock):
    wires.blocked = {(ANN, CY), (CY, ANN)}
    ann, bob, cy = await table(wires)
    await hears(ann, cy)
    await until(lambda: ann.node.view().hub == bob.key)
    assert cy.key not in links(ann)


async def test_a_peer_does_not_dial_an_address_that_it_has_itself(wires, autojump_clock):
    ann = await wires.host(ANN, "Ann", seats=3)
    bob = await wires.join(BOB, "Bob", through=ann)
    bob.network.advertised.append(Address(CY))
    wires.blocked = {(BOB, CY), (CY, BOB)}
    await wires.join(CY, "Cy", through=ann)
    await trio.sleep(10)
    assert (CY, Address(BOB)) in wires.calls
    assert (BOB, Address(CY)) not in wires.calls


async def test_a_peer_is_back_within_ten_seconds_from_a_new_address(wires, autojump_clock):
    ann, bob, cy = peers = await table(wires, autoplay="easy")
    await meshed(peers)
    wires.blocked = {(ELSEWHERE, BOB), (BOB, ELSEWHERE)}  # Bob, through whom it came, is no help
    wires.move(cy, ELSEWHERE)
    await hears(bob, cy, seconds=10)
    assert links(ann)[cy.key].link.remote_host == ELSEWHERE


async def test_a_new_link_replaces_one_that_still_looks_open(wires, autojump_clock):
    ann = await wires.host(ANN, "Ann", seats=3)
    bob = await wires.join(BOB, "Bob", through=ann)
    wires.move(bob, ELSEWHERE)
    await wires.dial(bob, ann)
    await hears(ann, bob, seconds=1)


async def test_a_long_partition_heals_within_ten_seconds(wires, autojump_clock):
    ann, _, cy = peers = await table(wires, autoplay="easy", pace=30)
    await meshed(peers)
    wires.unplug(CY)
    await trio.sleep(60)
    assert not links(cy)
    wires.blocked, wires.meshes[CY] = set(), cy.network.mesh
    await hears(ann, cy, seconds=10)


@pytest.mark.parametrize(
    "messages",
    [[b"\xc1"], [encode(["said", 1])], [bytes(MAX_BYTES + 1)], [PING] * limits.BURST],
    ids=["not msgpack", "malformed", "oversized", "flood"],
)
async def test_bad_messages_end_that_link_only(wires, autojump_clock, messages):
    ann = await wires.host(ANN, "Ann", seats=3)
    bob = await wires.join(BOB, "Bob", through=ann)
    before = links(ann)
    link = await wires.intrude(ELSEWHERE, through=ann)
    await link.send(messages)
    assert await is_closed(link)
    assert links(ann) == before
    await hears(ann, bob)


async def test_whoever_flooded_must_wait_before_coming_back(wires, autojump_clock):
    ann, flooder = await wires.host(ANN, "Ann", seats=3), identity()
    link = await wires.intrude(ELSEWHERE, ann, flooder)
    await link.send([PING] * limits.BURST)
    assert await is_closed(link)
    assert await is_closed(await wires.intrude(ELSEWHERE, ann, flooder))
    await trio.sleep(SHUNNED_FOR)
    assert not await is_closed(await wires.intrude(ELSEWHERE, ann, flooder))


@pytest.mark.slow
async def test_neither_the_fastest_game_nor_catching_up_is_a_flood(
    wires, autojump_clock, monkeypatch
):
    """With a tenth of the burst and nothing for time, only the log's growth keeps links alive."""
    monkeypatch.setattr(limits, "BURST", limits.BURST // 10)
    monkeypatch.setattr(limits, "PER_SECOND", 0)
    wires.blocked = {(ANN, CY), (CY, ANN)}
    peers = await table(wires, autoplay="easy", pace=0.01)
    await until(lambda: len(seen(peers[2], Rolled)) > 100)
    late = await wires.join(ELSEWHERE, None, through=peers[2])
    before = list(map(links, [*peers, late]))
    await until(lambda: all(seen(peer, Over) for peer in [*peers, late]))
    assert list(map(links, [*peers, late])) == before
    assert logfile.read(late.log).valid().state.head == peers[0].node.ledger.state.head


async def test_a_full_gallery_does_not_lock_a_returning_player_out(wires, autojump_clock):
    ann = await wires.host(ANN, "Ann", seats=2, autoplay="easy", pace=30)
    bob = await wires.join(BOB, "Bob", through=ann, autoplay="easy", pace=30)
    await until(lambda: bob.node.table)
    gallery = []

    async def keep_watching():
        while True:
            for link in list(gallery):
                await link.send([PING])
            await trio.sleep(2)

    wires.nursery.start_soon(keep_watching)
    for _ in range(MAX_UNSEATED):
        gallery.append(await wires.intrude(CY, through=ann))
    one_more = await wires.intrude(CY, through=ann)
    assert decode(Message, (await one_more.receive())[0]) == Refusal("crowded")

    wires.move(bob, ELSEWHERE)
    await hears(ann, bob, seconds=10)
    assert len(links(ann)) == MAX_UNSEATED + 1


async def test_a_spectator_keeps_one_link_and_finds_another_player(wires, autojump_clock):
    ann, *_ = await table(wires, autoplay="easy")
    await until(lambda: len(seen(ann, Rolled)) > 5)
    spectator = await wires.join(ELSEWHERE, None, through=ann)
    await trio.sleep(5)
    assert list(links(spectator)) == [ann.key]
    wires.unplug(ANN)
    await until(lambda: len(seen(spectator, Rolled)) > len(seen(ann, Rolled)) + 3, seconds=120)
    assert len(links(spectator)) == 1
