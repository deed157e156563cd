"""`undo`, at one keyboard and with the others' consent."""

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Answer, Kick, Pick, Resign, Sit, Undo
from p2pludo.protocol.timeouts import ANSWER_TIME, QUESTION_GAP, REFUSAL_MEMORY
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Endorsement, Handover
from p2pludo.rules import Rules
from tests.simulation import cheats
from tests.simulation.scenes import complaint, present, stop_at_choice, stop_before, table
from tests.simulation.world import World, says

pytestmark = pytest.mark.usefixtures("half_a_game")


def after_a_move_of(world, peer, then):
    """`peer` has chosen, and `then` now has a choice. Returns what `peer` was asked."""
    stop_at_choice(world, peer)
    peer.thinks = lambda: None if then is peer else 0.1
    peer.do(Pick(1))
    world.run(0.1)
    stop_at_choice(world, then)
    peer.thinks = lambda: None
    return peer.saw(events.Choice)[-2 if then is peer else -1]


def test_at_one_keyboard_it_is_immediate_and_can_be_repeated():
    world = World(1, 0, Settings(Rules(dice="balanced")), ["normal"] * 3).begin()
    (a,) = world
    world.until(lambda: len(a.saw(events.Choice)) == 4, 900)
    a.thinks = lambda: None
    world.run(0.5)
    rolls = a.state.rolls
    for choice in reversed(a.saw(events.Choice)):
        a.do(Undo())
        assert a.events[-2:] == [events.Undone("A", choice.number, choice.game), choice]
        before = next(p.state for p in a.table.ledger.positions if p.state.rolls == choice.number)
        assert a.state.bags == before.bags and a.state.rolls == rolls
    assert complaint(a, Undo()) == "You have no move to take back."
    a.thinks = lambda: 0.1
    a.do(Pick(1, choice.number))
    world.finish()
    assert [e.number for e in a.saw(events.Rolled)] == list(range(1, a.state.rolls + 1))
    assert a.state.take_backs == 4


def test_the_dice_after_it_are_new():
    (a,) = world = table(1, bots=["normal"])
    stop_at_choice(world, a)
    runs = set()
    for _ in range(12):
        seen = len(a.saw(events.Rolled))
        after_a_move_of(world, a, then=a)
        runs.add(tuple(event.die for event in a.saw(events.Rolled)[seen:]))
        a.do(Undo())
    assert len(runs) > 3


def test_over_a_network_everyone_is_asked_and_the_timer_waits():
    a, b, c = world = table(3, timer=15)
    choice = after_a_move_of(world, a, then=b)
    a.do(Undo())
    world.run(1)
    left = b.table.view().countdown
    assert b.events[-1] == c.events[-1] == events.Asked("A", number=choice.number)
    b.do(Answer(yes=True))
    world.run(20)
    assert b.table.view().countdown == left and not a.saw(events.Undone)
    c.do(Answer(yes=True))
    world.run(1)
    assert all(peer.saw(events.Undone, player="A", number=choice.number) for peer in world)
    assert a.node.choice == choice and b.node.choice is None
    assert a.table.view().countdown > 13 and not any(peer.saw(events.Paused) for peer in world)


@pytest.mark.parametrize(
    ("answer", "reason", "seconds"), [(False, "no", 1), (None, "unanswered", 32)]
)
def test_without_a_yes_the_game_goes_on_as_it_was(answer, reason, seconds):
    a, b, c = world = table(3, timer=15)
    after_a_move_of(world, a, then=b)
    b.answers, c.answers, before = lambda: True, lambda: answer, a.state
    a.do(Undo())
    world.run(seconds)
    assert a.saw(events.Declined, reason=reason, players=("C",)) and a.state is before
    assert not any(peer.node.context.clock.paused or peer.table.view().question for peer in world)
    assert complaint(c, Answer(yes=True)) == "There is no question to answer."


def test_an_open_question_holds_up_no_other_change():
    a, b, c = world = table(3)
    after_a_move_of(world, a, then=b)
    a.do(Undo())
    world.until(lambda: c.saw(events.Asked), 1)
    b.do(Resign())
    world.until(lambda: all(peer.state.game.retired for peer in world), 2)
    assert not a.saw(events.Undone)


def test_autoplay_says_no():
    world = World(1, 0, Settings(Rules(), auto_move=False))
    a, b = world.peers[0], world.add("B", autoplay="easy")
    after_a_move_of(world.begin(), a, then=a)
    a.do(Undo())
    world.until(lambda: a.saw(events.Declined, reason="no", players=("B",)), 1)
    assert not b.saw(events.Asked)


def test_asking_again_and_again_holds_the_table_for_a_third_of_the_time_at_most():
    a, b = world = table(2)
    after_a_move_of(world, a, then=b)
    clock = b.node.context.clock
    began, played = clock.now, clock.play
    while clock.now - began < 2 * REFUSAL_MEMORY:
        a.do(Undo())
        world.run(1)
    assert clock.play - played > 4 / 3 * REFUSAL_MEMORY
    assert "You have asked often" in "".join(str(e.problem) for e in a.saw(events.Failed))


