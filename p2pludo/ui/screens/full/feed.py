"""The feed beside the board: recent events and chat, with the latest at the bottom."""

from collections.abc import Iterator
from functools import lru_cache

from p2pludo.protocol.events import Event, Moved, Rolled
from p2pludo.protocol.views import TableView, is_own
from p2pludo.ui.drawing import marks
from p2pludo.ui.drawing.spans import BOLD, FAINT, PLAIN, Line, paragraph, solid
from p2pludo.ui.reports import story
from p2pludo.ui.screens.full.scene import RECENT, Scene
from p2pludo.ui.text import rulebook, wording
from p2pludo.ui.text.characters import cache_key
from p2pludo.ui.text.listener import Listener


def feed(scene: Scene, view: TableView, width: int, height: int) -> list[Line]:
    """Recent events, and then the chat, in lines of its own where moves cannot push it out."""
    if height <= 0:
        return []
    chat = talk(scene, width, height // 2 if height < 12 else height // 3)
    room = height - len(chat)
    lines: list[Line] = []
    for entry in _entries(scene, view, width):
        if len(lines) + len(entry) > room:
            lines = lines or entry[:room]
            break
        lines[:0] = entry
    return [*lines, *[[]] * (room - len(lines)), *chat]


def talk(scene: Scene, width: int, height: int) -> list[Line]:
    lines: list[Line] = []
    for text in reversed(scene.talk):
        if len(lines) >= height:
            break
        lines[:0] = paragraph(text, width, BOLD)
    return lines[-height:] if height else []


def divider(width: int) -> Line:
    return [(FAINT, "─" * width)]


def _entries(scene: Scene, view: TableView, width: int) -> Iterator[list[Line]]:
    """The lines for each recent event, the latest event first."""
    # An event may name a bot or a person whose seat has since gone to someone else.
    opening = scene.ledger.charter.terms.seats if scene.ledger else ()
    colours = {seat.name: seat.colour for seat in (*opening, *view.state.former_seats, *view.seats)}
    own = {seat.name for seat in view.seats if is_own(view, seat)}
    listener, key, later = Listener.at(view), cache_key(), None
    for event in scene.recent(scene.told):
        colour = colours.get(getattr(event, "player", ""))
        if not _goes_without_saying(event, later, own):
            yield _entry(event, colour, listener, width, key)
        later = event
    if view.state.position < RECENT:
        for text in story.practice(view.state) or [rulebook.aim(view.settings.rules)]:
            yield paragraph(text, width)


@lru_cache(maxsize=2 * RECENT)
def _entry(
    event: Event, colour: int | None, listener: Listener, width: int, _key: object
) -> list[Line]:
    """The lines for one event. They are cached, because each redraw shows the same events again."""
    if not (text := wording.sentence(event, listener)):
        return []
    if isinstance(event, Moved | Rolled) and event.game:
        colour = event.game.turn
    sign = (PLAIN, "!") if colour is None else (solid(colour), marks.letter(colour))
    return paragraph(text, width, PLAIN if _is_routine(event) else BOLD, [sign, (PLAIN, " ")])


def _is_routine(event: Event) -> bool:
    if isinstance(event, Moved):
        return not (event.captured or event.arrives)
    return isinstance(event, Rolled)


def _goes_without_saying(event: Event, later: Event | None, own: set[str]) -> bool:
    """Whether to omit a roll: its move follows, and no rule needs explaining to one's own seat."""
    return (
        isinstance(event, Rolled)
        and isinstance(later, Moved)
        and event.game is not None
        and not (event.player in own and wording.reasons(event.game, event.die))
    )
