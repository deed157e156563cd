"""The line above the prompt says what is wanted now; the toolbar below it, what can be typed."""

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
from p2pludo.ui.pages import reports, winning
from p2pludo.ui.screens.full.scene import Scene
from p2pludo.ui.words import wording
from p2pludo.ui.words.language import _
from p2pludo.ui.words.listener import Listener

_GAP = "  "


def status(scene: Scene, room: int) -> list[Line]:
    style, text = _wanted(scene)
    return [[(style, padded(line, room))] for line in wrapped(text, room)]


def tells_roll(scene: Scene) -> bool:
    """Whether the status line names the roll to be moved, and shows nothing more urgent."""
    view, is_taken = scene.view, scene.error or scene.note or scene.caption
    return isinstance(view, TableView) and bool(view.choice) and not (is_taken or _notice(view))


def toolbar(scene: Scene, room: int) -> Line:
    """In a narrow window offers are left out, but never the last, which says how to leave."""
    offers = [_("Esc: close"), *scene.offers] if scene.sheet else list(scene.offers)
    while len(offers) > 1 and width(_GAP.join(offers)) >= room:
        del offers[-2]
    return fitted([("class:toolbar", padded(" " + _GAP.join(offers), room))], room)


def _wanted(scene: Scene) -> Span:
    view = scene.view
    if scene.error:
        return LOUD, "! " + scene.error
    if scene.note:
        return LOUD, scene.note
    if scene.caption:
        return BOLD, scene.caption
    if view is None:
        return PLAIN, _("Connecting...")
    if isinstance(view, events.LobbyView):
        return BOLD, reports.next_in_lobby(view)
    if view.finished:
        return PLAIN, _("The log is in {path}", path=scene.log)
    if notice := _notice(view):
        return LOUD, wording.sentence(notice, Listener.at(view)) or ""
    if view.choice:
        hidden_countdown = view.countdown if scene.sheet else None
        return solid(view.choice.game.turn), reports.question(view.choice, hidden_countdown)[0]
    if view.deserted and view.missing:
        return BOLD, _("Looking for the others...")
    if view.stalled:
        return BOLD, wording.sentence(events.Stalled(view.stalled)) or ""
    if view.can_skip:
        return BOLD, winning.offer_to_skip(view)
    if view.state.roll_off:
        return PLAIN, _("Everyone rolls once, and the highest begins.")
    if view.state.is_choice:
        return PLAIN, _("{name} is choosing a move.", name=view.state.seat.name)
    return PLAIN, _("{name} is to move.", name=view.state.seat.name) if view.state.actor else ""


def _notice(view: TableView) -> events.Event | None:
    """What keeps the table from playing on."""
    if view.question:
        return view.question
    if view.waiting:
        return events.Waiting(view.waiting, view.deserted)
    return events.Paused(view.paused, view.awaited) if view.paused else None
