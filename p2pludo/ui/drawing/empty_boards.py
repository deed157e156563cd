"""The empty boards: the German ones of round fields, and the English one of squares."""

from collections import defaultdict
from itertools import pairwise, product

from p2pludo.rules import Board
from p2pludo.ui.drawing.canvas import Canvas, arrow
from p2pludo.ui.drawing.layout import Point, layout
from p2pludo.ui.drawing.marks import STAR
from p2pludo.ui.drawing.spans import BOLD, FAINT, PLAIN, ink

IN_LANE = "class:lane"
_TRACK, _LANE = "─│╲╱", "━┃╲╱"  # noqa: RUF001

SHADE = "░"
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JOINTS = " │││─┘┐┤─└┌├─┴┬┼"  # by the sum of the directions in which a line leaves the cell


def draw_classic(canvas: Canvas, board: Board) -> None:
    _lines(canvas, board)
    _fields(canvas, board)
    _arrows(canvas, board)


def _lines(canvas: Canvas, board: Board) -> None:
    places = layout(board)
    for one, other in pairwise((*places.track, places.track[0])):
        canvas.link(one, other, FAINT, _TRACK)
    for colour, goal in enumerate(places.goals):
        for one, other in pairwise((places.point(board, colour, board.goal - 1), *goal)):
            canvas.link(one, other, f"{ink(colour)} {IN_LANE}", _LANE)


def _fields(canvas: Canvas, board: Board) -> None:
    places, scale = layout(board), canvas.scale

    def field(point: Point, style: str, sign: str) -> None:
        if scale.framed:
            canvas.frame(canvas.cell(point), style or FAINT, (3, 1))
        canvas.label(canvas.cell(point), f"{style} {BOLD}" if style else PLAIN, sign)

    for point in places.track:
        field(point, PLAIN, " " if scale.framed else "○")
    for colour, goal in enumerate(places.goals):
        start, second = (places.point(board, colour, progress) for progress in (0, 1))
        sign = "◉" if scale.y > 1 else arrow(start, second)
        field(start, ink(colour), STAR if board.is_shelter(0) else sign)
        for progress, point in enumerate(goal, board.goal):
            field(point, ink(colour), board.letter(progress))


def _arrows(canvas: Canvas, board: Board) -> None:
    """Draw an arrow in its colour after each start, and one before the next arm's tip."""
    places, outwards = layout(board), board.spacing // 2 + 1
    for colour in range(board.colours):
        for progress, style in (0, f"{ink(colour)} {BOLD}"), (outwards, FAINT):
            one, other = (places.point(board, colour, n) for n in (progress, progress + 1))
            canvas.point_along(one, other, style)


def draw_squares(canvas: Canvas, board: Board) -> None:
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
    """Fill a square with a colour's shading, which also shows on a terminal without colours."""
    cell = canvas.cell(point)
    if canvas.scale.framed:
        left, top, right, bottom = _edges(canvas, point)
        for row in range(top + 1, bottom):
            canvas.write((cell[0], row), ink(colour), SHADE * (right - left - 1))
    else:
        canvas.label(cell, ink(colour), SHADE * 3)
    canvas.label(cell, f"{ink(colour)} {BOLD}", sign)
