"""People pause, quit, drop out and come back."""

from dataclasses import replace
from itertools import permutations

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Continue, Kick, Pause, Pick, Quit, Wait
from tests.simulation.scenes import present, stop_at_choice, stop_at_draw, table

pytestmark = pytest.mark.usefixtures("whole_game")


def leave(world, *peers):
    for peer in peers:
        peer.do(Quit())
        world.run(0.5)
        peer.crash(cleanly=True)


def resume(world, *peers):
    for peer in peers:
        peer.start()
        world.run(3)


def stands_still(world, peer, seconds=60):
    number = peer.playback.state.number
    return not world.run(seconds, until=lambda: peer.playback.state.number > number + 1)


@pytest.mark.parametrize("pauser", range(3))
def test_a_pause_survives_when_all_quit_and_two_resume(pauser):
    a, b, c = world = table(3)
    world.run(10)
    world.peers[pauser].do(Pause())
    world.run(0.3)
    leave(world, a, b, c)
    resume(world, a, b)
    assert stands_still(world, a) and present(a) == [a, b, c]
    assert a.table.view().paused == b.table.view().paused == ("ABC"[pauser],)
    resume(world, c)
    world.peers[pauser].do(Continue())
    assert not stands_still(world, a, 15) and not a.saw(events.Away)


def test_a_pause_survives_a_power_cut_and_a_majority_can_still_end_it():
    a, b, c = world = table(3)
    c.do(Pause())
    world.run(3)
    for peer in world:
        peer.crash()
    resume(world, a, b)
    assert stands_still(world, a)
    a.do(Continue())
    b.do(Continue())
    world.until(lambda: present(a) == [a, b])


def test_a_pause_that_ended_meanwhile_does_not_come_back():
    a, b, c = world = table(3)
    c.do(Pause())
    world.run(3)
    leave(world, a)
    c.do(Continue())
    world.run(30)
    for peer in b, c:
        peer.crash()
    resume(world, a, b)
    assert not stands_still(world, a) and not a.table.view().paused


def test_a_pause_at_one_keyboard_survives_but_does_not_trap_autoplay():
    (a,) = world = table(1, bots=["easy"], pace=0.1)
    a.do(Pause())
    leave(world, a)
    resume(world, a)
    assert stands_still(world, a)
    leave(world, a)
    a.preferences = replace(a.preferences, autoplay="easy")
    resume(world, a)
    world.finish()


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_people_who_resume_a_table_that_all_had_left_wait_for_the_rest(order):
    world = table(3, attended=True)
    world.run(10)
    leave(world, *world)
    first, second, last = (world.peers[n] for n in order)
    resume(world, first)
    world.run(100)
    resume(world, second)
    assert stands_still(world, first)
    assert any(last.name in peer.table.view().awaited for peer in (first, second))
    assert not first.table.view().waiting and not second.table.view().waiting
    resume(world, last)
    world.until(lambda: len(present(first)) == 3 and not first.table.view().paused, 20)
    assert not stands_still(world, first, 15)


def test_they_can_go_on_without_the_rest_and_scripts_do_so_unasked():
    a, b, c = world = table(3, attended=True)
    for peer in world:
        peer.crash()
    resume(world, a, b)
    a.do(Continue())
    b.do(Continue())
    assert not stands_still(world, a, 30)
    for peer in a, b:
        peer.crash()
        peer.preferences = replace(peer.preferences, attended=False)
    resume(world, a, b)
    assert not stands_still(world, a, 30) and c not in present(a)


def test_one_who_resumes_a_running_table_does_not_stop_it():
    a, b, c = world = table(3, attended=True)
    leave(world, c)
    world.until(lambda: present(a) == [a, b])
    b.crash()
    resume(world, b)
    assert not stands_still(world, a, 30) and not a.saw(events.Paused)


def test_wait_holds_the_game_until_whoever_dropped_out_is_back():
    a, b, c = world = table(3)
    a.do(Wait())
    assert "Nobody is missing" in str(a.saw(events.Failed)[0].problem)
    world.isolate(c)
    world.until(lambda: present(a) == [a, b])
    assert a.table.view().missing == ("C",)
    a.do(Wait())
    assert stands_still(world, b) and a.saw(events.Paused, awaited=("C",))
    world.heal()
    world.until(lambda: present(a) == [a, b, c], 20)
    assert not stands_still(world, b, 15)


