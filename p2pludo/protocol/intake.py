"""Takes in statements and steps from other peers, grows the log, and notices cheats."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, dropwhile
from typing import Any

from p2pludo.protocol import proofs
from p2pludo.protocol.claims import (
    Act,
    Endorsement,
    Pass,
    Play,
    Proof,
    Proposal,
    Seal,
    Seals,
    Share,
    Step,
)
from p2pludo.protocol.context import Context
from p2pludo.protocol.crypto import Key
from p2pludo.protocol.effects import Save
from p2pludo.protocol.errors import Illegal
from p2pludo.protocol.events import Cheated, Event, Rewound, SplitOff
from p2pludo.protocol.gossip import Gossip
from p2pludo.protocol.ledger import Entry, Ledger, check_signed, next_head
from p2pludo.protocol.messages import Steps
from p2pludo.protocol.pen import Pen
from p2pludo.protocol.statement import Statement

ACTS: tuple[type[Any], ...] = (Share, Play, Pass)
_EARLY_ACTS = 4  # of each kind that one author may have waiting for heads that are not known yet


class Intake:
    def __init__(self, context: Context, ledger: Ledger, gossip: Gossip, pen: Pen) -> None:
        self._context = context
        self._ledger = ledger
        self._gossip = gossip
        self._pool = gossip.pool
        self._pen = pen
        self._told: set[tuple[type, str]] = set()

    def hear(self, source: Key, statement: Statement[Any]) -> bool:
        """Check, keep and forward a statement. False if it was nothing new."""
        state = self._ledger.state
        is_act = isinstance(statement.claim, Act)
        spent = is_act and self._is_spent(statement)
        if (
            statement.author not in state.charter.keys
            or statement == self._pool.holder(statement)
            or (spent and statement in self._ledger.rivals(statement))
        ):
            return False
        check_signed(state, statement)
        self._examine(statement)
        if spent or not self._is_news(statement):
            return False
        if is_act and statement.head != state.head:
            self._make_room(statement)
        self._gossip.spread(statement, source)
        return True

    def assemble(self) -> bool:
        """Append the next step, if the pool holds all of it."""
        ledger, head = self._ledger, self._ledger.state.head
        for change in self._changes():
            with suppress(Illegal):  # then its authors still owe a step that is legal
                self.adopt(Steps((change,)))
        if ledger.state.head == head and (step := self._next_step()):
            with suppress(Illegal):
                ledger.append(step)
                self._grown(Steps((step,)), ledger.entries[-1:])
        return ledger.state.head != head

    def adopt(self, part: Steps) -> None:
        """Take over part of a log, if that log is to be preferred to this one."""
        ledger = self._ledger
        news = dropwhile(lambda step: ledger.at(next_head(step)), part.steps)
        part = Steps(tuple(news), part.seals)
        fork = ledger.at(part.parent)
        if fork is None or ledger.finished:
            return
        other = ledger.branch(fork.length)
        other.restore(part)
        gained, lost = other.entries[fork.length + 1 :], ledger.entries[fork.length + 1 :]
        for statement in chain.from_iterable(part.steps):
            self._find_conflict(statement)
        ahead = other.finished or other.state.tip.rank > ledger.state.tip.rank
        if self._may_follow(gained, lost) and ahead and fork.length >= ledger.state.settled:
            ledger.become(other)
            if lost:
                self._context.emit(Rewound(len(lost)))
            self._grown(part, gained)

    def act(self, kind: type[Act], author: Key) -> Statement[Any] | None:
        """An author's share or decision at the end of the log."""
        state = self._ledger.state
        return self._pool.get(kind, author, (state.epoch, state.head))

    def shares(self) -> tuple[Statement[Share], ...]:
        """The shares held for the open roll, but for the roller's."""
        held = (self.act(Share, key) for key in self._ledger.state.owing[:-1])
        return tuple(share for share in held if share)

    def seals(self) -> Seals:
        state = self._ledger.state
        held = (self._pool.get(Seal, key) for key in state.seating.present)
        return tuple(s for s in held if s and (s.epoch, s.head) == (state.epoch, state.head))

    def cheats(self) -> dict[Key, Proof]:
        """The members against whom there is a proof. A conflict is the stronger one."""
        if not (reports := self._pool.all(Proof)):
            return {}
        held = sorted((report.claim for report in reports), key=lambda proof: proof.is_conflict)
        members = self._ledger.state.seating.members
        return {
            p.culprit: p for p in held if p.culprit in members and proofs.holds(self._ledger.at, p)
        }

    def report(self, proof: Proof) -> None:
        """Tell everyone of a proof, unless this player has done so."""
        me, state = self._context.me, self._ledger.state
        reported = self._pool.get(Proof, me, (proof.culprit, proof.is_conflict))
        if me in state.charter.keys and not (
            reported and proofs.holds(self._ledger.at, reported.claim)
        ):
            self._pen.sign(proof)

    def tell(self, event: Event) -> None:
        """Pass on an event. A cheat is named as soon as it is proved, and not again by the log."""
        if isinstance(event, Cheated | SplitOff):
            if (type(event), event.player) in self._told:
                return
            self._told.add((type(event), event.player))
        self._context.emit(event)

    def tidy(self) -> None:
        for kind in ACTS:
            self._pool.discard(kind, self._is_spent)

    def _grown(self, part: Steps, gained: Sequence[Entry]) -> None:
        self._context.emit(Save(part))
        for entry in gained:
            for event in entry.events:
                self.tell(event)
        self.tidy()
        for early in chain.from_iterable(map(self._pool.all, ACTS)):
            self._examine(early)

    def _may_follow(self, gained: Sequence[Entry], lost: Sequence[Entry]) -> bool:
        """A branch with an unwitnessed change belongs to its signers alone, and never merges."""
        for proposal in _unwitnessed(gained):
            if self._context.me not in proposal.claim.present:
                self.tell(SplitOff(self._ledger.state.name(proposal.author)))
                return False
        return not _unwitnessed(lost)

    def _changes(self) -> Iterator[Step]:
        for proposal in self._pool.all(Proposal):
            if proposal.epoch > self._ledger.state.epoch:
                signed = [self.endorsement(key, proposal) for key in proposal.claim.present]
                if all(signed):
                    yield (proposal, *filter(None, signed))

    def _next_step(self) -> Step | None:
        """A roll or a decision. The actor's statement comes last, so it is looked for first."""
        state = self._ledger.state
        if (actor := state.actor) is None:
            return None
        if not state.roll:
            decision = self.act(Play, actor) or self.act(Pass, actor)
            return (decision,) if decision else None
        return (*self.shares(), last) if (last := self.act(Share, actor)) else None

    def endorsement(self, key: Key, proposal: Statement[Any]) -> Statement[Endorsement] | None:
        held = self._pool.get(Endorsement, key)
        return held if held and held.claim.proposal == proposal.digest else None

    def _is_news(self, statement: Statement[Any]) -> bool:
        """A proposal counts only behind its author's endorsement, so that a decoy has no slot."""
        if isinstance(statement.claim, Proposal):
            return self.endorsement(statement.author, statement) is not None
        return self._pool.is_news(statement)

    def _is_spent(self, act: Statement[Any]) -> bool:
        state = self._ledger.state
        if act.head == state.head:
            return act.epoch != state.epoch
        return act.epoch < state.epoch or self._ledger.at(act.head) is not None

    def _make_room(self, act: Statement[Any]) -> None:
        kind, head = type(act.claim), self._ledger.state.head
        early = [s for s in self._pool.all(kind) if s.author == act.author and s.head != head]
        if len(early) >= _EARLY_ACTS:
            self._pool.discard(kind, lambda statement: statement is early[0])

    def _examine(self, statement: Statement[Any]) -> None:
        self._find_conflict(statement)
        if proofs.is_illegal(self._ledger.at, statement):
            self.report(Proof((statement,)))

    def _find_conflict(self, statement: Statement[Any]) -> None:
        if not isinstance(statement.claim, Act | Endorsement):
            return
        where = statement.epoch, statement.head
        held: list[Statement[Any] | None] = [self._pool.holder(statement)]
        if isinstance(statement.claim, Play | Pass):
            held = [self._pool.get(kind, statement.author, where) for kind in (Play, Pass)]
        held += self._ledger.rivals(statement)
        for other in held:
            if other and proofs.conflict(other, statement):
                self.report(Proof((other, statement)))


def _unwitnessed(entries: Sequence[Entry]) -> list[Statement[Any]]:
    firsts = (entry.step[0] for entry in entries)
    return [s for s in firsts if isinstance(s.claim, Proposal) and s.claim.unwitnessed]
