"""`sit`: whoever comes late, or has lost their seat to a bot, asks for a bot's seat."""

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Answer, Kick, Quit, Rematch, Resign, Say, Sit, Takeover
from p2pludo.protocol.wire.claims import Endorsement, Handover, Leave
from p2pludo.protocol.wire.messages import Said
from tests.simulation import cheats
from tests.simulation.scenes import complaint, members, present, stop_at_choice, stop_before, table

pytestmark = pytest.mark.usefixtures("half_a_game")


def arrive(world, name="Z", **preferences):
    peer = world.add(name, **preferences)
    world.until(lambda: peer.saw(events.SeatOffered), 10)
    return peer


def welcome(world, peer, bot=None):
    for each in world:
        each.answers = lambda: True
    before = peer.state.seated_in.get(peer.key)
    peer.do(Sit(bot))
    world.until(lambda: peer.state.seated_in.get(peer.key) != before, 10)
    world.run(5)
    return peer


@pytest.mark.parametrize("players", [1, 2, 3])
def test_a_latecomer_is_offered_a_seat_and_plays_to_the_end(players):
    a, *_ = world = table(players, bots=["easy", "hard"])
    world.run(10)
    z = arrive(world)
    assert z.saw(events.SeatOffered, player="Z", seats=("Botho", "Botilda"))
    welcome(world, z, "botilda")
    assert a.saw(events.Asked, player="Z", seat="Botilda")
    assert all(peer.saw(events.Seated, player="Z", replaces="Botilda") for peer in world)
    assert a.node.spectators() == () and not a.saw(events.Spectating, has_left=True)
    world.finish()
    assert z.saw(events.Choice) and not a.saw(events.Away) and a.state.epoch <= 5
    assert z.key in [seal.author for seal in a.table.ledger.seals] and "Z" in a.state.ranking


def test_they_can_resume_and_become_the_host():
    a, b, c = world = table(3, bots=["normal"])
    z = welcome(world, arrive(world))
    world.run(5)
    z.crash()
    world.until(lambda: z not in present(a))
    z.start()
    world.until(lambda: z in present(a), 10)
    a.crash()
    world.run(4)
    z.do(Takeover())
    world.until(lambda: b.saw(events.NewHost, player="Z"), 20)
    world.finish(b, c, z)


def test_after_a_no_they_watch_and_chat_and_may_ask_again():
    a, b = world = table(2, bots=["normal"])
    z = arrive(world)
    a.answers, b.answers = lambda: True, lambda: False
    z.do(Sit())
    world.until(lambda: z.saw(events.Declined, reason="no", players=("B",)), 3)
    z.do(Say("please"))
    world.run(1)
    assert b.saw(events.Spoke, player="Z", is_spectator=True) and b.node.spectators() == ("Z",)
    assert members(a) == [a, b]
    welcome(world, z)


def test_they_are_told_who_is_away():
    a, b, c = world = table(3, bots=["normal"])
    c.crash()
    world.until(lambda: present(a) == [a, b])
    assert complaint(arrive(world), Sit()).endswith("cannot be asked without C.")


def test_asking_for_a_seat_does_not_stop_the_game():
    a, _ = world = table(2, bots=["normal"])
    z, rolls = arrive(world), a.state.rolls
    z.do(Sit())
    world.until(lambda: z.saw(events.Declined, reason="unanswered", players=("A", "B")), 32)
    assert a.state.rolls > rolls + 10


def test_two_latecomers_come_one_after_the_other_and_a_taken_name_gets_a_number():
    a, b = world = table(2, bots=["normal", "normal"])
    y, z = arrive(world, "Y"), arrive(world, "a")
    for peer in world:
        peer.answers = lambda: True
    y.do(Sit())
    world.run(0.1)
    z.do(Sit())
    world.until(lambda: z in members(a), 15)
    world.run(1)
    assert members(a) == [a, b, y, z] and a.state.name(z.key) == "a2"
    assert complaint(z, Sit()) == "Everyone at this keyboard has had a seat in this game."
    world.finish()


