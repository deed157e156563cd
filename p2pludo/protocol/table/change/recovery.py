"""How a peer that has lost its journal can take part again without contradicting itself.

Such a peer does not know what it has signed. So it takes no part until it has found a *floor*: an
epoch above all those in which it may have played or endorsed. The table then changes to such an
epoch.

A peer plays or endorses in an epoch only after a quorum has handed over for it. So it listens until
it hears someone from every majority that it may have been part of, and puts its floor above every
epoch that they have handed over for. A handover of its own that none of them saw may lie above that
floor. That handover cannot put the peer into a change, which also takes the peer's endorsement.

The players whom the peer hears may lie, and show it an old part of the log. So under version 2 it
also leaps ahead by a random number of epochs, to one that it has almost surely never used. A peer
of version 1 follows nobody that far.
"""

from collections.abc import Iterable

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.table.change.policy import ChangePolicy
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.timeouts import RECOVERY_LISTENING
from p2pludo.protocol.wire import versions
from p2pludo.protocol.wire.crypto import Key

SHORT_LEAP = 64
_LONG_LEAP = 1 << 32


def longest_leap(version: int) -> int:
    """The most epochs that a peer skips to catch up with another.

    Without a limit, a cheat could name the highest number that the encoding allows, and leave none
    for later changes.
    """
    return SHORT_LEAP if version == versions.FIRST else _LONG_LEAP


class Recovery:
    def __init__(
        self, context: Context, ledger: Ledger, stances: Stances, policy: ChangePolicy
    ) -> None:
        self._me = context.me
        self._clock = context.clock
        self._entropy = context.entropy
        self._ledger = ledger
        self._stances = stances
        self._policy = policy
        self._listening_since: float | None = None

    def listen(self) -> bool:
        """Note who is heard now. Returns True once enough players have been, for long enough."""
        stances, epoch = self._stances, self._ledger.state.epoch
        heard = [key for key in stances.of_voters() if stances.epoch_of(key) == epoch]
        if not self.are_enough_for(heard, self._me):
            self._listening_since = None
            return False
        if self._listening_since is None:
            self._listening_since = self._clock.now
        return self._clock.now - self._listening_since > RECOVERY_LISTENING

    def floor_above(self, epoch: int) -> int:
        if self._ledger.state.charter.version == versions.FIRST:
            return epoch + 1
        return epoch + 1 + SHORT_LEAP + int.from_bytes(self._entropy(4)) % (_LONG_LEAP // 4)

    def are_enough_for(self, heard: Iterable[Key], listener: Key) -> bool:
        """Whether every majority that the listener may have been part of has another in `heard`."""
        seating = self._ledger.state.seating
        unheard = set(seating.members) - set(heard) - self._policy.consenting() - {listener}
        return not unheard or not seating.is_majority({*unheard, listener})