def test_a_wait_does_not_outlast_the_one_who_waits():
    a, b, c, d, e = world = table(5)
    leave(world, e)
    a.do(Wait())
    world.until(lambda: b.table.view().paused)
    leave(world, a)
    world.until(lambda: present(b) == [b, c, d])


@pytest.mark.parametrize("players", [2, 3])
def test_the_timer_stands_still_while_the_table_cannot_go_on(players):
    a, *others = world = table(players, timer=30)
    stop_at_choice(world, a)
    world.partition(*([peer] for peer in world))
    world.until(lambda: a.table.view().waiting)
    left = a.table.view().countdown
    world.run(200)
    assert a.table.view().countdown == left > 15
    world.heal()
    world.run(12)
    assert 0 < a.table.view().countdown < left and not others[0].table.view().waiting
    a.do(Pick(1))
    world.run(2)
    assert a.saw(events.Moved, player="A")[-1] in others[0].saw(events.Moved)
    assert not a.saw(events.Passed, reason="timeout") and not others[0].saw(events.Away)


def test_one_who_finds_nobody_after_resuming_is_told_so():
    a, b = world = table(2)
    leave(world, b)
    world.until(lambda: a.saw(events.Waiting, players=("B",), deserted=False))
    leave(world, a)
    resume(world, a)
    world.until(lambda: a.saw(events.Waiting, players=("B",), deserted=True))


def test_a_vote_is_in_the_view_for_as_long_as_it_lasts():
    a, b, _ = world = table(3)
    b.do(Kick("C"))
    world.run(1)
    assert a.table.view().votes == (events.KickWanted("B", "C"),)
    world.run(62)
    assert a.table.view().votes == ()


def test_an_away_player_who_recalls_an_ended_pause_does_not_hold_the_table():
    a, b, c = world = table(3)
    stop_at_choice(world, b)
    a.do(Pause())
    world.run(2)
    leave(world, c)
    a.do(Continue())
    world.until(lambda: present(b) == [a, b])
    leave(world, a, b)
    resume(world, b, c)
    world.until(lambda: present(b) == [b, c])


def test_a_wait_is_not_saved_and_does_not_replace_a_typed_pause():
    a, b, c = world = table(3)
    leave(world, c)
    a.do(Wait())
    world.run(3)
    for peer in a, b:
        peer.crash()
    resume(world, a, b)
    assert not stands_still(world, a, 30)
    a.do(Pause())
    a.do(Wait())
    resume(world, c)
    assert stands_still(world, a)


def test_a_wait_names_those_who_are_not_heard():
    a, _, c, d, _ = world = table(5)
    leave(world, c)
    world.until(lambda: c not in present(a))
    a.do(Wait())
    world.run(1)
    leave(world, d)
    resume(world, c)
    assert a.table.view().awaited == ("D",)
    resume(world, d)
    world.until(lambda: len(present(a)) == 5 and not a.table.view().paused)


def test_two_who_take_long_to_find_each_other_still_wait_for_the_third():
    a, b, _ = world = table(3, attended=True)
    for peer in world:
        peer.crash()
    world.isolate(a)
    resume(world, a, b)
    world.run(90)
    world.heal()
    assert stands_still(world, a) and a.table.view().awaited == ("C",)


@pytest.mark.parametrize("how", ["they crash", "they quit, and a spectator stays"])
def test_one_who_is_back_is_not_named_as_missing_during_the_wait(how):
    """After a crash B still owes a deal. A spectator passes on B's goodbye when B is back."""
    a, b, c = world = table(3, seed=1, attended=True)
    if "spectator" in how:
        world.add("S", names=())
    leave(world, c)
    world.run(5)
    stop_at_draw(world)
    if "crash" in how:
        a.crash(cleanly=True)
        b.crash(cleanly=True)
    else:
        leave(world, a, b)
    resume(world, a)
    world.run(20)
    resume(world, b)
    world.run(10)
    assert [(p.table.view().waiting, p.table.view().awaited) for p in (a, b)] == [((), ("C",))] * 2
    resume(world, c)
    assert not stands_still(world, a, 45)
    world.until(lambda: present(a) == [a, b, c])
