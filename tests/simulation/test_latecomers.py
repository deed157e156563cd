"""`sit`: whoever comes late, or has lost their seat to a bot, asks for a bot's seat."""

from dataclasses import replace

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Answer, Kick, Pick, Quit, Rematch, Resign, Say, Sit, Takeover
from p2pludo.protocol.wire.claims import Endorsement, Handover, Leave, Pass
from p2pludo.protocol.wire.messages import Said
from p2pludo.protocol.wire.statement import Statement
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


def test_sit_works_from_the_moment_at_which_a_screen_offers_it():
    a, _ = world = table(2, bots=["normal"])
    world.run(10)
    z = world.add("Z")
    world.until(lambda: z.table and z.table.view().free_seats, 10)
    z.do(Sit())
    world.until(lambda: a.saw(events.Asked, player="Z"), 2)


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
    assert not a.saw(events.Spectating) and members(a) == [a, b, c] and not a.state.replaced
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


def test_what_a_newcomer_signs_for_a_head_from_before_they_sat_is_a_proof():
    a, b = world = table(2, bots=["normal"])
    z = welcome(world, arrive(world))
    z.honest = False
    world.send(z, a, Said(Statement.sign(z.identity, a.state.id, 0, a.state.id, Pass())))
    world.until(lambda: b.saw(events.Removed, player="Z", reason="cheated"), 10)


@pytest.mark.parametrize("survivor", [0, -1])
def test_a_latecomer_can_sit_at_a_table_that_went_on_unwitnessed(survivor):
    world = table(1, bots=["normal"] * 2)
    welcome(world, arrive(world, "Y"))
    stays, goes = world.peers[survivor], world.peers[survivor + 1]
    goes.crash()
    world.run(12)
    stays.do(Kick(goes.name, to_bot=True))
    stays.do(Answer(yes=True))
    z = welcome(world, arrive(world))
    world.finish(stays, z)
    assert z.state.unwitnessed


def test_whoever_catches_up_keeps_their_links_though_a_newcomer_has_signed(whole_game):
    a, b = world = table(2, bots=["normal"] * 2, pace=0.1)
    world.until(lambda: a.state.length > 100)
    welcome(world, arrive(world, "Y"))
    b.crash()
    world.until(lambda: b not in present(a))
    arrive(world)
    assert not [text for _, text in world.transcript if "bad message" in text]


def test_a_yes_that_was_being_typed_does_not_answer_the_next_question():
    (a,) = world = table(1, bots=["normal"] * 2)
    y, z = arrive(world, "Y"), arrive(world)
    for peer in y, z:
        peer.do(Sit())
        world.run(1)
    y.do(Quit())
    world.run(1)
    assert complaint(a, Answer(yes=True)) == "There is no question to answer."
    world.until(lambda: a.saw(events.Asked, player="Z"), 4)


def test_a_second_newcomer_waits_for_the_next_move_however_long_that_takes():
    (a,) = world = table(1, bots=["normal"] * 2)
    stop_at_choice(world, a)
    y, z = welcome(world, arrive(world, "Y")), arrive(world)
    z.do(Sit())
    world.run(100)
    assert all(peer.saw(events.Agreed, player="Z") for peer in world)
    a.do(Pick(1))
    world.until(lambda: members(a) == [a, y, z], 10)


def test_nobody_is_seated_whose_program_has_died():
    (a,) = world = table(1, bots=["normal"])
    stop_at_choice(world, a)
    z = arrive(world)
    z.do(Sit())
    world.run(12)
    assert a.table.view().question
    z.crash()
    world.run(11)
    assert complaint(a, Answer(yes=True)) and a.saw(events.Declined, reason="withdrawn")


def test_a_bot_that_made_room_at_a_rematch_is_back_when_that_person_leaves():
    (a,) = world = table(1, bots=["hard"])
    z = arrive(world)
    world.finish()
    world.until(lambda: z.node.room.is_seated, 5)
    z.do(Quit())
    world.run(2)
    assert a.node.room.plan.seats == a.state.charter.seats


def test_someone_who_returns_with_a_new_key_is_offered_the_seat_with_their_name():
    a, b, c = world = table(3, bots=["normal"])
    for peer in a, b:
        peer.do(Kick("C", to_bot=True))
    world.until(lambda: members(a) == [a, b], 10)
    c.crash()
    welcome(world, arrive(world, "c"))
    assert a.saw(events.Seated, player="c", replaces="C", is_back=False)


def test_a_latecomer_is_told_when_a_seat_comes_free():
    a, b = world = table(2)
    b.do(Kick("B", to_bot=True))
    world.until(lambda: a.saw(events.Removed), 10)
    z = arrive(world)
    b.do(Quit())
    world.until(lambda: len(z.saw(events.SeatOffered)) == 2, 10)
    assert [offer.seats for offer in z.saw(events.SeatOffered)] == [(), ("B",)]


def test_a_copy_with_a_false_signature_does_not_hide_a_request():
    a, _ = world = table(2, bots=["normal"])
    z = arrive(world)
    real = a.node.gallery.sits

    def with_copies():
        return [*real(), *(replace(sit, signature=bytes(64), _authentic=None) for sit in real())]

    a.table._membership._motions._gallery = with_copies
    z.do(Sit())
    world.until(lambda: a.saw(events.Asked, player="Z"), 5)
