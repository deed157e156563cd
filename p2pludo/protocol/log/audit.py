"""Questions about a log that has been checked: what is in it, and how it stands to another."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, TypeVar

from p2pludo.problem import Problem
from p2pludo.protocol.events import Event, Moved, Passed, Rolled
from p2pludo.protocol.log import change_steps, play_steps, proofs
from p2pludo.protocol.log.arrears import HeldRoll
from p2pludo.protocol.log.ledger import Entry, Ledger
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.rules import Bag
from p2pludo.rules.course import PlayedRoll

E = TypeVar("E", bound=Event)


class Derivation(NamedTuple):
    """How one die came about."""

    step: int
    rolled: Rolled
    before: State  # with the open roll's commitments; for a held die, of the roll that drew it
    values: dict[Key, Hash]
    bag: Bag


class Comparison(NamedTuple):
    common: int  # the steps that both logs have
    forked: bool  # each has steps that the other lacks
    on_both_sides: tuple[Key, ...] = ()  # who signed something in each branch
    cheats: tuple[Key, ...] = ()  # who signed two conflicting statements


def happenings(ledger: Ledger, kind: type[E]) -> Iterator[tuple[int, E]]:
    """The events of a kind, each with the number of its step."""
    for step, entry in enumerate(ledger.entries):
        yield from ((step, event) for event in entry.events if isinstance(event, kind))


def signatures(ledger: Ledger) -> int:
    in_steps = sum(entry.signatures for entry in ledger.entries)
    return len(ledger.charter.signatures) + in_steps + len(ledger.seals)


def rolls(ledger: Ledger) -> int:
    return sum(1 for _roll in happenings(ledger, Rolled))


def rolls_without(ledger: Ledger) -> dict[Key, list[int]]:
    """Per player, the numbers of the rolls made without a share of theirs while still a member."""
    missed: dict[Key, list[int]] = {}
    for step, rolled in happenings(ledger, Rolled):
        before = ledger.entries[step - 1].state
        for key in before.seating.members:
            if before.roll and not before.roll.held_die and key not in before.roll.counted:
                missed.setdefault(key, []).append(rolled.number)
    return missed


def derivation(ledger: Ledger, number: int) -> Derivation:
    for step, rolled in happenings(ledger, Rolled):
        if rolled.number == number:
            before = ledger.entries[step - 1].state
            if before.roll and before.roll.held_die:
                return _of_held_die(ledger, step, rolled, before.arrears.held[before.seat.colour])
            values = play_steps.revealed(before, ledger.entries[step].step)
            return Derivation(step, rolled, before, values, before.bag)
    if number < ledger.state.number:
        raise Problem("Roll {n} gave no die: it was forfeited, held or drawn again.", n=number)
    raise Problem("The log ends before roll {n}.", n=number)


def _of_held_die(ledger: Ledger, step: int, rolled: Rolled, held: HeldRoll) -> Derivation:
    if not held.roll.commitments:  # the die was showing when its player dropped out
        return derivation(ledger, held.number)._replace(step=step, rolled=rolled)
    before = next(e.state for e in ledger.entries if e.state.number == held.number and e.state.roll)
    values = play_steps.revealed(before._replace(roll=held.roll), ())
    return Derivation(step, rolled, before, values, before.bag)


def untimed_passes(ledger: Ledger) -> list[str]:
    """The player's name for each pass made with no timer running. Only version 1 allows that."""
    return [
        passed.player
        for step, passed in happenings(ledger, Passed)
        if passed.reason == "timeout" and not ledger.entries[step - 1].state.is_timed
    ]


def stray_leaves(ledger: Ledger) -> list[tuple[int, tuple[Key, ...]]]:
    """Each change that needed a leave signed outside this log: its step, and who signed those."""
    found = []
    for earlier, entry in pairwise(ledger.entries):
        if (change := entry.change) and change.leaves:
            history = ledger.branch(earlier.state.length).at
            if change_steps.rests_on_stray_leave(history, earlier.state, change):
                authors = (leave.author for leave in change.leaves if not history(leave.head))
                found.append((entry.state.length, tuple(authors)))
    return found


def unsealed(ledger: Ledger) -> tuple[Key, ...]:
    """Who was present when a finished game was decided by play, and did not seal the log."""
    decided = ledger.at(ledger.state.deciding_head or b"")
    if not (decided and ledger.finished) or ledger.entries[decided.length].change:
        return ()
    sealers = {seal.author for seal in ledger.seals}
    return tuple(key for key in decided.seating.present if key not in sealers)


def course(ledger: Ledger) -> list[PlayedRoll]:
    """The rolls of the race, and what was done with each."""
    rolls: list[PlayedRoll] = []
    for step, event in happenings(ledger, Event):
        before = ledger.entries[step - 1].state
        match event:
            case Rolled(die=die, game=game) if game:
                faces = before.bag.faces if before.bag.balanced else None
                if before.roll and before.roll.held_die:
                    faces = (die,)  # it was known by then, so there is no luck in it
                rolls.append(PlayedRoll(step, game, die, faces))
            case Moved(move=move, game=game):
                # Pieces may have left the board between the roll and its move.
                rolls[-1] = rolls[-1]._replace(move=move, game=game._replace(die=0, moves=()))
            case Passed(reason="timeout"):
                rolls[-1] = rolls[-1]._replace(passed=True)
    return rolls


def compare(one: Ledger, other: Ledger) -> Comparison:
    """How two logs of one game stand to each other."""
    common = max(entry.state.length for entry in one.entries if other.at(entry.state.head))
    ours, theirs = one.entries[common + 1 :], other.entries[common + 1 :]
    if not (ours and theirs):
        return Comparison(common, forked=False)
    both = _signers(ours) & _signers(theirs)
    cheats = {
        statement.author
        for entry in ours
        for statement in entry.step
        if any(proofs.conflict(statement, rival) for rival in other.rivals(statement))
    }
    keys = one.state.charter.keys
    return Comparison(
        common, True, tuple(k for k in keys if k in both), tuple(k for k in keys if k in cheats)
    )


def _signers(entries: list[Entry]) -> set[Key]:
    return {statement.author for entry in entries for statement in entry.step}
