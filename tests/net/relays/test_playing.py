"""What works over direct links works through relays."""

import math
from itertools import permutations

import pytest
import trio

from p2pludo.net.address import Address
from p2pludo.net.relays.calling import call
from p2pludo.net.relays.news import RelayBack, RelayLost
from p2pludo.protocol.commands import Rematch
from p2pludo.protocol.events import Away, Over, Rolled, Started
from p2pludo.ui.reports import overview
from tests.net.relays.homes import are_linked, door_of, link
from tests.net.wires import hears, seen, until
from tests.simulation.shortcuts import shortcuts


def who(peer):
    now = peer.look()
    return "\n".join(overview.who(now.view, now.routes()))


async def longest_pause(peer, seconds):
    """Between two rolls, in the time to come."""
    times = [trio.current_time()]
    peer.subscribe(lambda event: isinstance(event, Rolled) and times.append(trio.current_time()))
    await trio.sleep(seconds)
    return max(b - a for a, b in zip(times, [*times[1:], trio.current_time()], strict=True))


@pytest.mark.slow
async def test_six_homes_play_to_the_end_and_then_again(homes, autojump_clock):
    with shortcuts():
        peers = await homes.table(6, autoplay="easy", pace=0.1)
        assert who(peers[1]).count("relayed") == 5
        await until(lambda: all(seen(peer, Over) for peer in peers), 3000)
        for peer in peers:
            peer.command(Rematch())
        await until(lambda: all(len(seen(peer, Started)) == 2 for peer in peers))
    assert len({seen(peer, Over)[0].head for peer in peers}) == 1


async def test_the_invitation_outlives_the_host(homes, autojump_clock):
    ann, bob = await homes.table(2, seats=4)
    homes.wires.unplug(ann.machine.host)
    cy = await homes.join("Cy")
    assert cy.node.view().host == bob.key


async def test_guests_do_not_need_the_host(homes, autojump_clock):
    ann, bob, cy = await homes.table(3, autoplay="easy")
    homes.wires.unplug(ann.machine.host)
    await until(lambda: seen(bob, Away))
    assert await longest_pause(cy, 10) < 2


async def test_a_direct_link_replaces_a_relayed_one_and_the_relay_stands_by(homes, autojump_clock):
    ann, bob = await homes.table(2, seats=3)
    homes.wires.behind_nat.remove(ann.machine.host)
    await until(lambda: link(ann, bob).relay is None and link(bob, ann).relay is None, 20)
    assert "direct" in who(bob)
    await trio.sleep(2)
    direct, asked = link(bob, ann), len(homes.relay.requests)
    await trio.sleep(20)
    assert link(bob, ann) is direct and len(homes.relay.requests) == asked

    homes.wires.behind_nat.add(ann.machine.host)
    direct.stream.severed = link(ann, bob).stream.severed = True
    await until(lambda: "relayed" in who(bob), 10)
    await hears(ann, bob, seconds=1)


async def test_peers_that_can_dial_each_other_end_up_with_no_relayed_link(homes, autojump_clock):
    homes.wires.behind_nat = set()
    homes.address = iter(["192.0.2.1", "192.0.2.2", "192.0.2.3"]).__next__
    peers = await homes.table(3, seats=4)
    await trio.sleep(4)
    assert [link(a, b).relay for a, b in permutations(peers, 2)] == [None] * 6


@pytest.mark.parametrize("how", ["killed", "unplugged"])
async def test_losing_one_of_two_relays_costs_under_ten_seconds(homes, autojump_clock, how):
    homes.add_relay()
    peers = await homes.table(4, autoplay="easy", pace=0.2)
    await until(lambda: seen(peers[0], Rolled))
    busier = max(homes.relays, key=lambda relay: relay.copied)
    busier.kill() if how == "killed" else homes.wires.unplug(busier.address.host)
    assert await longest_pause(peers[0], 15) < 9
    assert are_linked(peers) and not any(seen(peer, Away) for peer in peers)


async def test_people_hear_once_that_a_relay_is_lost_and_that_it_is_back(homes, autojump_clock):
    second = homes.add_relay()
    ann, bob = await homes.table(2, autoplay="easy", pace=30)
    for relay in homes.relays:
        relay.kill()
        await trio.sleep(45)
    lost = [(news.relay, news.was_last) for news in seen(ann, RelayLost)]
    assert lost == [(homes.relay.address, False), (second.address, True)]
    second.start()
    await hears(ann, bob, seconds=15)
    await until(lambda: seen(ann, RelayBack) == [RelayBack(second.address)], 10)


