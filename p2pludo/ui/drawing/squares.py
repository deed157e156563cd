"""The empty English board: a cross of squares, with a coloured lane in each arm."""

from collections import defaultdict
from itertools import product

from p2pludo.rules import Board
from p2pludo.ui.drawing.canvas import Canvas, arrow
from p2pludo.ui.drawing.layout import Point, layout
from p2pludo.ui.drawing.marks import STAR
from p2pludo.ui.drawing.spans import BOLD, FAINT, PLAIN, ink

SHADE = "░"

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JOINTS = " │││─┘┐┤─└┌├─┴┬┼"  # by the sum of the directions in which a line leaves the cell


def draw_empty(canvas: Canvas, board: Board) -> None:
    places, framed = layout(board), canvas.scale.framed
    if framed:
        _grid(canvas, [*places.track, *(point for goal in places.goals for point in goal[:-1])])
    for field, point in enumerate(places.track):
        sign = STAR if board.is_shelter(field) else " " if framed else "○"
        canvas.label(canvas.cell(point), BOLD if sign == STAR else PLAIN, sign)
    for colour, (*lane, centre) in enumerate(places.goals):
        start, second, turning = (places.point(board, colour, n) for n in (0, 1, board.goal - 1))
        onward = arrow(start, second)
        _paint(canvas, start, colour, STAR + onward + STAR if board.is_shelter(0) else onward)
        canvas.label(canvas.cell(turning), f"{ink(colour)} {BOLD}", arrow(turning, lane[0]))
        for progress, point in enumerate(lane, board.goal):
            _paint(canvas, point, colour, board.letter(progress))
        _paint(canvas, centre, colour, arrow(centre, (0, 0)))
    for x, y in product((-1, 1), (-1, 1)):
        canvas.write(canvas.cell((x, y)), FAINT, "╲" if x == y else "╱")  # noqa: RUF001
    canvas.write(canvas.cell((0, 0)), BOLD, "◉")


def _edges(canvas: Canvas, point: Point) -> tuple[int, int, int, int]:
    """The lines around a square: left, top, right and bottom."""
    (x, y), scale = canvas.cell(point), canvas.scale
    right, bottom = x + scale.x // 2, y + scale.y // 2
    return right - scale.x, bottom - scale.y, right, bottom


def _grid(canvas: Canvas, points: list[Point]) -> None:
    ways: defaultdict[Point, int] = defaultdict(int)
    for point in points:
        left, top, right, bottom = _edges(canvas, point)
        for x, y in product(range(left, right), (top, bottom)):
            ways[x, y] |= _RIGHT
            ways[x + 1, y] |= _LEFT
        for x, y in product((left, right), range(top, bottom)):
            ways[x, y] |= _DOWN
            ways[x, y + 1] |= _UP
    for cell, way in ways.items():
        canvas.write(cell, FAINT, _JOINTS[way])


def _paint(canvas: Canvas, point: Point, colour: int, sign: str) -> None:
    """A square in a colour. The shade shows it as one without colours too."""
    cell = canvas.cell(point)
    if canvas.scale.framed:
        left, top, right, bottom = _edges(canvas, point)
        for row in range(top + 1, bottom):
            canvas.write((cell[0], row), ink(colour), SHADE * (right - left - 1))
    else:
        canvas.label(cell, ink(colour), SHADE * 3)
    canvas.label(cell, f"{ink(colour)} {BOLD}", sign)
