"""Cheats on a sound network: whatever they do, no honest player pays for it."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Kick, Pick, Ready
from p2pludo.protocol.wire.claims import Confirmation, Deal, Handover, Play, Proposal, Pulse
from p2pludo.protocol.wire.codec import MAX_INTEGER
from p2pludo.protocol.wire.messages import Said, Steps
from p2pludo.protocol.wire.steps import Signed
from tests.simulation import cheats, gangs
from tests.simulation.scenes import changes, members, plotted, present, stop_at_choice, table
from tests.simulation.world import World, says


def honest_ones_finish(world):
    honest = [peer for peer in world if peer.honest]
    world.finish(*honest)
    for peer in honest:
        harmed = {event.player for event in peer.saw(events.Away | events.Removed | events.Cheated)}
        assert not harmed & {other.name for other in honest}, world.report()
    return honest


@pytest.mark.parametrize("players", [2, 3, 5])
@pytest.mark.parametrize(
    "trick", [cheats.false_value, cheats.false_box_secret, cheats.copied_commitment]
)
def test_an_illegal_statement_is_a_proof(trick, players):
    world = table(players)
    cheat = world.peers[0]
    trick(world, cheat)
    for peer in honest_ones_finish(world):
        assert peer.saw(events.Cheated) == [events.Cheated("A", conflict=False)]
        assert peer.state.cheats == (cheat.key,) and peer.state.ranking[-1] == "A"
        assert not peer.state.unwitnessed


@pytest.mark.parametrize("players", [3, 4, 6])
@pytest.mark.parametrize("trick", [cheats.two_moves, cheats.two_commitments])
def test_two_statements_for_one_slot_are_a_proof(trick, players):
    world = table(players, timer=60)
    trick(world, world.peers[1])
    for peer in honest_ones_finish(world):
        (proof,) = changes(peer)[0].claim.proofs
        assert proof.is_conflict and proof.culprit == world.peers[1].key
        assert peer.saw(events.Removed, player="B", reason="cheated")


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_a_false_box_is_a_proof(players):
    world = table(players)
    cheat = world.peers[1]
    cheats.false_boxes(world, cheat)
    for peer in honest_ones_finish(world):
        (proof,) = changes(peer)[0].claim.proofs
        assert len(proof.openers) == players // 2 + 1 and peer.state.cheats == (cheat.key,)


def test_a_withheld_reveal_delays_nobody_and_changes_no_die():
    def rolls(withholds):
        a, _, m = world = table(3, autoplay="easy")
        if withholds:
            cheats.withheld_reveal(world, m)
        world.finish(a)
        assert not changes(a) and not a.saw(events.Stalled)
        return a.saw(events.Rolled)

    assert rolls(withholds=True) == rolls(withholds=False)


@pytest.mark.parametrize("trick", [cheats.withheld_deal, cheats.withheld_confirmation])
def test_withholding_is_silence_and_bars_for_longer_each_time(trick, whole_game):
    a, b, m = world = table(3)
    trick(world, m)
    world.until(lambda: len(a.saw(events.Away, player="C")) == 3, 120)
    assert not world.run(15, until=lambda: m in present(a))
    a.do(Kick("C"))
    honest_ones_finish(world)
    assert not a.state.cheats


@pytest.mark.parametrize(
    "trick", [cheats.replayed_statements, cheats.forged_passes, cheats.misplayed_bot]
)
def test_replays_and_forgeries_change_nothing(trick):
    world = table(4, bots=["normal"])
    trick(world, world.peers[2])
    for peer in honest_ones_finish(world):
        assert not peer.saw(events.Passed, reason="timeout") and not peer.state.cheats


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_host_who_lies_about_silence_sets_nobody_away(players):
    world = table(players)
    cheats.lies_about_silence(world, world.peers[0])
    assert not changes(honest_ones_finish(world)[0])


@pytest.mark.parametrize("trick", [cheats.drops_steps, cheats.lies_about_silence])
def test_a_false_proposal_gets_no_signature(trick):
    a, m, c, d, e = world = table(5)
    trick(world, m)
    world.run(8)
    e.crash()
    e.honest = False
    settled = a.state.head
    world.until(lambda: e not in present(a), 90)
    assert m.table.gossip.pool.get(Proposal, m.key) and a.table.ledger.at(settled)
    assert changes(a)[0].author != m.key
    a.do(Kick("E"))
    honest_ones_finish(world)


def test_a_small_order_key_gets_into_no_charter():
    a, b = world = World(2).seated()
    weak = (1).to_bytes(32, "little")  # the neutral point, under which this signature always fits
    m = world.add("M")
    m.identity = SimpleNamespace(
        key=weak, sign=lambda *_: weak + bytes(32), secret=m.identity.secret
    )
    m.key, m.honest, world.by_key[weak] = weak, False, m
    m.crash()
    m.start()
    world.run(20)
    assert [seat.name for seat in a.node.view().seats] == ["A", "B"]


def test_different_nonces_start_no_game():
    a, b, m = world = World(3).seated()

    def tamper(to, message):
        if to is b and says(message, Pulse, m) and (ready := message.statement.claim.wish.ready):
            pulse = message.statement.claim
            ready = replace(ready, player=replace(ready.player, nonce=bytes(32)))
            pulse = replace(pulse, wish=replace(pulse.wish, ready=ready))
            return [Said(cheats.reworded(m, message.statement, pulse))]
        return [message]

    m.tamper = tamper
    a.do(Ready())
    b.do(Ready())
    world.run(1)
    m.do(Ready())
    world.run(30)
    assert a.node.room.signing.signed != b.node.room.signing.signed
    assert a.table is b.table is None


def test_all_but_one_cannot_foresee_a_die():
    """With all else the same, the one honest player's seed decides what is rolled."""

    def first_dice(seed):
        world = World(4)
        world.peers[3].identity._seed = bytes([seed]) * 32
        world.begin().until(lambda: len(world.peers[3].saw(events.Rolled)) >= 4)
        return tuple(event.die for event in world.peers[3].saw(events.Rolled)[:4])

    assert first_dice(0) == first_dice(0)
    assert {first_dice(seed)[0] for seed in range(30)} == {1, 2, 3, 4, 5, 6}


