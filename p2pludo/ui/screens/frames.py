"""A log as the full screen shows it, step by step, without a terminal."""

import io
from collections.abc import Iterator
from functools import cache

from prompt_toolkit.data_structures import Size
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.ui.drawing.spans import PLAIN
from p2pludo.ui.screens.full import palette
from p2pludo.ui.screens.full.picture import COLUMNS, ROWS, picture
from p2pludo.ui.screens.full.scene import Scene
from p2pludo.ui.screens.playback import Playback
from p2pludo.ui.words.language import _

_HOME, _ERASE_LINE = "\x1b[H", "\x1b[2K"


def frames(ledger: Ledger, width: int = COLUMNS, height: int = ROWS) -> Iterator[str]:
    """One frame for each of the ledger's entries. Each draws all of itself, in ANSI."""
    playback = Playback(ledger)
    for step in range(playback.last + 1):
        playback.go_to(step)
        caption = _("Position {n} of {last}", n=step, last=playback.last)
        lines = picture(Scene(playback.view, ledger, caption=caption), width, height)
        yield _HOME + "\r\n".join(
            _ERASE_LINE + "".join(_escape(style) + text for style, text in line) + _escape(PLAIN)
            for line in lines
        )


@cache
def _escape(style: str) -> str:
    written, depth = io.StringIO(), ColorDepth.DEPTH_8_BIT
    output = Vt100_Output(written, lambda: Size(ROWS, COLUMNS))
    output.set_attributes(palette.style(depth).get_attrs_for_style_str(style), depth)
    output.flush()
    return written.getvalue()
