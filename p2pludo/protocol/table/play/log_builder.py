"""Takes in statements and steps from other peers, and grows the log from them.

A statement waits in the gossip pool until all of its step is there. A share or decision in the pool
is *early* if it names a head that this peer does not have yet, and *spent* if the log is past it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, dropwhile
from typing import Any

from p2pludo.protocol.effects import Save
from p2pludo.protocol.events import Cheated, Event, Rewound, SplitOff
from p2pludo.protocol.log.ledger import Entry, Ledger, check_signed, next_head
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.play import fork_choice
from p2pludo.protocol.table.play.cheat_reports import CheatReports
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.wire.claims import (
    Act,
    Endorsement,
    Pass,
    Play,
    Proposal,
    Seal,
    Seals,
    Share,
    Step,
)
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.messages import Said, Steps
from p2pludo.protocol.wire.statement import Statement

ACTS: tuple[type[Any], ...] = (Share, Play, Pass)

_MOST_EARLY_ACTS = 4  # kept per kind and author, since a cheat can make up any number of heads


class LogBuilder:
    def __init__(
        self,
        context: Context,
        ledger: Ledger,
        gossip: Gossip,
        signer: Signer,
        reports: CheatReports,
    ) -> None:
        self._context = context
        self._ledger = ledger
        self._gossip = gossip
        self._pool = gossip.pool
        self._signer = signer
        self._reports = reports
        self._told: set[tuple[type, str]] = set()

    def hear(self, source: Key, statement: Statement[Any]) -> bool:
        """Check, keep and forward a statement. Returns False if it was nothing new.

        Raises `Illegal` if its signature is false, or it belongs to another game.
        """
        state = self._ledger.state
        is_act = isinstance(statement.claim, Act)
        spent = is_act and self._is_spent(statement)
        if (
            statement.author not in state.charter.keys
            or statement == self._pool.holder(statement)
            or self._gossip.is_too_fast(statement)
            or (spent and statement in self._ledger.rivals(statement))
        ):
            return False
        check_signed(state, statement)
        self._reports.examine(statement)  # even a spent one may conflict with the log
        if spent or not self._is_news(statement):
            return False
        if statement.author == self._context.me:
            self._signer.remember(statement)
        if is_act and statement.head != state.head:
            self._make_room(statement)
        self._gossip.spread(statement, source)
        # After a change the roller's time is short (see `failure_detector`), too short to wait for
        # a status if a cheat has kept its share from the roller alone.
        if isinstance(statement.claim, Share) and self._ledger.entries[-1].change:
            roller = {state.actor} - {source, statement.author}
            self._context.send(Said(statement), to=self._context.neighbours.keys() & roller)
        return True

    def assemble(self) -> bool:
        """Append the next step, if the pool holds all of it. Returns whether the log changed.

        An illegal step is left out. Its authors then still owe a legal one.
        """
        ledger, head = self._ledger, self._ledger.state.head
        for change in self._endorsed_changes():
            with suppress(Illegal):
                self.adopt(Steps((change,)))  # it may follow an earlier head than this peer's last
        if ledger.state.head == head and (step := self._next_step()):
            with suppress(Illegal):
                ledger.append(step)
                self._record_growth(Steps((step,)), ledger.entries[-1:])
        return ledger.state.head != head

    def adopt(self, part: Steps) -> None:
        """Take over part of another log, if `fork_choice` prefers that log to this one.

        Raises `Illegal` if the part has an illegal step, and then leaves the log as it was.
        """
        ledger = self._ledger
        news = dropwhile(lambda step: ledger.at(next_head(step)), part.steps)
        part = Steps(tuple(news), part.seals)
        fork = ledger.at(part.parent)
        if fork is None or ledger.finished:
            return
        other = ledger.branch(fork.length)
        other.restore(part)
        for statement in chain.from_iterable(part.steps):
            self._reports.find_conflict(statement)
        gained, lost = other.entries[fork.length + 1 :], ledger.state.length - fork.length
        if splitter := fork_choice.who_split_off(self._context.me, gained):
            self.tell(SplitOff(ledger.state.name(splitter)))
        elif fork_choice.prefers(other, ledger, fork.length):
            ledger.become(other)
            if lost:
                self._context.emit(Rewound(lost))
            self._record_growth(part, gained)

    def held_act(self, kind: type[Act], author: Key) -> Statement[Any] | None:
        """An author's share or decision for the end of the log."""
        state = self._ledger.state
        return self._pool.get(kind, author, (state.epoch, state.head))

    def shares(self) -> tuple[Statement[Share], ...]:
        """The shares that this peer holds of the open roll, without the roller's."""
        held = (self.held_act(Share, key) for key in self._ledger.state.owing[:-1])
        return tuple(share for share in held if share)

    def seals(self) -> Seals:
        """The seals that this peer holds for the end of the log."""
        state = self._ledger.state
        held = (self._pool.get(Seal, key) for key in state.seating.present)
        return tuple(s for s in held if s and (s.epoch, s.head) == (state.epoch, state.head))

    def endorsement(self, key: Key, proposal: Statement[Any]) -> Statement[Endorsement] | None:
        """A player's endorsement of a proposal, if it can go into a step with it."""
        held = self._pool.get(Endorsement, key)
        wanted = proposal.digest, proposal.epoch, proposal.head
        return held if held and (held.claim.proposal, held.epoch, held.head) == wanted else None

    def tell(self, event: Event) -> None:
        """Pass an event on to the screen.

        A cheat or a split can become known in several ways, such as a proof and later the log. The
        screen is told only the first time.
        """
        if isinstance(event, Cheated | SplitOff):
            if (type(event), event.player) in self._told:
                return
            self._told.add((type(event), event.player))
        self._context.emit(event)

    def name_cheats(self) -> None:
        """Tell the screen and the other players of each member against whom there is a proof."""
        for key, proof in self._reports.cheats().items():
            # Whoever sent this proof may have sent the others one that does not hold, and taken up
            # its slot in their pools with that. So each player sends the proof on in its own name.
            self._reports.report(proof)
            for name in self._ledger.state.names([key]):
                self.tell(Cheated(name, proof.is_conflict))

    def tidy(self) -> None:
        """Drop the spent shares and decisions from the pool."""
        for kind in ACTS:
            self._pool.discard(kind, self._is_spent)

    def _record_growth(self, part: Steps, gained: Sequence[Entry]) -> None:
        self._context.emit(Save(part))
        for entry in gained:
            if entry.change:
                state = entry.state
                present = ", ".join(state.names(state.seating.present))
                self._context.trace(f"Step {state.length} begins epoch {state.epoch}: {present}.")
            for event in entry.events:
                self.tell(event)
        self.tidy()
        # An early statement could not be checked when it came. Its head may be in the log now.
        for early in chain.from_iterable(map(self._pool.all, ACTS)):
            self._reports.examine(early)

    def _endorsed_changes(self) -> Iterator[Step]:
        for proposal in self._pool.all(Proposal):
            if proposal.epoch > self._ledger.state.epoch:
                signed = [self.endorsement(key, proposal) for key in proposal.claim.present]
                if all(signed):
                    yield (proposal, *filter(None, signed))

    def _next_step(self) -> Step | None:
        """The next roll or decision, once the pool holds the statement that comes last in it."""
        state = self._ledger.state
        if (actor := state.actor) is None:
            return None
        if not state.roll:
            decision = self.held_act(Play, actor) or self.held_act(Pass, actor)
            return (decision,) if decision else None
        return (*self.shares(), last) if (last := self.held_act(Share, actor)) else None

    def _is_news(self, statement: Statement[Any]) -> bool:
        """Whether to keep a statement. A proposal is kept only if its author has endorsed it.

        Signing two proposals proves nothing against a player, but endorsing two does. Without this
        rule a cheat could fill its slot in the pool with a different proposal at each peer.
        """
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
        if len(early) >= _MOST_EARLY_ACTS:
            self._pool.discard(kind, lambda statement: statement is early[0])
