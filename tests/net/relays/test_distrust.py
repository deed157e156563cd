"""Neither a relay nor a stranger at the door is trusted."""

import random
from itertools import permutations

import pytest
import trio

from p2pludo.net.relays.doors import Door
from p2pludo.net.relays.transit import Side
from p2pludo.protocol.commands import Say
from p2pludo.protocol.events import Away, Rolled
from tests.net.relays.homes import DOOR, are_linked, door_of, link
from tests.net.relays.strangers import guess, pose_as_host, stall
from tests.net.wires import hears, seen, until

pytestmark = pytest.mark.slow

LIES = {
    "alters": lambda data: data[:-1] + bytes([data[-1] ^ 1]),
    "stalls": lambda data: b"",
    "floods": lambda data: random.randbytes(200_000),
    "repeats": lambda data: data * 2,
    "cuts short": lambda data: data[:-1],
}


@pytest.mark.parametrize("lie", LIES)
async def test_a_relay_that_turns_bad_costs_only_its_links(homes, autojump_clock, lie):
    good = homes.add_relay()
    peers = await homes.table(3, autoplay="easy")
    await until(lambda: seen(peers[0], Rolled))
    homes.relay.alter = LIES[lie]
    await trio.sleep(12)
    assert {link(a, b).relay for a, b in permutations(peers, 2)} == {good.address}
    assert not any(seen(peer, Away) for peer in peers)
    await hears(await homes.join(None), peers[0])


async def test_a_relay_that_spoils_only_finished_links_is_not_chosen_again(homes, autojump_clock):
    good = homes.add_relay()
    homes.relay.alter = lambda data: b"" if len(data) > 150 else data
    ann = await homes.host(3)
    bob = await homes.join("Bob")
    assert link(bob, ann).relay == good.address
    good.kill()
    good.start()
    await trio.sleep(25)
    kept = link(bob, ann)
    await trio.sleep(20)
    assert link(bob, ann) is kept and kept.relay == good.address


async def test_a_crossed_call_does_not_cost_the_link_to_whoever_answers(homes, autojump_clock):
    ann, bob, cy = await homes.table(3, autoplay="easy", pace=30)
    await trio.sleep(6)
    before = link(ann, bob), link(bob, ann)
    absent, other = door_of(cy).token, door_of(bob).token
    homes.relay.route = lambda token, side: other if token == absent else token
    homes.wires.unplug(cy.machine.host)
    await trio.sleep(20)
    assert [request for request in homes.relay.requests[-9:] if request.token == absent]
    assert (link(ann, bob), link(bob, ann)) == before


def test_a_door_that_another_player_signs_is_another_door():
    assert Door.of_player(b"a" * 32, "0" * 32).token != Door.of_player(b"b" * 32, "0" * 32).token


async def test_a_relay_sees_no_text_and_nothing_that_depends_on_the_code(homes, autojump_clock):
    carried = bytearray()
    homes.relay.alter = lambda data: carried.extend(data) or data
    ann = await homes.host(3, code="apple-zebra-wolf-tulip")
    bob = await homes.join("Bobby Tables", code="apple-zebra-wolf-tulip")
    bob.command(Say("a private word"))
    await hears(ann, bob)
    await trio.sleep(2)
    assert not any(text in carried for text in (b"Tables", b"private", b"apple", bob.key))
    tokens = [request.token for request in homes.relay.requests]
    checks = set(tokens) - {DOOR.token, door_of(ann).token, door_of(bob).token}
    assert DOOR.token in tokens and [tokens.count(token) for token in checks] == [2, 2]


async def test_guessers_are_slowed_and_keep_nobody_out(homes, autojump_clock, nursery):
    ann, guesses = await homes.host(3), []
    for _ in range(3):
        nursery.start_soon(guess, homes, guesses)
    await trio.sleep(25)
    assert 10 < len(guesses) <= 16 + 25
    bob = await homes.join("Bob")

    await trio.sleep(6)
    ann.network.mesh.drop(bob.key)  # their own doors are not slowed by the guesses at the table's
    await until(lambda: not link(bob, ann), 1)
    await until(lambda: are_linked([ann, bob]), 2.5)


@pytest.mark.parametrize("side", Side)
async def test_a_guest_gets_past_someone_who_stalls_at_the_door(
    homes, autojump_clock, nursery, side
):
    ann = await homes.host(3)
    nursery.start_soon(stall, homes, side)
    await trio.sleep(20)
    await hears(ann, await homes.join("Bob"))


async def test_a_stranger_who_poses_as_the_host_does_not_make_the_code_wrong(homes, autojump_clock):
    async def pose_twice_and_then_let_the_host_come():
        await pose_as_host(homes, times=2)
        await homes.host(2)

    homes.wires.nursery.start_soon(pose_twice_and_then_let_the_host_come)
    assert (await homes.join("Bob")).node.view()
