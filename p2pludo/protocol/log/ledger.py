"""A log in memory. Every step is checked here, for play, `resume`, `replay` and `verify` alike."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import pairwise
from typing import Any, NamedTuple

from p2pludo.problem import Problem
from p2pludo.protocol.events import Rolled
from p2pludo.protocol.log import change_steps, dice, play_steps, proofs
from p2pludo.protocol.log.chronicle import Chronicle, Comparison, Derivation, Position, Restart
from p2pludo.protocol.log.draws import Draw
from p2pludo.protocol.log.proofs import History
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import Deal, Endorsement, Proposal, Seal, Sit
from p2pludo.protocol.wire.codec import decode
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.messages import MAX_STEPS, Steps, Tip
from p2pludo.protocol.wire.statement import Statement
from p2pludo.protocol.wire.steps import End, Run, Seals, Signed, StandIn, Step, next_head


class Entry(NamedTuple):
    step: Step | None  # None for the charter, and for a step that was not kept
    state: State  # after the step
    signatures: int = 0  # how many were checked for the step

    @property
    def statements(self) -> tuple[Statement[Any], ...]:
        return self.step.statements if isinstance(self.step, Signed) else ()

    @property
    def change(self) -> Proposal | None:
        claim = self.step.statements[0].claim if isinstance(self.step, Signed) else None
        return claim if isinstance(claim, Proposal) else None


def check_signed(state: State, statement: Statement[Any]) -> int:
    """Check the signatures on a statement and on all that it quotes, and return their number."""
    author, claim = statement.author, statement.claim
    if statement.game != state.id or not (author in state.charter.keys or isinstance(claim, Sit)):
        raise Illegal("a statement belongs to another game")
    if not statement.authentic:
        raise Illegal("{name}'s signature is false", name=state.name(author))
    quoted = getattr(claim, "quoted", None)
    return 1 + sum(check_signed(state, part) for part in quoted) if quoted else 1


def names_a_stranger(state: State, statement: Statement[Any]) -> bool:
    """Whether a statement, or one that it quotes, is by a key that is not in the charter.

    A `Sit` does not count, since anyone may sign one.
    """
    is_known = statement.author in state.charter.keys or isinstance(statement.claim, Sit)
    quoted = getattr(statement.claim, "quoted", ())
    return not is_known or any(names_a_stranger(state, part) for part in quoted)


def apply_step(history: History, state: State, step: Step) -> tuple[Entry, list[Position]]:
    """Check a step, and work out all that it leads to. Raises `Illegal` if it may not follow."""
    statements = step.statements if isinstance(step, Signed) else ()
    signatures = sum(check_signed(state, statement) for statement in statements)
    if step.head != state.head or any(statement.head != state.head for statement in statements):
        raise Illegal("a statement does not follow the step before it")
    head, length = next_head(step), state.length + 1
    match step:
        case Run():
            made = play_steps.run(state, step)
        case StandIn():
            made = [play_steps.stand_in(state, step)]
        case Signed((Statement(claim=Proposal()), *_)):
            made = [change_steps.apply(history, state, statements)]
        case Signed((Statement(claim=Deal()), *_)):
            dealt = play_steps.deal(state, statements)._replace(head=head, length=length)
            return Entry(step, dealt, signatures), []
        case _:
            made = [play_steps.decide(state, statements)]
    positions = [
        Position(each._replace(head=head, length=length, position=number), events, is_change)
        for number, (each, events, is_change) in enumerate(made, state.position + 1)
    ]
    after = play_steps.open_draw(positions[-1].state)
    if after.game.over and not after.deciding_head:
        after = after._replace(deciding_head=head)
    positions[-1] = positions[-1]._replace(state=after)
    return Entry(step, after, signatures), positions


def has_enough_seals(state: State, seals: Sequence[Statement[Seal]]) -> bool:
    """Whether enough players have signed the end of the game that no change can take it back."""
    sealers = [seal.author for seal in seals]
    return len(sealers) == len(state.seating.present) or state.seating.is_majority(sealers)


class Ledger(Chronicle):
    """A checked log. `entries[n]` is step n, counted from 1; `entries[0]` is for the charter."""

    def __init__(self, charter: SignedCharter) -> None:
        super().__init__(charter, play_steps.first_position(charter.game, charter.open()))
        self.entries = [Entry(None, self.positions[0].state)]
        self._lengths = {charter.game: 0}

    @property
    def state(self) -> State:
        return self.entries[-1].state

    @property
    def tip(self) -> Tip:
        state = self.state
        settled_head = self.entries[state.settled].state.head
        return Tip(state.epoch, state.length, state.head, state.settled, settled_head)

    def at(self, head: Hash) -> State | None:
        """The state at a head, or None if that head is not in this log."""
        length = self._lengths.get(head)
        return None if length is None else self.entries[length].state

    def deals(self) -> dict[Key, Statement[Deal]]:
        """The deals that the log has for the open draw, in steps of their own or in changes."""
        deals: list[Statement[Deal]] = []
        for entry, earlier in pairwise(reversed(self.entries)):
            if not earlier.state.draw or earlier.state.draws != self.state.draws:
                break
            change = entry.change
            deals += change_steps.recorded(earlier.state, change) if change else entry.statements
        return {deal.author: deal for deal in deals}

    def rivals(self, statement: Statement[Any]) -> tuple[Statement[Any], ...]:
        """The statements of this log that the given one could conflict with.

        For an endorsement they are the change that began its epoch, and otherwise the step that
        follows its head.
        """
        if isinstance(statement.claim, Endorsement):
            in_epoch = (e.statements for e in self.entries if e.state.epoch == statement.epoch)
            return next(in_epoch, ())
        following = self._lengths.get(statement.head, len(self.entries)) + 1
        return self.entries[following].statements if following < len(self.entries) else ()

    # Growing.

    def append(self, step: Step, keep: bool = True) -> None:
        """Check a step and add it. Without `keep`, its deals or its decision are forgotten."""
        if self.finished:
            raise Illegal("a step follows the end of the game")
        entry, positions = apply_step(self.at, self.state, step)
        keep = keep or not entry.statements or entry.change is not None
        self.entries.append(entry if keep else entry._replace(step=None))
        self.positions += positions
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

    def branch(self, length: int) -> "Ledger":
        """A separate ledger with this one's first `length` steps."""
        branch = copy(self)
        branch.entries, branch.positions = self.entries.copy(), self.positions.copy()
        branch._lengths = self._lengths.copy()
        branch._rewind(length)
        return branch

    def become(self, other: "Ledger") -> None:
        self.entries, self.positions = other.entries, other.positions
        self._lengths, self.seals = other._lengths, other.seals

    def _rewind(self, length: int) -> None:
        while len(self.entries) > length + 1:
            del self._lengths[self.entries.pop().state.head]
            self.seals = ()
        del self.positions[self.state.position + 1 :]

    # For links and files.

    def parts(self, start: int) -> Iterator[Steps]:
        """All that follows the first `start` steps, in pieces that fit a message."""
        end = len(self.entries)
        for first in range(start + 1, max(end, start + 2), MAX_STEPS):
            steps = tuple(e.step for e in self.entries[first : first + MAX_STEPS] if e.step)
            yield Steps(steps, self.seals if first + MAX_STEPS >= end else ())

    def read_part(self, data: bytes) -> Steps:
        part: Steps = decode(Steps, data)
        return part

    def read_record(self, data: bytes, keep: bool = True) -> None:
        record = decode(Step | End, data)
        if isinstance(record, End):
            self.close(record.seals)
        else:
            self.append(record, keep)

    def records(self) -> Iterator[Step | End]:
        yield from (entry.step for entry in self.entries if entry.step)
        if self.finished:
            yield End(self.seals)

    # For `verify`.

    def signatures_in_steps(self) -> int:
        return sum(entry.signatures for entry in self.entries)

    def rolls_without(self) -> dict[Key, list[int]]:
        missed: dict[Key, list[int]] = {}
        for before, draw, _values, numbers in self._runs():
            for key in before.seating.members:
                if key not in draw.dealers:
                    missed.setdefault(key, []).extend(numbers)
        return missed

    def derivation(self, number: int) -> Derivation:
        for before, draw, values, numbers in self._runs():
            if number in numbers:
                position, rolled = next(x for x in self.happenings(Rolled) if x[1].number == number)
                seed = dice.seed(before.id, draw.number, values)
                return Derivation(
                    position,
                    rolled,
                    commitments={key: draw.commitments[key].digest for key in draw.dealers},
                    values=dict(zip(draw.dealers, values, strict=True)),
                    block=dice.block(seed, number),
                    faces=self.positions[position - 1].state.bag.faces,
                    drawn_in=number,
                    draw=draw.number,
                    seed=seed,
                )
        if number <= self.state.rolls:
            raise Problem("Roll {n} was made in the game that this one starts from.", n=number)
        raise Problem("The log ends before roll {n}.", n=number)

    def restarts(self) -> list[Restart]:
        found = []
        for earlier, entry in pairwise(self.entries):
            before, after, change = earlier.state, entry.state, entry.change
            if change and before.draw and (change.motion or after.draws > before.draws):
                draw = play_steps.with_deals(before, change_steps.recorded(before, change)).draw
                owing = draw.owing if draw else ()
                without = after.seating.among(set(owing) - set(change.present))
                # A motion in an undealt draw is not listed: all agreed, and nobody knew the dice.
                if not (change.motion and owing):
                    found.append(
                        Restart(after.position, before.draws, before.number, without, not owing)
                    )
        return found

    def compare(self, other: Chronicle) -> Comparison:
        assert isinstance(other, Ledger)
        fork = next(entry.state for entry in reversed(self.entries) if other.at(entry.state.head))
        branches = [ledger.entries[fork.length + 1 :] for ledger in (self, other)]
        ours, theirs = ([s for entry in branch for s in entry.statements] for branch in branches)
        both = {s.author for s in ours} & {s.author for s in theirs}
        cheats = {s.author for s in ours if any(proofs.conflict(s, r) for r in other.rivals(s))}
        # At one keyboard there is nobody to cheat, and a restored game goes on without a change.
        has_company = len(fork.charter.keys) > 1
        return Comparison(fork.position, all(branches), both, cheats if has_company else ())

    def _runs(self) -> Iterator[tuple[State, Draw, tuple[Hash, ...], range]]:
        """For each run: the state before it, its draw, its values and the numbers of its rolls."""
        for earlier, entry in pairwise(self.entries):
            before = earlier.state
            if isinstance(entry.step, Run) and before.draw:
                numbers = range(before.rolls + 1, entry.state.rolls + 1)
                yield before, before.draw, entry.step.values, numbers
