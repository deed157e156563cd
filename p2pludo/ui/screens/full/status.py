"""The status line says what the game waits for, and the toolbar says what can be typed."""

from p2pludo.protocol import events
from p2pludo.protocol.views import TableView
from p2pludo.ui.drawing.spans import (
    BOLD,
    LOUD,
    PLAIN,
    Line,
    Span,
    fitted,
    padded,
    solid,
    width,
    wrapped,
)
from p2pludo.ui.reports import overview, winning
from p2pludo.ui.screens.full.scene import Scene
from p2pludo.ui.text import wording
from p2pludo.ui.text.language import _
from p2pludo.ui.text.listener import Listener

_GAP = "  "


def status(scene: Scene, room: int) -> list[Line]:
    return _lines(_notices(scene), room)


def status_at_board(
    scene: Scene, room: int, rows: int, room_beside: int
) -> tuple[list[Line], list[Line]]:
    """Split the status into lines that fit the `rows` below the board, and lines beside it."""
    below, beside = _notices(scene), []
    while len(_lines(below, room)) > rows:
        beside.append(below.pop(0))
    return _lines(below, room), _lines(beside, room_beside)


def tells_roll(scene: Scene) -> bool:
    """Whether the status line names the roll to be moved, and shows nothing more urgent."""
    view = scene.view
    return (
        isinstance(view, TableView) and bool(view.choice) and not (scene.caption or _hold_up(view))
    )


def toolbar(scene: Scene, room: int) -> Line:
    """The toolbar. A narrow window drops entries, but never the last, which says how to leave."""
    offers = [_("Esc: close"), *scene.offers] if scene.sheet or scene.phones else [*scene.offers]
    while len(offers) > 1 and width(_GAP.join(offers)) >= room:
        del offers[-2]
    return fitted([("class:toolbar", padded(" " + _GAP.join(offers), room))], room)


def _lines(spans: list[Span], room: int) -> list[Line]:
    return [[(style, padded(line, room))] for style, text in spans for line in wrapped(text, room)]


def _notices(scene: Scene) -> list[Span]:
    """The status texts. An error or a note replaces the usual one, unless that is a question."""
    view, reply = scene.view, "! " + scene.error if scene.error else scene.note
    wanted = [_wanted(scene)]
    if isinstance(view, TableView) and isinstance(view.question, events.Asked):
        asked = LOUD, wording.sentence(view.question) or ""
        wanted = [asked, *wanted] if view.choice else [asked]  # the game may go on meanwhile
    if not reply:
        return wanted
    is_asked = isinstance(view, TableView) and (view.choice or view.question)
    return [(LOUD, reply), *wanted] if is_asked else [(LOUD, reply)]


def _wanted(scene: Scene) -> Span:
    view = scene.view
    if scene.caption:
        return BOLD, scene.caption
    if view is None:
        return PLAIN, _("Connecting...")
    if isinstance(view, events.LobbyView):
        return BOLD, overview.next_in_lobby(view)
    if view.finished:
        return BOLD, overview.after_the_game(view) if view.me and not scene.is_autoplay else ""
    if notice := _hold_up(view):
        return LOUD, wording.sentence(notice, Listener.at(view)) or ""
    if view.choice:
        hidden_countdown = view.countdown if scene.sheet or scene.phones else None
        return solid(view.choice.game.turn), overview.question(view.choice, hidden_countdown)[0]
    if view.deserted and view.missing:
        return BOLD, _("Looking for the others...")
    if view.stalled:
        return BOLD, wording.sentence(events.Stalled(view.stalled)) or ""
    if view.can_skip:
        return BOLD, winning.offer_to_skip(view)
    if view.state.roll_off:
        return PLAIN, _("Everyone rolls once, and the highest begins.")
    if view.state.needs_stand_in and view.state.is_choice:
        return PLAIN, _("A bot chooses for {name}.", name=view.state.seat.name)
    if view.state.is_choice:
        return PLAIN, _("{name} is choosing a move.", name=view.state.seat.name)
    return PLAIN, "" if view.state.game.over else _("{name} is to move.", name=view.state.seat.name)


def _hold_up(view: TableView) -> events.Event | None:
    """What keeps the table from playing on."""
    if isinstance(view.question, events.Confirm):
        return view.question
    if view.waiting:
        return events.Waiting(view.waiting, view.deserted, view.stale)
    return events.Paused(view.paused, view.awaited) if view.paused else None
