"""People who come to a keyboard, or leave it, while its peer is in the lobby."""

import pytest

from p2pludo.protocol.commands import Bring, Kick, PickColour, Ready, Rematch
from tests.simulation.scenes import complaint, table
from tests.simulation.world import World


def seats(world):
    world.run(2)
    (found,) = {
        tuple((seat.name, seat.key and world.by_key[seat.key].name) for seat in view.seats)
        for view in (peer.node.view() for peer in world)
    }
    return dict(found)


def test_people_come_and_go_at_the_host_and_at_a_guest():
    ann, ben = world = World(2).seated()
    ann.do(Bring("Oma"))
    ben.do(Bring("Kid"))
    ben.do(Bring("Pal"))
    assert seats(world) == {"A": "A", "B": "B", "Oma": "A", "Kid": "B", "Pal": "B"}
    ben.do(PickColour(5, "Pal"))
    ben.do(Kick("B"))
    ann.do(Kick("Oma"))
    assert seats(world) == {"A": "A", "Kid": "B", "Pal": "B"}
    assert ben.node.people == ("Kid", "Pal")
    world.begin()
    assert ben.state.names([ben.key]) == ("Kid", "Pal") and not ben.table.view().free_seats


@pytest.mark.parametrize(("name", "why"), [("a", "is taken"), ("Botho", "is taken"), ("Z", "full")])
def test_who_cannot_be_seated_is_refused_at_once(name, why):
    _, ben = World(2, bots=["easy"], size=3).seated()
    assert why in complaint(ben, Bring(name)) and ben.node.people == ("B",)


def test_of_two_who_want_the_last_seat_one_waits_and_nobody_is_thrown_out():
    ann, ben, cem = world = World(3, size=4).seated()
    ben.do(Bring("Kid"))
    cem.do(Bring("Pal"))
    assert list(seats(world)) == ["A", "B", "C", "Kid"] and not cem.stopped
    ben.do(Kick("Kid"))
    assert list(seats(world)) == ["A", "B", "C", "Pal"]
    assert "cannot remove yourself" in complaint(ann, Kick("A"))


def test_a_bot_makes_room_at_a_rematch():
    ann, ben = world = World(2, bots=["easy"], pace=0).begin()
    assert "under way" in complaint(ben, Bring("Kid"))
    world.finish()
    ben.do(Bring("Kid"))
    world.run(2)
    game = ann.state.id
    ann.do(Rematch())
    ben.do(Ready())
    world.until(lambda: ann.state.id != game)
    assert sorted(seat.name for seat in ann.state.charter.seats) == ["A", "B", "Kid"]


def test_a_bot_that_made_room_at_a_rematch_is_back_when_that_person_is_removed():
    (ann,) = world = table(1, bots=["hard"])
    world.finish()
    world.run(1)
    ann.do(Bring("Kid"))
    assert [seat.name for seat in ann.node.room.plan.seats] == ["A", "Kid"]
    ann.do(Kick("Kid"))
    assert ann.node.room.plan.seats == ann.state.charter.seats
