"""A log in memory. Every step is checked here, for play, `resume`, `replay` and `verify` alike."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

from p2pludo.protocol.events import Event
from p2pludo.protocol.log import change_steps, play_steps
from p2pludo.protocol.log.proofs import History
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import Endorsement, Proposal, Seal, Seals, Step, is_of_version
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.messages import MAX_STEPS, Steps
from p2pludo.protocol.wire.statement import Statement


class Entry(NamedTuple):
    step: Step
    state: State  # after the step
    events: tuple[Event, ...]
    signatures: int = 0  # how many were checked for the step

    @property
    def change(self) -> Proposal | None:
        claim = self.step[0].claim if self.step else None
        return claim if isinstance(claim, Proposal) else None


def next_head(step: Step) -> Hash:
    return crypto.digest("step", step[0].head, *[statement.digest for statement in step])


def check_signed(state: State, statement: Statement[Any]) -> int:
    """Check the signatures on a statement and on all that it quotes, and return their number."""
    if statement.game != state.id or statement.author not in state.charter.keys:
        raise Illegal("a statement belongs to another game")
    if not is_of_version(statement.claim, state.charter.version):
        raise Illegal("a statement is of another version of the protocol")
    if not statement.authentic:
        raise Illegal("{name}'s signature is false", name=state.name(statement.author))
    quoted = getattr(statement.claim, "quoted", None)
    return 1 + sum(check_signed(state, part) for part in quoted) if quoted else 1


def apply_step(history: History, state: State, step: Step) -> Entry:
    """Check a step and work out the next state. Raises `Illegal` if it may not follow `state`."""
    signatures = 0
    for statement in step:
        signatures += check_signed(state, statement)
        if statement.head != state.head:
            raise Illegal("a statement does not follow the step before it")
    events: list[Event] = []
    if isinstance(step[0].claim, Proposal):
        after = change_steps.apply(history, state, step, events)
    else:
        after = play_steps.apply(state, step, events)
    head = next_head(step)
    deciding = state.deciding_head or (head if after.game.over else None)
    after = after._replace(head=head, length=state.length + 1, deciding_head=deciding)
    return Entry(step, after, tuple(events), signatures)


def has_enough_seals(state: State, seals: Sequence[Statement[Seal]]) -> bool:
    """Whether enough players have signed the end of the game that no change can take it back."""
    sealers = [seal.author for seal in seals]
    return len(sealers) == len(state.seating.present) or state.seating.is_majority(sealers)


class Ledger:
    """A checked log. `entries[n]` is step n, counted from 1; `entries[0]` is for the charter."""

    def __init__(self, charter: SignedCharter) -> None:
        self.charter = charter
        self.entries = [Entry((), play_steps.first_state(charter.game, charter.open()), ())]
        self.seals: Seals = ()
        self._lengths = {charter.game: 0}

    @property
    def state(self) -> State:
        return self.entries[-1].state

    @property
    def finished(self) -> bool:
        return bool(self.seals)

    def at(self, head: Hash) -> State | None:
        """The state at a head, or None if that head is not in this log."""
        length = self._lengths.get(head)
        return None if length is None else self.entries[length].state

    def append(self, step: Step, keep: bool = True) -> None:
        """Check a step and add it.

        Without `keep`, only its state and events stay in memory. A change and the step after it are
        always kept, since they are few, and show what became of a roll that someone dropped out of.
        """
        if self.finished:
            raise Illegal("a step follows the end of the game")
        entry = apply_step(self.at, self.state, step)
        keep = keep or entry.change is not None or self.entries[-1].change is not None
        self.entries.append(entry if keep else entry._replace(step=()))
        self._lengths[entry.state.head] = entry.state.length

    def close(self, seals: Seals) -> None:
        """Check the final signatures, and finish the log with them."""
        state = self.state
        for seal in seals:
            check_signed(state, seal)
            if (seal.epoch, seal.head) != (state.epoch, state.head) or not state.game.over:
                raise Illegal("a final signature is not for the end of this game")
        sealers = tuple(seal.author for seal in seals)
        in_order = tuple(key for key in state.seating.present if key in sealers)
        if self.finished or sealers != in_order or not has_enough_seals(state, seals):
            raise Illegal("the final signatures are not those of a majority")
        self.seals = seals

    def restore(self, part: Steps) -> None:
        """Append a part at the head that it follows, dropping any steps after that head."""
        fork = self.at(part.parent)
        if fork is None:
            raise Illegal("a statement does not follow the step before it")
        self._rewind(fork.length)
        for step in part.steps:
            self.append(step)
        if part.seals:
            self.close(part.seals)

    def _rewind(self, length: int) -> None:
        while len(self.entries) > length + 1:
            del self._lengths[self.entries.pop().state.head]
            self.seals = ()

    def branch(self, length: int) -> "Ledger":
        """A separate ledger with this one's first `length` steps."""
        branch = copy(self)
        branch.entries, branch._lengths = self.entries.copy(), self._lengths.copy()
        branch._rewind(length)
        return branch

    def become(self, other: "Ledger") -> None:
        self.entries, self._lengths, self.seals = other.entries, other._lengths, other.seals

    def parts(self, start: int) -> Iterator[Steps]:
        """All that follows the first `start` steps, in pieces that fit a message."""
        end = len(self.entries)
        for first in range(start + 1, max(end, start + 2), MAX_STEPS):
            steps = tuple(entry.step for entry in self.entries[first : first + MAX_STEPS])
            yield Steps(steps, self.seals if first + MAX_STEPS >= end else ())

    def rivals(self, statement: Statement[Any]) -> Step:
        """The step of this log in which a statement that conflicts with this one would be."""
        if isinstance(statement.claim, Endorsement):
            return next((e.step for e in self.entries if e.state.epoch == statement.epoch), ())
        following = self._lengths.get(statement.head, len(self.entries)) + 1
        return self.entries[following].step if following < len(self.entries) else ()
