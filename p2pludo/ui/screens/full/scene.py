"""All that the full screen shows at one moment. Equal scenes give equal pictures."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from p2pludo.protocol.events import Choice, Event, Moved, Rolled, Undone
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.views import TableView, View, choice_in
from p2pludo.rules import YARD, Game, Move
from p2pludo.session.session import PhoneLink
from p2pludo.ui.drawing.marks import Marks, way_of
from p2pludo.ui.reports.winning import Winners

_SLOWEST_HOP = 0.12  # seconds
_HOPS_PER_PAUSE = 7  # six hops at most, and a moment to see where the piece landed

RECENT = 60  # steps


class MoveAnimation(NamedTuple):
    """A piece goes field by field, and arrives before the next roll is due."""

    move: Move
    began: float
    per_hop: float

    @staticmethod
    def begin(move: Move, pause: float) -> "MoveAnimation | None":
        """`pause` is the least time until the next step."""
        if move.source == YARD or not pause:
            return None
        return MoveAnimation(move, time.monotonic(), min(pause / _HOPS_PER_PAUSE, _SLOWEST_HOP))

    @property
    def hop(self) -> int | None:
        """The piece's progress now, or None once it has arrived."""
        hops, way = 1 + int((time.monotonic() - self.began) / self.per_hop), way_of(self.move)
        return way[hops] if hops < len(way) else None


class Sheet(NamedTuple):
    """The answer to `rules`, `help` and the like."""

    lines: tuple[str, ...]
    beside_board: bool = False
    page: int = 0


@dataclass(frozen=True, slots=True)
class Scene:
    view: View | None = None
    ledger: Chronicle | None = None  # of which the view shows one step
    invitation: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    talk: tuple[str, ...] = ()  # chat, and what else must not scroll away with the moves
    sheet: Sheet | None = None
    preview: Move | None = None
    hop: int | None = None  # the progress of the last move's piece, while it travels
    error: str | None = None
    caption: str | None = None  # replaces the usual text of the status line
    offers: tuple[str, ...] = ()  # for the toolbar
    note: str | None = None  # the screen's own question or remark, shown as an error would be
    winners: Winners = ()  # of each finished game at this table
    is_autoplay: bool = False
    left_to_auto: frozenset[Game] = frozenset()  # the positions in which `auto` chose
    phones: PhoneLink | None = None  # while its QR code is shown, which covers the board
    told: int = RECENT  # how many of the latest steps have their events listed

    @property
    def is_covered(self) -> bool:
        """Whether something else is shown in place of the board."""
        return not self.sheet.beside_board if self.sheet else self.phones is not None

    @property
    def is_replay(self) -> bool:
        return isinstance(self.view, TableView) and self.view.me is None

    @property
    def clickable(self) -> Choice | None:
        """The choice whose moves are in view."""
        choice = choice_in(self.view)
        takes_clicks = not (self.is_covered or self.is_replay)
        return choice if choice and choice.game.moves and takes_clicks else None

    def recent(self, steps: int = RECENT) -> Iterator[Event]:
        """The events of the last `steps` steps up to the one shown, the latest first."""
        if self.ledger and isinstance(self.view, TableView):
            end = self.view.state.position + 1
            for position in reversed(self.ledger.positions[max(end - min(steps, RECENT), 0) : end]):
                yield from reversed(position.events)

    @property
    def roll(self) -> Rolled | None:
        """The latest roll, or the one that a take-back has returned to."""
        for event in self.recent():
            if isinstance(event, Undone):
                return Rolled(event.number, event.player, event.game.die, event.game)
            if isinstance(event, Rolled):
                return event
        return None

    @property
    def marks(self) -> Marks:
        """What to mark on the board. A capture stays until the next, or until its victim moves."""
        since_undo = takewhile(lambda event: not isinstance(event, Undone), self.recent())
        moves = [event for event in since_undo if isinstance(event, Moved)]
        capture = next((move for move in moves if move.captured), None)
        if capture and any(m.player == capture.captured for m in moves[: moves.index(capture)]):
            capture = None
        numbered = choice_in(self.view) is not None
        return Marks(numbered, self.preview, next(iter(moves), None), capture, self.hop)
