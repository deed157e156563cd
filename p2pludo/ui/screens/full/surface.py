"""Puts finished lines on prompt-toolkit's screen.

Its own `Window` would wrap, scroll and map every cell. Lines that already fit need none of that.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, partial

from prompt_toolkit.layout import Container, Dimension
from prompt_toolkit.layout.mouse_handlers import MouseHandler, MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from p2pludo.ui.drawing.spans import PLAIN, Line, cells, moves_in, style_at

_BLANK = Char(" ", PLAIN)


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
        for y, line in enumerate(self._draw(area.width, area.height)[: area.height], area.ypos):
            chars = [char for span in line for char in _chars(*span)]
            while chars and chars[-1] is _BLANK:  # trailing blanks only slow the renderer down
                chars.pop()
            screen.data_buffer[y].update(enumerate(chars, area.xpos))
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
        """A surface keeps no state between redraws, so there is nothing to reset."""


@lru_cache(maxsize=2048)
def _chars(style: str, text: str) -> tuple[Char, ...]:
    return tuple(
        _BLANK if (cell, style) == (" ", PLAIN) else Char(cell, style) for cell in cells(text)
    )
