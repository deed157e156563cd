"""What only a log of version 1 or 2 can tell: the prices of dropping out of a roll."""

from dataclasses import dataclass
from typing import Literal

from p2pludo.protocol.events import Event


@dataclass(frozen=True, slots=True)
class Skipped(Event):
    """A seat lost its turn, because its player was away or for another `cause`."""

    player: str
    cause: Literal["held", "owed", "spoiled", "replaced"] | None = None
    bars: bool = False  # the player is away, and their pieces block the way


@dataclass(frozen=True, slots=True)
class RollDisturbed(Event):
    """A table change came while a roll was open.

    The roller forfeits the roll, or it is drawn again, or it is reduced: it goes on without the
    shares of `players`.
    """

    number: int
    how: Literal["forfeited", "redrawn", "reduced"]
    players: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RollHeld(Event):
    """A seat's die is kept for a later turn, because these players dropped out."""

    number: int
    player: str
    without: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class HoldEnded(Event):
    """The seat now plays the die that was kept from roll `number`, or else rolls afresh."""

    number: int
    player: str
    played: bool


@dataclass(frozen=True, slots=True)
class RollSpoiled(Event):
    """A person loses a turn, because the players in `without` dropped out of their rolls again."""

    number: int
    player: str
    without: tuple[str, ...]
