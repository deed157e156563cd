"""Traces that simpler designs get wrong. The onlooker of `promises` watches each of them too."""

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Answer, Kick, Pick, Quit, Ready, Resign, Takeover
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import (
    CharterSignature,
    Confirmation,
    Deal,
    Endorsement,
    Pass,
    Play,
    Reveal,
    Seal,
)
from p2pludo.protocol.wire.messages import Steps
from tests.simulation import cheats
from tests.simulation.scenes import changes, lose_power, members, present, stop_at_choice, table
from tests.simulation.world import World, says


def test_a_removal_that_only_two_of_its_three_signers_know_of():
    a, b, c, d, e = world = table(5)
    stop_at_choice(world, a)
    world.partition([a, b, c], [d, e])
    world.until(lambda: present(a) == present(b) == present(c) == [a, b, c])
    world.loses = lambda sender, to, m: (
        to is c and (says(m, Endorsement, b) or isinstance(m, Steps))
    )
    for voter in (a, b, c):
        voter.do(Kick("D"))
        voter.do(Kick("E"))
    world.until(lambda: d not in members(a) and d not in members(b))
    assert members(c) == [a, b, c, d, e]

    world.heal()
    world.partition([a, b], [c, d, e])
    a.do(Pick(1))
    rolls = len(a.saw(events.Rolled))
    world.run(120)
    assert len(a.saw(events.Rolled)) == rolls and a.saw(events.Waiting)[-1].players
    assert c.state.epoch > a.state.epoch and d in members(c)
    a.thinks = lambda: 0.1
    world.heal()
    world.finish()
    assert a.saw(events.Rewound)


def test_a_resignation_does_not_help_to_set_anyone_away():
    a, b, c = world = table(3)
    stop_at_choice(world, a)
    world.loses = lambda sender, to, message: sender is not c
    c.do(Resign())
    c.do(Quit())
    c.crash(cleanly=True)
    world.run(0.1)
    world.heal()
    world.partition([a], [b])
    assert all(peer.policy.consenting() == {c.key} for peer in (a, b))
    world.run(120)
    assert a.state.epoch == b.state.epoch == 0
    assert a.saw(events.Waiting)[-1].players == ("B",)
    world.heal()
    a.thinks = lambda: 0.1
    a.do(Pick(1))
    world.finish(a, b)
    assert a.state.ranking[-1] == "C"


def test_of_two_the_one_who_was_left_alone_can_still_sign():
    a, b = world = table(2)
    b.crash()
    world.run(100)
    assert a.signer.may_play
    b.start()
    world.finish()
    assert not a.state.unwitnessed and not a.saw(events.Away)


def test_nobody_adopts_a_change_that_one_player_forced():
    a, b, c = world = table(3)
    stop_at_choice(world, b)
    a.crash()
    a.lose_journal()  # which makes it leap to a high epoch
    world.isolate(a)
    a.start()
    world.run(11)
    a.do(Takeover())
    a.do(Answer(yes=True))
    world.until(lambda: a.finished)
    assert a.state.unwitnessed and a.state.epoch > b.state.epoch

    world.heal()
    world.until(lambda: b.saw(events.SplitOff) and c.saw(events.SplitOff))
    b.thinks = lambda: 0.1
    b.do(Pick(1))
    b.do(Kick("A"))
    c.do(Kick("A"))
    world.finish(b, c)
    assert not b.state.unwitnessed and b.state.deciding_head != a.state.deciding_head


def test_the_draw_after_a_fork_has_fresh_values():
    m, accomplice, b, c = world = table(4, timer=60)
    stop_at_choice(world, m)
    cheats.corrupt(m, Play, lambda to, s: [cheats.reworded(m, s, Pass()) if to is c else s])
    cheats.corrupt(accomplice, Deal, lambda to, deal: [])
    world.loses = lambda sender, to, message: sender is not m and to in (b, c)
    m.do(Pick(1))
    world.until(lambda: all(peer.signer.has_signed(Deal) for peer in (b, c)), 5)
    assert b.state.head != c.state.head
    spent = {peer.state.draw.commitments[peer.key] for peer in (b, c)}
    accomplice.tamper = lambda to, message: [message]
    world.heal()
    world.until(lambda: m not in members(b) and b.state.head == c.state.head)
    assert not spent & set(b.state.draw.commitments.values()) and b.state.cheats == (m.key,)
    world.finish(b, c)


@pytest.mark.parametrize("kind", [Deal, Confirmation, Reveal])
def test_a_statement_that_skips_one_player_reaches_it_through_the_others(kind):
    a, b, x = world = table(3)
    x.honest = False
    world.loses = lambda sender, to, m: (
        (sender, to) == (x, a) and (says(m, kind) or isinstance(m, Steps))
    )
    world.finish(a, b)
    assert not changes(b)


def test_a_move_stands_though_the_log_is_older():
    a, b = world = table(2)
    stop_at_choice(world, a)
    world.isolate(a)
    a.do(Pick(1))
    (move,) = [record.statement for record in a.synced if says(record, Play)][-1:]
    lose_power(a)  # the step is lost; only the statement was synced
    a.events = []
    a.start()
    world.run(1)
    assert not a.saw(events.Choice, game=b.state.game)
    a.thinks = lambda: 0.1
    a.do(Pick(1))
    world.heal()
    world.finish()
    assert (move,) in [entry.statements for entry in b.table.ledger.entries] and not b.state.cheats


def test_a_new_charter_has_new_values():
    a, b, x = world = World(3).seated()
    x.honest = False
    world.loses = lambda sender, to, m: (
        isinstance(m, SignedCharter) or (to is b and says(m, CharterSignature, x))
    )
    for peer in world:
        peer.do(Ready())
    world.until(lambda: a.table and a.signer.has_signed(Deal))
    first = a.state.charter
    assert b.table is None

    for peer in (a, x):  # they return to the lobby, which B has kept
        peer.crash()
        peer.charter = None
    world.heal()
    world.until(lambda: b.node.view().host == b.key)
    a.start()
    x.start()
    world.begin()
    second = a.state.charter
    assert second != first
    assert not {p.commitment for p in first.players} & {p.commitment for p in second.players}
    world.finish()


def test_the_final_heads_agree_though_one_signature_is_lost():
    a, b, c = world = table(3)
    world.loses = lambda sender, to, m: (
        says(m, Seal, a) or (sender is a and isinstance(m, Steps) and bool(m.seals))
    )
    world.until(lambda: a.finished, 3000)
    head = a.state.deciding_head
    a.crash(cleanly=True)
    world.finish(b, c)
    assert b.state.head == c.state.head == head
    assert (len(saved_seals(a)), len(b.table.ledger.seals)) == (3, 2)


def saved_seals(peer):
    return [record for record in peer.synced if isinstance(record, Steps)][-1].seals
