"""Signs what binds this player, and never lets it out before the journal has it."""

from typing import TypeVar

from p2pludo.protocol.claims import Claim, Endorsement, Handover, Leave
from p2pludo.protocol.context import Context
from p2pludo.protocol.crypto import Hash
from p2pludo.protocol.effects import Save, Sync
from p2pludo.protocol.gossip import Gossip
from p2pludo.protocol.ledger import Ledger
from p2pludo.protocol.messages import Floor, Said
from p2pludo.protocol.statement import Statement

C = TypeVar("C")


class Pen:
    """What the player has promised is read off its own statements, which the journal restores."""

    def __init__(self, context: Context, ledger: Ledger, gossip: Gossip) -> None:
        self.floor: int | None = None  # None until it is known what a lost journal may have held
        self._context = context
        self._ledger = ledger
        self._gossip = gossip

    @property
    def promised(self) -> int:
        """The latest epoch that this player handed over for."""
        return self._last_epoch(Handover)

    @property
    def endorsed(self) -> int:
        return self._last_epoch(Endorsement)

    @property
    def is_member(self) -> bool:
        me = self._context.me
        return me in self._ledger.state.seating.members and not self._gossip.pool.get(Leave, me)

    @property
    def is_changing(self) -> bool:
        """Whether this player has stopped signing in the log's epoch, and a change must follow."""
        return self.promised > self._ledger.state.epoch

    @property
    def may_play(self) -> bool:
        state = self._ledger.state
        return (
            self.floor is not None
            and state.epoch >= max(self.floor, self.promised)
            and self._context.me in state.seating.present
            and self.is_member
        )

    def secret(self, epoch: int, roll: int) -> Hash:
        me = self._context.me
        nonce = next(p.nonce for p in self._ledger.state.charter.players if p.key == me)
        return self._context.identity.secret(nonce, epoch, roll)

    def set_floor(self, epoch: int) -> None:
        self.floor = epoch
        self._context.emit(Save(Floor(epoch)), Sync())

    def sign(self, claim: Claim, epoch: int | None = None, head: Hash | None = None) -> None:
        """Make a statement, by default at the end of the log."""
        self.publish(self.draft(claim, epoch, head))

    def draft(self, claim: C, epoch: int | None = None, head: Hash | None = None) -> Statement[C]:
        state = self._ledger.state
        return self._gossip.sign(claim, epoch or state.epoch, head or state.head)

    def publish(self, statement: Statement[Claim]) -> None:
        self._context.emit(Save(Said(statement)), Sync())
        self._gossip.spread(statement)

    def leave(self, to_bot: bool = False, kicked: bool = False) -> None:
        if self.is_member and self.floor is not None:
            latest = max(self._ledger.state.epoch, self.endorsed, self.floor - 1)
            self.sign(Leave(to_bot, kicked), latest)

    def _last_epoch(self, kind: type[C]) -> int:
        statement = self._gossip.pool.get(kind, self._context.me)
        return statement.epoch if statement else 0
