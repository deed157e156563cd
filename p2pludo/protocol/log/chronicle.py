"""What a checked log tells, position by position, whichever version of the protocol wrote it.

Screens and reports read a `Chronicle`. Only the table needs the `ledger.Ledger` behind it.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, TypeVar

from p2pludo.protocol.events import Event, Moved, Over, Passed, Rolled, Undone
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.statement import Statement
from p2pludo.rules.course import PlayedRoll

E = TypeVar("E", bound=Event)


class Position(NamedTuple):
    """The game after one roll, move or change, and the events that led there."""

    state: State
    events: tuple[Event, ...]
    is_change: bool = False


class Derivation(NamedTuple):
    """How one die came about."""

    position: int
    rolled: Rolled
    commitments: dict[Key, Hash]
    values: dict[Key, Hash]
    block: Hash
    faces: tuple[int, ...]
    drawn_in: int  # the roll's own number, unless version 2 held the die from an earlier one
    last: Key | None = None  # who had to reveal last, before version 3
    draw: int | None = None  # the draw's number; None before version 3
    seed: Hash | None = None  # None before version 3


class Comparison(NamedTuple):
    common: int  # the last position that both logs have
    forked: bool  # each has steps that the other lacks
    on_both_sides: Collection[Key]  # who signed something in each branch
    cheats: Collection[Key]  # who signed two conflicting statements


class Restart(NamedTuple):
    """A draw that a change abandoned."""

    position: int  # of the change
    draw: int
    roll: int  # the number of the first roll that it would have made
    without: tuple[Key, ...]  # who was set away before they had dealt
    was_dealt: bool  # the draw had all its deals, so its dice may have been known


class Chronicle(ABC):
    def __init__(self, charter: SignedCharter, first: Position) -> None:
        self.charter = charter
        self.positions = [first]
        self.seals: tuple[Statement[Any], ...] = ()

    @property
    @abstractmethod
    def state(self) -> State:
        """The state at the end of the log."""

    @abstractmethod
    def read_record(self, data: bytes, keep: bool = True) -> None:
        """Check and add a record of a log file. Without `keep`, its statements may be forgotten."""

    @abstractmethod
    def records(self) -> Iterator[object]:
        """The records that follow the charter in a log file."""

    @abstractmethod
    def signatures_in_steps(self) -> int: ...

    @abstractmethod
    def rolls_without(self) -> dict[Key, list[int]]:
        """Per player, the numbers of the rolls made without their value while still a member."""

    @abstractmethod
    def derivation(self, number: int) -> Derivation:
        """How the die of a roll came about. Raises a `Problem` if the log has no such die."""

    @abstractmethod
    def compare(self, other: "Chronicle") -> Comparison:
        """How this log stands to another of the same game."""

    def restarts(self) -> list[Restart]:
        return []

    @property
    def finished(self) -> bool:
        return bool(self.seals)

    @property
    def ending(self) -> Over | None:
        """The event that tells of the result, once the log is finished."""
        state = self.state
        if not (self.finished and state.deciding_head):
            return None
        return Over(state.ranking, state.deciding_head, state.unwitnessed, state.partners)

    def happenings(self, kind: type[E]) -> Iterator[tuple[int, E]]:
        """The events of a kind, each with the number of its position."""
        for number, position in enumerate(self.positions):
            yield from ((number, event) for event in position.events if isinstance(event, kind))

    def signatures(self) -> int:
        return len(self.charter.signatures) + self.signatures_in_steps() + len(self.seals)

    def rolls(self) -> int:
        return sum(1 for _roll in self.happenings(Rolled))

    def unsealed(self) -> tuple[Key, ...]:
        """Who was present when a finished game was decided by play, and did not seal the log."""
        decided = next((each for each in self.positions if each.state.game.over), None)
        if not (decided and self.finished) or decided.is_change:
            return ()
        sealers = {seal.author for seal in self.seals}
        return tuple(key for key in decided.state.seating.present if key not in sealers)

    def course(self) -> list[PlayedRoll]:
        """The rolls after the roll-off, each with its move. What was taken back is left out."""
        rolls: list[PlayedRoll] = []
        indices: dict[int, int] = {}  # by the roll's number
        for position, event in self.happenings(Event):
            match event:
                case Rolled(number, player, die, game, faces) if game:
                    indices[number] = len(rolls)
                    rolls.append(PlayedRoll(position, game, die, faces, player=player))
                case Moved(player, move, game=game):
                    # Pieces may have left the board between the roll and its move.
                    rolls[-1] = rolls[-1]._replace(move=move, game=game._replace(die=0, moves=()))
                    is_bot = self.positions[position].state.seat_of(game.turn).bot is not None
                    rolls[-1] = rolls[-1]._replace(player=player, by_bot=is_bot or event.stand_in)
                case Passed(reason="timeout"):
                    rolls[-1] = rolls[-1]._replace(passed=True)
                case Undone(number=number):
                    index = indices[number]
                    rolls[index:] = [rolls[index]._replace(step=position, move=None)]
        return rolls
