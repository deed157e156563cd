"""A log as an asciinema recording: the full screen at each step, drawn without a terminal."""

import io
import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from prompt_toolkit.data_structures import Size
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from p2pludo.progress import Progress
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.ui.drawing.spans import PLAIN, Line, cells
from p2pludo.ui.screens.full import palette
from p2pludo.ui.screens.full.picture import COLUMNS, ROWS, picture
from p2pludo.ui.screens.full.scene import Scene
from p2pludo.ui.screens.playback import Playback
from p2pludo.ui.text.language import _


class AnsiLook(NamedTuple):
    escape: str
    fills: bool  # the look is visible even on a space, as a background is


Painted = tuple[AnsiLook | None, str]  # a cell; None for a blank, which needs no look of its own

_BLANK: Painted = (None, " ")
_CLEAR = "\x1b[2J"
_CHEAP_GAP = 10  # cells
_FRAME_SECONDS = 0.4


def asciicast(ledger: Chronicle, progress: Progress) -> str:
    """The whole game as a film, in version 2 of asciinema's format."""
    lines = [json.dumps({"version": 2, "width": COLUMNS, "height": ROWS, "title": "p2pludo"})]
    for number, frame in enumerate(changes(ledger)):
        event = round(number * _FRAME_SECONDS, 1), "o", frame
        lines.append(json.dumps(event, separators=(",", ":")))
        progress(number / len(ledger.positions))
    return "".join(line + "\n" for line in lines)


def changes(ledger: Chronicle, width: int = COLUMNS, height: int = ROWS) -> Iterator[str]:
    """For each step of the log, the ANSI output that updates the screen from the step before."""
    nothing: list[Line] = []
    pictures = (picture(scene, width, height) for scene in scenes(ledger))
    for before, after in pairwise(chain([nothing], pictures)):
        yield redraw(before, after, width)


def scenes(ledger: Chronicle) -> Iterator[Scene]:
    """A scene for each step. Each lists only its turn's events, as scrolling takes many bytes."""
    playback, turn_began = Playback(ledger), 0
    for step in range(playback.last + 1):
        playback.go_to(step)
        caption = _("Position {n} of {last}", n=step, last=playback.last)
        yield Scene(playback.view, ledger, caption=caption, told=step - turn_began)
        if playback.begins_turn(step):
            turn_began = step


def redraw(before: Sequence[Line], after: Sequence[Line], width: int) -> str:
    """The ANSI output that turns one picture into the next, and ends in the plain style.

    If `before` is empty, the output clears the screen first.
    """
    plain = look = _look(PLAIN)
    parts = [] if before else [plain.escape, _CLEAR]
    for row, (old, new) in enumerate(zip(before or [[]] * len(after), after, strict=True)):
        if old == new:
            continue
        painted = _painted(new, width)
        for run in _changed_runs(_painted(old, width), painted):
            parts.append(f"\x1b[{row + 1};{run.start + 1}H")
            for own_look, text in painted[run.start : run.stop]:
                wanted = own_look or (plain if look.fills else look)
                parts.append(text if wanted == look else wanted.escape + text)
                look = wanted
    return "".join(parts) + (plain.escape if look != plain else "")


def _painted(line: Line, width: int) -> list[Painted]:
    found = [
        _BLANK if cell == " " and not look.fills else (look, cell)
        for style, text in line
        for look in [_look(style)]
        for cell in cells(text)
    ]
    return found + [_BLANK] * (width - len(found))


def _changed_runs(old: list[Painted], new: list[Painted]) -> list[range]:
    """The ranges of cells to rewrite. Short gaps are included, as jumping takes more bytes."""
    runs: list[range] = []
    for column in (n for n, cell in enumerate(new) if cell != old[n]):
        is_near = runs and column - runs[-1].stop <= _CHEAP_GAP
        is_cheap = is_near and _are_alike(new[runs[-1].stop - 1 : column])
        runs.append(range(runs.pop().start if is_cheap else column, column + 1))
    return runs


def _are_alike(painted: list[Painted]) -> bool:
    return len({look for look, _text in painted} - {None}) <= 1


@cache
def _look(style: str) -> AnsiLook:
    written, depth = io.StringIO(), ColorDepth.DEPTH_8_BIT
    attributes = palette.style(depth).get_attrs_for_style_str(style)
    output = Vt100_Output(written, lambda: Size(ROWS, COLUMNS))
    output.set_attributes(attributes, depth)
    output.flush()
    return AnsiLook(
        written.getvalue(), bool(attributes.reverse or attributes.bgcolor or attributes.underline)
    )
