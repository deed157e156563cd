"""Puts finished lines on prompt-toolkit's screen.

Its own `Window` wraps, scrolls and maps every cell for the mouse, and that would be half of a
redraw. Lines that already fit need none of it.
"""

from collections.abc import Callable
from functools import lru_cache

from prompt_toolkit.layout import Container, Dimension
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition

from p2pludo.ui.drawing.spans import Line, cells


class Surface(Container):
    def __init__(self, draw: Callable[[int, int], list[Line]], height: Dimension) -> None:
        """`draw` is given the width and the height that its lines must keep to."""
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
