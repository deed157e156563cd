"""Cheating peers. Each runs the honest node, and changes what that sends."""

from dataclasses import replace

from p2pludo.protocol.log import change_steps, dice
from p2pludo.protocol.wire.claims import (
    Endorsement,
    Pass,
    Play,
    Proof,
    Proposal,
    Pulse,
    Share,
    Stance,
)
from p2pludo.protocol.wire.messages import Said, Steps
from p2pludo.protocol.wire.statement import Statement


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


def false_reveal(world, peer):
    corrupt(peer, Share, lambda to, s: [reworded(peer, s, replace(s.claim, value=bytes(32)))])


def withheld_reveal(world, peer):
    corrupt(peer, Share, lambda to, share: [])


def copied_commitment(world, peer):
    """It commits to what another player has committed to."""
    model = next(other for other in world if other is not peer)
    corrupt(peer, Share, lambda to, share: [share])
    if not peer.table:
        return
    sign = peer.signer.sign

    def copy(claim, *where):
        if isinstance(claim, Share) and (theirs := peer.state.commitments.get(model.key)):
            claim = replace(claim, commitment=theirs.digest)
        sign(claim, *where)

    peer.signer.sign = copy


def two_moves(world, peer):
    """Every other peer hears that it passed."""
    corrupt(
        peer, Play, lambda to, move: [reworded(peer, move, Pass()) if _is_odd(peer, to) else move]
    )


def two_commitments(world, peer):
    def vary(to, share):
        other = replace(share.claim, commitment=dice.commit(peer.key, bytes(32)))
        return [reworded(peer, share, other) if _is_odd(peer, to) else share]

    corrupt(peer, Share, vary)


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
        if not state or not state.is_choice or state.actor == peer.key:
            return [message]
        victim = world.by_key[state.actor]
        real = Statement.sign(victim.identity, state.id, state.epoch, state.head, Pass())
        return [message, Said(replace(real, signature=peer.identity.sign("statement", real.body)))]

    peer.tamper = tamper


def misplayed_bot(world, peer):
    def misplay(to, move):
        state = peer.table.ledger.at(move.head)
        moves = state.game.moves if state and state.seat.bot else ()
        others = [Play.of(other, state.charter.version) for other in moves]
        return [reworded(peer, move, next((c for c in others if c != move.claim), None))]

    corrupt(peer, Play, misplay)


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
        if isinstance(pulse, Share):  # or the others would finish each roll that it begins
            return []
        if not isinstance(pulse.wish, Stance):
            return [statement]
        wish = replace(pulse.wish, pause=1 + int(world.now))
        return [reworded(peer, statement, replace(pulse, wish=wish))]

    corrupt(peer, Pulse | Share, pause)


ALL = (
    false_reveal,
    withheld_reveal,
    copied_commitment,
    two_moves,
    two_commitments,
    replayed_statements,
    forged_passes,
    misplayed_bot,
    lies_about_silence,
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
