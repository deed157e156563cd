"""A colour's yard, with the pieces that wait in it, its player's name and its partner."""

from p2pludo.rules import Game
from p2pludo.ui.drawing import marks
from p2pludo.ui.drawing.canvas import Canvas
from p2pludo.ui.drawing.layout import Point, layout
from p2pludo.ui.drawing.spans import BOLD, Span, ink, padded

_ACROSS = 5  # squares, from the first to the last of a yard on the English board


def draw(canvas: Canvas, game: Game, colour: int, waiting: list[Span], name: str | None) -> None:
    """Draw a colour's yard. An unused colour gets one only on the English board, if it fits."""
    board, scale, is_seated = game.board, canvas.scale, colour in game.colours
    x, y = layout(board).yards[colour]
    slots = (waiting + [(ink(colour), " · ")] * game.rules.pieces)[: game.rules.pieces * is_seated]
    allies = (other for other in game.colours if game.side(other) == game.side(colour))
    partner = next((other for other in allies if other != colour), None)
    if board.centre and not scale.is_tight:
        first, last = (canvas.cell((x + way, y + way)) for way in (-_ACROSS / 2, _ACROSS / 2))
        _boxed(canvas, (first, last), colour, slots, name, partner)
    elif is_seated and board.colours == 4 and scale.y > 1:
        x, y = canvas.cell((x, y))
        _boxed(canvas, ((x - 6, y - 2), (x + 6, y + 2)), colour, slots, name, partner)
    elif is_seated:
        _small(canvas, canvas.cell((x, y)), colour, slots)


def _boxed(
    canvas: Canvas,
    corners: tuple[Point, Point],
    colour: int,
    slots: list[Span],
    name: str | None,
    partner: int | None,
) -> None:
    (left, top), (right, bottom) = corners
    x, across, down = (left + right + 1) // 2, right - left, bottom - top
    canvas.box(corners, ink(colour))
    if name:
        canvas.write((x, top), BOLD, f" {padded(name, across - 3).rstrip()} ")
    if partner is not None:
        canvas.write((x - 2, bottom), BOLD, " + ")
        canvas.write((x + 1, bottom), *marks.piece(partner))
    inset, apart = (down + 1) // 3, across // 4
    cells = [(x + dx, row) for row in (top + inset, bottom - inset) for dx in (-apart, apart)]
    for cell, span in zip(cells, slots, strict=False):
        canvas.write(cell, *span)


def _small(canvas: Canvas, middle: Point, colour: int, slots: list[Span]) -> None:
    """Draw a yard in two lines. A piece shows only its letter, or the number of its move."""
    x, y = middle
    top = max(0, min(y - (y > canvas.scale.height // 2), canvas.scale.height - 2))
    if canvas.scale.y > 1:
        canvas.write((x, top), ink(colour), "╭     ╮")
        canvas.write((x, top + 1), ink(colour), "╰     ╯")
    cells = [(x + dx, top + dy) for dy in (0, 1) for dx in (-1, 1)]
    for cell, (style, text) in zip(cells, slots, strict=False):
        if text[1].isdecimal():
            canvas.label(cell, style, text)
        else:
            canvas.write(cell, style, text[1])
