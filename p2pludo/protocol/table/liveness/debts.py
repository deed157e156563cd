"""A debt is a statement that the table needs from a player before it can go on."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from p2pludo.protocol.log.state import State
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.table.play.log_builder import LogBuilder
from p2pludo.protocol.timeouts import CHOICE_GRACE, STATEMENT_DEADLINE
from p2pludo.protocol.wire.crypto import Key


class Debt(NamedTuple):
    """A statement that is owed. Equal debts share one clock, until the game moves on."""

    player: Key
    what: tuple[str, Hashable]  # the kind of statement, and the roll or epoch that it is for
    patience: float = STATEMENT_DEADLINE

    @property
    def needs_person(self) -> bool:
        return self.patience > STATEMENT_DEADLINE

    @property
    def is_untimed(self) -> bool:
        return self.patience == math.inf


def of_next_step(state: State, builder: LogBuilder, stances: Stances) -> list[Debt]:
    """Who owes what in normal play. During a change, `ViewChange.debts` says that.

    A player is in debt only once this peer holds, and so has passed on, all that the player needs.
    The roller owes nothing while another's share is missing. Otherwise a cheat could keep its share
    from the roller alone, and have the roller set away.
    """
    if state.game.over:
        sealers = {seal.author for seal in builder.seals()}
        present = state.seating.present
        return [Debt(key, ("seal", state.number)) for key in present if key not in sealers]
    given = {share.author for share in builder.shares()}
    if missing := [key for key in state.owing[:-1] if key not in given]:
        return [Debt(key, ("share", state.number)) for key in missing]
    if state.actor is None:
        return []
    what = "share" if state.roll else "decision", state.number
    return [Debt(state.actor, what, _patience_with_actor(state, state.actor, stances))]


def _patience_with_actor(state: State, actor: Key, stances: Stances) -> float:
    """The seconds that the actor gets for the last share of a roll, or for a move.

    A person gets time to think, unless their peer says that it could not sign their choice. With
    the timer off, the table would wait for such a choice for ever.
    """
    stance, timer = stances.of(actor), state.charter.settings.timer
    rolls_by_hand = state.roll and state.seat.key and stance.manual_roll
    if stance.stopped or not (rolls_by_hand or state.is_choice):
        return STATEMENT_DEADLINE
    return timer + CHOICE_GRACE if timer else math.inf
