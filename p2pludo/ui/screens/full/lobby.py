"""The lobby's page: who is seated, how friends can join, and what will be played."""

from collections.abc import Sequence

from p2pludo.protocol.events import LobbyView
from p2pludo.protocol.wire.charter import Seat
from p2pludo.ui.drawing import marks, spans
from p2pludo.ui.drawing.spans import (
    BOLD,
    FAINT,
    PLAIN,
    Line,
    command_lines,
    is_command,
    padded,
    paragraph,
    paragraphs,
)
from p2pludo.ui.reports import overview
from p2pludo.ui.screens.full.feed import talk
from p2pludo.ui.screens.full.scene import Scene
from p2pludo.ui.text import terms
from p2pludo.ui.text.language import _


def seat_lines(scene: Scene, view: LobbyView, width: int, is_brief: bool = False) -> list[Line]:
    free: Line = [(FAINT, "  ( ) " + _("free seat"))]
    return [
        [(BOLD, _("At the table:"))],
        *(_seat(view, seat, width, is_brief) for seat in view.seats),
        *[free] * (view.size - len(view.seats)),
        *paragraphs(("! " + text for text in scene.warnings), width, BOLD),
    ]


def lobby(scene: Scene, view: LobbyView, width: int, height: int) -> list[Line]:
    seats = seat_lines(scene, view, width)
    rules = paragraphs(overview.terms(view.settings), width)
    chat = talk(scene, width, height)
    spare = height - len(seats) - len(rules) - min(len(chat), 3) - 3
    invitation = _invitation(scene.invitation, width, spare)
    lines = [line for part in (invitation, seats, rules) if part for line in (*part, [])]
    shown = max(height - len(lines), min(len(chat), 2))
    return lines[: height - shown] + (chat[-shown:] if shown else [])


def _seat(view: LobbyView, seat: Seat, width: int, is_brief: bool) -> Line:
    notes = overview.seat_notes(view, seat, is_brief)
    colours = overview.colours_of(view, seat)
    painted = "+".join(map(terms.colour_name, colours))
    longest = max(spans.width(spans.steady(seat.name)) for seat in view.seats)
    return [
        (PLAIN, "  "),
        *map(marks.piece, colours),
        (PLAIN, " " + padded(painted, 7 * len(colours)) + " "),
        (BOLD, padded(seat.name, min(longest, width // 4)) + "  "),
        (PLAIN, ", ".join([*notes, *overview.partner_notes(view, seat)])),
    ]


def _invitation(texts: Sequence[str], width: int, height: int) -> list[Line]:
    """The invitation, with as many join lines as fit, but at least one, and the closing advice."""
    ends = [n for n, text in enumerate(texts, 1) if is_command(text)]
    lines: list[Line] = []
    for end in reversed(ends):
        lines = [
            line
            for text in (*texts[:end], *texts[ends[-1] :])
            for line in (command_lines(text, width) if is_command(text) else paragraph(text, width))
        ]
        if len(lines) <= height:
            break
    return lines
