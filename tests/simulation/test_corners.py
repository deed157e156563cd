"""Rare turns of events, and tricks that aim at how statements travel, not at the log."""

from dataclasses import replace

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Answer, Continue, Pick, Quit, Takeover
from p2pludo.protocol.log import change_steps
from p2pludo.protocol.table.change.recovery import LONGEST_LEAP
from p2pludo.protocol.wire.claims import Endorsement, Handover, Play, Proof, Proposal, Pulse
from p2pludo.protocol.wire.codec import MAX_INTEGER
from p2pludo.protocol.wire.messages import MAX_STEPS, Said
from tests.simulation import cheats
from tests.simulation.scenes import hand_over, members, present, stop_at_choice, table
from tests.simulation.world import says


def signed(peer, claim, epoch=0, head=bytes(32)):
    peer.honest = False
    return peer.table.gossip.sign(claim, epoch, head)


def test_a_proof_that_only_one_peer_was_sent_reaches_all():
    m, a, victim = world = table(3)
    one, other = signed(m, Play(1, 2)), signed(m, Play(2, 3))
    cheats.corrupt(m, Proof, lambda to, proof: [])
    world.send(m, victim, Said(signed(m, Proof((one, other)))))
    world.send(m, a, Said(signed(m, Proof((one, one)))))
    world.until(lambda: m not in members(a), 5)
    assert not a.saw(events.Away)


def test_two_proposals_do_not_chase_each_other_round_the_table():
    a, *others, m = world = table(6)
    world.partition([m], others)
    world.run(10)
    real, decoy = (signed(m, Proposal((), m.key), epoch) for epoch in (100, 101))
    sent = []
    world.loses = lambda sender, to, message: says(message, Proposal, m) and sent.append(message)
    world.delay = lambda: world.rng.uniform(0.01, 0.03)
    for statement in (signed(m, Endorsement(real.digest), 100), *(real, decoy) * 3):
        world.send(m, a, Said(statement))
        world.run(0.015)
    assert not world.run(1, until=lambda: len(sent) > 50) and sent


def test_a_proposer_who_draws_the_turn_to_itself_and_sits_on_it_is_passed_over():
    a, b, m, d, e = world = table(5)
    m.honest, m.view_change._propose = False, lambda: False

    def claim_the_next_turn():
        state, first = m.state, a.signer.promised + 1
        epoch = next(n for n in range(first, first + 5) if change_steps.proposer(state, n) == m.key)
        if epoch > m.signer.promised and e in present(m):
            hand_over(m, epoch)
        world.after(14, claim_the_next_turn)

    e.crash()
    world.after(7, claim_the_next_turn)
    world.until(lambda: e not in present(a), 70)


@pytest.mark.parametrize("seat", range(4))
def test_a_handover_for_the_last_epoch_of_all_keeps_nobody_from_being_set_away(seat):
    *honest, m = world = table(5)
    gone = honest.pop(seat)
    m.honest = False
    hand_over(m, MAX_INTEGER)
    gone.do(Quit())
    gone.crash(cleanly=True)
    world.until(lambda: all(gone not in present(peer) for peer in honest), 70)
    assert all(peer.state.epoch < 4 * LONGEST_LEAP for peer in honest)


@pytest.mark.parametrize("seat", range(3))
def test_a_handover_for_the_last_epoch_of_all_keeps_nobody_from_going_on_alone(seat):
    *others, m = world = table(4)
    last = others.pop(seat)
    m.honest = False
    for other in others:
        other.crash()
    hand_over(m, MAX_INTEGER)
    world.run(1)
    m.crash()
    world.run(30)
    last.do(Takeover())
    last.do(Answer(yes=True))
    world.until(lambda: last.state.unwitnessed, 30)


@pytest.mark.parametrize("seat", range(3))
def test_a_lost_journal_is_got_over_though_a_cheat_shows_that_peer_the_last_epoch_of_all(seat):
    *honest, m = world = table(4)
    victim = honest[seat]
    stop_at_choice(world, m)
    victim.crash()
    victim.lose_journal()
    victim.start()
    world.run(1)
    handover = Handover(0, m.state.length, (), m.signer.commitment(MAX_INTEGER, 0))
    world.send(m, victim, Said(signed(m, handover, MAX_INTEGER, m.state.head)))
    world.until(lambda: victim.signer.may_play and victim in present(victim), 120)
    assert victim.signer.floor > LONGEST_LEAP


def test_a_pause_that_one_peer_alone_is_told_of_stops_them_all():
    a, m, victim = world = table(3, timer=15)
    stop_at_choice(world, victim)

    def pause_for_one(to, pulse):
        wish = replace(pulse.claim.wish, pause=7 * (to is victim), honours=None)
        return [cheats.reworded(m, pulse, replace(pulse.claim, wish=wish))]

    cheats.corrupt(m, Pulse, pause_for_one)
    world.run(60)
    assert not a.saw(events.Away) and a.table.view().paused
    a.do(Continue())
    victim.do(Continue())
    world.until(lambda: a.saw(events.Passed, player="C", reason="timeout"), 16)


def test_an_old_goodbye_cannot_be_replayed(whole_game):
    m, a, victim = world = table(3)
    world.run(40)
    victim.do(Quit())
    goodbye = victim.table.gossip.pool.get(Pulse, victim.key)
    for peer in world:
        peer.crash(cleanly=True)
    for peer in world:
        peer.start()
    world.run(10)
    world.send(m, a, Said(goodbye))
    world.send(a, m, Said(goodbye))
    world.run(3)
    assert goodbye.claim.gone and not a.saw(events.Away)


def test_catching_up_past_a_long_row_of_changes(whole_game):
    a, b, c = world = table(3)
    stop_at_choice(world, a)
    while a.state.length - a.state.settled <= MAX_STEPS:
        c.do(Quit())
        c.crash(cleanly=True)
        world.until(lambda: c not in present(a))
        c.start()
        world.until(lambda: c in present(a))
        world.run(1)
    world.isolate(a)
    a.do(Pick(1))
    world.until(lambda: b.saw(events.NewHost))
    world.heal()
    world.until(lambda: a in present(b), 10)


def test_a_peer_that_lost_all_does_not_start_over_with_one_who_was_away(whole_game):
    a, b, x = world = table(3)
    world.isolate(b)
    world.until(lambda: b not in present(a))
    world.run(10)
    x.crash()
    x.lose_journal(and_log=True)
    world.heal()
    world.isolate(a)
    x.start()
    world.run(60)
    assert x.state.epoch == 0 and x.table.view().waiting == ("A",)
    world.heal()
    world.until(lambda: present(a) == present(b) == present(x) == [a, b, x] and x.signer.may_play)
