"""Any player may pause the table, until they or a majority say to continue."""

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.failure_detector import FailureDetector
from p2pludo.protocol.timeouts import PAUSE_ECHO
from p2pludo.protocol.wire.claims import PauseId
from p2pludo.protocol.wire.crypto import Key
from p2pludo.rules import Problem
from p2pludo.rules.board import MAX_SEATS


class Pauses:
    def __init__(
        self, context: Context, ledger: Ledger, gossip: Gossip, detector: FailureDetector
    ) -> None:
        self.own = 0  # the number of this player's pause; 0 for none
        self.honours: PauseId | None = None  # a pause that this peer sees standing
        self.overrulings: tuple[PauseId, ...] = ()  # those that its person voted to end
        self._context = context
        self._ledger = ledger
        self._gossip = gossip
        self._stances = detector.stances
        self._explained_at = context.clock.now  # when it last saw no echo without its pause

    def review(self) -> tuple[Key, ...]:
        """Stop or start the clock, and return who has paused the table.

        The clock also stops for an *echo*: another peer honours a pause that this one has not seen.
        Otherwise a cheat could tell one peer alone of a pause, and have it set away for waiting.
        """
        clock = self._context.clock
        pauses = list(filter(self._stands, self._asked()))
        echoers = tuple(key for key, pause in self._echoed().items() if self._stands(pause))
        self.honours = next(iter(pauses), None)
        clock.paused = bool(pauses or echoers)
        if pauses or not echoers:
            self._explained_at = clock.now
        unexplained = clock.now - self._explained_at > PAUSE_ECHO
        return echoers if unexplained else tuple(pause.player for pause in pauses)

    def pause(self) -> None:
        if self._context.me not in self._ledger.state.seating.present:
            raise Problem("Only a player who is present can pause.")
        self.own = self._gossip.next_serial()

    def go_on(self) -> None:
        if not self._context.clock.paused:
            raise Problem("The table is not paused.")
        self.own = 0
        self.overrulings = tuple(dict.fromkeys([*self._asked(), *self._echoed().values()]))[
            :MAX_SEATS
        ]

    def _asked(self) -> list[PauseId]:
        """A pause holds even while its player is not heard, since people pause to step away."""
        present = self._ledger.state.seating.present
        return [PauseId(key, n) for key in present if (n := self._stances.of(key).pause)]

    def _echoed(self) -> dict[Key, PauseId]:
        others = (key for key in self._ledger.state.seating.present if key != self._context.me)
        honoured = {key: self._stances.of(key).honours for key in others}
        return {
            key: pause for key, pause in honoured.items() if pause and self._stances.is_heard(key)
        }

    def _stands(self, pause: PauseId) -> bool:
        seating, stance = self._ledger.state.seating, self._stances.of
        return not seating.is_majority(k for k in seating.members if pause in stance(k).overrulings)
