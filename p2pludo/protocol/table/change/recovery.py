"""How a peer with a stale journal can take part again without contradicting itself.

A journal is *stale* if it is lost or damaged, or was restored or copied. Such a peer does not know
what it has signed. So it takes no part until it has found a *floor*: an epoch above all those in
which it may have played or endorsed. The table then changes to such an epoch.

A peer plays or endorses in an epoch only after a quorum has handed over for it. So it listens until
it hears someone who remembers from every majority that it may have been part of, and puts its floor
above every epoch that they have handed over for. The players whom it hears may lie, and show it an
old part of the log. So it also leaps ahead by a random number of epochs, to one that it has almost
surely never used.

Its handover may name a shorter log than one that it has confirmed. So it marks that handover
`forgot`, and the change counts on the others to know where the log ends.
"""

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.table.change.policy import ChangePolicy
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.timeouts import RECOVERY_LISTENING

SHORT_LEAP = 64
"""The fewest epochs that a peer with a stale journal skips. That is more than a game uses."""

LONGEST_LEAP = 1 << 32
"""The most epochs that a peer skips to catch up with another. Without a limit, a cheat could name
the highest number that the encoding allows, and leave none for later changes."""


class Recovery:
    def __init__(
        self, context: Context, ledger: Ledger, stances: Stances, policy: ChangePolicy
    ) -> None:
        self._clock = context.clock
        self._entropy = context.entropy
        self._has_network = context.preferences.has_network
        self._ledger = ledger
        self._stances = stances
        self._policy = policy
        self._listening_since: float | None = None

    def listen(self) -> bool:
        """Note who is heard now. Returns True once enough players have been, for long enough."""
        stances, state = self._stances, self._ledger.state
        # A sole member need listen only for a latecomer whom its journal has forgotten. There can
        # be one only if the game has a network, and a bot's seat to take.
        may_have_company = self._has_network and any(seat.bot for seat in state.seating.seats)
        if len(state.seating.members) == 1 and not may_have_company:
            return True
        heard = [key for key in stances.of_voters() if stances.epoch_of(key) == state.epoch]
        if not self._policy.remembers_enough(heard):
            self._listening_since = None
            return False
        if self._listening_since is None:
            self._listening_since = self._clock.now
        return self._clock.now - self._listening_since > RECOVERY_LISTENING

    def floor_above(self, epoch: int) -> int:
        """A floor that lies a random leap above `epoch`."""
        return epoch + 1 + SHORT_LEAP + int.from_bytes(self._entropy(4)) % (LONGEST_LEAP // 4)
