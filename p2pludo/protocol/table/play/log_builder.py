"""Takes in statements and steps from other peers, and grows the log from them.

A statement waits in the gossip pool until all of its step is there. An *act* is a statement of
play: a deal, a confirmation, a reveal or a decision. It is *early* if it names a head that this
peer does not have yet, and *spent* if the log is past it. The pool keeps no act that is known to be
illegal.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, dropwhile
from typing import Any, TypeVar, get_args

from p2pludo.protocol.effects import Save
from p2pludo.protocol.events import Cheated, Event, Forked, SplitOff
from p2pludo.protocol.log import play_steps
from p2pludo.protocol.log.draws import Draw
from p2pludo.protocol.log.ledger import Entry, Ledger, check_signed, names_a_stranger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.play import fork_choice
from p2pludo.protocol.table.play.cheat_reports import CheatReports
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.wire.claims import (
    Act,
    Confirmation,
    Deal,
    Endorsement,
    Leave,
    Opener,
    Pass,
    Play,
    Proof,
    Proposal,
    Resignation,
    Reveal,
    Seal,
)
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.messages import Said, Steps
from p2pludo.protocol.wire.statement import Statement
from p2pludo.protocol.wire.steps import Seals, Signed, Step, next_head

A = TypeVar("A", bound=Act)

ACTS: tuple[type[Any], ...] = get_args(Act)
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
        """Check, keep and forward a statement. Returns False if it brought nothing new.

        Raises `Illegal` if its signature is false, or it belongs to another game.
        """
        state = self._ledger.state
        is_act = isinstance(statement.claim, Act)
        spent = is_act and self._is_spent(statement)
        if (
            names_a_stranger(state, statement)  # they may get a seat in steps not yet here
            or statement == self._pool.holder(statement)
            or self._gossip.is_too_fast(statement)
            or (isinstance(statement.claim, Leave | Resignation) and state.is_outdated(statement))
            or (spent and self._is_of_no_interest(statement))
        ):
            return False
        check_signed(state, statement)
        if not self._reports.examine(statement):
            return True
        if spent or not self._is_news(statement):
            return False
        if statement.author == self._context.me:
            self._signer.remember(statement)
        if is_act and statement.head != state.head:
            self._make_room(statement)
        self._gossip.spread(statement, source)
        # Right after a change, a player may have only seconds left to pay a debt (see
        # `failure_detector`). If a cheat kept this act from that player alone, the next status
        # would fetch it too late. So the act goes to every present neighbour at once.
        if is_act and self._ledger.positions[-1].is_change:
            others = set(state.seating.present) - {source, statement.author}
            linked = (key for key in self._context.neighbours if key in others)
            self._context.send(Said(statement), to=linked)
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
                self.append(step)
        return ledger.state.head != head

    def append(self, step: Step) -> None:
        self._ledger.append(step)
        self._record_growth(Steps((step,)), self._ledger.entries[-1:])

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
        gained = other.entries[fork.length + 1 :]
        for statement in chain.from_iterable(entry.statements for entry in gained):
            self._reports.find_conflict(statement)
            self._signer.check_journal_has(statement)
        if splitter := fork_choice.who_split_off(self._context.me, gained, self._gossip.is_pulsing):
            self.tell(SplitOff(other.state.name(splitter)))
        elif fork_choice.prefers(other, ledger, fork.length):
            ledger.become(other)
            self._record_growth(part, gained)

    def held(self, kind: type[A]) -> dict[Key, Statement[A]]:
        """The acts of one kind that the pool holds for the log's last head.

        They are keyed by author, in the charter's order. Only present players' acts count.
        """
        state = self._ledger.state
        where = state.epoch, state.head
        acts = (self._pool.get(kind, key, where) for key in state.seating.present)
        return {act.author: act for act in acts if act}

    def next_to_deal(self) -> list[Key]:
        """The dealers whose deals are missing, and who are next in the order of dealing."""
        return self._ledger.state.next_to_deal(self.held(Deal))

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
        if isinstance(event, Cheated | SplitOff | Forked):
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
        """Drop the spent acts from the pool, and the leaves and resignations that are outdated."""
        for kind in ACTS:
            self._pool.discard(kind, self._is_spent)
        if self._ledger.state.seated_in:
            self._pool.discard(Leave, self._ledger.state.is_outdated)
            self._pool.discard(Resignation, self._ledger.state.is_outdated)

    def _record_growth(self, part: Steps, gained: Sequence[Entry]) -> None:
        self._context.emit(Save(part))
        for entry in gained:
            if entry.change:
                state = entry.state
                present = ", ".join(state.names(state.seating.present))
                self._context.trace(f"Step {state.length} begins epoch {state.epoch}: {present}.")
                if newcomer := state.seating.newcomer:
                    self._gossip.expect(newcomer)
        # An early statement could not be checked when it came. Its head may be in the log now.
        self.tidy()
        for kind in ACTS:
            for early in self._pool.all(kind):
                if not self._reports.examine(early):
                    self._pool.discard(kind, early.__eq__)

    def _endorsed_changes(self) -> Iterator[Step]:
        for proposal in self._pool.all(Proposal):
            if proposal.epoch > self._ledger.state.epoch:
                signed = [self.endorsement(key, proposal) for key in proposal.claim.present]
                if all(signed):
                    yield Signed((proposal, *filter(None, signed)))

    def _next_step(self) -> Step | None:
        """The step of play that follows the log's last head, if the pool holds all it needs."""
        state, draw = self._ledger.state, self._ledger.state.draw
        if draw and not draw.is_dealt:
            deals = self.held(Deal)
            return Signed(tuple(deals.values())) if tuple(deals) == draw.owing else None
        if chooser := state.chooser:
            decision = self.held(Play).get(chooser) or self.held(Pass).get(chooser)
            return Signed((decision,)) if decision else None
        if not state.charter.has_known_bots and self._context.me not in state.charter.keys:
            return None  # a spectator with other bots must wait to be sent their moves
        if draw:
            values = self._values(draw)
            return play_steps.make_run(state, values) if values else None
        # `Turns` appends a stand-in at the screen's pace. It is due at once if another player has
        # already dealt on the head after it.
        if state.needs_stand_in and (early := self._pool.all(Deal)):
            step = play_steps.make_stand_in(state)
            return step if any(deal.head == next_head(step) for deal in early) else None
        return None

    def _values(self, draw: Draw) -> list[Hash] | None:
        """The values of the dealt draw, once each is revealed or can be taken from a box."""
        reveals = {key: reveal.claim for key, reveal in self.held(Reveal).items()}
        if len(reveals) < draw.majority:
            return None
        openers = tuple(Opener(key, reveals[key].box_secret) for key in reveals)[: draw.majority]
        values = {key: reveal.value for key, reveal in reveals.items()}
        for dealer in (key for key in draw.dealers if key not in reveals):
            deal = self._ledger.deals()[dealer]
            values[dealer] = draw.unbox(deal, openers)
            if not draw.is_value_of(dealer, values[dealer]):
                self._reports.report(Proof((deal,), openers))
                return None
        return [values[dealer] for dealer in draw.dealers]

    def _is_of_no_interest(self, spent: Statement[Any]) -> bool:
        """Whether a spent act need not be checked, because it cannot conflict with the log.

        That is so for a confirmation, a reveal, and an act that is itself in the log.
        """
        return isinstance(spent.claim, Confirmation | Reveal) or spent in self._ledger.rivals(spent)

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
        """Before an early act is kept, drop the author's oldest of that kind if at the limit."""
        kind, head = type(act.claim), self._ledger.state.head
        early = [s for s in self._pool.all(kind) if s.author == act.author and s.head != head]
        if len(early) >= _MOST_EARLY_ACTS:
            self._pool.discard(kind, lambda statement: statement is early[0])
