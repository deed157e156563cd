"""What players can expect of a table when people drop out, dawdle, pause and give up."""

from dataclasses import replace

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import (
    Answer,
    Continue,
    Kick,
    Pause,
    Pick,
    Quit,
    Rematch,
    Resign,
    Roll,
    Say,
    Takeover,
)
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Seal
from p2pludo.protocol.wire.messages import Steps
from p2pludo.rules import Rules
from tests.simulation.scenes import changes, members, stop_at_choice, table
from tests.simulation.world import World, says


def seconds_until(world, condition):
    start = world.now
    world.until(condition, 120)
    return world.now - start


def test_a_dead_link_sets_a_player_away_and_a_new_one_brings_them_back():
    a, b, c = world = table(3)
    world.run(5)
    world.isolate(c)
    assert seconds_until(world, lambda: a.saw(events.Stalled, players=("C",))) < 5
    assert 3 < seconds_until(world, lambda: a.saw(events.Away, player="C")) < 10
    world.run(3)
    assert a.saw(events.Stalled)[-1].players == () and c.saw(events.Waiting)[-1].players == (
        "A",
        "B",
    )
    world.heal()
    assert seconds_until(world, lambda: c.saw(events.Back, player="C")) < 3
    world.finish()
    assert c.saw(events.Waiting)[-1].players == ()


def test_who_quits_is_away_at_once_and_resumes_the_same_seat():
    a, b, c = world = table(3)
    c.do(Quit())
    c.crash(cleanly=True)
    assert seconds_until(world, lambda: a.saw(events.Away)) < 1
    world.until(lambda: a.saw(events.Moved, player="C", stand_in=True))
    c.start()
    world.finish()


def test_nobody_is_set_away_for_a_slow_pace_or_for_thinking():
    a, b, c = world = table(3, pace=60)
    stop_at_choice(world, c)
    world.run(600)
    assert not changes(a) and c.table.view().choice


def test_the_timer_passes_the_turn_and_then_the_host_may_kick():
    a, b, c = world = table(3, timer=15)
    stop_at_choice(world, c)
    assert 14.9 < a.table.view().countdown <= 15
    assert 14.9 < seconds_until(world, lambda: a.saw(events.Passed, reason="timeout")) < 15.1
    assert not changes(a)
    a.do(Kick("c"))
    world.until(lambda: b.saw(events.Removed, player="C", reason="kicked"), 2)
    world.finish()
    assert a.state.ranking[-1] == "C"


def test_a_number_that_comes_too_late_answers_nothing():
    a, b = world = table(2, timer=15)
    stop_at_choice(world, a)
    old = a.table.view().choice.number
    world.until(lambda: a.table.view().choice and a.table.view().choice.number > old, 300)
    a.do(Pick(1, roll=old))
    a.do(Pick(9))
    assert len(a.saw(events.Failed)) == 2 and a.table.view().choice


def test_the_only_move_is_played_without_asking(whole_game):
    a, b = world = World(2, settings=Settings(Rules())).begin()
    world.until(lambda: len(a.saw(events.Choice)) > 2, 900)
    assert a.saw(events.Choice) and all(
        len(choice.game.moves) > 1 for choice in a.saw(events.Choice)
    )
    assert any(len(moved.game.moves) == 1 for moved in a.saw(events.Moved, player="A"))


def test_a_manual_roll_waits_as_a_choice_does():
    a, b, c = world = table(3, timer=30)
    a.node.context.preferences = replace(a.preferences, manual_roll=True)
    world.until(lambda: a.saw(events.Begins))
    a.thinks = lambda: None
    world.until(lambda: a.table.view().choice and not a.table.view().choice.game.moves)
    number = a.table.view().choice.number
    world.run(25)
    assert not b.saw(events.Rolled, number=number) and not changes(b)
    a.do(Roll())
    world.until(lambda: b.saw(events.Rolled, number=number), 1)
    world.until(lambda: b.saw(events.Passed, player="A", reason="timeout"), 300)
    assert not changes(b)


@pytest.mark.parametrize("players", [2, 3])
def test_with_the_timer_off_the_host_may_kick_after_a_minute(players):
    a, b, *_ = world = table(players)
    stop_at_choice(world, b)
    world.run(5)
    a.do(Kick("B"))
    assert 53 < seconds_until(world, lambda: b not in members(a)) < 58
    world.finish()
    assert not a.state.unwitnessed and a.state.ranking[-1] == "B"


