"""A frame is all that a phone shows, as JSON for `phone.js`.

No key, table code, address or file path may go into a frame.
"""

import itertools
import secrets
from collections import deque

from p2pludo.analysis.places import tallies
from p2pludo.protocol import events
from p2pludo.protocol.events import Event, LobbyView
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.views import TableView, View
from p2pludo.protocol.wire.charter import Seat
from p2pludo.rules import sides
from p2pludo.session.household import Household
from p2pludo.session.session import Snapshot
from p2pludo.ui.phones.offers import Offer, offers_to
from p2pludo.ui.reports import overview, story, winning
from p2pludo.ui.text import motions, rulebook, spoken, wording
from p2pludo.ui.text.characters import harmless, listed
from p2pludo.ui.text.landmarks import Landmarks
from p2pludo.ui.text.language import _, ngettext
from p2pludo.ui.text.listener import Listener
from p2pludo.ui.web import board, positions
from p2pludo.ui.web.markup import written

Json = dict[str, object]

_LISTENER = Listener(Landmarks(), has_say=False)  # so that no sentence says what to type
_REMARKS = (  # the events that stay in view; the next roll replaces all other news
    *(events.Spoke, events.Agreed, events.Declined, events.Undone, events.RematchOffered),
    *(events.Penalised, events.Away, events.Back, events.Removed, events.Seated),
)
_REMARKS_KEPT = 20
_RECENT = 12  # how many of the latest positions have their events in a frame


class Frames:
    """Makes the frames. It remembers what the view lacks: the remarks, and which piece is which."""

    def __init__(self, household: Household) -> None:
        self._household = household
        self._choice_id = secrets.token_hex(8)
        self._remarks: deque[tuple[int, Event]] = deque(maxlen=_REMARKS_KEPT)  # each numbered
        self._remark_numbers = itertools.count()
        self._game_id = b""
        self._lineup: positions.Lineup = []
        self._placing: positions.Placing = []
        household.subscribe(self._on_event)

    def offers(self, name: str | None) -> list[Offer]:
        household = self._household
        return offers_to(name, household, household.look(), self._choice_id) if name else []

    def frame(self, name: str | None) -> Json:
        """The frame for the person of this name. With None, the frame for a phone with no seat."""
        now = self._household.look()
        view = now.view
        if view is None:
            return {"status": _("Connecting...")}
        frame: Json = {
            "you": name,
            "mayJoin": may_join(name, now),
            "status": harmless(self._status(name, now, view)),
            "seats": [_seat(view, seat, name) for seat in view.seats],
            "offers": [
                {"id": offer.id, "kind": offer.kind, "label": offer.label, **offer.details}
                for offer in self.offers(name)
            ],
            "remarks": [[number, _sentence(event)] for number, event in self._remarks],
            "rules": rulebook.teach(view.settings),
        }
        if isinstance(view, TableView) and now.ledger:
            frame |= self._table(view, now.ledger)
            frame["result"] = _result(view, now) if view.finished else None
            poll = self._household.poll
            if poll and name in poll.waiting:
                frame["question"] = harmless(motions.wish(poll.question))
        return frame

    def board(self) -> Json:
        """The drawing for the latest frame. It is sent only when that frame's `boardId` is new."""
        view = self._household.look().view
        assert isinstance(view, TableView)
        drawing = board.drawing(view.state, self._lineup, self._placing)
        return {"svg": written(drawing), **board.geometry(view.state.game.board, self._lineup)}

    def _on_event(self, event: Event) -> None:
        if isinstance(event, events.Choice):
            self._choice_id = secrets.token_hex(8)
        elif isinstance(event, events.Started):
            chat = (each for each in self._remarks if isinstance(each[1], events.Spoke))
            self._remarks = deque(chat, maxlen=_REMARKS_KEPT)
        elif _is_remark(event):
            self._remarks.append((next(self._remark_numbers), event))

    def _table(self, view: TableView, ledger: Chronicle) -> Json:
        state = view.state
        if state.id != self._game_id:
            self._game_id = state.id
            self._lineup = positions.lineup_of(ledger.positions[0].state.game)
            self._placing = [None] * len(self._lineup)
        self._placing = positions.moved_on(self._placing, self._lineup, state.game)
        shown = ledger.positions[max(state.position + 1 - _RECENT, 0) : state.position + 1]
        recent = [(each.state.position, event) for each in shown for event in each.events]
        moves = [event for _at, event in recent if isinstance(event, events.Moved | events.Undone)]
        last_move = moves[-1] if moves else None
        return {
            # The drawing has the names on it. JavaScript's numbers cannot hold a whole hash.
            "boardId": hash((state.id, *(seat.name for seat in view.seats))) % (1 << 48),
            "placing": self._placing,
            "places": positions.places_of(state.game),
            "isCapture": isinstance(last_move, events.Moved) and bool(last_move.captured),
            "isUndone": isinstance(last_move, events.Undone),
            "die": _latest_die(view, recent),
            "hold": round(1000 * view.hold),
            "timer": view.countdown and [view.countdown, view.settings.timer, bool(view.paused)],
            "news": [[at, text] for at, event in recent if (text := _sentence(event))],
            "position": list(map(harmless, spoken.position(view))),
        }

    def _status(self, name: str | None, now: Snapshot, view: View) -> str:
        household = self._household
        if isinstance(view, LobbyView):
            return (
                _("Take a seat, or just watch.") if may_join(name, now) else _in_lobby(view, name)
            )
        if view.finished:
            unready = [person for person in now.people if person not in household.ready]
            return _waiting_for(unready) if name in household.ready else _("The game is over.")
        if view.asked or (household.poll and household.poll.question.player == name):
            return motions.awaiting_answers()
        if set(view.paused) & set(now.people):
            return _("The game is paused at the laptop.")
        if view.paused:
            return _("Paused by {names}.", names=listed(view.paused))
        if view.waiting or view.stalled:
            return _waiting_for(list(view.waiting or view.stalled))
        if view.choice and view.choice.player == name:
            return _("Your turn! Tap a piece.") if view.choice.game.moves else _("Your turn!")
        if now.auto and view.state.seat.name in now.people and not view.state.game.over:
            return _("A bot chooses for {name}.", name=view.state.seat.name)
        if view.state.roll_off and not view.choice:
            return _("Everyone rolls once, and the highest begins.")
        return "" if view.state.game.over else _("{name} is to move.", name=view.state.seat.name)


