"""The answers to `who`, `history` and the like that are the same on every screen."""

from collections import deque

from p2pludo.problem import Problem
from p2pludo.protocol.views import TableView, View
from p2pludo.session.session import Snapshot
from p2pludo.ui.input import offers, parser
from p2pludo.ui.input.parser import Query
from p2pludo.ui.reports import overview, winning
from p2pludo.ui.text import hints, invite, rule_list, rulebook, wording
from p2pludo.ui.text.language import _
from p2pludo.ui.text.listener import Listener

HISTORY = 20  # events


def look_up(query: Query, view: View, now: Snapshot, listener: Listener) -> list[str]:
    match query:
        case Query.HINT:
            return hints.lines(view, listener.moves)
        case Query.WHO:
            return overview.who(view, now.routes(), now.spectators())
        case Query.HISTORY:
            return _history(now, listener)
        case Query.RULES:
            return rulebook.teach(view.settings)
        case Query.SET:
            return rule_list.of_table(view.settings)
        case Query.SCORE:
            return winning.score(view, now.winners)
        case Query.PACE:
            return [_pace(now.pace, listener)]
    usage = parser.usage()
    return ["{:<23}{}".format(*usage[word]) for word in offers.explained(view)]


def invitation(view: View, now: Snapshot) -> tuple[list[str], str | None]:
    """The lines of the invitation, and the one join line that is best to send."""
    if now.invitation is None:
        raise Problem("This game is at one keyboard. To invite friends, use: p2pludo host")
    listening = now.invitation()
    is_running = isinstance(view, TableView) and not view.finished
    late = invite.for_latecomers(listening, any(s.bot for s in view.seats)) if is_running else []
    return [*invite.lines(listening), *late], invite.best_line(listening)


def _pace(seconds: float, listener: Listener) -> str:
    pace = _("The pace is {seconds:g} s.", seconds=seconds)
    return pace + (" " + _("The table goes with its slowest player.")) * listener.has_company


def _history(now: Snapshot, listener: Listener) -> list[str]:
    # The ledger may be ahead of the view, and must not give away what has yet to be shown.
    shown = now.view.state.position + 1 if isinstance(now.view, TableView) else None
    positions = now.ledger.positions[:shown][-HISTORY:] if now.ledger else ()
    sentences = (wording.sentence(event, listener) for each in positions for event in each.events)
    return list(deque(filter(None, sentences), maxlen=HISTORY)) or [_("Nothing has happened yet.")]