def test_removing_an_active_player_takes_a_majority():
    a, b, c, d = world = table(4)
    stop_at_choice(world, a)
    a.do(Kick("D", to_bot=True))
    b.do(Kick("D", to_bot=True))
    world.run(20)
    assert d in members(a) and c.saw(events.KickWanted, player="A", target="D")
    c.do(Kick("D", to_bot=True))
    world.until(lambda: d.saw(events.Removed, player="D", to_bot=True), 2)
    a.thinks = lambda: 0.1
    a.do(Pick(1))
    world.finish()
    assert a.saw(events.Moved, player="D") and len(a.state.ranking) == 4


def test_a_pause_stops_the_timer_and_sets_nobody_away():
    a, b, c = world = table(3, timer=15)
    stop_at_choice(world, a)
    c.do(Pause())
    world.run(1)
    left = a.table.view().countdown
    c.crash()
    world.run(120)
    assert a.table.view().countdown == left and not changes(a) and a.table.view().paused == ("C",)
    a.do(Continue())
    world.run(30)
    assert a.table.view().paused
    b.do(Continue())
    world.until(lambda: a.saw(events.Away, player="C"), 3)
    assert a.saw(events.Paused)[-1].players == ()


def test_who_paused_can_continue_alone():
    a, b, c = world = table(3)
    c.do(Pause())
    world.run(3)
    rolls = len(a.saw(events.Rolled))
    world.run(30)
    assert len(a.saw(events.Rolled)) == rolls
    c.do(Continue())
    world.finish()


def test_the_host_role_passes_on_and_bots_outlive_their_keeper(whole_game):
    a, b, c = world = table(3, bots=["normal"])
    a.crash()
    world.until(lambda: b.saw(events.Away))
    assert 29 <= seconds_until(world, lambda: c.saw(events.NewHost, player="B")) < 32
    assert c.saw(events.Moved, player="Botho")
    b.do(Kick("A"))
    world.until(lambda: c.saw(events.Removed, player="A"), 2)


def test_takeover_works_at_once_but_only_if_the_host_is_gone():
    a, b, c = world = table(3)
    c.do(Takeover())
    assert "still here" in str(c.saw(events.Failed)[0].problem)
    a.crash()
    world.until(lambda: c.saw(events.Away))
    c.do(Takeover())
    world.until(lambda: b.state.seating.host == c.key, 1)
    world.until(lambda: b.saw(events.NewHost, player="C"))


def test_a_resignation_ends_a_game_of_two_witnessed():
    a, b = world = table(2)
    a.do(Resign())
    world.finish(within=2)
    assert (b.state.ranking, b.state.unwitnessed) == (("B", "A"), False)


def test_who_is_home_leaves_without_stalling_the_rest():
    world = table(4)
    world.until(lambda: world.peers[0].saw(events.Home), 3000)
    first = next(peer for peer in world if peer.name == world.peers[0].saw(events.Home)[0].player)
    world.run(0.1)
    first.do(Quit())
    world.until(lambda: not first.node.is_leaving, 1)
    first.crash(cleanly=True)
    world.finish()
    other = next(peer for peer in world if peer is not first)
    assert other.saw(events.Left, player=first.name) and not other.saw(events.Away | events.Stalled)
    assert other.state.ranking[0] == first.name


def test_without_a_majority_the_way_out_is_unwitnessed_and_needs_a_yes():
    a, b = world = table(2)
    a.crash()
    world.until(lambda: b.saw(events.Waiting, players=("A",)))
    b.do(Takeover())
    b.do(Answer(yes=False))
    assert not world.run(30, until=lambda: b.finished)
    b.do(Kick("A"))
    b.do(Answer(yes=True))
    assert b.saw(events.Confirm) == [events.Confirm(("A",))] * 2
    assert b.saw(events.Over, ranking=("B", "A"), unwitnessed=True) and len(changes(b)) == 1


