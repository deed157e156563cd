"""What proves that a player cheated. An honest peer never signs any such thing."""

from collections.abc import Callable, Hashable
from typing import Any

from p2pludo.protocol.log import play_steps
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.claims import (
    Act,
    Confirmation,
    Deal,
    Endorsement,
    Handover,
    Pass,
    Play,
    Proof,
)
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.statement import Statement

History = Callable[[Hash], State | None]
"""Gives the state at a head of the log, and None for any other head."""


def holds(history: History, state: State, proof: Proof) -> bool:
    """Whether a proof holds, given that its statements are authentic and of this game."""
    if proof.is_conflict:
        return not proof.openers and conflict(*proof.quoted) and not _is_ruled_out(state, proof)
    if proof.openers:
        return _shows_false_box(history, proof)
    return is_illegal(history, proof.quoted[0])


def conflict(one: Statement[Any], other: Statement[Any]) -> bool:
    """Whether one player has signed two statements that cannot both be meant."""
    if (one.game, one.author) != (other.game, other.author) or one == other:
        return False
    is_one_slot = _slot(one) is not None and _slot(one) == _slot(other)
    return is_one_slot or goes_back_on(one, other) or goes_back_on(other, one)


def goes_back_on(handover: Statement[Any], confirmation: Statement[Any]) -> bool:
    """Whether a later handover names a log that ends before the one that its author confirmed.

    Others revealed on the strength of that confirmation. Without this rule, a cheat could see the
    dice, and then help to make a change on a log in which they were never dealt.
    """
    handed, confirmed = handover.claim, confirmation.claim
    return (
        isinstance(handed, Handover)
        and isinstance(confirmed, Confirmation)
        and not handed.forgot
        and handover.epoch > confirmation.epoch
        and (handed.log_epoch, handed.log_length) < (confirmation.epoch, confirmed.length)
    )


def is_illegal(history: History, act: Statement[Any]) -> bool:
    """Whether the log shows that this statement of play was not allowed where it was made."""
    state = history(act.head)
    if state is None or act.epoch != state.epoch or not isinstance(act.claim, Act):
        return False
    return not is_legal(state, act)


def is_legal(state: State, act: Statement[Any]) -> bool:
    """Whether a statement of play was made at this very state, and is allowed there."""
    if (act.epoch, act.head) != (state.epoch, state.head):
        return False
    try:
        play_steps.check_act(state, act)
    except Illegal:
        return False
    return True


def _is_ruled_out(state: State, proof: Proof) -> bool:
    """Whether a proof quotes a handover in a game of two, where such a proof does not count.

    There both sign every change, so going back on a confirmation gains nothing. And a cheat could
    frame the other player, with a handover that their restored journal no longer knows of.
    """
    is_of_two = len(state.charter.keys) == 2
    return is_of_two and any(isinstance(each.claim, Handover) for each in proof.quoted)


def _shows_false_box(history: History, proof: Proof) -> bool:
    deal: Statement[Any] = proof.quoted[0]
    state, openers = history(deal.head), proof.openers
    if not (state and (draw := state.draw) and isinstance(deal.claim, Deal)):
        return False
    return (
        is_legal(state, deal)
        and tuple(opener.member for opener in openers) in draw.groups(deal.author)
        and all(draw.is_box_secret_of(opener.member, opener.box_secret) for opener in openers)
        and not draw.is_value_of(deal.author, draw.unbox(deal, openers))
    )


def _slot(statement: Statement[Any]) -> Hashable:
    """What two statements by one author must not share. None if this kind has no such limit."""
    match statement.claim:
        case Deal():
            return "deal", statement.epoch, statement.head
        case Play() | Pass():
            return "decision", statement.epoch, statement.head
        case Endorsement():
            return "endorsement", statement.epoch
    return None
