"""Cheating peers. Each runs the honest node, and changes what that sends."""

from dataclasses import replace
from itertools import count

from p2pludo.protocol.commands import Undo
from p2pludo.protocol.log import change_steps, motion_steps
from p2pludo.protocol.wire.charter import Commitment
from p2pludo.protocol.wire.claims import (
    Confirmation,
    Deal,
    Endorsement,
    Handover,
    Pass,
    Play,
    Proof,
    Proposal,
    Pulse,
    Reveal,
    Stance,
    TakeBack,
)
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.messages import Said, Steps
from p2pludo.protocol.wire.statement import Statement
from p2pludo.protocol.wire.steps import Run, StandIn
from tests.simulation.scenes import hand_over


def reworded(peer, statement, claim=None, **where):
    """A statement like this one, signed by `peer`."""
    place = {"game": statement.game, "epoch": statement.epoch, "head": statement.head, **where}
    return Statement.sign(peer.identity, *place.values(), claim or statement.claim)


def corrupt(peer, kinds, rewrite):
    """From now on `rewrite(to, statement)` gives what is sent for its own statements of a kind."""
    peer.honest = False

    def tamper(to, message):
        if isinstance(message, Steps):  # its log would give the honest statement away
            return []
        if not isinstance(message, Said) or message.statement.author != peer.key or not peer.table:
            return [message]
        if isinstance(message.statement.claim, kinds):
            return [Said(statement) for statement in rewrite(to, message.statement)]
        return [] if isinstance(message.statement.claim, Proof) else [message]

    peer.tamper = tamper


def misleads(peer, kind, change):
    """From now on it signs `change(claim)` in place of each claim of a kind, and believes that."""

    def rig():
        sign = peer.signer.sign
        peer.signer.sign = lambda c, *where: sign(change(c) if isinstance(c, kind) else c, *where)

    peer.honest, peer.rig = False, rig
    if peer.table:
        rig()


def false_value(world, peer):
    corrupt(peer, Reveal, lambda to, s: [reworded(peer, s, replace(s.claim, value=bytes(32)))])


def false_box_secret(world, peer):
    corrupt(peer, Reveal, lambda to, s: [reworded(peer, s, replace(s.claim, box_secret=bytes(32)))])


def withheld_deal(world, peer):
    corrupt(peer, Deal, lambda to, deal: [])


def withheld_confirmation(world, peer):
    corrupt(peer, Confirmation, lambda to, confirmation: [])


def withheld_reveal(world, peer):
    corrupt(peer, Reveal, lambda to, reveal: [])


def false_boxes(world, peer):
    """Some or all of its boxes hold nonsense, and it keeps back the value."""

    def spoil(deal):
        boxes = [bytes(32) if world.rng.random() < 0.7 else box for box in deal.boxes]
        return replace(deal, boxes=tuple(boxes))

    misleads(peer, Deal, spoil)
    withheld_reveal(world, peer)


def copied_commitment(world, peer):
    """It commits to what another player has committed to."""
    model = next(other for other in world if other is not peer)

    def copy(deal):
        theirs = peer.state.commitments[model.key]
        return replace(deal, commitment=Commitment(theirs.digest, theirs.box_key))

    misleads(peer, Deal, copy)


def hands_over_an_earlier_log(world, peer):
    def shorten(to, handover):
        ledger, claim = peer.table.ledger, handover.claim
        earlier = ledger.entries[min(max(claim.log_length - 2, 0), ledger.state.length)].state
        lie = replace(claim, log_epoch=earlier.epoch, log_length=earlier.length, deals=())
        return [reworded(peer, handover, lie, head=earlier.head)]

    corrupt(peer, Handover, shorten)


def hands_over_no_deals(world, peer):
    misleads(peer, Handover, lambda handover: replace(handover, deals=()))


def always_says_it_forgot(world, peer):
    misleads(peer, Handover, lambda handover: replace(handover, forgot=True))


def two_moves(world, peer):
    """Every other peer hears that it passed."""
    corrupt(
        peer, Play, lambda to, move: [reworded(peer, move, Pass()) if _is_odd(peer, to) else move]
    )


def two_commitments(world, peer):
    def vary(to, deal):
        other = replace(deal.claim, commitment=peer.signer.commitment(0, 999))
        return [reworded(peer, deal, other) if _is_odd(peer, to) else deal]

    corrupt(peer, Deal, vary)


def replayed_statements(world, peer):
    """With each message it sends an earlier one again."""
    peer.honest, sent = False, []

    def tamper(to, message):
        if isinstance(message, Said | Steps):
            sent.append(message)
        return [message, world.rng.choice(sent)] if sent else [message]

    peer.tamper = tamper


def forged_passes(world, peer):
    """It passes in the name of whoever is to move."""
    peer.honest = False

    def tamper(to, message):
        state = peer.table and peer.state
        if not state or state.chooser in (None, peer.key):
            return [message]
        victim = world.by_key[state.chooser]
        real = Statement.sign(victim.identity, state.id, state.epoch, state.head, Pass())
        return [message, Said(replace(real, signature=peer.identity.sign("statement", real.body)))]

    peer.tamper = tamper


