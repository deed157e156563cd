"""Finds proofs of cheating in what this peer hears, and passes them on."""

from typing import Any

from p2pludo.protocol.log import proofs
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.pool import Pool
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.wire.claims import Act, Endorsement, Pass, Play, Proof
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.statement import Statement


class CheatReports:
    def __init__(self, context: Context, ledger: Ledger, pool: Pool, signer: Signer) -> None:
        self._me = context.me
        self._ledger = ledger
        self._pool = pool
        self._signer = signer

    def cheats(self) -> dict[Key, Proof]:
        """The members against whom there is a proof that holds in this peer's log.

        A proof of two conflicting statements is preferred, because it also voids the open roll.
        """
        if not (reports := self._pool.all(Proof)):
            return {}
        held = sorted((report.claim for report in reports), key=lambda proof: proof.is_conflict)
        members = self._ledger.state.seating.members
        return {
            p.culprit: p for p in held if p.culprit in members and proofs.holds(self._ledger.at, p)
        }

    def report(self, proof: Proof) -> None:
        """Tell everyone of a proof, unless this player has already sent one that is as good."""
        reported = self._pool.get(Proof, self._me, (proof.culprit, proof.is_conflict))
        if self._me in self._ledger.state.charter.keys and not (
            reported and proofs.holds(self._ledger.at, reported.claim)
        ):
            self._signer.sign(proof)

    def examine(self, statement: Statement[Any]) -> None:
        """Report a statement if it is illegal, or conflicts with one that this peer holds."""
        self.find_conflict(statement)
        if proofs.is_illegal(self._ledger.at, statement):
            self.report(Proof((statement,)))

    def find_conflict(self, statement: Statement[Any]) -> None:
        if not isinstance(statement.claim, Act | Endorsement):
            return
        held: list[Statement[Any] | None] = [self._pool.holder(statement)]
        if isinstance(statement.claim, Play | Pass):  # they have separate slots in the pool
            where = statement.epoch, statement.head
            held = [self._pool.get(kind, statement.author, where) for kind in (Play, Pass)]
        held += self._ledger.rivals(statement)
        for other in held:
            if other and proofs.conflict(other, statement):
                self.report(Proof((other, statement)))
