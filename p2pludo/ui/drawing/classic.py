"""The empty German boards: round fields, joined by lines."""

from itertools import pairwise

from p2pludo.rules import Board
from p2pludo.ui.drawing.canvas import Canvas, arrow
from p2pludo.ui.drawing.layout import Point, layout
from p2pludo.ui.drawing.marks import STAR
from p2pludo.ui.drawing.spans import BOLD, FAINT, PLAIN, ink

IN_LANE = "class:lane"
_TRACK, _LANE = "─│╲╱", "━┃╲╱"  # noqa: RUF001


def draw_empty(canvas: Canvas, board: Board) -> None:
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
