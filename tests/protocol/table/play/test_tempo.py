"""The pace, `skip` and `auto`."""

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace

import pytest
from benchmarks import evening

from p2pludo.protocol import events
from p2pludo.protocol.commands import Auto, Pace, Pause, Ready, Skip
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Hurry
from p2pludo.rules import Rules
from tests.simulation import starts
from tests.simulation.scenes import stop_at_choice, table
from tests.simulation.shortcuts import shortcuts
from tests.simulation.world import World

HOME, ONE_LEFT, ALL_LEFT = (39, 41, 42, 43), (3, 41, 42, 43), (-1, -1, -1, 0)


@pytest.fixture
def begun():
    """The people's pieces come first, then the bots'. Those who begin at `HOME` get in."""

    def begin(*pieces, people=1, settings=None, pace=1.0, **preferences):
        by_colour = pieces[0], *pieces[people:], *pieces[1:people]  # the host seats its bots first
        patches.enter_context(shortcuts(starts.placed(*by_colour)))
        world = World(people, 1, settings, ["easy"] * (len(pieces) - people), pace=1.0)
        world.begin()
        homing = [peer for peer, own in zip(world, pieces, strict=False) if own == HOME]
        world.until(
            lambda: not any(p.playback.state.racing_seats(h.key) for h in homing for p in world),
            200,
        )
        for peer in world:
            context = peer.node.context
            context.preferences = replace(context.preferences, pace=pace, **preferences)
        return world

    with ExitStack() as patches:
        yield begin


def holds(world, seconds):
    """For how long each kind of step stood, if it came soon after a choice."""
    (ann,), found, chose_at = world, defaultdict(set), world.now
    while world.now < seconds:
        entry, began = ann.table.ledger.positions[ann.playback.state.position], world.now
        world.until(lambda entry=entry: ann.playback.state is not entry.state)
        if entry.state.is_choice:
            chose_at = world.now
        elif began - chose_at < 5 and not entry.state.roll_off:
            found[kind_of(entry.events)].add(round(world.now - began, 2))
    return found


def kind_of(step):
    match step:
        case [events.Moved(captured=str())]:
            return "capture"
        case [events.Rolled(player="A"), *_]:
            return "own roll"
        case [events.Rolled(), events.Passed()]:
            return "lapsed roll"
        case [events.Moved(player=name, game=game)] if name != "A" and len(game.moves) == 1:
            return "forced move" if step[0].move.target < game.board.home else None


def test_a_person_gets_time_for_what_matters_and_a_script_an_even_pace():
    with shortcuts(starts.usual):
        world = World(1, bots=["normal"] * 3, attended=True).begin()
        script = World(1, bots=["normal"] * 3).begin()
    found = holds(world, 200)
    assert {kind: found[kind] for kind in found if kind} == {
        "capture": {1.2},
        "own roll": {0.5},
        "lapsed roll": {0.2},
        "forced move": {0.2},
    }
    assert set().union(*holds(script, 60).values()) == {0.5}


def test_the_game_speeds_up_while_there_is_nothing_to_choose(begun):
    (ann,) = world = begun((-1, 41, 42, 43), ALL_LEFT, ALL_LEFT, attended=True)
    world.run(5)
    assert ann.table.view().hold >= 0.2
    world.until(lambda: ann.table.view().hold < 0.1, 20)
    assert ann.playback.state.racing_seats(ann.key)


def test_a_default_game_keeps_to_its_targets():
    """Its clock is simulated. `make bench` plays two hundred."""
    with shortcuts(starts.usual):
        seconds, gaps = evening.play(0)
    assert seconds < 7 * 60 and max(gaps) < 90


def test_a_new_pace_applies_at_once_and_in_the_rematch(begun):
    (ann,) = world = begun(ONE_LEFT, ONE_LEFT, pace=600)
    assert not world.run(20, until=lambda: ann.saw(events.Rolled))
    ann.do(Pace(0))
    world.finish(within=1)
    ann.do(Ready())
    world.until(lambda: len(ann.saw(events.Over)) == 2, 60)


@pytest.mark.parametrize(
    ("own", "settings", "is_offered"),
    [
        (HOME, Settings(Rules()), True),
        (ONE_LEFT, Settings(Rules()), True),
        ((3, 40, 42, 43), Settings(Rules()), False),
        (ONE_LEFT, Settings(Rules(), auto_move=False), False),
        (HOME, Settings(Rules(), auto_move=False), True),
        (ONE_LEFT, Settings(Rules(backward_capture=True)), False),
    ],
)
def test_skip_works_just_when_no_person_can_get_a_choice(begun, own, settings, is_offered):
    (ann,) = world = begun(own, ALL_LEFT, ALL_LEFT, settings=settings, pace=600, manual_roll=True)
    assert ann.table.view().can_skip == is_offered
    ann.do(Skip())
    assert world.run(1, until=lambda: ann.finished) == is_offered != bool(ann.saw(events.Failed))


def test_one_who_is_home_goes_along_with_a_skip_and_one_who_races_is_asked(begun):
    a, b, c = world = begun(HOME, ONE_LEFT, (0, 41, 42, 43), ALL_LEFT, people=3, pace=8)
    assert c.playback.state.racing_seats(c.key)
    b.do(Skip())
    world.run(1)
    assert a.saw(events.SkipWanted, player="B") and c.saw(events.SkipWanted, player="B")
    assert [peer.table.view().hold for peer in world] == [0, 0, 4]
    c.do(Skip())
    world.finish(within=30)


def test_a_hurry_out_of_season_changes_nothing(begun):
    a, m = world = begun(HOME, ALL_LEFT, ALL_LEFT, people=2)
    m.call(lambda node, now: m.table.gossip.spread(m.table.gossip.sign(Hurry())))
    world.run(1)
    assert a.table.gossip.pool.all(Hurry) and a.table.view().hold == 0.5
    assert not a.saw(events.SkipWanted)


def test_auto_chooses_until_it_is_switched_off():
    with shortcuts(starts.usual):
        a, b = world = table(2)
    stop_at_choice(world, a)
    asked, length = len(a.saw(events.Choice)), a.state.position
    a.do(Auto("hard"))
    world.run(20)
    assert a.state.position > length + 20 and len(a.saw(events.Choice)) == asked
    a.do(Auto(None))
    world.until(lambda: a.table.view().choice)
    a.do(Auto("clever"))
    assert "no level 'clever'" in str(a.saw(events.Failed)[-1].problem) and a.table.view().choice


def test_auto_rolls_too_and_says_ready_for_nobody(begun):
    (ann,) = world = begun(ALL_LEFT, ONE_LEFT, manual_roll=True)
    ann.do(Auto("easy"))
    ann.do(Pause())
    ann.do(Skip())
    world.finish(within=1)
    assert not world.run(5, until=lambda: len(ann.saw(events.Started)) > 1)
