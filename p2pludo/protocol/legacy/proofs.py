"""What proves that a player cheated. An honest peer never signs any such thing."""

from collections.abc import Callable, Hashable
from typing import Any

from p2pludo.protocol.legacy import play_steps
from p2pludo.protocol.legacy.claims import Act, Endorsement, Play, Proof, Share
from p2pludo.protocol.legacy.state import State
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.statement import Statement

History = Callable[[Hash], State | None]
"""Gives the state at a head of the log, and None for any other head."""


def conflict(one: Statement[Any], other: Statement[Any]) -> bool:
    """Whether these are two different statements where a player may make only one."""
    return one != other and _slot(one) is not None and _slot(one) == _slot(other)


def is_illegal(history: History, act: Statement[Any]) -> bool:
    """Whether the log shows that this share or decision was not allowed where it was made."""
    state = history(act.head)
    if state is None or act.epoch != state.epoch or not isinstance(act.claim, Act):
        return False
    try:
        play_steps.check_act(state, act)
    except Illegal:
        return True
    return False


def holds(history: History, proof: Proof) -> bool:
    """Whether a proof holds, given that its statements are authentic and of this game."""
    if proof.is_conflict:
        return conflict(*proof.quoted)
    return is_illegal(history, proof.quoted[0])


def needs_other_bots(history: History, proof: Proof) -> bool:
    """Whether a proof is about a bot's move, in a game with another version of the bots."""
    act = proof.quoted[0]
    state = history(act.head)
    return (
        state is not None
        and not proof.is_conflict
        and not state.charter.has_known_bots
        and state.seat.bot is not None
        and isinstance(act.claim, Play)
    )


def _slot(statement: Statement[Any]) -> Hashable:
    where = statement.game, statement.author, statement.epoch
    if isinstance(statement.claim, Act):
        return *where, statement.head, isinstance(statement.claim, Share)
    return where if isinstance(statement.claim, Endorsement) else None
