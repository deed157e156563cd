"""Finds proofs of cheating in what this peer hears, and passes them on."""

from collections.abc import Iterable
from typing import Any

from p2pludo.protocol.log import proofs
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.pool import Pool
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.wire.claims import (
    Confirmation,
    Deal,
    Endorsement,
    Handover,
    Pass,
    Play,
    Proof,
    Proposal,
)
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.statement import Statement


class CheatReports:
    def __init__(self, context: Context, ledger: Ledger, pool: Pool, signer: Signer) -> None:
        self._me = context.me
        self._ledger = ledger
        self._pool = pool
        self._signer = signer
        self._relied_on: tuple[Statement[Confirmation], ...] = ()

    def cheats(self) -> dict[Key, Proof]:
        """The members against whom there is a proof that holds in this peer's log.

        A proof of two conflicting statements is preferred, because it also lets a change join a log
        that the cheat has forked.
        """
        if not (reports := self._pool.all(Proof)):
            return {}
        held = sorted((report.claim for report in reports), key=lambda proof: proof.is_conflict)
        members = self._ledger.state.seating.members
        return {p.culprit: p for p in held if p.culprit in members and self._holds(p)}

    def report(self, proof: Proof) -> None:
        """Tell everyone of a proof, unless this player has already sent one that is as good."""
        if self._me not in self._ledger.state.charter.keys:
            return  # only a player's report counts
        reported = self._pool.get(Proof, self._me, (proof.culprit, proof.is_conflict))
        if not (reported and self._holds(reported.claim)):
            self._signer.sign(proof)

    def rely_on(self, confirmations: Iterable[Statement[Confirmation]]) -> None:
        """Keep the confirmations that let this player reveal.

        The pool drops them when the log grows, but a cheat's later handover may contradict one.
        """
        self._relied_on = tuple(confirmations)

    def examine(self, statement: Statement[Any]) -> bool:
        """Report a statement that conflicts with another, or is illegal. False if it is illegal."""
        self.find_conflict(statement)
        is_illegal = proofs.is_illegal(self._ledger.at, statement)
        if is_illegal:
            self.report(Proof((statement,)))
        return not is_illegal

    def find_conflict(self, statement: Statement[Any]) -> None:
        """Report each conflict of this statement, or of a handover in it, with one that is held."""
        for other in self._rivals(statement):
            if other and self._holds(proof := Proof((other, statement))):
                self.report(proof)
        if isinstance(statement.claim, Proposal):
            for handover in statement.claim.handovers:
                self.find_conflict(handover)

    def _holds(self, proof: Proof) -> bool:
        return proofs.holds(self._ledger.at, self._ledger.state, proof)

    def _rivals(self, statement: Statement[Any]) -> Iterable[Statement[Any] | None]:
        """The statements that this peer holds, and with which this one could conflict."""
        pool, author = self._pool, statement.author
        match statement.claim:
            case Deal() | Endorsement():
                return pool.holder(statement), *self._ledger.rivals(statement)
            case Play() | Pass():
                where = statement.epoch, statement.head
                held = (pool.get(Play, author, where), pool.get(Pass, author, where))
                return *held, *self._ledger.rivals(statement)
            case Confirmation():
                return [pool.get(Handover, author)]
            case Handover():
                return *self._relied_on, *pool.all(Confirmation)
        return ()