@pytest.mark.parametrize("order", [min, max])
async def test_a_player_with_a_new_address_is_back_within_ten_seconds(homes, autojump_clock, order):
    peers = await homes.table(2, autoplay="easy", pace=30)
    await until(lambda: all(seen(peer, Started) for peer in peers))
    moved = order(peers, key=lambda peer: peer.key)
    homes.wires.move(moved, homes.address())
    await hears(*peers, seconds=10)


async def test_a_spectator_keeps_one_link_and_finds_another_player(homes, autojump_clock):
    peers = await homes.table(3, autoplay="easy")
    await until(lambda: seen(peers[0], Rolled))
    spectator = await homes.join(None)
    await trio.sleep(5)
    (gone,) = [peer for peer in peers if link(spectator, peer)]
    homes.wires.unplug(gone.machine.host)
    await until(lambda: len(seen(spectator, Rolled)) > len(seen(gone, Rolled)) + 3)
    assert len(spectator.network.mesh.connections) == 1


async def test_a_peer_without_relays_contacts_none_and_is_forwarded_to(homes, autojump_clock):
    ann, bob = await homes.table(2, seats=4)
    homes.wires.behind_nat.remove(ann.machine.host)
    cy = await homes.wires.join(homes.address(), "Cy", through=ann)
    await hears(bob, cy)
    await trio.sleep(15)
    assert (cy.machine.host, homes.relay.address) not in homes.wires.calls
    assert "forwarded" in who(cy)


async def test_a_peer_signs_four_addresses_at_most_and_its_door_beside_them(homes, autojump_clock):
    ann = await homes.host(2)
    ann.network.advertised += [Address("example.org", port) for port in range(1, 6)]
    assert len(ann.network.own_addresses()) == 4 and ann.network.own_door()


async def test_a_lobby_comes_together_again_after_a_long_outage(homes, autojump_clock):
    peers = await homes.table(4, seats=5)
    homes.relay.kill()
    await until(lambda: all(peer.node.players == (peer.key,) for peer in peers))
    await trio.sleep(60)
    homes.relay.start()
    await until(lambda: all(len(peer.node.players) == 4 for peer in peers), 40)
    assert len({peer.node.view().host for peer in peers}) == 1


async def test_guests_find_the_one_relay_that_they_share(homes, autojump_clock):
    first, second, shared = (r.address for r in (homes.relay, homes.add_relay(), homes.add_relay()))
    await homes.host(4)
    bob = await homes.join("Bob", relays=[first, shared])
    cy = await homes.join("Cy", relays=[second, shared])
    await until(lambda: are_linked([bob, cy]), 6)


async def test_people_hear_that_their_only_relay_is_stuck(homes, autojump_clock):
    ann, _ = await homes.table(2, autoplay="easy")
    await trio.sleep(3)
    homes.relay.alter = lambda data: b""
    await until(lambda: seen(ann, RelayLost), 12)


async def test_a_spectator_who_has_learnt_no_door_returns_by_the_tables(homes, autojump_clock):
    ann, _ = await homes.table(2, autoplay="easy")
    await until(lambda: seen(ann, Rolled))
    spectator = await homes.join(None)
    homes.relay.kill()
    await trio.sleep(3)
    assert list(spectator.network.access().doors) == [spectator.key.hex()]
    homes.relay.start()
    await until(lambda: len(seen(spectator, Rolled)) > 5)


async def test_a_call_may_be_given_up_in_the_moment_that_it_succeeds(homes, autojump_clock):
    ann, bob = await homes.table(2, autoplay="easy", pace=30)
    given_up = []
    for peer in (ann, bob):

        async def dial_and_give_up(*arguments, dial=peer.network.mesh.dial_over, own=peer.network):
            given_up.append(await dial(*arguments))
            own.relaying.update(homes.wires.nursery, own._doors, [], is_seated=True)
            return given_up[-1]

        peer.network.mesh.dial_over = dial_and_give_up
    await until(lambda: seen(bob, Started))
    ann.network.mesh.drop(bob.key)
    await until(lambda: given_up)
    await hears(ann, bob)


async def test_of_two_links_that_open_together_the_direct_one_stays(homes, autojump_clock):
    ann, bob = await homes.table(2, seats=3)
    await trio.sleep(6)
    homes.wires.behind_nat.remove(ann.machine.host)
    await homes.wires.dial(bob, ann)
    homes.wires.behind_nat.add(ann.machine.host)
    await call(bob.network.mesh, bob.network.relaying.relays[0], door_of(ann), math.inf)
    await trio.sleep(1)
    assert link(ann, bob).relay is None and link(bob, ann).relay is None
