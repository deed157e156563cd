"""Sentences about what holds a game up (absent players, pauses, votes), and what to type then."""

from p2pludo.protocol import events
from p2pludo.protocol.events import Event
from p2pludo.protocol.views import TableView
from p2pludo.ui.text import motions, terms
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _, ngettext
from p2pludo.ui.text.listener import Listener


def sentence(event: Event, listener: Listener) -> str | None:
    match event:
        case events.Stalled(players) if players:
            return _("Waiting for {names}...", names=listed(players))
        case events.Waiting():
            return _waiting(event, listener)
        case events.Paused():
            return _paused(event, listener)
        case events.KickWanted(player, target) if listener.has_say and target != listener.name:
            return _(
                "{name} votes to remove {target}, which takes a majority. To agree: kick {target}",
                name=player,
                target=target,
            )
        case events.KickWanted(player, target):
            return _("{name} votes to remove {target}.", name=player, target=target)
        case events.Confirm(without, only_seal=True):
            return _(
                "The game is decided, but {names} did not sign its end. The result stands. "
                "Finish without them? Type yes or no.",
                names=listed(without),
            )
        case events.Confirm(without):
            return _(
                "There is no majority. Remove {names} and go on? The result will be marked "
                "unwitnessed, and they can never return. Type yes or no.",
                names=listed(without),
            )
    return None


def offer_to_wait(names: tuple[str, ...]) -> str:
    return _("To hold the game for {names}, type wait.", names=listed(names))


def _waiting(event: events.Waiting, listener: Listener) -> str:
    names = listed(event.players)
    if not event.players:
        return _("The table can go on.")
    if not listener.has_say:
        return _("The table cannot go on without {names}. You can wait, or quit.", names=names)
    if event.stale:
        return _(
            "Your saved game was restored, copied or damaged, and may be out of date. "
            "To be sure of it, the table needs {names}. Wait, or type takeover.",
            names=names,
        )
    if event.deserted:
        return _(
            "Nobody else is here yet. Wait for {names}, or type takeover. If they finished "
            "without you, ask for their log, and run: p2pludo resume FILE",
            names=names,
        )
    return _(
        "The table cannot go on without {names}. Wait, or type takeover or kick NAME.", names=names
    )


def _paused(event: events.Paused, listener: Listener) -> str:
    names = listed(event.players)
    if not event.players:
        return _("The game continues.")
    if not listener.has_say:
        return _("Paused by {names}.", names=names)
    awaited = listed(event.awaited)
    if awaited and listener.name in event.players:
        return _("Waiting for {names} to come back. To play on, type continue.", names=awaited)
    if awaited:
        return ngettext(
            "{names} is waiting for {awaited}. A majority can end that with continue.",
            "{names} are waiting for {awaited}. A majority can end that with continue.",
            len(event.players),
            names=names,
            awaited=awaited,
        )
    if not listener.has_company:
        return _("Paused. To play on, type continue.")
    return _(
        "Paused by {names}, until they or a majority type continue. "
        "After 5 minutes the others can end it.",
        names=names,
    )


def reminders(view: TableView, level: str | None) -> list[str]:
    """Lines that stay in view: open votes, who is away, and the `auto` bot of `level`."""
    if view.finished:
        return []
    votes = (sentence(vote, Listener.at(view)) for vote in view.votes)
    bot = [auto_reminder(level)] if level and view.is_playing else []
    absences = *_stand_ins(view), *reminder_to_wait(view)
    return [*filter(None, votes), *absences, *motions.reminders(view), *bot]


def _stand_ins(view: TableView) -> list[str]:
    """The reminder that a bot plays for those who are away, while someone present still races."""
    state, seating = view.state, view.state.seating
    absent = (key for key in seating.members if key not in seating.present)
    away = [seat.name for key in absent for seat in state.racing_seats(key)]
    is_anyone_racing = any(map(state.racing_seats, seating.present))
    return [_("A bot plays for {names}.", names=listed(away))] if away and is_anyone_racing else []


def reminder_to_wait(view: TableView) -> list[str]:
    """The offer to wait, while the game goes on without someone."""
    state = view.state
    away = tuple(name for name in view.missing if name not in state.names(state.seating.present))
    can_wait = view.me in state.seating.present and not (view.paused or view.waiting)
    return [offer_to_wait(away)] if away and can_wait else []


def auto_reminder(level: str) -> str:
    return _("A bot ({level}) plays for you until you type auto off.", level=terms.levels()[level])
