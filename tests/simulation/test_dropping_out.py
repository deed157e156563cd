"""Dropping out costs nothing, and holds the others up as little as it can."""

import random
from itertools import pairwise

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Pick
from p2pludo.protocol.wire.claims import Confirmation, Deal, Endorsement, Reveal
from tests.simulation.scenes import (
    changes,
    present,
    stop_at_choice,
    stop_at_draw,
    stop_before,
    table,
)
from tests.simulation.shortcuts import cheap_signatures
from tests.simulation.world import says


@pytest.fixture(autouse=True)
def quick():
    with cheap_signatures():
        yield


def freeze(world, peer, seconds):
    peer.frozen_until = world.now + seconds


def kill(world, peer, seconds):
    peer.crash()
    world.after(seconds, peer.start)


def cut_off(world, peer, seconds):
    world.isolate(peer)
    world.after(seconds, world.heal)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("fault", [freeze, kill, cut_off])
def test_one_of_three_drops_out_again_and_again_and_nobody_pays(fault, seed, whole_game):
    a, b, c = world = table(3, seed, timer=60, pace=0.3)
    rng = random.Random(seed)
    world.delay = lambda: rng.uniform(0.01, 0.2)
    for _ in range(8):
        world.run(rng.uniform(0, 5))
        fault(world, c, seconds := rng.uniform(2, 25))
        world.run(seconds)
        world.until(lambda: c in present(a) and c.signer.may_play)
    # Each roll follows from the one before by the rules alone, so no turn was lost.
    course = a.table.ledger.course()
    assert all(one.outcome() == other.game for one, other in pairwise(course))
    assert not any(roll.passed for roll in course)
    assert set(c.saw(events.Rolled)) <= {
        rolled for _, rolled in a.table.ledger.happenings(events.Rolled)
    }
    assert a.saw(events.Moved, player="C", stand_in=True) and a.saw(events.Back)
    assert {away.player for away in b.saw(events.Away)} == {"C"}
    assert not b.saw(events.Cheated | events.Removed | events.Rewound)


@pytest.mark.parametrize(("kind", "restarts"), [(Deal, 1), (Confirmation, 0), (Reveal, 0)])
def test_only_a_missing_deal_begins_a_draw_again(kind, restarts, whole_game):
    a, _, c = world = table(3)
    stop_before(world, c, kind)
    rolls = a.state.rolls
    world.until(lambda: a.state.rolls > rolls and c not in present(a), 15)
    assert [each.roll for each in a.table.ledger.restarts()].count(rolls + 1) == restarts


def test_dice_that_only_the_absentee_saw_are_played_and_not_shown_twice(whole_game):
    a, b, c = world = table(3)
    stop_at_draw(world)
    world.loses = lambda sender, to, message: (
        to is not c
        and (says(message, Reveal) or (bool(to.state.dealt) and to.signer.has_signed(Reveal)))
    )
    world.until(lambda: c.state.rolls > a.state.rolls)
    world.isolate(c)
    first = a.state.number
    world.loses = lambda sender, to, message: not a.state.epoch and says(message, Reveal)
    world.until(lambda: c not in present(a) and a.saw(events.Rolled, number=first), 20)
    assert a.table.ledger.entries[c.state.length].change
    world.heal()
    world.until(lambda: c in present(c) and c.state.epoch)
    assert c.saw(events.Rolled, number=first) == a.saw(events.Rolled, number=first)


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 5])
@pytest.mark.parametrize("seed", range(6))
def test_an_outage_of_all_links_sets_nobody_away(players, seed, whole_game):
    world, rng = table(players, seed), random.Random(seed)
    world.run(rng.uniform(3, 9))
    world.partition(*([peer] for peer in world))
    world.run(14)
    for pair in sorted(world.blocked, key=str):  # the links come back one by one
        late = 6 if world.peers[-1] in pair else 1
        world.after(rng.uniform(late - 1, late), lambda pair=pair: world.blocked.discard(pair))
    rolls = world.peers[0].state.rolls
    world.run(40)
    assert not changes(world.peers[0]) and world.peers[0].state.rolls > rolls


def test_who_stays_out_after_an_outage_is_set_away_ten_seconds_later(whole_game):
    a, b, c = world = table(3)
    c.crash()
    world.partition([a], [b])
    world.run(20)
    world.heal()
    assert not world.run(10, until=lambda: changes(a))
    world.until(lambda: c not in present(a), 3)


def longest_standstill(fault, seconds, seed, at_choice):
    """The longest time without a roll or a move that A sees, if C is gone for so long."""
    a, _, c = world = table(3, seed, pace=0.4)
    rng = random.Random(seed)
    world.delay = lambda: rng.uniform(0.05, 0.15)
    world.run(rng.uniform(2, 4))
    if at_choice:
        stop_at_choice(world, c)
    fault(world, c, seconds)
    c.thinks = lambda: 0.1
    world.after(seconds, lambda: c.do(Pick(1)))
    end, longest = world.now + 14, 0
    while world.now < end:
        since, moment = world.now, a.playback.state.moment
        world.run(30, until=lambda moment=moment: a.playback.state.moment != moment)
        longest = max(longest, world.now - since)
    return longest


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("at_choice", [False, True])
@pytest.mark.parametrize("fault", [freeze, kill, cut_off])
def test_a_return_just_at_the_deadline_adds_two_seconds_at_most(fault, at_choice, seed, whole_game):
    without_return = longest_standstill(fault, 100, seed, at_choice)
    for fifths in range(-10, 3):
        seconds = without_return + fifths / 5 - 1
        assert longest_standstill(fault, seconds, seed, at_choice) <= without_return + 2, seconds


def test_the_timer_stands_still_during_a_change():
    a, b, c = world = table(3, timer=15)
    stop_at_choice(world, a)
    world.loses = lambda sender, to, message: says(message, Endorsement)
    for peer in world:
        peer.view_change.request = 1
    world.until(lambda: a.signer.is_changing, 2)
    left = a.table.view().countdown
    world.run(8)
    world.heal()
    world.until(lambda: changes(a), 5)
    assert a.table.view().countdown == pytest.approx(left, abs=0.1)
    assert not world.run(left - 1, until=lambda: b.saw(events.Passed | events.Away, player="A"))
