"""What a node leaves unsent on a link through a relay."""

import pytest

from p2pludo.protocol.commands import Ready
from p2pludo.protocol.wire.claims import Pulse
from p2pludo.protocol.wire.messages import Ping, Said
from tests.simulation.world import World


def pulses_in_answer(peer, asker, status):
    peer.node.receive(peer.node.context.clock._reading, asker.key, status)
    said = [e.message.statement for e in peer.node.take_effects() if isinstance(e.message, Said)]
    return [s for s in said if isinstance(s.claim, Pulse) and s.author == peer.key]


@pytest.mark.parametrize(
    ("relayed", "behind", "has_news", "is_sent"),
    [
        (True, 1, False, False),
        (True, 2, False, True),
        (True, 1, True, True),
        (False, 1, False, True),
    ],
)
def test_only_one_pulse_that_says_nothing_new_is_left_out(relayed, behind, has_news, is_sent):
    a, b = world = World(2).seated()
    if relayed:
        world.relay_all_links()
    world.run(5)
    status, serial = a.node.room.status(), a.node.room.gossip.pulse_of(a.key).serial
    if has_news:
        a.do(Ready())
    world.until(lambda: a.node.room.gossip.pulse_of(a.key).serial == serial + behind)
    assert bool(pulses_in_answer(a, b, status)) == is_sent


@pytest.mark.parametrize(("relayed", "pings"), [(False, 30), (True, 6)])
def test_pings_in_a_minute(relayed, pings):
    a, _ = world = World(2).seated()
    if relayed:
        world.relay_all_links()
    sent, send = [], world.send
    world.send = lambda *message: (sent.append(message), send(*message))
    world.run(60)
    count = sum(sender is a and isinstance(message, Ping) for sender, _, message in sent)
    assert pings - 1 <= count <= pings
