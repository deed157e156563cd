"""Checks a table change, and works out the table that follows it.

This is what anyone can check from the log. Whether a change is *called for*, which takes a clock
and a view of the links, is for its signers to decide: see `table.change.policy`.
"""

from collections.abc import Collection, Iterable, Sequence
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
from p2pludo.protocol.log import motion_steps, play_steps, proofs, turns
from p2pludo.protocol.log.chronicle import Position
from p2pludo.protocol.log.draws import DatedCommitment
from p2pludo.protocol.log.proofs import History
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.claims import Deal, Endorsement, Handover, Leave, Proof, Proposal
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.statement import Statement


def proposer(state: State, epoch: int) -> Key | None:
    """The one player who may propose for an epoch. None if the charter gives its seat to a bot.

    The epochs go round the seats and not the players, so that a newcomer shifts no member's epochs.
    Otherwise a log with the newcomer and one without could give the same epoch to two members.
    """
    return state.charter.seats[epoch % len(state.charter.seats)].key


def consenting(
    state: State,
    leaves: Iterable[Statement[Leave]],
    evidence: Iterable[Proof],
    history: History,
) -> set[Key]:
    """Whose exit needs no vote: cheats, and those who have signed a leave.

    A leave from an epoch that this log has not reached does not count. Its author may have helped
    to make a change there, which a change here that does without them would contradict.

    Nor does a leave whose head is not in the `history`. Otherwise a winner's leave could be
    attached to an earlier part of the game, and the loser play on from there alone.
    """
    in_time = {each.author for each in leaves if each.epoch <= state.epoch and history(each.head)}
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
    handed = history(handover.head)
    return handed is not None and handed.rank[:2] == (claim.log_epoch, claim.log_length)


def may_vacate_seats(state: State, exits: Collection[Key], has_proof: bool) -> bool:
    """Whether a witnessed change at `state` may have these exits, and any resignations.

    Such a change begins the draw again, so it must wait while dice that may be known are unplayed.
    But it does not wait if it removes a cheat, or leaves only one member, because the draw might
    never finish without the player who exits.
    """
    return not state.dealt or has_proof or len(state.seating.members) - len(exits) == 1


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
        if not crypto.is_sound_box_key(handover.claim.commitment.box_key):
            raise Illegal("a box key is of small order, and would hide nothing")
    cheats = [proof.culprit for proof in change.proofs]
    all_hold = all(proofs.holds(history, state, proof) for proof in change.proofs)
    if len(set(cheats)) < len(cheats) or not all_hold:
        raise Illegal("a proof of cheating does not hold")
    if not {*cheats, *(leave.author for leave in change.leaves)} <= set(exits):
        raise Illegal("the change keeps a player who left or cheated")
    # A resignation begins the draw again, so a majority must not be able to make them up.
    resigned = {(each.author, each.claim.colour) for each in change.resignations}
    racing = {(key, seat.colour) for key in seating.members for seat in state.racing_seats(key)}
    if not resigned <= racing:
        raise Illegal("a resignation is for no seat that its author races with")
    if any(map(state.is_outdated, (*change.leaves, *change.resignations))):
        raise Illegal("a player leaves or resigns a seat that they had not yet taken")
    if change.motion:
        motion_steps.check(history, state, change)
    if not change.unwitnessed:
        _check_witnessed(history, state, change)
    elif len(present) + len(exits) != len(seating.members):
        raise Illegal("the change has no majority")


def _check_witnessed(history: History, state: State, change: Proposal) -> None:
    seating, exits = state.seating, {exit.player for exit in change.exits}
    agreed = consenting(state, change.leaves, change.proofs, history)
    if not seating.is_quorum(change.present, agreed if exits <= agreed else ()):
        raise Illegal("the change has no majority")
    forgetful = [handover.author for handover in change.handovers if handover.claim.forgot]
    if not seating.remembers_enough(change.present, forgetful, agreed):
        raise Illegal("too few of the change's players remember what they have signed")
    if change.vacates_seats and not may_vacate_seats(state, exits, bool(change.proofs)):
        raise Illegal("the change takes away dice that have been dealt")


def recorded(state: State, change: Proposal) -> list[Statement[Deal]]:
    """The deals, quoted in its handovers, that a change keeps for the open draw.

    Their authors can be set away without the draw beginning again. Otherwise one conspirator could
    deal and drop out again and again, while another sits on its deal and looks steady.
    """
    deals: dict[Key, Statement[Deal]] = {}
    for handover in change.handovers:
        for deal in handover.claim.deals:
            if proofs.is_legal(state, deal):
                deals.setdefault(deal.author, deal)
    return list(deals.values())


def apply(history: History, state: State, step: Sequence[Statement[Any]]) -> Position:
    """The position after a proposal and its endorsements."""
    proposal, *endorsements = step
    check_proposal(history, state, proposal)
    change: Proposal = proposal.claim
    expected = [(key, proposal.epoch, Endorsement(proposal.digest)) for key in change.present]
    if [(e.author, e.epoch, e.claim) for e in endorsements] != expected:
        raise Illegal("the change is not signed by everyone who stays present")
    events: list[Event] = []
    if change.unwitnessed and not state.lacks_only_a_seal:
        events.append(Unwitnessed(state.names(change.present)))
        state = state._replace(unwitnessed=True)
    state = _reseat(play_steps.with_deals(state, recorded(state, change)), change, events)
    fresh = {
        handover.author: DatedCommitment.of(handover.claim.commitment, proposal.epoch, draw=0)
        for handover in change.handovers
    }
    draw = state.draw
    goes_on = (
        draw
        and not (change.vacates_seats or change.motion)
        and set(draw.owing) <= set(change.present)
    )
    state = state._replace(
        epoch=proposal.epoch,
        commitments={**state.commitments, **fresh},
        draw=draw if goes_on else None,
        last_choice=None if change.vacates_seats else state.last_choice,
    )
    if change.motion:
        state = motion_steps.apply(history, state, change.motion, events)
    state = turns.advance_roll_off(state, events)
    return Position(state, tuple(events), is_change=True)


def _reseat(state: State, change: Proposal, events: list[Event]) -> State:
    old = state.seating
    exits = [exit.player for exit in change.exits]
    members = tuple(key for key in old.members if key not in exits)
    set_away = tuple(key for key in old.present if key not in (*change.present, *exits))
    for proof in change.proofs:
        events += (Cheated(name, proof.is_conflict) for name in state.names([proof.culprit]))
    stood_in = {seat.name for key in set_away for seat in state.racing_seats(key)}
    has_company = any(map(state.racing_seats, change.present))
    events += (Away(name, has_company and name in stood_in) for name in state.names(set_away))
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
            newcomer=None if change.unwitnessed else old.newcomer,
        ),
        set_away=(*state.set_away, *set_away),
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
