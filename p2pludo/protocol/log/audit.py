"""Questions about a log that has been checked: what is in it, and how it stands to another."""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from p2pludo.bots.course import PlayedRoll
from p2pludo.protocol.events import Event, Moved, Passed, Rolled
from p2pludo.protocol.log import play_steps, proofs
from p2pludo.protocol.log.ledger import Entry, Ledger
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.rules import Bag, Problem

E = TypeVar("E", bound=Event)


class Derivation(NamedTuple):
    """How one die came about."""

    step: int
    rolled: Rolled
    before: State  # with the open roll's commitments
    values: dict[Key, Hash]
    bag: Bag


class Comparison(NamedTuple):
    common: int  # the steps that both logs have
    forked: bool  # each has steps that the other lacks
    on_both_sides: tuple[Key, ...] = ()  # who signed something in each branch
    cheats: tuple[Key, ...] = ()  # who signed two things for one slot


def happenings(ledger: Ledger, kind: type[E]) -> Iterator[tuple[int, E]]:
    """The events of a kind, each with the number of its step."""
    for step, entry in enumerate(ledger.entries):
        yield from ((step, event) for event in entry.events if isinstance(event, kind))


def signatures(ledger: Ledger) -> int:
    in_steps = sum(entry.signatures for entry in ledger.entries)
    return len(ledger.charter.signatures) + in_steps + len(ledger.seals)


def rolls_without(ledger: Ledger) -> dict[Key, list[int]]:
    """Per player, the numbers of the rolls made without a share of theirs while still a member."""
    missed: dict[Key, list[int]] = {}
    for step, rolled in happenings(ledger, Rolled):
        before = ledger.entries[step - 1].state
        for key in before.seating.members:
            if before.roll and key not in before.roll.commitments:
                missed.setdefault(key, []).append(rolled.number)
    return missed


def derivation(ledger: Ledger, number: int) -> Derivation:
    for step, rolled in happenings(ledger, Rolled):
        if rolled.number == number:
            before = ledger.entries[step - 1].state
            values = play_steps.revealed(before, ledger.entries[step].step)
            return Derivation(step, rolled, before, values, before.bag)
    if number < ledger.state.number:
        raise Problem("Roll {n} gave no die: it was forfeited, or drawn again.", n=number)
    raise Problem("The log ends before roll {n}.", n=number)


def course(ledger: Ledger) -> list[PlayedRoll]:
    """The rolls of the race, and what was done with each."""
    rolls: list[PlayedRoll] = []
    for step, event in happenings(ledger, Event):
        before = ledger.entries[step - 1].state
        match event:
            case Rolled(die=die, game=game) if game:
                rolls.append(
                    PlayedRoll(step, game, die, before.bag.faces if before.bag.balanced else None)
                )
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
