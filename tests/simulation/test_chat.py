"""Nobody can bury the table in chat."""

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Say
from p2pludo.protocol.wire.claims import Chat
from tests.simulation.scenes import table
from tests.simulation.world import World


@pytest.mark.parametrize("is_playing", [False, True])
def test_a_flood_reaches_the_others_at_the_stated_rate(whole_game, is_playing):
    a, _b, c = world = table(3) if is_playing else World(3)
    world.run(3)
    gossip = c.node.room.gossip
    for _ in range(20):
        for _ in range(40):
            c.call(lambda *_: gossip.spread(gossip.sign(Chat(gossip.next_serial(), "spam"))))
        world.run(1)
    assert 45 <= len(a.saw(events.Spoke)) <= 30 + 20


def test_a_player_is_told_when_to_slow_down_and_loses_nothing_else(whole_game):
    a, b = world = table(2)
    for number in range(21):
        a.do(Say(str(number)))
    world.run(1.5)
    a.do(Say("later"))
    world.run(1)
    assert [said.text for said in b.saw(events.Spoke)] == [*map(str, range(20)), "later"]
    assert ["too much at once" in str(failed.problem) for failed in a.saw(events.Failed)] == [True]
