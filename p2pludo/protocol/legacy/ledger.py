"""An older log in memory. Each of its steps is one position."""

from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from typing import Any, NamedTuple

from p2pludo.problem import Problem
from p2pludo.protocol.events import Event, Rolled
from p2pludo.protocol.legacy import change_steps, dice, play_steps, proofs
from p2pludo.protocol.legacy.claims import (
    MAX_STEPS,
    End,
    Endorsement,
    Proposal,
    Seals,
    Step,
    StepRecord,
    Steps,
    is_of_version,
)
from p2pludo.protocol.legacy.proofs import History
from p2pludo.protocol.legacy.seating import Seating
from p2pludo.protocol.legacy.state import State
from p2pludo.protocol.log import seating as live_seating
from p2pludo.protocol.log import state as live_state
from p2pludo.protocol.log.chronicle import Chronicle, Comparison, Derivation, Position
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.codec import decode
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.errors import Illegal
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


class OlderLedger(Chronicle):
    """A checked log. `entries[n]` is step n, counted from 1; `entries[0]` is for the charter."""

    def __init__(self, charter: SignedCharter) -> None:
        first = play_steps.first_state(charter.game, charter.open())
        super().__init__(charter, Position(_for_screens(first), ()))
        self.entries = [Entry((), first, ())]
        self._lengths = {charter.game: 0}

    @property
    def state(self) -> live_state.State:
        return self.positions[-1].state

    def at(self, head: Hash) -> State | None:
        """The state at a head, or None if that head is not in this log."""
        length = self._lengths.get(head)
        return None if length is None else self.entries[length].state

    def read_record(self, data: bytes, keep: bool = True) -> None:
        record = decode(StepRecord | End, data)
        if isinstance(record, End):
            self.close(record.seals)
        else:
            self.append(record.statements, keep)

    def read_part(self, data: bytes) -> Steps:
        part: Steps = decode(Steps, data)
        return part

    def records(self) -> Iterator[StepRecord | End]:
        yield from (StepRecord(entry.step) for entry in self.entries[1:])
        if self.finished:
            yield End(self.seals)

    def append(self, step: Step, keep: bool = True) -> None:
        """Check a step and add it.

        Without `keep`, only its state and events stay in memory. A change and the step after it are
        always kept, since they are few, and show what became of a roll that someone dropped out of.
        """
        if self.finished:
            raise Illegal("a step follows the end of the game")
        entry = _apply_step(self.at, self.entries[-1].state, step)
        keep = keep or entry.change is not None or self.entries[-1].change is not None
        self.entries.append(entry if keep else entry._replace(step=()))
        self.positions.append(Position(_for_screens(entry.state), entry.events, bool(entry.change)))
        self._lengths[entry.state.head] = entry.state.length

    def close(self, seals: Seals) -> None:
        """Check the final signatures, and finish the log with them."""
        state = self.entries[-1].state
        for seal in seals:
            _check_signed(state, seal)
            if (seal.epoch, seal.head) != (state.epoch, state.head) or not state.game.over:
                raise Illegal("a final signature is not for the end of this game")
        sealers, present = tuple(seal.author for seal in seals), state.seating.present
        in_order = tuple(key for key in present if key in sealers)
        are_enough = sealers == present or state.seating.is_majority(sealers)
        if self.finished or sealers != in_order or not are_enough:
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

    def branch(self, length: int) -> "OlderLedger":
        """A separate ledger with this one's first `length` steps."""
        branch = copy(self)
        branch.entries, branch.positions = self.entries.copy(), self.positions.copy()
        branch._lengths = self._lengths.copy()
        branch._rewind(length)
        return branch

    def parts(self, start: int) -> Iterator[Steps]:
        """All that follows the first `start` steps, in pieces that fit a message."""
        end = len(self.entries)
        for first in range(start + 1, max(end, start + 2), MAX_STEPS):
            steps = tuple(entry.step for entry in self.entries[first : first + MAX_STEPS])
            yield Steps(steps, self.seals if first + MAX_STEPS >= end else ())

    def signatures_in_steps(self) -> int:
        return sum(entry.signatures for entry in self.entries)

    def rolls_without(self) -> dict[Key, list[int]]:
        missed: dict[Key, list[int]] = {}
        for step, rolled in self.happenings(Rolled):
            before = self.entries[step - 1].state
            for key in before.seating.members:
                if before.roll and not before.roll.held_die and key not in before.roll.counted:
                    missed.setdefault(key, []).append(rolled.number)
        return missed

    def derivation(self, number: int) -> Derivation:
        for step, rolled in self.happenings(Rolled):
            if rolled.number == number:
                return self._derivation(step, rolled)
        if number < self.entries[-1].state.number:
            raise Problem("Roll {n} gave no die: it was forfeited, held or drawn again.", n=number)
        raise Problem("The log ends before roll {n}.", n=number)

    def compare(self, other: Chronicle) -> Comparison:
        assert isinstance(other, OlderLedger)
        common = max(entry.state.length for entry in self.entries if other.at(entry.state.head))
        ours, theirs = (
            [statement for entry in ledger.entries[common + 1 :] for statement in entry.step]
            for ledger in (self, other)
        )
        cheats = {s.author for s in ours if any(proofs.conflict(s, r) for r in other._rivals(s))}
        both = {s.author for s in ours} & {s.author for s in theirs}
        return Comparison(common, bool(ours and theirs), both, cheats)

    def _derivation(self, step: int, rolled: Rolled) -> Derivation:
        before = self.entries[step - 1].state
        if before.roll and before.roll.held_die:
            held = before.arrears.held[before.seat.colour]
            if not held.roll.commitments:  # the die was showing when its player dropped out
                return self.derivation(held.number)._replace(position=step, rolled=rolled)
            states = (entry.state for entry in self.entries)
            before = next(state for state in states if state.number == held.number and state.roll)
            values = play_steps.revealed(before._replace(roll=held.roll), ())
        else:
            values = play_steps.revealed(before, self.entries[step].step)
        assert before.roll
        commitments = {key: before.roll.commitments[key].digest for key in values}
        block = dice.mix(before.id, before.number, values.values())
        faces, drawn_in = before.bag.faces, before.number
        return Derivation(step, rolled, commitments, values, block, faces, drawn_in, before.actor)

    def _rewind(self, length: int) -> None:
        while len(self.entries) > length + 1:
            del self._lengths[self.entries.pop().state.head], self.positions[-1]
            self.seals = ()

    def _rivals(self, statement: Statement[Any]) -> Step:
        """The step of this log in which a statement that conflicts with this one would be."""
        if isinstance(statement.claim, Endorsement):
            return next((e.step for e in self.entries if e.state.epoch == statement.epoch), ())
        following = self._lengths.get(statement.head, len(self.entries)) + 1
        return self.entries[following].step if following < len(self.entries) else ()


