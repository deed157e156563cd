"""What is left to settle after players dropped out of rolls. `absences` has the rules for it."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from p2pludo.protocol.legacy.dice import Commitment, OpenRoll
from p2pludo.protocol.wire.crypto import Key

_NONE: Mapping[Any, Any] = MappingProxyType({})


class HeldRoll(NamedTuple):
    """A roll whose die waits for its seat's next turn."""

    number: int
    roll: OpenRoll  # its `recorded` values grow as handovers reveal them
    die: int = 0  # once all values are known
    skips: int = 0  # the turns that a bot has lost by waiting for them
    sixes: int = 0  # that came before it, or else dropping out would make a third six a first

    @property
    def missing(self) -> set[Key]:
        return self.roll.unrevealed


class Arrears(NamedTuple):
    """A seat is given by its colour. Under version 1 all of this stays empty."""

    values: Mapping[Key, tuple[Commitment, ...]] = _NONE  # that a player's next handover must open
    turns: Mapping[int, int] = _NONE  # that a seat must still sit out
    held: Mapping[int, HeldRoll] = _NONE
    misses: Mapping[tuple[Key, int], int] = _NONE  # how often a player left a seat's roll short
