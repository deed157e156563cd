"""Puts finished lines on prompt-toolkit's screen.

Its own `Window` wraps, scrolls and maps every cell for the mouse, and that would be half of a
redraw. Lines that already fit need none of it.
"""

from collections.abc import Callable
from functools import lru_cache, partial

from prompt_toolkit.layout import Container, Dimension
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from p2pludo.ui.drawing.spans import Line, cells, moves_in


class Surface(Container):
    def __init__(
        self,
        draw: Callable[[int, int], list[Line]],
        height: Dimension,
        click: Callable[[set[int]], None] | None = None,
    ) -> None:
        """`draw` is given the width and the height that its lines must keep to.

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
        for y, line in enumerate(self._draw(area.width, area.height)[: area.height], area.ypos):
            row = (char for span in line for char in _chars(*span))
            screen.data_buffer[y].update(enumerate(row, area.xpos))
        screen.height = max(screen.height, area.ypos + area.height)
        if self._click:
            columns, rows = (area.xpos, area.xpos + area.width), (area.ypos, screen.height)
            mouse_handlers.set_mouse_handler_for_range(
                *columns, *rows, partial(self._on_mouse, screen)
            )

    def _on_mouse(self, screen: Screen, event: MouseEvent) -> object:
        if (event.event_type, event.button) == (MouseEventType.MOUSE_UP, MouseButton.LEFT):
            x, y = event.position
            if self._click and (numbers := moves_in(screen.data_buffer[y][x].style)):
                return self._click(numbers)
        return NotImplemented  # which spares a redraw

    def preferred_width(self, max_available_width: int) -> Dimension:
        return Dimension()

    def preferred_height(self, width: int, max_available_height: int) -> Dimension:
        return self._height

    def get_children(self) -> list[Container]:
        return []

    def reset(self) -> None:
        """It keeps nothing from one redraw to the next."""


@lru_cache(maxsize=2048)
def _chars(style: str, text: str) -> tuple[Char, ...]:
    return tuple(Char(cell, style) for cell in cells(text))
