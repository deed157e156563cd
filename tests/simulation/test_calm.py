"""Tables that end although a player never plays again."""

from p2pludo.protocol import events
from p2pludo.protocol.commands import Quit, Resign
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Deal
from p2pludo.rules import Rules
from tests.simulation import cheats, starts
from tests.simulation.calm import Calm
from tests.simulation.scenes import present, table
from tests.simulation.shortcuts import shortcuts
from tests.simulation.world import World


def test_a_stand_in_moves_the_barrier_of_a_player_who_is_gone_for_good():
    """The last pieces of B and C have yet to pass A's pair."""
    start = starts.placed((5, 5, 56, 56), (40, 56, 56, 56), (28, 56, 56, 56))
    with shortcuts(start):
        a, b, c = world = World(3, 0, Settings(Rules.preset("ludo"))).begin()
        a.crash()
        world.until(lambda: b.state.game.over or b.state.awaits_return, 3000)
    assert b.saw(events.Moved, player="A") and not b.state.racing_seats(b.key)


def test_the_last_racer_who_drops_out_of_every_draw_and_returns_holds_nobody():
    a, gone, cheat, d, e = world = table(5)
    for peer in (a, d, e):
        peer.do(Resign())
    world.until(lambda: len(a.saw(events.Removed)) == 3)
    gone.crash()
    cheats.corrupt(cheat, Deal, lambda to, share: [])

    def drop_out_and_return():
        if cheat in present(a) and a.state.draw:
            cheat.do(Quit())
            cheat.crash(cleanly=True)
            world.after(1, cheat.start)
        world.after(2, drop_out_and_return)

    drop_out_and_return()
    Calm(world, [cheat], gone).finish()
    assert len(a.saw(events.Away, player="C")) > 1 and not a.state.unwitnessed
