"""How far the formula's chances are off, as measured in games of `normal` bots.

A *curve* says, for some chances in percent, how many points too high each is. Between those it runs
straight, and below the first it is nil.
"""

from itertools import pairwise

Curve = tuple[tuple[int, int], ...]

_PERCENT = 10_000  # in millionths

_SEVERAL_RIVALS: Curve = ((65, 0), (100, 5))  # they all hunt the leader
_ONE_RIVAL: Curve = ((50, 0), (68, -2), (85, -2), (100, 0))
_CURVES: dict[str, Curve] = {
    "pairs": ((75, 0), (92, -2), (100, 0)),
    "quick two": ((50, 0), (65, -2), (100, 0)),
    "quick four": ((30, 0), (45, -2), (60, -1), (80, 3), (100, 2)),
    "ludo two": _ONE_RIVAL,
    "ludo four": ((30, 0), (45, -2), (60, -2), (80, 0)),
    "mobile two": _ONE_RIVAL,
    "mobile four": ((28, 0), (42, 2), (74, 3), (87, -3), (93, -3), (100, 0)),
}


def excess(column: str, sides: int, chance: int) -> int:
    """By how much a chance from this column of weights is too high, among so many sides."""
    curve = _CURVES.get(column, _SEVERAL_RIVALS if sides > 2 else ())
    for (left, low), (right, high) in pairwise(curve):
        if left * _PERCENT <= chance < right * _PERCENT:
            return low * _PERCENT + (high - low) * (chance - left * _PERCENT) // (right - left)
    return 0
