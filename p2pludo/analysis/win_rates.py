"""What a tournament's scores say: how often each bot wins, and how long a game takes."""

import math
import statistics
from typing import NamedTuple


class WinRate(NamedTuple):
    level: str  # or the name of a bot's file
    wins: int
    rate: float
    interval: tuple[float, float]


class Length(NamedTuple):
    """The length of a game, in rolls. Eight games in ten lie between `short` and `long`."""

    mean: float
    short: int
    median: int
    long: int


def win_rate(level: str, wins: int, games: int) -> WinRate:
    return WinRate(level, wins, wins / games, interval(wins, games))


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a win rate."""
    z = 1.96
    middle = wins + z * z / 2
    reach = z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return max((middle - reach) / (games + z * z), 0), min((middle + reach) / (games + z * z), 1)


def length_of(rolls: list[int]) -> Length:
    """`rolls` has the length of each game."""
    rolls = sorted(rolls)
    return Length(statistics.fmean(rolls), *(rolls[len(rolls) * k // 10] for k in (1, 5, 9)))