def may_join(name: str | None, now: Snapshot) -> bool:
    """Whether this phone could have a seat: in the lobby, or for a rematch."""
    if name or now.autoplay or not (now.view and now.people):
        return False
    if isinstance(now.view, LobbyView):
        return not now.view.start
    return now.view.finished and not now.view.state.charter.is_practice


def _is_remark(event: Event) -> bool:
    is_timeout = isinstance(event, events.Passed) and event.reason == "timeout"
    return is_timeout or isinstance(event, _REMARKS)


def _sentence(event: Event) -> str:
    if isinstance(event, events.Spoke) and not event.is_spectator:
        return harmless(f"{event.player}: {event.text}")
    return harmless(wording.sentence(event, _LISTENER) or "")


def _waiting_for(names: list[str]) -> str:
    return _("Waiting for {names}...", names=listed(names))


def _in_lobby(view: LobbyView, name: str | None) -> str:
    unready = [seat.name for seat in view.seats if not view.is_ready(seat)]
    if name and all(seat.name != name for seat in view.seats):
        return _("Waiting for a seat...")
    if name in unready:
        return _("The game starts when everyone is ready.")
    if free := sides.next_size(view.settings.rules, len(view.seats), view.size) - len(view.seats):
        return ngettext("Waiting for one more player.", "Waiting for {n} more players.", free)
    return _waiting_for(unready) if unready else _("The game starts when everyone is ready.")


def _seat(view: View, seat: Seat, name: str | None) -> Json:
    notes = overview.seat_notes(view, seat, is_brief=True) + [_("you")] * (seat.name == name)
    return {
        "name": harmless(seat.name),
        "colours": overview.colours_of(view, seat),
        "notes": harmless(", ".join([*notes, *overview.partner_notes(view, seat)])),
        "isToMove": overview.is_to_move(view, seat),
    }


def _latest_die(view: TableView, recent: list[tuple[int, Event]]) -> list[int | None]:
    """The die to show: its position, its face (0 for none) and its roller's colour.

    The position lets the page tell a new roll from an earlier one of the same face.
    """
    colours = {seat.name: seat.colour for seat in view.seats}
    for position, event in reversed(recent):
        if isinstance(event, events.Rolled):
            colour = event.game.turn if event.game else colours.get(event.player)
            return [position, event.die, colour]
        if isinstance(event, events.Undone):
            return [position, event.game.die, event.game.turn]
    return [0, 0, None]


def _result(view: TableView, now: Snapshot) -> Json:
    assert now.ledger
    wins, winners = winning.wins(now.winners), winning.first_placed(view.state)
    won = ngettext("{names} won!", "{names} won!", len(winners), names=listed(winners))
    return {
        "headline": harmless(won),
        "caveats": harmless(" ".join(story.caveats(now.ledger))),
        "rows": [
            [
                f"{row.place}." if row.place else "-",
                row.seat.colour,
                harmless(row.seat.name),
                *(row.captures, row.losses, wins[row.seat.name]),
            ]
            for row in tallies(now.ledger)
        ],
    }
