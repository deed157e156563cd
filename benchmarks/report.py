"""A figure is the median of its rounds, and is written with their range and its target."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import NamedTuple


class Target(NamedTuple):
    words: str
    holds: Callable[[float, float], bool]
    limit: float


at_most = partial(Target, "at most", operator.le)
under = partial(Target, "under", operator.lt)


@dataclass(frozen=True)
class Figure:
    what: str
    rounds: Sequence[float]
    unit: str
    target: Target | None = None

    @property
    def is_missed(self) -> bool:
        return bool(self.target) and not self.target.holds(median(self.rounds), self.target.limit)

    def __str__(self) -> str:
        text = f"{self.what}: {_number(median(self.rounds))} {self.unit}"
        if len(self.rounds) > 1:
            low, high = _number(min(self.rounds)), _number(max(self.rounds))
            text += f" ({len(self.rounds)} rounds, {low} to {high})"
        if self.target:
            verdict = "MISSED" if self.is_missed else "met"
            text += f"; {self.target.words} {self.target.limit:g}: {verdict}"
        return text


def ratio(
    what: str,
    against: str,
    pairs: Sequence[Sequence[float]],
    unit: str,
    target: Target | None = None,
) -> Figure:
    """Each round is a figure and its baseline, so that a busy moment hits both alike."""
    ours, theirs = (_number(median(column)) for column in zip(*pairs, strict=True))
    what = f"{what}, {ours} {unit}, against {against}, {theirs}"
    return Figure(what, [figure / baseline for figure, baseline in pairs], "times", target)


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"
