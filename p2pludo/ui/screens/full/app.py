"""The terminal window: a scene's picture, the prompt and the toolbar, redrawn when they change."""

import math
import sys
from collections.abc import Callable

import trio
from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent, merge_key_bindings
from prompt_toolkit.layout import (
    BufferControl,
    CompletionsMenu,
    Dimension,
    Float,
    FloatContainer,
    HSplit,
    Layout,
    ScrollOffsets,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput

from p2pludo.protocol.events import Choice
from p2pludo.protocol.timeouts import TICK
from p2pludo.ui.drawing.spans import BOLD
from p2pludo.ui.screens import bridge
from p2pludo.ui.screens.full import palette
from p2pludo.ui.screens.full.picture import BELOW, picture
from p2pludo.ui.screens.full.scene import Scene
from p2pludo.ui.screens.full.status import toolbar
from p2pludo.ui.screens.full.surface import Surface

_FRAME = 1 / 40  # seconds


class TerminalApp:
    """Shows scenes in the terminal. Key handlers run outside trio, so they act through `later`."""

    def __init__(
        self,
        scene: Callable[[], Scene],
        buffer: Buffer,
        keys: KeyBindings,
        click: Callable[[Choice, set[int]], None] | None = None,
    ) -> None:
        """`click` is given the choice on the screen, and the moves of the clicked cell."""
        self._scene = scene
        self._click = click
        self._drawn = Scene()
        self._rest = trio.CancelScope()
        self._asked, self._to_do = trio.open_memory_channel[Callable[[], None]](math.inf)
        depth = palette.depth_of_terminal()
        self.app: Application[None] = Application(
            self._layout(buffer),
            palette.style(depth),
            include_default_pygments_style=False,
            key_bindings=merge_key_bindings([keys, _ways_out(buffer)]),
            full_screen=True,
            # While the program has the mouse, the terminal does not select text with it.
            mouse_support=Condition(lambda: self._drawn.clickable is not None),
            color_depth=depth,
            min_redraw_interval=_FRAME,
            terminal_size_polling_interval=TICK if sys.platform == "win32" else None,
            before_render=self._take_scene,
        )
        self.app.ttimeoutlen = 0.05  # how long Esc waits to become an arrow key
        self.app.timeoutlen = 0.05  # and then for the key that Alt was held with

    async def run(self) -> None:
        """Show the window until Ctrl-D. However it ends, the terminal is left as it was found."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keep_fresh)
            nursery.start_soon(self._show)
            async for action in self._to_do:
                action()
                self.refresh()
            nursery.cancel_scope.cancel()

    def later(self, action: Callable[[], None]) -> None:
        self._asked.send_nowait(action)

    def refresh(self) -> None:
        """Check at once whether the scene has changed, and redraw if so."""
        self._rest.cancel()

    async def _show(self) -> None:
        with self._asked:
            try:
                await bridge.wait_for(
                    self.app.run_async(set_exception_handler=False, handle_sigint=False)
                )
            except EOFError:
                return

    async def _keep_fresh(self) -> None:
        """Poll the scene and redraw on a change, since animations and countdowns need no event."""
        while True:
            scene = self._scene()
            if scene != self._drawn:
                self.app.invalidate()
            with trio.CancelScope() as self._rest:
                await trio.sleep(TICK if scene.hop is None else _FRAME)

    def _take_scene(self, app: Application[None]) -> None:
        self._drawn = self._scene()

    def _clicked(self, numbers: set[int]) -> None:
        if self._click and (choice := self._drawn.clickable):
            self._click(choice, numbers)

    def _layout(self, buffer: Buffer) -> Layout:
        above = Surface(
            lambda width, height: picture(self._drawn, width, height + BELOW),
            lambda rows: Dimension.exact(max(rows - BELOW, 0)),
            self._clicked,
        )
        prompt = BufferControl(buffer, input_processors=[BeforeInput([(BOLD, "> ")])])
        below = Surface(lambda width, height: [toolbar(self._drawn, width)], Dimension.exact(1))
        # The offset brings the prompt's sign back after a line that was wider than the window.
        rows = HSplit(
            [above, Window(prompt, height=1, scroll_offsets=ScrollOffsets(left=2)), below]
        )
        menu = Float(CompletionsMenu(max_height=8), xcursor=True, bottom=BELOW)
        return Layout(FloatContainer(rows, [menu]), focused_element=prompt)


def _ways_out(buffer: Buffer) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("c-c")
    def interrupt(event: KeyPressEvent) -> None:
        event.app.exit(exception=KeyboardInterrupt)

    @keys.add("c-d", filter=Condition(lambda: not buffer.document.text_after_cursor))
    def leave(event: KeyPressEvent) -> None:
        event.app.exit(exception=EOFError)

    @keys.add("c-z")
    def suspend(event: KeyPressEvent) -> None:
        event.app.suspend_to_background()

    return keys
