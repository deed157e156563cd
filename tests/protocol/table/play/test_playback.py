"""Each screen follows the log at its own pace."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Continue, Pause, Quit, Roll
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Deal
from p2pludo.rules import Rules
from tests.simulation import starts
from tests.simulation.scenes import changes, present
from tests.simulation.shortcuts import shortcuts
from tests.simulation.world import World


@pytest.fixture
def table():
    def begin(*habits, timer=0, start=starts.usual):
        """A game with automatic moves, and so with long runs. Each player has these preferences."""
        patches.enter_context(shortcuts(start))
        world = World(len(habits), 0, Settings(Rules(), timer))
        for peer, own in zip(world, habits, strict=True):
            peer.node.context.preferences = peer.preferences = replace(peer.preferences, **own)
        return world.begin()

    with ExitStack() as patches:
        yield begin


def behind(peer):
    return peer.state.position - peer.playback.state.position


def test_a_slow_screen_sets_the_pace_of_the_table_and_is_never_late(table):
    fast, _, slow = world = table({"pace": 0}, {"pace": 0}, {"pace": 60})
    world.until(lambda: behind(slow) > 8, 900)
    assert not behind(fast) and not slow.signer.has_signed(Deal)
    assert slow.table.view().state.position < fast.table.view().state.position
    rolls = fast.state.rolls
    world.until(lambda: fast.state.rolls > rolls, 200)
    assert not changes(fast) and slow.playback.state.rolls >= rolls


def test_a_choice_and_its_timer_begin_when_the_choosers_screen_gets_there(table):
    fast, _, slow = world = table({"pace": 0}, {"pace": 0}, {"pace": 60}, timer=15)
    world.until(lambda: slow.state.chooser == slow.key and behind(slow) > 5, 3000)
    slow.thinks = lambda: None
    assert not slow.table.view().choice
    world.until(lambda: slow.table.view().choice, 200)
    assert slow.table.view().countdown == 15
    world.run(5)
    fast.call(lambda node, now: node.tick(now))  # its view is of the last time that it looked
    assert fast.table.view().countdown == pytest.approx(10, abs=0.3)
    world.until(lambda: fast.saw(events.Passed, reason="timeout"), 10.1)
    assert not changes(fast)


def test_a_die_that_is_rolled_by_hand_shows_on_no_screen_before_the_rollers(table):
    roller, *others = world = table({"manual_roll": True}, {"pace": 0}, {"pace": 0})
    others.append(world.add("S", names=(), pace=0))
    roller.thinks = lambda: None
    for _ in range(3):
        world.until(lambda: roller.table.view().choice)
        number = roller.table.view().choice.number
        world.run(40)
        assert not any(peer.saw(events.Rolled, number=number) for peer in world)
        roller.do(Roll())
        assert roller.saw(events.Rolled, number=number)
        world.until(lambda n=number: all(peer.saw(events.Rolled, number=n) for peer in others), 0.1)
        if roller.state.chooser == roller.key:
            break
    assert not changes(roller)


def test_the_others_go_on_when_a_roller_vanishes(table):
    roller, b, _ = world = table({"manual_roll": True}, {}, {})
    roller.thinks = lambda: None
    world.until(lambda: roller.table.view().choice)
    number = roller.table.view().choice.number
    roller.crash()
    world.until(lambda: b.saw(events.Rolled, number=number), 15)
    assert roller not in present(b)


def test_a_pause_stops_the_screens_in_the_middle_of_a_run(table):
    a, b = world = table({}, {})
    world.until(lambda: behind(b) > 3)
    a.do(Pause())
    world.run(0.1)
    lag = behind(b)
    assert not world.run(30, until=lambda: behind(b) != lag)
    a.do(Continue())
    world.until(lambda: behind(b) < lag, 1)


@pytest.mark.parametrize("quits", [False, True])
def test_the_end_is_sealed_at_once_and_told_when_it_is_shown(table, quits):
    fast, slow = world = table(
        {"pace": 0}, {"pace": 8}, start=starts.placed(*[(20, 41, 42, 43)] * 2)
    )
    world.until(lambda: fast.saw(events.Over), 900)
    world.run(0.1)
    assert slow.table.ledger.finished and not (slow.saw(events.Over) or slow.table.view().finished)
    if quits:
        slow.do(Quit())
    world.until(lambda: slow.saw(events.Over), 0 if quits else 200)
    assert slow.saw(events.Rolled | events.Over) == fast.saw(events.Rolled | events.Over)


def test_the_winning_roll_is_made_by_hand_too(table):
    world = table(
        {"manual_roll": True}, {"manual_roll": True}, start=starts.placed(*[(39, 41, 42, 43)] * 2)
    )
    world.finish()
    for peer in world:
        assert len(peer.saw(events.Choice)) == len(peer.saw(events.Rolled, player=peer.name))
