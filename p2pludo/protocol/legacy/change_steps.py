"""Checks a table change, and works out the table that follows it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from p2pludo.protocol.events import (
    Away,
    Back,
    Cause,
    Cheated,
    Event,
    Left,
    NewHost,
    Removed,
    Unwitnessed,
)
from p2pludo.protocol.legacy import absences, interruptions, proofs
from p2pludo.protocol.legacy.claims import Endorsement, Handover, Leave, Proof, Proposal
from p2pludo.protocol.legacy.dice import Commitment
from p2pludo.protocol.legacy.proofs import History
from p2pludo.protocol.legacy.state import State
from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.statement import Statement


def proposer(state: State, epoch: int) -> Key:
    """The one player who may propose for an epoch."""
    return state.charter.keys[epoch % len(state.charter.keys)]


def consenting(
    state: State,
    leaves: Iterable[Statement[Leave]],
    evidence: Iterable[Proof],
    history: History | None = None,
) -> set[Key]:
    """Whose exit needs no vote: cheats, and those who have signed a leave.

    A leave from an epoch that this log has not reached does not count. Its author may have helped
    to make a change there, which a change here that does without them would contradict.

    Nor does a leave whose head is not in the `history`. Otherwise a winner's leave could be
    attached to an earlier part of the game, and the loser play on from there alone. Version 1
    allows that.
    """
    in_time = {
        leave.author
        for leave in leaves
        if leave.epoch <= state.epoch and (history is None or history(leave.head))
    }
    return in_time | {proof.culprit for proof in evidence}


def continues(history: History, state: State, handover: Statement[Handover], forked: bool) -> bool:
    """Whether the log at `state` is at least as advanced as the one handed over.

    If a cheat has `forked` the log, honest peers may be on different branches, and no log holds all
    their heads. Then only the lengths are compared.
    """
    claim = handover.claim
    if claim.log_epoch != state.epoch:
        return claim.log_epoch < state.epoch
    if forked:
        return claim.log_length <= state.length
    return history(handover.head) is not None


def check_proposal(history: History, state: State, proposal: Statement[Proposal]) -> None:
    """Raise `Illegal` unless this proposal, once endorsed, may follow `state`."""
    change, seating = proposal.claim, state.seating
    present, exits = change.present, [exit.player for exit in change.exits]
    if proposal.epoch <= state.epoch or proposal.author != proposer(state, proposal.epoch):
        raise Illegal("the change is not its proposer's to make")
    if (
        proposal.author not in present
        or seating.among(present) != present
        or len(seating.among([*present, *exits])) != len(present) + len(exits)
        or change.host not in set(seating.members) - set(exits)
    ):
        raise Illegal("the change names players who are not at the table")

    forked = change.proves_fork
    for handover in change.handovers:
        if handover.epoch != proposal.epoch or not continues(history, state, handover, forked):
            raise Illegal(
                "the change drops steps that {name} holds", name=state.name(handover.author)
            )
        if not absences.pays_values(state, handover):
            raise Illegal("{name} keeps back a value", name=state.name(handover.author))
    cheats = [proof.culprit for proof in change.proofs]
    if len(set(cheats)) < len(cheats) or not all(
        proofs.holds(history, proof) or proofs.needs_other_bots(history, proof)
        for proof in change.proofs
    ):
        raise Illegal("a proof of cheating does not hold")
    if not {*cheats, *(leave.author for leave in change.leaves)} <= set(exits):
        raise Illegal("the change keeps a player who left or cheated")

    everyone_else_exits = len(present) + len(exits) == len(seating.members)
    has_quorum = _has_quorum(state, change, history) or rests_on_stray_leave(history, state, change)
    if not (everyone_else_exits if change.unwitnessed else has_quorum):
        raise Illegal("the change has no majority")


def rests_on_stray_leave(history: History, state: State, change: Proposal) -> bool:
    """Whether a change has a quorum only by a leave from outside the log, as version 1 allows."""
    return (
        state.charter.version == 1
        and not change.unwitnessed
        and _has_quorum(state, change, history=None)
        and not _has_quorum(state, change, history)
    )


def _has_quorum(state: State, change: Proposal, history: History | None) -> bool:
    agreed = consenting(state, change.leaves, change.proofs, history)
    all_agreed = all(exit.player in agreed for exit in change.exits)
    return state.seating.is_quorum(change.present, agreed if all_agreed else ())


def apply(
    history: History, state: State, step: Sequence[Statement[Any]], events: list[Event]
) -> State:
    """The state after a proposal and its endorsements. What happened is added to `events`."""
    proposal, *endorsements = step
    check_proposal(history, state, proposal)
    change: Proposal = proposal.claim
    expected = [(key, proposal.epoch, Endorsement(proposal.digest)) for key in change.present]
    if [(e.author, e.epoch, e.claim) for e in endorsements] != expected:
        raise Illegal("the change is not signed by everyone who stays present")

    unwitnessed = rests_on_stray_leave(history, state, change) or (
        change.unwitnessed and not state.lacks_only_a_seal
    )
    if unwitnessed:
        events.append(Unwitnessed(state.names(change.present)))
    after = _reseat(absences.take_values(state, change.handovers), change, events)._replace(
        epoch=proposal.epoch,
        unwitnessed=state.unwitnessed or unwitnessed,
        commitments={
            handover.author: Commitment(handover.claim.commitment, proposal.epoch, roll=0)
            for handover in change.handovers
        },
    )
    return interruptions.resume(history, state, after, change, events)


def _reseat(state: State, change: Proposal, events: list[Event]) -> State:
    old = state.seating
    exits = [exit.player for exit in change.exits]
    members = tuple(key for key in old.members if key not in exits)
    for proof in change.proofs:
        events += (Cheated(name, proof.is_conflict) for name in state.names([proof.culprit]))
    events += map(Away, state.names(set(old.present) - set(change.present) - set(exits)))
    events += map(Back, state.names(set(change.present) - set(old.present)))

    state = state._replace(seating=old._replace(members=members))
    for resignation in change.resignations:
        for seat in state.racing_seats(resignation.author):
            if seat.colour == resignation.claim.colour:
                state = _vacate(state, seat, "resigned", resignation.claim.to_bot, events)
    for exit in change.exits:
        if not state.racing_seats(exit.player):
            events += map(Left, state.names([exit.player]))
        for seat in state.racing_seats(exit.player):
            state = _vacate(state, seat, _cause(change, exit.player), exit.to_bot, events)
    if change.host != old.host:
        events.append(NewHost(state.name(change.host)))

    return state._replace(
        seating=state.seating._replace(
            host=change.host,
            present=change.present,
            counted=members if change.unwitnessed else old.counted,
        ),
        cheats=(*state.cheats, *(proof.culprit for proof in change.proofs)),
    )


def _cause(change: Proposal, player: Key) -> Cause:
    if any(proof.culprit == player for proof in change.proofs):
        return "cheated"
    if any(leave.author == player and not leave.claim.kicked for leave in change.leaves):
        return "resigned"
    return "unreachable" if change.unwitnessed else "kicked"


def _vacate(state: State, seat: Seat, cause: Cause, to_bot: bool, events: list[Event]) -> State:
    """Give a seat to a bot, or take its side off the board.

    A bot always takes over if the partner's player is still a member.
    """
    if seat.colour not in state.game.seats_racing:  # the exit before this one ended its race
        return state
    side = state.game.side(seat.colour)
    partners = (other for other in state.seats_of(side) if other != seat)
    to_bot |= any(partner.key in state.seating.members for partner in partners)
    events.append(Removed(seat.name, cause, to_bot))
    if not to_bot:
        return state._replace(game=state.game.retire(side))
    bot = replace(seat, key=None, bot="normal")
    seats = tuple(bot if other == seat else other for other in state.seating.seats)
    return state._replace(seating=state.seating._replace(seats=seats))
