"""Keeps a resumed peer from playing until it knows where the game stands.

A peer cannot notice that its whole disk was restored from a snapshot, so its files may lack a move
that it has signed. If it now signed a different move, the two would be a proof of cheating. The
other players hold the first move, and send it as soon as they are linked.
"""

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.change.policy import ChangePolicy
from p2pludo.protocol.timeouts import CATCHING_UP, PLAYER_SILENCE
from p2pludo.protocol.wire.messages import Tip


class CatchingUp:
    def __init__(
        self, context: Context, ledger: Ledger, gossip: Gossip, policy: ChangePolicy, resumed: bool
    ) -> None:
        self._context = context
        self._ledger = ledger
        self._gossip = gossip
        self._policy = policy
        self._is_done = not resumed
        self._length = 0  # of the log, when `is_done` last looked
        self._waiting_since = context.clock.now  # restarts if the log grows or no quorum is heard

    def is_done(self) -> bool:
        """Whether this peer has caught up, or has given up waiting to. Once true, it stays so."""
        if not self._is_done:
            now, length = self._context.clock.now, self._ledger.state.length
            hears_quorum = self.hears_quorum()
            if not hears_quorum or length != self._length:
                self._waiting_since, self._length = now, length
            gave_up = now - self._waiting_since >= CATCHING_UP
            self._is_done = hears_quorum and (gave_up or not self._is_behind())
        return self._is_done

    def hears_quorum(self) -> bool:
        gossip, members = self._gossip, self._ledger.state.seating.members
        heard = [k for k in members if gossip.pulse_of(k) and gossip.silence(k) < PLAYER_SILENCE]
        return self._policy.is_quorum([self._context.me, *heard])

    def is_level_with_neighbours(self) -> bool:
        return bool(self._tips()) and not self._is_behind()

    def _is_behind(self) -> bool:
        return any(tip.rank > self._ledger.state.rank for tip in self._tips())

    def _tips(self) -> list[Tip]:
        """The end of each linked player's log, as their latest status gives it."""
        state = self._ledger.state
        statuses = (
            n.status for k, n in self._context.neighbours.items() if k in state.charter.keys
        )
        return [s.tip for s in statuses if s and s.room == state.id and s.tip]