def misplayed_bot(world, peer):
    """It sends runs and stand-ins in which a bot makes another move than its own."""
    peer.honest = False

    def misplay(step):
        state = peer.table.ledger.at(step.head)
        if isinstance(step, StandIn) and state:
            others = [move for move in map(Play.of, state.game.moves) if move != step.move]
            return replace(step, move=next(iter(others), step.move))
        return replace(step, moves=step.moves[::-1]) if isinstance(step, Run) else step

    def tamper(to, message):
        is_log = isinstance(message, Steps)
        return [replace(message, steps=tuple(map(misplay, message.steps))) if is_log else message]

    peer.tamper = tamper


def lies_about_silence(world, peer):
    """It calls everyone silent, asks for changes, and proposes a table without one of them."""

    def lie(to, statement):
        claim = statement.claim
        others = tuple(key for key in peer.state.charter.keys if key != peer.key)
        if isinstance(claim, Pulse) and isinstance(claim.wish, Stance):
            wish = replace(claim.wish, silent=others, request=statement.epoch + 1, takeover=True)
            return [reworded(peer, statement, replace(claim, wish=wish))]
        if isinstance(claim, Proposal):
            kept = tuple(h for h in claim.handovers if h.author != others[0])
            return endorsed(peer, reworded(peer, statement, replace(claim, handovers=kept)))
        return [] if is_own_proposal(peer, statement) else [statement]

    corrupt(peer, Pulse | Proposal | Endorsement, lie)


def forged_consent(world, peer):
    """It asks for a take-back, and proposes and endorses it whatever the others have said.

    It gets them to hand over by saying that it cannot play. In each other proposal it rewrites
    their handovers to say yes, which it cannot sign.
    """

    def with_yes(handover, motion):
        said = reworded(peer, handover, replace(handover.claim, agreed=(motion.digest,)))
        body = encode((said.game, said.epoch, said.head, handover.author, said.claim))
        signature = said.signature if handover.author == peer.key else handover.signature
        return Statement(
            said.game, said.epoch, said.head, handover.author, said.claim, body, signature
        )

    def rewrite(to, statement):
        if not isinstance(statement.claim, Proposal):
            return [] if is_own_proposal(peer, statement) else [statement]
        due = motion_steps.last_choice_of(peer.table.ledger.at, peer.state, peer.key)
        motion = peer.signer.draft(TakeBack(bytes(32)), head=due and due.head)
        change = replace(statement.claim, motion=motion)
        if statement.epoch // len(peer.state.charter.seats) % 2:
            handovers = tuple(with_yes(each, motion) for each in change.handovers)
            change = replace(change, handovers=handovers)
        return endorsed(peer, reworded(peer, statement, change))

    def cause_a_change():
        if peer.table and peer.signer.may_play and peer.tamper is tamper:
            state = peer.state
            later = count(state.epoch + 1)
            epoch = next(e for e in later if change_steps.proposer(state, e) == peer.key)
            peer.do(Undo())
            hand_over(peer, epoch)

    corrupt(peer, Proposal | Endorsement, rewrite)
    tamper = peer.tamper
    for seconds in 0, 15, 30:
        world.after(seconds, cause_a_change)


def drops_steps(world, peer):
    """It proposes on a head that lacks the last steps."""

    def drop(to, statement):
        if isinstance(statement.claim, Proposal):
            earlier = peer.table.ledger.entries[max(peer.state.settled - 1, 0)].state
            return endorsed(peer, reworded(peer, statement, head=earlier.head))
        return [] if is_own_proposal(peer, statement) else [statement]

    corrupt(peer, Proposal | Endorsement, drop)


def sits_on_choices(world, peer):
    """With the timer off, it is never late."""

    def withhold(to, move):
        state = peer.table.ledger.at(move.head)
        return [] if state and state.is_choice else [move]

    corrupt(peer, Play | Pass, withhold)


def pauses_for_ever(world, peer):
    def pause(to, statement):
        pulse = statement.claim
        if isinstance(pulse, Deal):
            return []
        if not isinstance(pulse.wish, Stance):
            return [statement]
        wish = replace(pulse.wish, pause=1 + int(world.now))
        return [reworded(peer, statement, replace(pulse, wish=wish))]

    corrupt(peer, Pulse | Deal, pause)


ALL = (
    false_value,
    false_box_secret,
    false_boxes,
    withheld_deal,
    withheld_confirmation,
    withheld_reveal,
    hands_over_an_earlier_log,
    hands_over_no_deals,
    always_says_it_forgot,
    copied_commitment,
    two_moves,
    two_commitments,
    replayed_statements,
    forged_passes,
    misplayed_bot,
    lies_about_silence,
    forged_consent,
    drops_steps,
    sits_on_choices,
    pauses_for_ever,
)


def _is_odd(peer, to):
    return [other for other in peer.world if other is not peer].index(to) % 2


def endorsed(peer, proposal):
    return [reworded(peer, proposal, Endorsement(proposal.digest)), proposal]


def is_own_proposal(peer, endorsement):
    is_proposer = change_steps.proposer(peer.state, endorsement.epoch) == peer.key
    return is_proposer and isinstance(endorsement.claim, Endorsement)
