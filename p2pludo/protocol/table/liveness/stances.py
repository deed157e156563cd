"""Each member's *stance*: what they want just now, as their pulse (their sign of life) says."""

from typing import Any

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.timeouts import PLAYER_SILENCE
from p2pludo.protocol.wire.claims import Handover, Leave, Pulse, Stance
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.statement import Statement

WANTS_NOTHING = Stance()


class Stances:
    """Another player's stance is that of their latest pulse.

    This peer's stance is `own`, which `declare` sets. Its pulses are made from that and never read
    back, so nothing that the network returns to it can change what it wants.
    """

    def __init__(self, context: Context, ledger: Ledger, gossip: Gossip) -> None:
        self.own = WANTS_NOTHING
        self._me = context.me
        self._ledger = ledger
        self._gossip = gossip

    def declare(self, stance: Stance) -> bool:
        """Make this the peer's own stance, and pulse if that is due. True if it has changed."""
        state, before, self.own = self._ledger.state, self.own, stance
        self._gossip.pulse(stance, state.seating.members, state.epoch)
        return stance != before

    def of(self, key: Key) -> Stance:
        if key == self._me:
            return self.own
        pulse = self._gossip.pulse_of(key)
        return pulse.wish if pulse and isinstance(pulse.wish, Stance) else WANTS_NOTHING

    def of_voters(self) -> dict[Key, Stance]:
        """The stances that count in a vote: those of the members who are heard.

        A player who has signed a leave has no vote, though the log still has them as a member.
        """
        heard = filter(self.is_heard, self._ledger.state.seating.members)
        leaving = {leave.author for leave in self._gossip.pool.all(Leave)}
        return {key: self.of(key) for key in heard if key not in leaving}

    def epoch_of(self, key: Key) -> int | None:
        """The epoch that a player's log has reached, if they have said so."""
        if key == self._me:
            return self._ledger.state.epoch
        pulse = self._gossip.pool.get(Pulse, key)
        return pulse.epoch if pulse else None

    def epoch_wanted_by(self, key: Key) -> int:
        """The latest epoch that a player has requested or handed over for, or 0."""
        handover = self._gossip.pool.get(Handover, key)
        return max(self.of(key).request, handover.epoch if handover else 0)

    def shown_by(self, key: Key) -> int:
        """The position on a player's screen, as far as they have said."""
        if key == self._me:
            return self._gossip.shown
        pulse = self._gossip.pulse_of(key)
        return pulse.shown if pulse else 0

    def is_heard(self, key: Key) -> bool:
        return key == self._me or self._gossip.silence(key) < PLAYER_SILENCE

    def is_routine(self, statement: Statement[Any]) -> bool:
        """Whether a statement is a pulse that only repeats what is known."""
        author, claim = statement.author, statement.claim
        return (
            isinstance(claim, Pulse)
            and not claim.gone
            and self.is_heard(author)
            and (statement.epoch, claim.wish) == (self.epoch_of(author), self.of(author))
        )