def test_each_person_of_a_minority_is_asked():
    a, b, c, d = world = table(4)
    world.partition([a, b], [c, d])
    world.until(lambda: c.saw(events.Waiting, players=("A", "B")))
    world.run(2)
    c.do(Takeover())
    c.do(Answer(yes=True))
    world.run(20)
    assert d.table.view().question and not c.state.unwitnessed
    d.do(Answer(yes=True))
    world.finish(c, d)
    assert d.state.unwitnessed and d.state.seating.host == c.key and len(changes(d)) == 1


def test_one_reachable_player_is_enough():
    hub, *spokes = world = World(4)
    world.partition(*([spoke] for spoke in spokes))
    for one in spokes:
        for other in spokes:
            world.disconnect(one, other)
    world.seated()
    assert spokes[0].node.view().hub == hub.key
    for peer in world:
        for neighbour in peer.node.context.neighbours.values():
            neighbour.delay = 0.04
    world.run(3)
    routes = spokes[0].node.routes()
    assert [(route.direct, route.delay) for route in routes.values()] == [
        (True, 0.04),
        (False, 0.08),
        (False, 0.08),
    ]
    world.begin().finish()
    assert not changes(hub)


def test_all_go_down_and_resume_in_any_order():
    world = table(5)
    world.run(12)
    for peer in world:
        peer.crash()
    for peer in reversed(world.peers):
        peer.start()
        world.run(12)
    world.finish()


def test_a_peer_without_its_journal_signs_nothing_until_a_new_epoch():
    a, b = world = table(2)
    world.until(lambda: b.saw(events.Moved))
    b.crash()
    b.lose_journal()
    b.start()
    world.finish()
    assert min(record.statement.epoch for record in b.synced if hasattr(record, "statement")) > 0


def test_who_slept_through_the_end_closes_the_game_with_a_friends_log():
    a, b, c = world = table(3)
    world.loses = lambda sender, to, m: (
        to is c and (says(m, Seal) or (isinstance(m, Steps) and bool(m.seals)))
    )
    world.finish(a, b)
    assert not c.finished
    c.call(lambda node, now: node.merge(a.table.ledger.parts(0)))
    world.until(lambda: c.saw(events.Over, head=a.state.deciding_head), 20)


def test_a_spectator_catches_up_and_has_no_say(whole_game):
    a, b = world = table(2)
    world.run(15)
    s = world.add("S", names=())
    world.until(lambda: s.table and s.state.head == a.state.head)
    s.do(Pause())
    b.do(Say("hello"))
    world.finish()
    assert s.saw(events.Failed) and s.saw(events.Spoke, player="B", text="hello")
    assert s.saw(events.Rolled) == a.saw(events.Rolled)


def test_a_spectator_who_comes_after_the_end_still_gets_the_game():
    a, b = world = table(2)
    world.finish()
    late = world.add("S", names=())
    world.until(lambda: late.saw(events.Over, head=a.state.deciding_head), 10)


def test_who_was_removed_is_told_that_the_rematch_is_not_for_them():
    a, b, c = world = table(3)
    a.do(Kick("C"))
    b.do(Kick("C"))
    world.finish()
    c.do(Rematch())
    assert "left the table" in str(c.saw(events.Failed)[0].problem) and c.node.view().finished


def test_a_rematch_keeps_the_table():
    a, b = world = table(2, bots=["easy"])
    world.finish()
    first = a.state
    b.do(Rematch())
    world.until(lambda: a.saw(events.RematchOffered, player="B"))
    a.do(Rematch())
    world.until(lambda: not a.finished and not b.finished)
    assert a.state.id != first.id and a.state.charter.seats == first.charter.seats
    world.finish()


def test_a_roll_takes_one_round_trip():
    world = World(6, pace=0, autoplay="easy", size=6)
    world.delay = lambda: 0.05
    a = world.peers[0]
    world.until(lambda: a.table)
    start = world.now
    world.until(lambda: a.finished, 3000)
    assert (world.now - start) / len(a.saw(events.Rolled)) < 0.105


def test_a_roll_that_ran_out_of_time_still_gets_its_automatic_move():
    settings = Settings(Rules(), timer=15)
    a, b = world = World(2, settings=settings, manual_roll=True).begin()
    world.until(lambda: b.saw(events.Moved), 900)
    assert len(b.saw(events.Moved)[0].game.moves) == 1 and not a.saw(events.Cheated)
