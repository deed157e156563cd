"""A grid of terminal cells to draw a board on, and the scale from board points to cells."""

from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from p2pludo.ui.drawing.layout import RADIUS, SQUARES, Point
from p2pludo.ui.drawing.spans import PLAIN, Line, Span, cells, steady
from p2pludo.ui.text.characters import cache_key


class Scale(NamedTuple):
    x: int  # cells per half step, or per square
    y: int  # lines per row
    framed: bool = False  # each field has a box around it
    squares: bool = False  # the scale is for the English board

    @property
    def width(self) -> int:
        if self.squares:
            return SQUARES * self.x + 2 + self.framed
        return 4 * RADIUS * self.x + 5 + 2 * self.framed

    @property
    def height(self) -> int:
        if self.squares:
            return SQUARES * self.y + self.framed
        return 2 * RADIUS * self.y + 1 + 2 * self.framed

    @property
    def is_tight(self) -> bool:
        """Whether a field has room for one character only, and not for three."""
        return self.x < (3 if self.squares else 2)


USUAL = Scale(2, 2)
USUAL_SQUARES = Scale(3, 1, squares=True)


class Canvas:
    """What is drawn later covers what was drawn before."""

    def __init__(self, scale: Scale) -> None:
        self.scale = scale
        self._rows: list[list[Span]] = [[(PLAIN, " ")] * scale.width for _ in range(scale.height)]

    def copy(self) -> "Canvas":
        copy = Canvas(self.scale)
        copy._rows = [row.copy() for row in self._rows]
        return copy

    def cell(self, point: tuple[float, float]) -> Point:
        scale = self.scale
        x, y = point
        return round(x * scale.x) + scale.width // 2, round(y * scale.y) + scale.height // 2

    def write(self, cell: Point, style: str, text: str) -> None:
        """Write a text centred on a cell."""
        x, y = cell
        spans = [(style, part) for part in cells(text)]
        left = x - len(spans) // 2
        self._rows[y][left : left + len(spans)] = spans

    def label(self, cell: Point, style: str, text: str) -> None:
        """Write a field's label, or only its middle character if the scale is tight."""
        self.write(cell, style, text[len(text) // 2] if self.scale.is_tight else text)

    def frame(self, cell: Point, style: str, inside: Point) -> None:
        """Draw a box centred on a cell. `inside` is its inner width and height, both odd."""
        (x, y), (across, down) = cell, inside
        dx, dy = across // 2 + 1, down // 2 + 1
        self.box(((x - dx, y - dy), (x + dx, y + dy)), style)

    def box(self, corners: tuple[Point, Point], style: str) -> None:
        """Draw a box from its top left cell to its bottom right one, and blank the inside."""
        (left, top), (right, bottom) = corners
        for row in range(top, bottom + 1):
            first, between, last = "╭─╮" if row == top else "╰─╯" if row == bottom else "│ │"
            text = first + between * (right - left - 1) + last
            self.write(((left + right + 1) // 2, row), style, text)

    def link(self, one: Point, other: Point, style: str, strokes: str) -> None:
        """Draw a line between two points. `strokes` are: level, upright, falling and rising."""
        dx, dy = other[0] - one[0], other[1] - one[1]
        stroke = strokes[0 if not dy else 1 if not dx else 2 if dx * dy > 0 else 3]
        for cell in self._between(one, other):
            self.write(cell, style, stroke)

    def point_along(self, one: Point, other: Point, style: str) -> None:
        """Draw an arrow halfway from one point to the other, if a cell lies between them."""
        if way := self._between(one, other):
            self.write(way[len(way) // 2], style, arrow(one, other))

    def lines(self) -> list[Line]:
        return [list(_joined(tuple(row), cache_key())) for row in self._rows]

    def _between(self, one: Point, other: Point) -> list[Point]:
        (x1, y1), (x2, y2) = self.cell(one), self.cell(other)
        steps = abs(y2 - y1) or abs(x2 - x1)
        return [(x1 + (x2 - x1) * n // steps, y1 + (y2 - y1) * n // steps) for n in range(1, steps)]


@lru_cache(maxsize=256)
def _joined(row: tuple[Span, ...], _key: object) -> Line:
    """Merge neighbouring cells of one style. Cached, since most rows outlast a redraw."""
    runs = groupby(row, itemgetter(0))
    return [(style, steady("".join(map(itemgetter(1), run)))) for style, run in runs]


def arrow(one: Point, other: Point) -> str:
    dx, dy = other[0] - one[0], other[1] - one[1]
    return "▼" if dy > 0 else "▲" if dy < 0 else "►" if dx > 0 else "◄"