def test_someone_whose_seat_went_to_a_bot_gets_it_back_and_their_old_leave_is_void():
    a, b, c = world = table(3)
    for peer in a, b:
        peer.do(Kick("C", to_bot=True))
    world.until(lambda: c.saw(events.SeatOffered, player="C", seats=("C",)), 10)
    (leave,) = a.table.gossip.pool.all(Leave)
    welcome(world, c)
    world.send(b, a, Said(leave))
    world.run(20)
    assert members(a) == [a, b, c] and not a.state.replaced
    world.finish()


def test_a_member_who_gave_their_seat_to_a_bot_is_the_only_one_to_get_it():
    a, b = world = table(2)
    b.do(Kick("B", to_bot=True))
    world.until(lambda: a.saw(events.Removed, to_bot=True), 10)
    assert complaint(arrive(world), Sit("B")) == "No bot in the race has a seat to give you."
    welcome(world, b)
    world.run(20)
    assert not a.state.replaced


def test_a_proved_cheat_cannot_sit_again():
    a, b, c = world = table(3, bots=["normal"])
    cheats.two_commitments(world, c)
    world.until(lambda: c.saw(events.Removed, reason="cheated"), 120)
    assert c.table.view().free_seats == () and complaint(c, Sit())


def test_until_the_seat_is_settled_a_majority_must_be_one_without_the_newcomer_too():
    a, b = world = table(2, bots=["normal"])
    stop_at_choice(world, b)
    z = welcome(world, arrive(world))
    b.crash()
    world.run(40)
    assert present(a) == [a, b, z] and a.table.view().waiting == ("B",)


@pytest.mark.parametrize("kind", [Handover, Endorsement])
@pytest.mark.parametrize("victim", range(3))
def test_a_crash_in_the_middle_leaves_one_game(victim, kind):
    a, b = world = table(2, bots=["normal"])
    z = arrive(world)
    a.answers = b.answers = lambda: True
    z.do(Sit())
    stop_before(world, b if victim == 2 else world.peers[victim], kind)
    (peer := world.peers[victim]).crash()
    world.heal()
    world.run(3)
    peer.start()
    world.finish()


def test_a_newcomer_who_resigns_and_leaves_is_gone():
    a, b = world = table(2, bots=["normal"])
    z = welcome(world, arrive(world))
    z.do(Resign())
    z.do(Quit())
    world.until(lambda: members(a) == [a, b], 20)
    world.finish(a, b)


def test_at_a_rematch_whoever_waits_comes_before_the_bots():
    a, b = world = table(2, bots=["easy", "hard"])
    z = arrive(world)
    world.finish()
    first = a.state
    world.run(1)
    for peer in world:
        peer.do(Rematch())
    world.until(lambda: all(peer.state.id != first.id for peer in world), 10)
    seats = [(seat.name, seat.colour) for seat in first.charter.seats]
    assert [(seat.name, seat.colour) for seat in z.state.charter.seats] == [
        ("Z" if name == "Botilda" else name, colour) for name, colour in seats
    ]
    assert not b.node.spectators()


def test_a_table_without_bots_turns_a_latecomer_away():
    world = table(2)
    z = world.add("Z")
    world.until(lambda: z.stopped, 5)
    assert "already running" in str(z.stopped)


def test_a_stranger_cannot_pester_the_table_with_new_keys():
    (a,) = world = table(1, bots=["normal"])
    stop_at_choice(world, a)
    for number in range(10):
        z = arrive(world, f"Z{number}")
        z.do(Sit())
        world.run(2)
        a.do(Answer(yes=False))
        world.run(1)
        z.do(Quit())
        z.crash(cleanly=True)
    assert len(a.saw(events.Asked)) == 7


def test_whoever_asked_for_a_seat_that_another_gets_is_told():
    (a,) = world = table(1, bots=["normal", "normal"])
    y, z = arrive(world, "Y"), arrive(world)
    y.do(Sit("Botho"))
    world.run(2)
    z.do(Sit("Botho"))
    a.do(Answer(yes=True))
    world.until(lambda: z.saw(events.Declined, reason="withdrawn"), 5)
    assert members(a) == [a, y]


def test_a_host_whose_backup_is_from_before_the_newcomer_does_not_play_on_alone():
    (a,) = world = table(1, bots=["normal"])
    backup = list(a.synced)
    z = welcome(world, arrive(world))
    a.crash()
    a.restore(backup)
    world.isolate(a)
    a.start()
    world.run(5)
    world.heal()
    world.finish()
    assert members(a) == [a, z]
