"""Draws a position: an empty board, and on it the yards, the pieces and the marks."""

from collections.abc import Mapping
from functools import cache

from p2pludo.rules import YARD, Board, Game
from p2pludo.ui.drawing import empty_boards, yards
from p2pludo.ui.drawing.canvas import USUAL, USUAL_SQUARES, Canvas, Scale
from p2pludo.ui.drawing.layout import layout
from p2pludo.ui.drawing.marks import Marks, labels, legend
from p2pludo.ui.drawing.spans import Line, Span
from p2pludo.ui.text.characters import in_ascii


def draw(game: Game, numbered: bool = False) -> list[str]:
    """The board in ASCII. If `numbered`, the pieces that can move show their move's number."""
    scale = USUAL_SQUARES if game.board.centre else USUAL
    lines = (  # without their colour, the lines of the goals would pass for track
        "".join(" " * len(text) if empty_boards.IN_LANE in style else text for style, text in line)
        for line in (*paint(game, Marks(numbered), scale, {}), *legend(game))
    )
    return [in_ascii(line).rstrip() for line in lines]


def paint(game: Game, marks: Marks, scale: Scale, names: Mapping[int, str]) -> list[Line]:
    """The position as styled lines. `names` go on their colours' yards, where there is room."""
    board, places = game.board, layout(game.board)
    canvas = _empty(board, scale).copy()
    waiting: dict[int, list[Span]] = {colour: [] for colour in range(board.colours)}
    for colour, progress, span, shift in labels(game, marks):
        if progress == YARD:
            waiting[colour].append(span)
        elif not (shift and scale.is_tight):
            x, y = canvas.cell(places.point(board, colour, progress))
            canvas.label((x + shift, y), *span)
    for colour, spans in waiting.items():
        yards.draw(canvas, game, colour, spans, names.get(colour))
    return canvas.lines()


@cache
def _empty(board: Board, scale: Scale) -> Canvas:
    canvas = Canvas(scale)
    draw_empty = empty_boards.draw_squares if board.centre else empty_boards.draw_classic
    draw_empty(canvas, board)
    return canvas
