"""Signs this player's statements at the table, and remembers what they commit the player to.

A player who signs two conflicting statements is removed as a cheat, and one who signs after
promising not to can split the game. An honest peer must do neither, even across a crash. So:

- Each statement is synced to the journal before it is sent. Whatever the others have seen, the
  journal has too. Only a reveal is not, since it promises nothing and can be made again.
- The signer keeps its own record of what it has signed, and rebuilds that from the journal. It
  never asks the gossip pool, which drops statements to stay small.
- With a stale journal the signer has no `floor`, and must not play. See `change.recovery`.
"""

from typing import Any, TypeVar

from p2pludo.protocol.effects import Save, Sync
from p2pludo.protocol.log import draws
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.wire.charter import Commitment
from p2pludo.protocol.wire.claims import Act, Claim, Deal, Endorsement, Handover, Leave, Reveal
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.protocol.wire.messages import Floor, Said
from p2pludo.protocol.wire.statement import Statement

C = TypeVar("C")


class Signer:
    def __init__(self, context: Context, ledger: Ledger, gossip: Gossip) -> None:
        self.floor: int | None = None  # the journal is complete from this epoch on
        self.promised = 0  # the latest epoch for which this player has handed over
        self.endorsed = 0  # the latest epoch in which this player has endorsed a proposal
        self._leave: Statement[Leave] | None = None  # the latest that this player has signed
        self._acts: set[tuple[type, int, Hash]] = set()  # the kind, epoch and head of each
        self._context = context
        self._ledger = ledger
        self._gossip = gossip

    @property
    def is_member(self) -> bool:
        """Whether this player is a member. False once it signs a leave, before the log says so."""
        state = self._ledger.state
        has_left = self._leave is not None and not state.is_outdated(self._leave)
        return self._context.me in state.seating.members and not has_left

    @property
    def is_changing(self) -> bool:
        """Whether this player has stopped signing in the log's epoch, and a change must follow."""
        return self.promised > self._ledger.state.epoch

    @property
    def may_play(self) -> bool:
        """Whether this player may deal, confirm, reveal, decide and seal in the log's epoch."""
        state = self._ledger.state
        return (
            self.floor is not None
            and state.epoch >= self.floor
            and not self.is_changing
            and self._context.me in state.seating.present
            and self.is_member
        )

    @property
    def forgets(self) -> bool:
        """Whether the journal is stale: there is no `floor` yet, or the log has not reached it."""
        return self.floor is None or self._ledger.state.epoch < self.floor

    @property
    def may_leave(self) -> bool:
        """Whether the open draw, if there is one, can do without this player.

        A present player may leave only while it has yet to deal. After that the draw needs its
        confirmation and its reveal.
        """
        state, me = self._ledger.state, self._context.me
        if state.draw is None or me not in state.seating.present:
            return True
        return me in state.draw.owing and not self.has_signed(Deal)

    @property
    def closed_epoch(self) -> int:
        """The latest epoch for which this player can no longer hand over."""
        return max(self._ledger.state.epoch, self.promised, (self.floor or 0) - 1)

    def has_signed(self, *kinds: type[Act]) -> bool:
        """Whether this player has made a statement of such a kind for the log's last head."""
        state = self._ledger.state
        return any((kind, state.epoch, state.head) in self._acts for kind in kinds)

    def secrets(self, epoch: int, draw: int) -> Reveal:
        """This player's value and box secret for the commitment made in that epoch and draw."""
        nonce = self._ledger.state.player(self._context.me).nonce
        return draws.secrets_of(self._context.identity, nonce, epoch, draw)

    def commitment(self, epoch: int, draw: int) -> Commitment:
        return draws.commit(self._context.me, self.secrets(epoch, draw))

    def recall_floor(self, epoch: int | None) -> None:
        """Restore `floor` from the journal, without saving it again."""
        self.floor = epoch

    def set_floor(self, epoch: int | None) -> None:
        self.floor = epoch
        self._context.emit(Save(Floor(epoch)), Sync())

    def sign(self, claim: Claim, epoch: int | None = None, head: Hash | None = None) -> None:
        """Make a statement and send it. By default it names the end of the log."""
        self.publish(self.draft(claim, epoch, head))

    def draft(self, claim: C, epoch: int | None = None, head: Hash | None = None) -> Statement[C]:
        """Sign a statement without saving or sending it. It binds nobody until `publish`."""
        state = self._ledger.state
        return self._gossip.sign(claim, epoch or state.epoch, head or state.head)

    def publish(self, statement: Statement[Claim]) -> None:
        self.remember(statement)
        if not isinstance(statement.claim, Reveal):
            self._context.emit(Save(Said(statement)), Sync())
        self._gossip.spread(statement)

    def remember(self, statement: Statement[Any]) -> None:
        """Note what a statement of this player's commits the player to.

        The statement is new, or comes from the journal, or was in a lost journal and has been sent
        back by another peer.
        """
        match statement.claim:
            case claim if isinstance(claim, Act):
                self._acts.add((type(claim), statement.epoch, statement.head))
            case Handover():
                self.promised = max(self.promised, statement.epoch)
            case Endorsement():
                self.endorsed = max(self.endorsed, statement.epoch)
            case Leave() if self._leave is None or statement.epoch > self._leave.epoch:
                self._leave = statement

    def check_journal_has(self, statement: Statement[Any]) -> None:
        """Mark the journal as stale if this logged statement is an own act that it lacks."""
        claim, floor = statement.claim, self.floor
        is_own_act = statement.author == self._context.me and isinstance(claim, Act)
        is_known = (type(claim), statement.epoch, statement.head) in self._acts
        if is_own_act and not is_known and floor is not None and statement.epoch >= floor:
            self.set_floor(None)

    def leave(self, to_bot: bool = False, kicked: bool = False) -> None:
        """Leave the table for good.

        The leave names the latest epoch in which this player may have helped to make a change, so
        that it counts as consent only in a log that has got that far. With a stale journal that
        epoch is unknown, and the player does not leave. Nor does it in the middle of a draw.
        """
        if self.is_member and not self.forgets and self.may_leave:
            self.sign(Leave(to_bot, kicked), max(self._ledger.state.epoch, self.endorsed))
