"""Lobbies with a peer that shows no badge. `tests/releases` has the real first release."""

from dataclasses import replace

from p2pludo.protocol import events
from p2pludo.protocol.commands import Kick, Ready, Rematch, Set
from p2pludo.protocol.lobby import plans
from p2pludo.protocol.wire.claims import Roster
from p2pludo.protocol.wire.messages import Refusal, Said
from p2pludo.ui.reports.overview import lobby_warnings
from tests.simulation.world import World


def pose_as_old(peer):
    peer.node.room._ticket = bytes(32)


def with_an_old_peer():
    world = World(2).seated()
    old = world.add("Old")
    world.until(lambda: old.node.room)
    pose_as_old(old)
    return world.seated()


def all_ready(world):
    for peer in world:
        peer.do(Ready())
    world.run(3)


def test_new_peers_play_version_2_with_no_warning():
    a, _ = world = World(2).seated()
    assert lobby_warnings(a.node.view()) == []
    all_ready(world)
    assert a.state.charter.version == 2


def test_a_seated_old_peer_is_named_and_makes_it_version_1():
    _, b, _ = world = with_an_old_peer()
    (warning,) = lobby_warnings(b.node.view())
    assert warning.startswith("Old should upgrade") and "pick between dice" in warning
    all_ready(world)
    assert {peer.state.charter.version for peer in world} == {1}


def test_without_the_old_peer_it_is_version_2_again():
    a, b, _ = world = with_an_old_peer()
    a.do(Kick("Old"))
    world.run(3)
    all_ready(world)
    assert a.state.charter.version == b.state.charter.version == 2


def test_a_host_who_poses_as_old_once_the_others_are_ready_has_to_ask_them_again():
    m, b = world = World(2).seated()
    b.do(Ready())
    world.run(1)
    pose_as_old(m)
    m.node.room._hosting._tickets.clear()  # so that its plan stays the same
    m.node.room._known_version = 1
    m.do(Ready())
    world.run(5)
    assert b.table is None and b.node.view().ready == (m.key,) and b.node.view().outdated
    b.do(Ready())
    world.until(lambda: b.table)
    assert b.state.charter.version == 1


def test_a_rematch_does_not_fall_back_to_version_1_unasked():
    m, b = world = World(2).begin()
    world.finish()
    pose_as_old(m)
    m.node.room._hosting._tickets.clear()
    m.node.room._known_version = 1
    m.do(Rematch())
    world.run(3)
    b.do(Rematch())
    world.run(5)
    assert b.finished and b.saw(events.LobbyView)[-1].outdated == (m.key,)


def test_a_newer_option_is_refused_while_an_old_peer_is_seated():
    a, _, _ = with_an_old_peer()
    a.do(Set("stars", "on"))
    assert "needs a newer p2pludo than Old has" in str(a.saw(events.Failed)[-1].problem)
    assert not a.node.view().settings.rules.stars


def test_an_old_peer_gets_no_seat_at_a_table_with_a_newer_option():
    a, _ = world = World(2).seated()
    a.do(Set("stars", "on"))
    old = world.add("Old")
    world.until(lambda: old.node.room)
    pose_as_old(old)
    world.until(lambda: old.stopped)
    assert a.node.least_version == 2 and len(a.node.view().seats) == 2


def test_a_strangers_plan_with_a_newer_option_is_not_passed_on_to_an_old_peer():
    a, b, _ = world = with_an_old_peer()
    plan = replace(plans.with_setting(a.node.room.plan, "stars", "on"), host=b.key)
    world.send(b, a, Said(b.node.room.gossip.sign(Roster(1, plan))))
    world.run(1)
    assert a.node.room.gossip.pool.get(Roster, b.key) is None


def test_only_the_hosts_newer_rule_sends_a_seated_guest_away():
    a, b, c = world = World(3).seated()
    world.send(c, b, Refusal("newer"))
    world.run(1)
    assert not b.stopped
    world.send(a, b, Refusal("newer"))
    world.run(1)
    assert "needs a newer p2pludo" in str(b.stopped)
