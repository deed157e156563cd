"""One player's dice, held against what chance predicts."""

from collections.abc import Sequence
from math import erfc, exp, pi, sqrt
from typing import NamedTuple

from p2pludo.rules.bag import FACES
from p2pludo.rules.course import PlayedRoll

ENOUGH_ROLLS = 30
"""From this many rolls on, five of each face are expected, as the chi-squared test needs."""


class Dice(NamedTuple):
    """What one side rolled.

    `as_uneven` is how often a fair die gives counts at least this uneven, from 0 to 1: small is
    surprising. It is None for too few rolls, and for balanced dice, whose counts the bag fixes.
    """

    counts: tuple[int, ...]  # of the faces 1 to 6
    expected: float  # of each face
    as_uneven: float | None
    longest_wait: int  # the most rolls in a row that one colour went without a six


def count_dice(rolls: Sequence[PlayedRoll]) -> Dice:
    counts = tuple(sum(roll.die == face for roll in rolls) for face in FACES)
    expected = len(rolls) / len(FACES)
    as_uneven = None
    if len(rolls) >= ENOUGH_ROLLS and rolls[0].game.rules.dice == "uniform":
        as_uneven = _upper_tail(sum((count - expected) ** 2 / expected for count in counts))
    return Dice(counts, expected, as_uneven, _longest_wait(rolls))


def _upper_tail(x: float) -> float:
    """The chance that chi-squared with five degrees of freedom exceeds `x`."""
    return min(1.0, erfc(sqrt(x / 2)) + sqrt(2 * x / pi) * exp(-x / 2) * (1 + x / 3))


def _longest_wait(rolls: Sequence[PlayedRoll]) -> int:
    waits: dict[int, int] = {}
    longest = 0
    for roll in rolls:
        colour = roll.game.turn
        waits[colour] = 0 if roll.die == 6 else waits.get(colour, 0) + 1
        longest = max(longest, waits[colour])
    return longest
