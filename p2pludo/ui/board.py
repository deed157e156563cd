"""Draws a position in ASCII. Letters and brackets tell all that the colours do."""

from collections.abc import Iterator
from itertools import pairwise

from p2pludo.rules import COLOURS, YARD, Game
from p2pludo.rules.notation import GOAL
from p2pludo.ui.layout import RADIUS, Point, layout

_SCALE = 2  # characters per half step, and lines per row
_REACH = RADIUS * _SCALE
_ARROWS = {(1, 0): ">", (-1, 0): "<", (0, 1): "v", (0, -1): "^"}


def letter(colour: int) -> str:
    return COLOURS[colour][0].upper()


def draw(game: Game, numbered: bool = False) -> list[str]:
    """The board's lines. If `numbered`, the pieces that can move show their move's number."""
    rows = [[" "] * (4 * _REACH + 5) for _ in range(2 * _REACH + 1)]
    for (x, y), text in _labels(game, numbered):
        left = x + 2 * _REACH + 2 - len(text) // 2
        rows[y + _REACH][left : left + len(text)] = text
    return ["".join(row).rstrip() for row in rows]


def _labels(game: Game, numbered: bool) -> Iterator[tuple[Point, str]]:
    """What to write where. A later label covers an earlier one."""
    board, places = game.board, layout(game.board)
    numbers = {move.source: str(n) for n, move in enumerate(game.moves, 1)} if numbered else {}
    for one, other in pairwise((*places.track, places.track[0])):
        yield _between(one, other), _line(one, other)
        yield _scaled(one), "o"

    for colour, pieces in enumerate(game.pieces):
        start, second = (places.point(board, colour, progress) for progress in (0, 1))
        yield _scaled(start), letter(colour).lower()
        yield _between(start, second), _arrow(start, second)
        yield from zip(map(_scaled, places.goals[colour]), GOAL, strict=True)
        if pieces is None:
            continue
        own = numbers if colour == game.turn else {}
        waiting = [letter(colour) if progress == YARD else "." for progress in pieces]
        waiting[0] = own.get(YARD, waiting[0])
        x, y = (round(n * _SCALE) for n in places.yards[colour])
        top = max(-_REACH, min(y - (y > 0), _REACH - 1))
        yield (x, top), "[{} {}]".format(*waiting[:2])
        yield (x, top + 1), "[{} {}]".format(*waiting[2:])

    for colour in game.colours:
        own = numbers if colour == game.turn else {}
        for progress in game.pieces[colour] or ():
            if progress != YARD:
                text = f"[{own[progress]}]" if progress in own else f"({letter(colour)})"
                yield _scaled(places.point(board, colour, progress)), text


def _scaled(point: Point) -> Point:
    return point[0] * _SCALE, point[1] * _SCALE


def _between(one: Point, other: Point) -> Point:
    return one[0] + other[0], one[1] + other[1]


def _line(one: Point, other: Point) -> str:
    dx, dy = other[0] - one[0], other[1] - one[1]
    return "---" if not dy else "|" if not dx else "\\" if dx * dy > 0 else "/"


def _arrow(one: Point, other: Point) -> str:
    dx, dy = other[0] - one[0], other[1] - one[1]
    return _ARROWS[(0, dy) if dy else (dx // 2, 0)]
