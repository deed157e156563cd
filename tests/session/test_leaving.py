"""Whole peers that die or quit at an awkward moment."""

import random
import secrets

import pytest
import trio

from p2pludo.cli.main import main
from p2pludo.net.direct.address_book import AddressBook
from p2pludo.protocol import events
from p2pludo.protocol.commands import AddBot, Auto, Pace, Ready, Resign, Set
from p2pludo.protocol.wire.claims import CharterSignature
from p2pludo.protocol.wire.codec import decode
from p2pludo.protocol.wire.messages import Message
from p2pludo.store import keys
from p2pludo.store.games import bookmarks, journal
from tests.net.wires import seen, until
from tests.simulation.shortcuts import shortcuts
from tests.simulation.starts import placed
from tests.simulation.world import says

ALMOST_HOME, AT_THE_START = (39, 41, 42, 43), (-1, -1, -1, 0)


def saved_of(name):
    return [bookmark for bookmark in bookmarks.saved_games() if bookmark.name == name]


async def signed_by_ann_alone(wires):
    """Ann has sent her signature on the charter, and never gets Bob's."""
    ann = await wires.host("192.0.2.1", "Ann", 2, who=keys.identity_of("Ann"))
    bob = await wires.join("192.0.2.2", "Bob", through=ann)
    await trio.sleep(2)
    bob.command(Ready())
    await trio.sleep(1)
    ann.receive = lambda key, message: None
    return ann, bob


async def test_a_host_who_dies_between_its_consent_and_the_charter_resumes(wires, autojump_clock):
    ann, bob = await signed_by_ann_alone(wires)
    send, saved_at_consent = ann.network.mesh.send, []

    def tapped(to, data):
        if says(decode(Message, data), CharterSignature):
            saved_at_consent.extend(saved_of("Ann"))
        send(to, data)

    ann.network.mesh.send = tapped
    ann.command(Ready())
    await until(lambda: bob.saved)
    assert ann.saved is None
    ann._gone = True
    wires.unplug("192.0.2.1")

    (saved,) = saved_at_consent
    again = await wires.start("192.0.2.7", "Ann", who=keys.identity_of("Ann"), autoplay="easy")
    again.network._address_book = AddressBook(again.key, saved.access.addresses)
    again.resume(journal.charter_in(saved.journal))
    await until(lambda: again.steps() > 1)
    assert saved.resumable and again.node.ledger.state.epoch == 0
    assert journal.charter_in(saved.journal) == bob.node.ledger.charter


@pytest.mark.parametrize("is_given_up", [False, True])
async def test_a_signed_game_is_kept_unless_the_lobby_moved_on(is_given_up, wires, autojump_clock):
    ann, _ = await signed_by_ann_alone(wires)
    ann.network.mesh.send = lambda to, data: None
    ann.command(Ready())
    (saved,) = saved_of("Ann")
    if is_given_up:
        ann.command(Set("timer", "20"))
    await ann._leave(is_interrupted=False)
    assert bool(saved_of("Ann")) == saved.journal.exists() == (not is_given_up)


async def test_one_who_leaves_for_good_finishes_the_draw_first(wires, autojump_clock):
    ann = await wires.host("192.0.2.1", "Ann", 3, autoplay="easy")
    bob = await wires.join("192.0.2.2", "Bob", through=ann, autoplay="easy")
    cy = await wires.join("192.0.2.3", "Cy", through=ann, autoplay="easy")
    await until(lambda: ann.saved)
    ann.command(Resign())
    await until(lambda: events.Removed("Ann", "resigned", False) in bob.events)
    dealing = cy.node.table._dealing
    dealing._confirm, confirm = lambda: False, dealing._confirm
    await until(lambda: ann.node.ledger.state.dealt)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(ann._leave, False)
        await trio.sleep(1)
        assert ann.node.is_leaving
        dealing._confirm = confirm
    await until(lambda: events.Left("Ann") in bob.events, 8)
    assert not any(isinstance(event, events.Away) for event in bob.events)


@pytest.fixture
def seeded_dice(monkeypatch):
    monkeypatch.setattr(secrets, "token_bytes", random.Random(1).randbytes)


async def ann_leaves_once_home(wires, bobs_pieces):
    """If Bob is almost home, he gets there before that too."""
    ann = await wires.host("192.0.2.1", "Ann", 0, pace=0.1)
    bob = await wires.join("192.0.2.2", "Bob", through=ann, pace=0.1)
    for command in AddBot("easy"), AddBot("easy"):
        ann.command(command)
    await trio.sleep(2)
    homing = {"Ann", "Bob"} if bobs_pieces == ALMOST_HOME else {"Ann"}
    with shortcuts(placed(ALMOST_HOME, bobs_pieces, AT_THE_START, AT_THE_START)):
        for peer in ann, bob:
            peer.command(Ready())
            peer.command(Auto("easy"))
        await until(lambda: {home.player for home in seen(ann, events.Home)} >= homing)
        bob.command(Pace(8))
        await ann._leave(is_interrupted=False)
    return saved_of("Ann")[0], bob


async def test_whoever_leaves_only_bots_racing_has_a_finished_game(
    wires, autojump_clock, seeded_dice
):
    saved, bob = await ann_leaves_once_home(wires, ALMOST_HOME)
    assert len(saved.ranking) == 4 and bob.look().winners == [saved.ranking[:1]]


async def test_whoever_leaves_people_racing_still_has_the_win(
    wires, autojump_clock, seeded_dice, capsys
):
    saved, bob = await ann_leaves_once_home(wires, AT_THE_START)
    assert not bob.look().view.finished and not saved.resumable
    main(["games"])
    listed = capsys.readouterr().out
    assert "(as Ann): Ann won, unfinished" in listed and "Ann against Bob: 1 ahead" in listed
    assert "Bob against" not in listed
