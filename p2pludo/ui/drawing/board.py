"""Draws a position: the track, the goals and the yards, and on them the pieces and marks."""

from collections.abc import Mapping
from functools import cache
from itertools import pairwise

from p2pludo.rules import YARD, Board, Game
from p2pludo.rules.board import PIECES
from p2pludo.rules.notation import GOAL
from p2pludo.ui.drawing.canvas import USUAL, Canvas, Scale, arrow
from p2pludo.ui.drawing.layout import Point, layout
from p2pludo.ui.drawing.marks import Marks, labels
from p2pludo.ui.drawing.spans import BOLD, FAINT, PLAIN, Line, Span, ink, padded
from p2pludo.ui.words.text import in_ascii

_TRACK, _LANE = "─│╲╱", "━┃╲╱"  # noqa: RUF001
_IN_LANE = "class:lane"


def draw(game: Game, numbered: bool = False) -> list[str]:
    """The board in ASCII. If `numbered`, the pieces that can move show their move's number."""
    lines = (  # without their colour, the lines of the goals would pass for track
        "".join(" " * len(text) if _IN_LANE in style else text for style, text in line)
        for line in paint(game, Marks(numbered), USUAL, {})
    )
    return [in_ascii(line).rstrip() for line in lines]


def paint(game: Game, marks: Marks, scale: Scale, names: Mapping[int, str]) -> list[Line]:
    """`names` go on the yards of their colours, where there is room."""
    board, places = game.board, layout(game.board)
    canvas = _empty(board, scale).copy()
    yards: dict[int, list[Span]] = {colour: [] for colour in game.colours}
    for colour, progress, span in labels(game, marks):
        if progress == YARD:
            yards.setdefault(colour, []).append(span)
        else:
            canvas.label(canvas.cell(places.point(board, colour, progress)), *span)
    for colour, waiting in yards.items():
        middle = canvas.cell(places.yards[colour])
        if board.colours == 4 and scale.y > 1:
            _boxed_yard(canvas, middle, colour, waiting, names.get(colour))
        else:
            _small_yard(canvas, middle, colour, waiting)
    return canvas.lines()


@cache
def _empty(board: Board, scale: Scale) -> Canvas:
    canvas = Canvas(scale)
    _lines(canvas, board)
    _fields(canvas, board)
    _arrows(canvas, board)
    return canvas


def _lines(canvas: Canvas, board: Board) -> None:
    places = layout(board)
    for one, other in pairwise((*places.track, places.track[0])):
        canvas.link(one, other, FAINT, _TRACK)
    for colour, goal in enumerate(places.goals):
        for one, other in pairwise((places.point(board, colour, board.lap - 1), *goal)):
            canvas.link(one, other, f"{ink(colour)} {_IN_LANE}", _LANE)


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
        field(start, ink(colour), "◉" if scale.y > 1 else arrow(start, second))
        for point, name in zip(goal, GOAL, strict=True):
            field(point, ink(colour), name)


def _arrows(canvas: Canvas, board: Board) -> None:
    """Draw an arrow in its colour after each start, and one before the next arm's tip."""
    places, outwards = layout(board), board.spacing // 2 + 1
    for colour in range(board.colours):
        for progress, style in (0, f"{ink(colour)} {BOLD}"), (outwards, FAINT):
            one, other = (places.point(board, colour, n) for n in (progress, progress + 1))
            canvas.point_along(one, other, style)


def _boxed_yard(
    canvas: Canvas, middle: Point, colour: int, waiting: list[Span], name: str | None
) -> None:
    x, y = middle
    canvas.frame(middle, ink(colour), (11, 3))
    if name:
        canvas.write((x, y - 2), BOLD, f" {padded(name, 9).rstrip()} ")
    slots = [(x + dx, y + dy) for dy in (-1, 1) for dx in (-3, 3)]
    for slot, span in zip(slots, waiting + [(ink(colour), "·")] * PIECES, strict=False):
        canvas.write(slot, *span)


def _small_yard(canvas: Canvas, middle: Point, colour: int, waiting: list[Span]) -> None:
    """Two lines. A piece is only its letter, unless it has a number."""
    x, y = middle
    top = max(0, min(y - (y > canvas.scale.height // 2), canvas.scale.height - 2))
    if canvas.scale.y > 1:
        canvas.write((x, top), ink(colour), "╭     ╮")
        canvas.write((x, top + 1), ink(colour), "╰     ╯")
    slots = [(x + dx, top + dy) for dy in (0, 1) for dx in (-1, 1)]
    for slot, (style, text) in zip(slots, waiting + [(ink(colour), " · ")] * PIECES, strict=False):
        if text[1].isdecimal():
            canvas.label(slot, style, text)
        else:
            canvas.write(slot, style, text[1])
