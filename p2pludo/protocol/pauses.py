"""Any player may pause the table, until they or a majority say to continue."""

from p2pludo.protocol.claims import Overruling
from p2pludo.protocol.context import Context
from p2pludo.protocol.crypto import Key
from p2pludo.protocol.gossip import Gossip
from p2pludo.protocol.ledger import Ledger
from p2pludo.protocol.watch import Watch
from p2pludo.rules import Problem


class Pauses:
    def __init__(self, context: Context, ledger: Ledger, gossip: Gossip, watch: Watch) -> None:
        self.own = 0  # the number of this player's pause
        self.overrulings: tuple[Overruling, ...] = ()
        self._context = context
        self._ledger = ledger
        self._gossip = gossip
        self._watch = watch

    def holders(self) -> tuple[Key, ...]:
        """Whose pauses stand. One outlasts its player's link: that is what it is for."""
        seating, stance = self._ledger.state.seating, self._watch.stance
        return tuple(
            pause.player
            for pause in self._asked()
            if not seating.is_majority(k for k in seating.members if pause in stance(k).overrulings)
        )

    def pause(self) -> None:
        if self._context.me not in self._ledger.state.seating.present:
            raise Problem("Only a player who is present can pause.")
        self.own = self._gossip.next_serial()

    def go_on(self) -> None:
        if not self.holders():
            raise Problem("The table is not paused.")
        self.own = 0
        self.overrulings = tuple(p for p in self._asked() if p.player != self._context.me)

    def _asked(self) -> list[Overruling]:
        present = self._ledger.state.seating.present
        return [Overruling(key, n) for key in present if (n := self._watch.stance(key).pause)]
