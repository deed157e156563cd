"""Draws a position: the track, the goals and the yards, and on them the pieces and marks."""

from collections.abc import Mapping
from itertools import pairwise

from p2pludo.rules import YARD, Board, Game
from p2pludo.rules.board import PIECES
from p2pludo.rules.notation import GOAL
from p2pludo.ui.canvas import USUAL, Canvas, Scale, arrow
from p2pludo.ui.layout import Point, layout
from p2pludo.ui.marks import Marks, labels
from p2pludo.ui.spans import BOLD, FAINT, PLAIN, Line, Span, ink, padded
from p2pludo.ui.text import in_ascii

_BOX = ("╭───────────╮", *["│           │"] * 3, "╰───────────╯")


def draw(game: Game, numbered: bool = False) -> list[str]:
    """The board in ASCII. If `numbered`, the pieces that can move show their move's number."""
    lines = paint(game, Marks(numbered), USUAL, {})
    return [in_ascii("".join(text for _style, text in line)).rstrip() for line in lines]


def paint(game: Game, marks: Marks, scale: Scale, names: Mapping[int, str]) -> list[Line]:
    """`names` go on the yards of their colours, where there is room."""
    canvas, board, places = Canvas(scale), game.board, layout(game.board)
    _track(canvas, board)
    for colour in range(board.colours):
        _start_and_goal(canvas, board, colour)
    yards: dict[int, list[Span]] = {colour: [] for colour in game.colours}
    for colour, progress, span in labels(game, marks):
        if progress == YARD:
            yards.setdefault(colour, []).append(span)
        else:
            canvas.label(canvas.cell(places.point(board, colour, progress)), *span)
    for colour, waiting in yards.items():
        middle = canvas.cell(places.yards[colour])
        if scale.y >= (2 if board.colours == 4 else 4):
            _boxed_yard(canvas, middle, colour, waiting, names.get(colour))
        else:
            _small_yard(canvas, middle, colour, waiting)
    return canvas.lines()


def _track(canvas: Canvas, board: Board) -> None:
    track = layout(board).track
    for number, (one, other) in enumerate(pairwise((*track, track[0]))):
        canvas.link(one, other, FAINT)
        if number % board.spacing == board.spacing // 2 + 1:
            canvas.point_along(one, other, FAINT)
    for point in track:
        canvas.write(canvas.cell(point), PLAIN, _field(canvas, "○"))


def _start_and_goal(canvas: Canvas, board: Board, colour: int) -> None:
    places, style = layout(board), f"{ink(colour)} {BOLD}"
    start, second, last = (places.point(board, colour, n) for n in (0, 1, board.lap - 1))
    canvas.point_along(start, second, style)
    sign = "◉" if canvas.scale.y > 1 else arrow(start, second)
    canvas.write(canvas.cell(start), style, _field(canvas, sign))
    goal = places.goals[colour]
    for one, other in pairwise((last, *goal)):
        canvas.link(one, other, ink(colour), heavy=True)
    canvas.write(canvas.cell(last), PLAIN, _field(canvas, "○"))
    for point, name in zip(goal, GOAL, strict=True):
        canvas.write(canvas.cell(point), style, _field(canvas, name))


def _field(canvas: Canvas, sign: str) -> str:
    """On a large board a field keeps the lines at a distance."""
    return f" {sign} " if canvas.scale.x > 2 else sign


def _boxed_yard(
    canvas: Canvas, middle: Point, colour: int, waiting: list[Span], name: str | None
) -> None:
    x, y = middle[0], max(2, min(middle[1], canvas.scale.height - 3))
    for row, text in enumerate(_BOX, y - 2):
        canvas.write((x, row), ink(colour), text)
    if name:
        canvas.write((x, y - 2), BOLD, f" {padded(name, 9).rstrip()} ")
    slots = [(x + dx, y + dy) for dy in (-1, 1) for dx in (-3, 3)]
    for slot, span in zip(slots, waiting + [(ink(colour), "·")] * PIECES, strict=False):
        canvas.write(slot, *span)


def _small_yard(canvas: Canvas, middle: Point, colour: int, waiting: list[Span]) -> None:
    """Two lines. A piece is its letter, and one that can move keeps its whole label's style."""
    x, y = middle
    top = max(0, min(y - (y > canvas.scale.height // 2), canvas.scale.height - 2))
    if canvas.scale.x > 1:
        canvas.write((x, top), ink(colour), "╭     ╮")
        canvas.write((x, top + 1), ink(colour), "╰     ╯")
    slots = [(x + dx, top + dy) for dy in (0, 1) for dx in (-1, 1)]
    for slot, (style, text) in zip(slots, waiting + [(PLAIN, " · ")] * PIECES, strict=False):
        canvas.write(slot, style if text[1].isdecimal() else f"{ink(colour)} {BOLD}", text[1])
