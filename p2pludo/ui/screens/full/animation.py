"""A piece goes field by field, and arrives before the next roll is due."""

import time
from typing import NamedTuple

from p2pludo.rules import YARD, Move
from p2pludo.ui.drawing.marks import way_of

_SLOWEST_HOP = 0.12  # seconds
_HOPS_PER_PAUSE = 7  # a six, and a moment to see where it ended


class MoveAnimation(NamedTuple):
    move: Move
    began: float
    per_hop: float

    @staticmethod
    def begin(move: Move, pause: float) -> "MoveAnimation | None":
        """`pause` is the least time until the next step."""
        if move.source == YARD or not pause:
            return None
        return MoveAnimation(move, time.monotonic(), min(pause / _HOPS_PER_PAUSE, _SLOWEST_HOP))

    @property
    def hop(self) -> int | None:
        """The piece's progress now, or None once it has arrived."""
        hops, way = 1 + int((time.monotonic() - self.began) / self.per_hop), way_of(self.move)
        return way[hops] if hops < len(way) else None
