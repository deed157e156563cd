"""Lays a scene out in a window of any size. The prompt and the toolbar go below it."""

from itertools import zip_longest

from p2pludo.protocol.events import LobbyView
from p2pludo.protocol.views import TableView, choice_in
from p2pludo.rules import Board
from p2pludo.ui.drawing import board
from p2pludo.ui.drawing.canvas import USUAL, USUAL_SQUARES, Scale
from p2pludo.ui.drawing.spans import (
    BOLD,
    FAINT,
    PLAIN,
    Line,
    command_lines,
    fitted,
    is_command,
    paragraph,
    wrapped,
)
from p2pludo.ui.screens.full.lobby import lobby
from p2pludo.ui.screens.full.panel import panel, roll_line
from p2pludo.ui.screens.full.phone_link import phone_link
from p2pludo.ui.screens.full.scene import Scene, Sheet
from p2pludo.ui.screens.full.status import status, status_at_board, tells_roll
from p2pludo.ui.text.language import _

COLUMNS, ROWS = 80, 24  # the window that everything fits
BELOW = 2  # the lines of the prompt and the toolbar

_WIDEST_PANEL = 66
_ROOM_AROUND_SQUARES = 6  # lines, in the usual window
_LARGE = {  # by the board's colours; the star's track is hard to follow between close frames
    4: (Scale(4, 4, framed=True), Scale(3, 3, framed=True), Scale(3, 3)),
    6: (Scale(4, 4, framed=True), Scale(3, 3)),
}
_SMALL = (USUAL, Scale(2, 1), Scale(1, 1))
_LARGE_SQUARES = tuple(Scale(2 * y, y, framed=True, squares=True) for y in (4, 3, 2))
_SMALL_SQUARES = (USUAL_SQUARES, Scale(2, 1, squares=True), Scale(1, 1, squares=True))
_BESIDE_LARGE, _BESIDE_SMALL = 33, 25  # the least columns for the panel


def picture(scene: Scene, columns: int, rows: int) -> list[Line]:
    """The lines above the prompt of a window of this size."""
    height = max(rows - BELOW, 1)
    view, cramped = scene.view, columns < COLUMNS or rows < ROWS
    if (
        isinstance(view, TableView)
        and not scene.is_covered
        and (scale := scale_for(view.state.game.board, columns, rows))
    ):
        return _with_board(scene, view, scale, columns, height, cramped)
    foot = [fitted(line, columns) for line in status(scene, columns)][: max(height // 2, 1)]
    if scene.phones and not scene.sheet:
        return _stacked(phone_link(scene, scene.phones, columns, height - len(foot)), foot, height)
    return _stacked(_text(scene, columns, height - len(foot), cramped), foot, height)


def scale_for(board: Board, columns: int, rows: int) -> Scale | None:
    """The largest board that such a window can hold."""
    large, small = (
        (_LARGE_SQUARES, _SMALL_SQUARES) if board.centre else (_LARGE[board.colours], _SMALL)
    )
    for scale in (*large, *small):
        beside = _BESIDE_SMALL if scale in small else _BESIDE_LARGE
        if scale.width + beside <= columns and scale.height + 1 + BELOW <= rows:
            return scale
    return None


def _with_board(
    scene: Scene, view: TableView, scale: Scale, columns: int, height: int, cramped: bool
) -> list[Line]:
    game, room = view.state.game, min(columns - scale.width, _WIDEST_PANEL)
    names = {colour: view.state.seat_of(colour).name for colour in game.colours}
    left = board.paint(game, scene.marks, scale, names)
    blank = [(PLAIN, " " * scale.width)]
    if scale == USUAL_SQUARES:  # this board is much shorter than the panel, so move it down
        left[:0] = [blank] * (min(height - 1 - scale.height, _ROOM_AROUND_SQUARES) // 2)
    below, beside = status_at_board(scene, columns, height - len(left), room)
    tall = height - len(below)
    right = _stacked(_text(scene, room, tall - len(beside), cramped), beside[:tall], tall)
    body = [[*(one or blank), *(other or [])] for one, other in zip_longest(left, right)]
    return _stacked(body, below, height)


def _stacked(top: list[Line], foot: list[Line], height: int) -> list[Line]:
    """Exactly `height` lines: `top`, cut or padded, and then `foot`."""
    room = height - len(foot)
    return [*top[:room], *[[]] * (room - len(top)), *foot]


def _text(scene: Scene, width: int, height: int, cramped: bool) -> list[Line]:
    lines = []
    if cramped:
        needed = _("Too small: this needs {size}.", size=f"{COLUMNS}x{ROWS}")
        lines += paragraph(needed, width, BOLD)
    height = max(height - len(lines), 1)
    if scene.sheet:
        is_asked = choice_in(scene.view) is not None and not scene.is_replay
        roll = roll_line(scene, width) if is_asked and not tells_roll(scene) else []
        lines += roll + _page(scene.sheet, width, max(height - len(roll), 1))
    elif isinstance(scene.view, LobbyView):
        lines += lobby(scene, scene.view, width, height)
    elif isinstance(scene.view, TableView):
        lines += panel(scene, scene.view, width, height)
    return [fitted(line, width) for line in lines]


def _page(sheet: Sheet, width: int, height: int) -> list[Line]:
    """The current page of an answer such as `help`. After the last page comes the first again."""
    lines: list[Line] = []
    for text in sheet.lines:
        if is_command(text):
            lines += command_lines(text, width)
        else:
            lines += [[(PLAIN, part)] for part in wrapped(text, width)]
    if len(lines) <= height:
        return lines
    size = max(height - 1, 1)
    pages = [lines[first : first + size] for first in range(0, len(lines), size)]
    number = sheet.page % len(pages)
    more = (
        _("Page {n} of {pages}. PgDn shows the next.", n=number + 1, pages=len(pages))
        if number + 1 < len(pages)
        else _("Page {n} of {pages}. PgUp goes back.", n=number + 1, pages=len(pages))
    )
    return [*pages[number], [(FAINT, more)]]
