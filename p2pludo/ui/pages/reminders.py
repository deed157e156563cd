"""Reminders that stay on the screen while they apply: open votes, absent players, a stand-in."""

from p2pludo.protocol.views import TableView
from p2pludo.ui.words import hold_ups, terms
from p2pludo.ui.words.language import _
from p2pludo.ui.words.listener import Listener


def at_table(view: TableView, level: str | None) -> list[str]:
    """`level` is that of the bot which chooses for the people here, if one does."""
    if view.finished:
        return []
    votes = (hold_ups.sentence(vote, Listener.at(view)) for vote in view.votes)
    bot = [stand_in(level)] if level and view.is_playing else []
    return [*filter(None, votes), *waiting(view), *bot]


def waiting(view: TableView) -> list[str]:
    """The offer to wait, while the game goes on without someone."""
    state = view.state
    away = tuple(name for name in view.missing if name not in state.names(state.seating.present))
    can_wait = view.me in state.seating.present and not (view.paused or view.waiting)
    return [hold_ups.offer_to_wait(away)] if away and can_wait else []


def stand_in(level: str) -> str:
    return _("A bot ({level}) plays for you until you type auto off.", level=terms.levels()[level])
