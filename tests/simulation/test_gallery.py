"""Spectators have names, and chat."""

from dataclasses import replace

import pytest

from p2pludo.protocol import events, gallery
from p2pludo.protocol.commands import Quit, Say
from p2pludo.protocol.wire.claims import Chat
from p2pludo.protocol.wire.crypto import NO_HASH
from p2pludo.protocol.wire.messages import Said
from p2pludo.protocol.wire.statement import Statement
from tests.simulation.scenes import stop_at_choice, table
from tests.simulation.world import World


def spectator(world, name, through):
    """It has a link to one player only."""
    peer = world.add(name, names=(), spectator_name=name)
    world.partition([peer], [other for other in world if other not in (peer, through)])
    world.run(4)
    return peer


def chat(peer):
    return [(said.player, said.text) for said in peer.saw(events.Spoke, is_spectator=True)]


def line_of(peer, serial):
    return Statement.sign(
        peer.node.gallery._visitor, gallery.GALLERY, 0, NO_HASH, Chat(serial, "spam")
    )


def test_everyone_hears_a_spectator_once_and_sees_them_come_and_go(whole_game):
    a, b, c = world = table(3)
    zoe, max_ = spectator(world, "Zoe", a), spectator(world, "Max", b)
    zoe.do(Say("go!"))
    world.run(1)
    assert [chat(peer) for peer in world] == [[("Zoe", "go!")]] * 5
    assert c.node.gallery.names() == max_.node.gallery.names() == ("Zoe", "Max")
    zoe.do(Quit())
    world.run(1)
    assert c.node.gallery.names() == ("Max",)
    world.run(100)
    assert c.node.gallery.names() == ("Max",)
    max_.crash()
    world.until(lambda: not c.node.gallery.names())
    news = [(event.player, event.has_left) for event in c.saw(events.Spectating)]
    assert news == [("Zoe", False), ("Max", False), ("Zoe", True), ("Max", True)]


def test_a_spectator_chats_in_the_lobby_and_never_under_a_seats_name():
    a, b = world = World(2).seated()
    spectator(world, "b", a).do(Say("I resign"))
    world.run(1)
    assert chat(a) == chat(b) == [("b2", "I resign")] and len(a.node.view().seats) == 2


def test_a_spectator_is_told_when_it_chats_too_fast_and_a_flood_is_dropped():
    a, b = world = World(2).seated()
    zoe = spectator(world, "Zoe", a)
    for number in range(20):
        zoe.do(Say(str(number)))
    world.run(1)
    assert chat(b) == chat(zoe) and len(chat(b)) + len(zoe.saw(events.Failed)) == 20
    for serial in range(100, 200):
        world.send(zoe, a, Said(line_of(zoe, serial)))
    world.run(1)
    assert len(chat(zoe)) < len(chat(b)) < 12


def test_nobody_can_speak_for_a_spectator():
    a, m = world = World(2).seated()
    zoe = spectator(world, "Zoe", a)
    world.send(m, a, Said(replace(line_of(zoe, 9), signature=bytes(64))))
    world.run(0.5)
    assert not chat(a)


def test_the_gallery_has_only_so_many_places(monkeypatch):
    monkeypatch.setattr(gallery, "PLACES", 2)
    a, _ = world = World(2).seated()
    *_, last = [spectator(world, name, a) for name in "XYZ"]
    last.do(Say("hi"))
    assert a.node.gallery.names() == ("X", "Y")
    assert "too many spectators" in str(last.saw(events.Failed)[0].problem)


def test_a_spectator_who_comes_in_during_a_choice_sees_the_true_countdown():
    a, b = world = table(2, timer=60)
    stop_at_choice(world, a)
    world.run(40)
    zoe = spectator(world, "Zoe", b)
    assert zoe.table.view().countdown == pytest.approx(a.table.view().countdown, abs=1)


def test_nobody_can_shorten_the_time_for_a_players_own_choice():
    a, b = world = table(2, timer=60)
    stop_at_choice(world, a)
    for peer in (a, b):
        peer.turns.hear_timer(b.key, b.state.head, 50)
        peer.table.update()
    assert b.table.view().countdown < 11 and a.table.view().countdown > 59
    world.run(5)
    assert b.table.view().countdown == pytest.approx(a.table.view().countdown, abs=0.1)
