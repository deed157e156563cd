"""A debt is a statement that the table needs from a player before it can go on."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.table.play.log_builder import LogBuilder
from p2pludo.protocol.table.play.playback import Playback
from p2pludo.protocol.timeouts import (
    CHOICE_GRACE,
    LATE_NOTICE,
    LATE_PULSE,
    RECOVERY_LISTENING,
    STATEMENT_DEADLINE,
)
from p2pludo.protocol.wire.claims import Confirmation, Reveal
from p2pludo.protocol.wire.crypto import Key


class Debt(NamedTuple):
    """A statement that is owed. Equal debts share one clock, until the game moves on."""

    player: Key
    what: tuple[str, Hashable]  # the kind of statement, and the point of the game that it is for
    patience: float = STATEMENT_DEADLINE
    notice: float = LATE_NOTICE  # after this long, the screen names the player

    @property
    def is_untimed(self) -> bool:
        return self.patience == math.inf


def of_next_step(
    ledger: Ledger, builder: LogBuilder, playback: Playback, stances: Stances, may_deal: bool
) -> list[Debt]:
    """Who owes what in normal play. For the debts during a change, see `ViewChange.debts`.

    A player with a stale journal gets extra time, because it must listen for `RECOVERY_LISTENING`
    before it can ask for a change.
    """
    return [
        debt._replace(patience=STATEMENT_DEADLINE + RECOVERY_LISTENING)
        if stances.of(debt.player).forgot
        else debt
        for debt in _owed(ledger, builder, playback, stances, may_deal)
    ]


def _owed(
    ledger: Ledger, builder: LogBuilder, playback: Playback, stances: Stances, may_deal: bool
) -> list[Debt]:
    """The debts for the log's next step.

    A player is in debt only once this peer holds, and so has passed on, all that the player needs
    in order to pay. Nobody owes a reveal while a confirmation is missing, for example. Otherwise a
    cheat could keep its confirmation from one player alone, and have them set away.
    """
    state, present = ledger.state, ledger.state.seating.present
    if state.game.over:
        sealers = {seal.author for seal in builder.seals()}
        return [Debt(key, ("seal", state.number)) for key in present if key not in sealers]
    if state.dealt:
        what, paid = "confirmation", set(builder.held(Confirmation))
        if len(paid) == len(present):
            what, paid = "reveal", set(builder.held(Reveal))
        return [Debt(key, (what, state.number)) for key in present if key not in paid]
    if roller := playback.awaited_roller():
        return [_after_playback(roller, "roll", ledger, stances)]
    if not playback.has_arrived:
        return []
    if state.chooser:
        return [_after_playback(state.chooser, "decision", ledger, stances)]
    dealers = builder.next_to_deal() if may_deal else ()
    return [_after_playback(key, "deal", ledger, stances) for key in dealers]


def _after_playback(key: Key, what: str, ledger: Ledger, stances: Stances) -> Debt:
    """A debt that a player can pay only once their screen has caught up with the log.

    The debt begins anew with each roll and move that their screen shows. A person gets time to
    think, unless their peer says that it is `stopped`. That peer could not sign their choice, and
    with the timer off the table would wait for ever.
    """
    state, stance = ledger.state, stances.of(key)
    position = min(max(stances.shown_by(key), state.run_began), state.position)
    shown = ledger.positions[position].state
    has_arrived, owed = shown.moment == state.moment, (what, shown.moment)
    rolls_by_hand = stance.manual_roll and shown.seat.key == key and not shown.game.moves
    needs_person = state.chooser == key if has_arrived else rolls_by_hand
    if needs_person and not stance.stopped:
        timer = state.charter.settings.timer
        return Debt(key, owed, timer + CHOICE_GRACE if timer else math.inf, notice=math.inf)
    return Debt(key, owed, notice=LATE_NOTICE if has_arrived else LATE_PULSE)
