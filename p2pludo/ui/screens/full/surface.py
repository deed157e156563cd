"""Puts finished lines on prompt-toolkit's screen.

Its own `Window` wraps, scrolls and maps every cell, and its renderer compares each cell with the
last redraw. Lines that already fit need none of that. So here a whole span goes on the screen as
one wide `Char`, and a large window costs little more than a small one.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, partial

from prompt_toolkit.application import get_app
from prompt_toolkit.layout import Container, Dimension
from prompt_toolkit.layout.mouse_handlers import MouseHandler, MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from p2pludo.ui.drawing.spans import PLAIN, Line, Span, cells, moves_in, style_at


class Surface(Container):
    def __init__(
        self,
        draw: Callable[[int, int], list[Line]],
        height: Dimension | Callable[[int], Dimension],
        click: Callable[[set[int]], None] | None = None,
    ) -> None:
        """`draw` is given the width and the height that its lines must keep to.

        `height` may be worked out from that of the window.
        `click` is given the numbers of the moves that a clicked cell stands for.
        """
        self._click = click
        self._draw = draw
        self._height = height

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        area = write_position
        has_menu = get_app().current_buffer.complete_state is not None  # it covers parts of spans
        for y, line in enumerate(self._draw(area.width, area.height)[: area.height], area.ypos):
            whole, by_cell = ([], line) if has_menu else _cut(_trimmed(line))
            _put(screen.data_buffer[y], area.xpos, whole, by_cell)
            mouse_handlers.mouse_handlers[y] = self._handlers_of(line, area.xpos)
        screen.height = max(screen.height, area.ypos + area.height)

    def _handlers_of(self, line: Line, left: int) -> defaultdict[int, MouseHandler]:
        return defaultdict(lambda: partial(self._on_mouse, line, left))

    def _on_mouse(self, line: Line, left: int, event: MouseEvent) -> object:
        is_click = (event.event_type, event.button) == (MouseEventType.MOUSE_UP, MouseButton.LEFT)
        numbers = moves_in(style_at(line, event.position.x - left)) if is_click else None
        if self._click and numbers:
            return self._click(numbers)
        return NotImplemented  # which spares a redraw

    def preferred_width(self, max_available_width: int) -> Dimension:
        return Dimension()

    def preferred_height(self, width: int, max_available_height: int) -> Dimension:
        return self._height(max_available_height) if callable(self._height) else self._height

    def get_children(self) -> list[Container]:
        return []

    def reset(self) -> None:
        """It keeps nothing from one redraw to the next."""


def _cut(line: Line) -> tuple[Line, Line]:
    """The line before its last word, and the rest, which must go on the screen cell by cell.

    The renderer erases from one cell after the last `Char` that is no blank, however wide that is.
    """
    for index in reversed(range(len(line))):
        style, text = line[index]
        if text.strip(" "):
            word = text.rstrip(" ").rfind(" ") + 1
            return [*line[:index], (style, text[:word])], [(style, text[word:]), *line[index + 1 :]]
    return [], line


def _trimmed(line: Line) -> Line:
    """Plain blanks at its end show nothing."""
    while line and line[-1][0] == PLAIN:
        if text := line[-1][1].rstrip(" "):
            return [*line[:-1], (PLAIN, text)]
        line = line[:-1]
    return line


def _put(row: dict[int, Char], x: int, whole: Line, by_cell: Line) -> None:
    for span in whole:
        if (char := _wide_char(span)).width:
            row[x] = char
            x += char.width
    row.update(enumerate((char for span in by_cell for char in _chars(*span)), x))


@lru_cache(maxsize=2048)
def _wide_char(span: Span) -> Char:
    """Its text is set afterwards, because prompt-toolkit remembers each text that it measures."""
    char, parts = Char(" ", span[0]), cells(span[1])
    char.char, char.width = "".join(parts), len(parts)
    return char


@lru_cache(maxsize=2048)
def _chars(style: str, text: str) -> tuple[Char, ...]:
    return tuple(Char(cell, style) for cell in cells(text))
