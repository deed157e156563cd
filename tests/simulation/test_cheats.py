"""Cheats on a sound network: whatever they do, no honest player pays for it."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Kick, Pick, Ready
from p2pludo.protocol.log import dice
from p2pludo.protocol.wire.claims import Play, Proposal, Pulse, Share
from p2pludo.protocol.wire.messages import Said, Steps
from tests.simulation import cheats
from tests.simulation.scenes import changes, members, present, stop_at_choice, stop_at_roll, table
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
    "trick", [cheats.false_reveal, cheats.copied_commitment, cheats.misplayed_bot]
)
def test_an_illegal_statement_is_a_proof(trick, players):
    bots = ["normal"] * (trick is cheats.misplayed_bot)
    world = table(players, seed=7, bots=bots)  # in this short game the bot gets a choice
    keeper = world.peers[0]
    trick(world, keeper)
    for peer in honest_ones_finish(world):
        assert peer.saw(events.Cheated) == [events.Cheated("A", conflict=False)]
        assert peer.state.cheats == (keeper.key,) and peer.state.ranking[-1] == "A"
        assert not peer.state.unwitnessed


@pytest.mark.parametrize("players", [3, 4, 6])
@pytest.mark.parametrize("trick", [cheats.two_moves, cheats.two_commitments])
def test_two_statements_for_one_slot_are_a_proof(trick, players):
    world = table(players)
    trick(world, world.peers[1])
    for peer in honest_ones_finish(world):
        (proof,) = changes(peer)[0].claim.proofs
        assert proof.is_conflict and proof.culprit == world.peers[1].key
        assert peer.saw(events.Removed, player="B", reason="cheated")


def test_a_withheld_reveal_is_silence_and_costs_more_each_time(whole_game):
    a, b, m = world = table(3)
    cheats.withheld_reveal(world, m)
    world.until(lambda: len(a.saw(events.Away, player="C")) == 3, 120)
    assert not world.run(15, until=lambda: m in present(a))
    a.do(Kick("C"))
    honest_ones_finish(world)
    assert not a.state.cheats and a.saw(events.RollDisturbed, players=("C",))


def test_a_roller_who_looks_and_goes_silent_forfeits_the_roll():
    a, b, m = world = table(3)
    stop_at_roll(world, m)
    number = a.state.number
    cheats.withheld_reveal(world, m)
    world.until(lambda: a.saw(events.Away))
    assert a.saw(events.RollDisturbed) == [events.RollDisturbed(number, "forfeited", ("C",))]
    assert a.state.number == number + 1 and a.state.seat.name != "C"


def test_a_change_does_not_alter_a_die_whose_shares_are_out():
    def die(crash):
        roller, b, c = world = table(3)
        stop_at_roll(world, roller)
        number = roller.state.number
        world.loses = lambda sender, to, message: crash and to is roller and says(message, Share, c)
        world.until(lambda: b.builder.held_act(Share, c.key))
        if crash:
            c.crash()
        world.until(lambda: b.saw(events.Rolled, number=number))
        step = next(
            e
            for e in b.table.ledger.entries
            if e.events[:1] == tuple(b.saw(events.Rolled, number=number))
        )
        before = b.table.ledger.entries[step.state.length - 1].state
        return (
            b.saw(events.Rolled, number=number)[0].die,
            c.key in before.roll.commitments,
            len(step.step),
        )

    assert die(crash=True) == (die(crash=False)[0], True, 2)


@pytest.mark.parametrize("trick", [cheats.replayed_statements, cheats.forged_passes])
def test_replays_and_forgeries_change_nothing(trick):
    world = table(4)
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


def test_different_first_commitments_start_no_game():
    a, b, m = world = World(3).seated()

    def tamper(to, message):
        if to is b and says(message, Pulse, m) and (ready := message.statement.claim.wish.ready):
            pulse = message.statement.claim
            ready = replace(ready, player=replace(ready.player, commitment=bytes(32)))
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
    move = Play.of(state.game.moves[0], state.charter.version)
    for member in gang:
        member.honest = False
        signed = member.table.gossip.sign(move, state.epoch, state.head)
        world.send(member, victim, Steps(((signed,),)))
    world.run(5)
    assert victim.state.head == state.head

    world.loses = lambda sender, to, message: sender is victim
    victim.do(Pick(1))
    state = victim.state
    shares = []
    for member in gang:
        standing = state.roll.commitments[member.key]
        value = member.signer.secret(standing.epoch, standing.roll)
        shares.append(
            member.table.gossip.sign(
                Share(value, dice.commit(member.key, value)), state.epoch, state.head
            )
        )
    world.send(gang[0], victim, Steps((tuple(shares),)))
    world.run(2)
    assert victim.state.head == state.head and members(victim) == [*gang, victim]