def _check_signed(state: State, statement: Statement[Any]) -> int:
    """Check the signatures on a statement and on all that it quotes, and return their number."""
    if statement.game != state.id or statement.author not in state.charter.keys:
        raise Illegal("a statement belongs to another game")
    if not is_of_version(statement.claim, state.charter.version):
        raise Illegal("a statement is of another version of the protocol")
    if not statement.authentic:
        raise Illegal("{name}'s signature is false", name=state.name(statement.author))
    quoted = getattr(statement.claim, "quoted", None)
    return 1 + sum(_check_signed(state, part) for part in quoted) if quoted else 1


def _apply_step(history: History, state: State, step: Step) -> Entry:
    signatures = 0
    for statement in step:
        signatures += _check_signed(state, statement)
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


def _for_screens(state: State) -> live_state.State:
    """All of a state that a screen or a report can show."""
    return live_state.State(
        state.id,
        state.charter,
        state.head,
        state.game,
        _seating_for_screens(state.seating),
        state.roll_off,
        state.bags,
        rolls=state.number - (not state.game.moves),
        position=state.length,
        length=state.length,
        epoch=state.epoch,
        settled=state.settled,
        cheats=state.cheats,
        unwitnessed=state.unwitnessed,
        deciding_head=state.deciding_head,
    )


@lru_cache(maxsize=1)  # so that the positions of a log share one
def _seating_for_screens(seating: Seating) -> live_seating.Seating:
    return live_seating.Seating(**seating._asdict())
