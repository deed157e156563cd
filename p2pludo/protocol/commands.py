"""What a person can ask of their peer."""

import re

from p2pludo.problem import Problem
from p2pludo.protocol.wire.records import frozen

LONGEST_PACE = 3600


class Command:
    __slots__ = ()


@frozen
class Say(Command):
    text: str


@frozen
class Kick(Command):
    name: str
    to_bot: bool = False


@frozen
class Quit(Command):
    pass


@frozen
class Pace(Command):
    seconds: float


def read_pace(number: str, written: object) -> float:
    """`written` is how the person gave it, for the error."""
    number = number.replace(",", ".")
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", number) or float(number) > LONGEST_PACE:
        raise Problem(
            "The pace is 0 to {most} seconds, not {value!r}.", most=LONGEST_PACE, value=written
        )
    return float(number)


@frozen
class Auto(Command):
    level: str | None  # of the bot that is to choose for the people here; None to choose again


# In the lobby.


@frozen
class Ready(Command):
    pass


@frozen
class Rematch(Command):
    pass


@frozen
class PickColour(Command):
    colour: int
    name: str | None = None  # which of the people at this keyboard; by default the first


@frozen
class Set(Command):
    option: str
    value: str


@frozen
class AddBot(Command):
    level: str


# At the table.


@frozen
class Pick(Command):
    move: int  # counted from 1
    roll: int | None = None  # the roll that the person was looking at, if the screen knows


@frozen
class Roll(Command):
    pass


@frozen
class Pause(Command):
    pass


@frozen
class Wait(Command):
    """Pause until those who have dropped out are back."""


@frozen
class Skip(Command):
    pass


@frozen
class Continue(Command):
    pass


@frozen
class Takeover(Command):
    pass


@frozen
class Answer(Command):
    yes: bool


@frozen
class Resign(Command):
    name: str | None = None  # which of the people at this keyboard
