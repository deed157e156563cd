"""Where each field lies: on a cross or a star for the classic boards, or on the English squares.

A point is counted from the centre, to the right and downwards. To the right the classic boards
count in half steps, since the star lies on a triangular grid.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from p2pludo.rules import Board

Point = tuple[int, int]

RADIUS = 5  # from the centre to the tip of an arm, in steps
SQUARES = 15  # along each edge of the English board


class Layout(NamedTuple):
    track: tuple[Point, ...]  # from red's start
    goals: tuple[tuple[Point, ...], ...]  # each colour's goal fields, from the entrance inwards
    yards: tuple[tuple[float, float], ...]  # the centre of each

    def point(self, board: Board, colour: int, progress: int) -> Point:
        """Where a piece is that has left its yard."""
        if board.on_track(progress):
            return self.track[board.field(colour, progress)]
        return self.goals[colour][progress - board.goal]


@cache
def layout(board: Board) -> Layout:
    # Each arm points in one direction; a colour's sector lies between its own arm and the next.
    if board.centre:
        arms, tip, yard = [(-1, 0), (0, -1), (1, 0), (0, 1)], SQUARES // 2, 4.5
        inwards = [(along, 1) for along in range(tip - 1, 1, -1)]
        sector = [*inwards, *((1, along) for along in range(2, tip + 1)), (0, tip), (-1, tip)]
    else:
        if board.colours == 4:
            arms, start, yard = [(-2, 0), (0, -1), (2, 0), (0, 1)], RADIUS, 3.7
        else:
            arms, start, yard = (
                [(-2, 0), (-1, -1), (1, -1), (2, 0), (1, 1), (-1, 1)],
                RADIUS - 1,
                2.8,
            )
        inwards, tip = [(along, 1) for along in range(start, 0, -1)], RADIUS
        sector = [*inwards, *((1, along) for along in range(2, start + 1)), (0, tip)]

    def turned(colour: int) -> Callable[[int, int], Point]:
        (x1, y1), (x2, y2) = arms[colour], arms[(colour + 1) % len(arms)]
        return lambda own, following: (own * x1 + following * x2, own * y1 + following * y2)

    places = [turned(colour) for colour in range(board.colours)]
    return Layout(
        track=tuple(place(*field) for place in places for field in sector),
        goals=tuple(tuple(place(along, 0) for along in range(tip - 1, 0, -1)) for place in places),
        yards=tuple((x * yard, y * yard) for x, y in (place(1, 1) for place in places)),
    )