def test_all_but_one_cannot_move_for_the_last_or_roll_without_it():
    *gang, victim = world = table(4)
    stop_at_choice(world, victim)
    state = victim.state
    move = Play.of(state.game.moves[0])
    for member in gang:
        member.honest = False
        signed = member.table.gossip.sign(move, state.epoch, state.head)
        world.send(member, victim, Steps((Signed((signed,)),)))
    world.run(5)
    assert victim.state.head == state.head

    world.loses = lambda sender, to, message: sender is victim
    victim.do(Pick(1))
    state, deals = victim.state, []
    for member in gang:
        made = state.draw.commitments[member.key]
        boxes = state.draw.boxes(member.key, member.signer.secrets(made.epoch, made.draw))
        deal = Deal(boxes, member.signer.commitment(0, 99))
        deals.append(member.table.gossip.sign(deal, state.epoch, state.head))
    world.send(gang[0], victim, Steps((Signed(tuple(deals)),)))
    world.run(2)
    assert victim.state.head == state.head and members(victim) == [*gang, victim]


@pytest.mark.parametrize("players", [3, 4])
def test_hubs_that_keep_the_deals_from_one_player_learn_no_dice_to_take_away(players, whole_game):
    world = plotted(gangs.starve_one_and_rewind, players)
    assert not world.promises.second_dice


@pytest.mark.parametrize("players", [3, 4])
def test_cheats_who_go_back_on_their_confirmations_are_named_by_whoever_revealed(
    players, whole_game
):
    world = plotted(gangs.shut_one_out_and_rewind, players)
    revealer, gang = world.peers[-2], {peer.name for peer in world if not peer.honest}
    assert len(world.promises.second_dice) == 1
    assert {cheated.player for cheated in revealer.saw(events.Cheated, conflict=True)} == gang


@pytest.mark.parametrize("players", [3, 4])
def test_a_feigned_loss_of_the_journal_gives_no_second_die(players, whole_game):
    world = plotted(gangs.feign_a_lost_journal, players)
    marked = [h for c in changes(world.peers[-1]) for h in c.claim.handovers if h.claim.forgot]
    assert marked and world.promises.onlooker.foreseen and not world.promises.second_dice


def test_to_learn_an_abandoned_draw_once_its_successor_is_revealed_is_no_second_die(whole_game):
    m, b, n, d, e = world = table(5)
    m.honest = n.honest = False
    d.crash()
    world.until(lambda: d not in present(b))
    stop_at_choice(world, b)
    for peer in world:
        peer.thinks = lambda: None
    rolls = m.state.rolls
    e.crash()
    world.isolate(b)
    b.do(Pick(1))  # it deals for a draw that the others begin again, with D for B and E
    deal = b.builder.held(Deal)[b.key]
    world.loses = lambda sender, to, message: says(message, Confirmation)
    d.start()
    world.until(lambda: m.state.dealt and present(m) == [m, n, d])
    e.start()
    world.until(lambda: e in present(m))
    world.loses = lambda sender, to, message: False
    world.until(lambda: m.state.rolls > rolls)  # E has revealed what it would have dealt
    world.promises.onlooker.on_message(b, m, Said(deal))
    world.heal()
    world.until(lambda: b.state.rolls > rolls)
    assert not world.promises.second_dice


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plot", "restarts"), [(gangs.drop_out_undealt, 2), (gangs.one_deals_and_drops_out, 0)]
)
def test_what_a_majority_gets_by_dropping_out(plot, restarts, whole_game):
    world = plotted(plot, 3, cheating=2)
    assert len(world.promises.second_dice) == restarts


def test_a_player_who_is_led_to_hand_over_alone_is_followed_and_not_set_away(whole_game):
    m, p, q = world = table(3)
    stop_at_choice(world, q)
    m.honest, gossip = False, m.table.gossip
    pulse = gossip.pulse_of(m.key)
    goodbye = replace(
        pulse, serial=gossip.next_serial(), gone=True, wish=replace(pulse.wish, request=2)
    )
    world.send(m, p, Said(gossip.sign(replace(pulse, serial=gossip.next_serial()))))
    world.run(0.1)
    world.send(m, q, Said(gossip.sign(goodbye)))
    world.until(lambda: q.signer.is_changing, 1)
    cheats.corrupt(
        m,
        Pulse,
        lambda to, s: [
            cheats.reworded(m, s, replace(s.claim, wish=replace(s.claim.wish, silent=(q.key,))))
        ],
    )
    world.run(30)
    assert q in present(p) and not p.saw(events.Away, player="C") and q.table.view().choice


def test_a_majority_cannot_lead_a_player_to_the_last_epoch():
    *gang, victim = world = table(3)
    for peer in gang:
        peer.honest = False
        world.send(
            peer,
            victim,
            Said(peer.signer.draft(Handover(0, 0, (), peer.signer.commitment(0, 0)), MAX_INTEGER)),
        )
    world.run(1)
    assert victim.signer.promised < MAX_INTEGER // 2
