"""Any player may pause the table, until they or a majority say to continue."""

from p2pludo.protocol.claims import PauseId
from p2pludo.protocol.context import Context
from p2pludo.protocol.crypto import Key
from p2pludo.protocol.gossip import BEAT, Gossip
from p2pludo.protocol.ledger import Ledger
from p2pludo.protocol.watch import Watch
from p2pludo.rules import Problem
from p2pludo.rules.board import MAX_SEATS


class Pauses:
    def __init__(self, context: Context, ledger: Ledger, gossip: Gossip, watch: Watch) -> None:
        self.own = 0  # the number of this player's pause
        self.honours: PauseId | None = None
        self.overrulings: tuple[PauseId, ...] = ()
        self._context = context
        self._ledger = ledger
        self._gossip = gossip
        self._watch = watch
        self._explained_at = context.clock.now

    def review(self) -> tuple[Key, ...]:
        """Stop or start the clock, and say who holds it.

        It also stops for a peer that honours a pause which this one has not seen. Otherwise a
        player could pause one peer alone, and let the others lose patience with it.
        """
        clock = self._context.clock
        pauses = list(filter(self._stands, self._asked()))
        echoers = tuple(key for key, pause in self._echoed().items() if self._stands(pause))
        self.honours = next(iter(pauses), None)
        clock.paused = bool(pauses or echoers)
        if pauses or not echoers:
            self._explained_at = clock.now
        unexplained = clock.now - self._explained_at > BEAT  # an echo outlasts any pause a little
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
        """A pause outlasts its player's link: that is what it is for."""
        present = self._ledger.state.seating.present
        return [PauseId(key, n) for key in present if (n := self._watch.stance(key).pause)]

    def _echoed(self) -> dict[Key, PauseId]:
        others = (key for key in self._ledger.state.seating.present if key != self._context.me)
        honoured = {key: self._watch.stance(key).honours for key in others}
        return {key: pause for key, pause in honoured.items() if pause and self._watch.hears(key)}

    def _stands(self, pause: PauseId) -> bool:
        seating, stance = self._ledger.state.seating, self._watch.stance
        return not seating.is_majority(k for k in seating.members if pause in stance(k).overrulings)
