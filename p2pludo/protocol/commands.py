"""What a person can ask of their peer."""

import re
from dataclasses import dataclass

from p2pludo.problem import Problem

LONGEST_PACE = 3600


class Command:
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Say(Command):
    text: str


@dataclass(frozen=True, slots=True)
class Kick(Command):
    name: str
    to_bot: bool = False


@dataclass(frozen=True, slots=True)
class Quit(Command):
    to_play: bool = False  # a spectator leaves in order to come back as a player


@dataclass(frozen=True, slots=True)
class Pace(Command):
    seconds: float


def read_pace(number: str, written: object) -> float:
    """Parse a pace in seconds, or raise a `Problem` that quotes `written`, the original text."""
    number = number.replace(",", ".")
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", number) or float(number) > LONGEST_PACE:
        raise Problem(
            "The pace is 0 to {most} seconds, not {value!r}.", most=LONGEST_PACE, value=written
        )
    return float(number)


@dataclass(frozen=True, slots=True)
class Auto(Command):
    level: str | None  # of the bot that is to move for the people at this keyboard; None for no bot


# In the lobby.


@dataclass(frozen=True, slots=True)
class Ready(Command):
    pass


@dataclass(frozen=True, slots=True)
class Rematch(Command):
    pass


@dataclass(frozen=True, slots=True)
class PickColour(Command):
    colour: int
    name: str | None = None  # which of the people at this keyboard; by default the first


@dataclass(frozen=True, slots=True)
class Bring(Command):
    """One more person sits down at this keyboard."""

    name: str


@dataclass(frozen=True, slots=True)
class Set(Command):
    option: str
    value: str


@dataclass(frozen=True, slots=True)
class AddBot(Command):
    level: str


# At the table.


@dataclass(frozen=True, slots=True)
class Pick(Command):
    move: int  # counted from 1
    roll: int | None = None  # the roll that the person was looking at, if the screen knows


@dataclass(frozen=True, slots=True)
class Roll(Command):
    pass


@dataclass(frozen=True, slots=True)
class Pause(Command):
    pass


@dataclass(frozen=True, slots=True)
class Wait(Command):
    """Pause until those who have dropped out are back."""


@dataclass(frozen=True, slots=True)
class Skip(Command):
    pass


@dataclass(frozen=True, slots=True)
class Continue(Command):
    pass


@dataclass(frozen=True, slots=True)
class Takeover(Command):
    pass


@dataclass(frozen=True, slots=True)
class Answer(Command):
    yes: bool


@dataclass(frozen=True, slots=True)
class Resign(Command):
    name: str | None = None  # which of the people at this keyboard


@dataclass(frozen=True, slots=True)
class Undo(Command):
    pass


@dataclass(frozen=True, slots=True)
class Sit(Command):
    name: str | None = None  # of the bot whose seat is wanted; by default any