def test_a_yes_is_never_held_against_the_asker():
    a, b = world = table(2)
    b.answers = lambda: True
    for number in range(1, 10):
        after_a_move_of(world, a, then=a)
        a.do(Undo())
        world.until(lambda number=number: a.state.take_backs == number, 2)


def test_it_cannot_be_asked_while_someone_is_away_nor_across_a_change_of_seats():
    a, b, c = world = table(3)
    c.crash()
    world.until(lambda: present(a) == [a, b])
    after_a_move_of(world, a, then=a)
    assert complaint(a, Undo()).endswith("cannot be asked without C.")
    a.do(Kick("C"))
    world.until(lambda: a.saw(events.Removed))
    assert complaint(a, Undo()) == "You have chosen no move since the seats last changed."


def test_it_fails_if_someone_drops_out_meanwhile():
    a, b, c = world = table(3)
    after_a_move_of(world, a, then=b)
    b.answers = lambda: True
    a.do(Undo())
    c.crash()
    world.until(lambda: a.saw(events.Declined, reason="away", players=("C",)), 12)
    world.until(lambda: present(a) == [a, b], 15)


@pytest.mark.parametrize("kind", [Handover, Endorsement])
@pytest.mark.parametrize("victim", range(3))
def test_a_crash_in_the_middle_leaves_one_game(victim, kind):
    a, b, c = world = table(3)
    after_a_move_of(world, a, then=b)
    b.answers = c.answers = lambda: True
    a.do(Undo())
    stop_before(world, peer := world.peers[victim], kind)
    peer.crash()
    world.heal()
    for each in world:
        each.thinks = lambda: 0.1
    world.run(3)
    peer.start()
    world.run(2 * ANSWER_TIME)
    for each in world:
        each.do(Pick(1))
    world.finish()


def test_it_waits_for_dice_that_are_dealt():
    a, b = world = table(2)
    stop_at_choice(world, a)
    b.answers, b.thinks = lambda: True, lambda: None
    world.loses = lambda sender, receiver, message: says(message, cheats.Reveal)
    a.do(Pick(1))
    world.until(lambda: a.state.dealt and b.state.dealt)
    rolls = a.state.rolls
    a.do(Undo())
    world.run(5)
    assert not a.state.take_backs
    world.heal()
    world.until(lambda: a.state.take_backs, 10)
    assert a.state.rolls > rolls


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_cheat_cannot_forge_a_consent(players):
    a, b, *_ = world = table(players)
    after_a_move_of(world, b, then=a)
    for peer in world:
        peer.answers = lambda peer=peer: peer is not a
    cheats.forged_consent(world, b)
    world.run(40)
    assert any("needs a yes from everyone" in text for _, text in world.transcript)
    assert not any(peer.state.take_backs for peer in world if peer is not b)
    assert not a.saw(events.Away, player="A")


def test_the_table_goes_on_if_the_asker_crashes():
    a, b, c = world = table(3)
    after_a_move_of(world, a, then=b)
    a.do(Undo())
    world.run(1)
    a.crash()
    world.until(lambda: present(b) == [b, c], 25)


def test_whoever_said_yes_is_told_if_nothing_comes_of_it():
    a, b, _ = world = table(3)
    after_a_move_of(world, a, then=b)
    b.answers = lambda: True
    a.do(Undo())
    world.until(lambda: b.saw(events.Declined), ANSWER_TIME + 3)


def test_requests_for_a_seat_cannot_crowd_a_take_back_out():
    a, b = world = table(2, bots=["normal"])
    after_a_move_of(world, a, then=b)
    for late in [world.add(name) for name in "STUVWXY"]:
        world.until(lambda late=late: late.saw(events.SeatOffered))
        late.do(Sit())
    world.run(1)
    a.do(Undo())
    world.run(1)
    a.do(Answer(yes=False))
    while not a.saw(events.Undone):
        b.do(Answer(yes=b.table.view().question.seat is None))
        world.run(QUESTION_GAP + 1)


@pytest.mark.parametrize("victim", [1, 2])
def test_a_question_goes_when_a_yes_from_before_a_crash_carries_it(victim):
    a, b, c = world = table(3)
    after_a_move_of(world, a, then=b)
    b.answers = c.answers = lambda: True
    world.loses = lambda sender, receiver, message: says(message, Endorsement)
    a.do(Undo())
    world.run(1)
    peer = world.peers[victim]
    peer.crash()
    peer.answers = lambda: None
    peer.start()
    world.until(lambda: peer.table.view().question, 5)
    world.heal()
    world.until(lambda: peer.state.take_backs, 10)
    world.run(3)
    assert peer.table.view().question is None
