"""The people at one keyboard, when some of them play on phones.

The table knows only the peer, which has one `ready` and one answer to each question. So this
session gathers a word from each person here, and passes it on once all have given theirs.

The terminal speaks for everyone whose phone is not connected. If all of those have spoken already,
it speaks for the rest too, so a phone that is put aside never holds the table up.
"""

import itertools
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import trio

from p2pludo.problem import Problem
from p2pludo.protocol import commands, events
from p2pludo.protocol.commands import Command
from p2pludo.protocol.events import Asked, Event, LobbyView
from p2pludo.protocol.timeouts import ANSWER_TIME
from p2pludo.protocol.views import TableView
from p2pludo.protocol.wire.claims import MAX_CHAT
from p2pludo.session.phone_seats import PhoneSeats
from p2pludo.session.session import AwaitingPhones, ServePhones, Session, Snapshot


@dataclass
class Poll:
    """A question that everyone at this keyboard must say yes to.

    It comes from another peer, or from a person here who wants an `undo` on their phone.
    """

    number: int
    question: Asked
    waiting: set[str]  # who has yet to say yes
    deadline: float | None = None  # None for another peer's question, which the node times itself


class Household(Session):
    """Wraps the peer's session. Until `has_phones` is set, it only passes everything on."""

    def __init__(self, peer: Session, seats: PhoneSeats) -> None:
        # Carries out `ServePhones`. It is set by `cli`, which runs the web server.
        self.serve: Callable[[str | None], None] | None = None
        self.seats = seats
        self.has_phones = False
        self.ready: set[str] = set()  # who has said ready, in the lobby or for a rematch
        self.poll: Poll | None = None
        self._peer = peer
        self._listeners: list[Callable[[Event], None]] = []
        self._poll_numbers = itertools.count()
        self._terms: object = None  # `terms_of` the latest lobby; if they change, nobody is ready
        self._colours: dict[str, int] = {}  # of the latest lobby's seats, by name
        self._refused: Asked | None = None  # the last `undo` that failed; no phone may ask it again
        self._failures: list[Problem] | None = None  # collected during `for_a_phone`
        self._chat: tuple[str, str] | None = None  # who is speaking on a phone, and what
        peer.subscribe(self._on_event)

    # What the terminal does.

    def look(self) -> Snapshot:
        now = self._peer.look()
        if isinstance(now.view, LobbyView) and self.ready:
            return now._replace(view=replace(now.view, ready_here=frozenset(self.ready)))
        if isinstance(now.view, TableView) and self.poll and not now.view.question:
            return now._replace(view=replace(now.view, question=self.poll.question))
        return now

    def command(self, command: Command) -> None:
        match command:
            case ServePhones(name) if self.serve:
                self.serve(name)
            case commands.Ready() | commands.Rematch() if self._gathers_ready():
                self.get_ready(self._terminal_speaks_for(self._unready()))
                self._tell_of_phones(self._unready() if self._gathers_ready() else ())
            case commands.Answer(yes) if self.poll and self._question() == self.poll.question:
                self.answer(self._terminal_speaks_for(self.poll.waiting), yes)
                self._tell_of_phones(self.poll.waiting if self.poll else ())
            case commands.Kick() if self._gathers_ready():
                self._remove(command)
            case commands.Say(text) if self.seats.access.seats and (own := self._at_the_terminal()):
                self.say(own[0], text)
            case _:
                self._peer.command(command)

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        self._listeners.append(listener)

    # What the phones do.

    @contextmanager
    def for_a_phone(self) -> Iterator[list[Problem]]:
        """Collect the problems of commands that fail in this block, instead of announcing them."""
        self._failures = []
        try:
            yield self._failures
        finally:
            self._failures = None

    def bring(self, name: str) -> str | None:
        """Seat one more person. Returns the secret of their seat, if there was room."""
        before = self.look().people
        self._peer.command(commands.Bring(name))
        if name not in set(self.look().people) - set(before):
            return None
        # The terminal must say ready again, so that the game waits until everyone has sat down.
        self.ready -= set(self._at_the_terminal())
        return self.seats.issue(name)

    def get_ready(self, people: Collection[str]) -> None:
        self.ready.update(people)
        view = self.look().view
        if not self._unready():
            self._pass_ready_on()
        elif isinstance(view, LobbyView):
            self.announce(view)
        elif self._failures is not None:  # it came from a phone, so the terminal does not know
            for name in people:
                self.announce(events.RematchOffered(name))

    def may_undo(self, name: str) -> Asked | None:
        """The choice that this person can ask to take back, which must be the latest made here."""
        view = self.look().view
        if not isinstance(view, TableView) or view.question or view.asked or not view.is_playing:
            return None
        wish = view.undoable
        return wish if wish and wish.player == name and wish != self._refused else None

    def ask_to_undo(self, wish: Asked) -> None:
        others = set(self.look().people) - {wish.player}
        if others:
            deadline = trio.current_time() + ANSWER_TIME
            self.poll = Poll(next(self._poll_numbers), wish, others, deadline)
            self.announce(wish)
        else:
            self._peer.command(commands.Undo())

    def answer(self, people: Collection[str], yes: bool) -> None:
        assert self.poll
        poll = self.poll
        poll.waiting -= set(people)
        if yes and poll.waiting:
            return
        if poll.deadline is None:
            self.poll = None
            self._peer.command(commands.Answer(yes))
        elif yes:
            self.poll = None
            self._peer.command(commands.Undo())
        else:
            self._decline(poll, "no", people)

    def say(self, name: str, text: str) -> None:
        """Send a chat line from one of the people at this keyboard.

        Other peers show all chat from this key under its first seat's name. So anyone else's name
        is put before the text, as is the first's if their text could pass for another's.
        """
        view = self.look().view
        first = next((s.name for s in view.seats if s.key == view.me), None) if view else None
        could_mislead = text.startswith(tuple(f"{other}:" for other in self.look().people))
        prefix = "" if name == first and not could_mislead else f"{name}: "
        if len(prefix + text) > MAX_CHAT:
            problem = Problem("A message has 1 to {most} characters.", most=MAX_CHAT - len(prefix))
            self.announce(events.Failed(problem))
            return
        self._chat = name, text
        self._peer.command(commands.Say(prefix + text))
        self._chat = None

    def tick(self) -> None:
        """Call this now and then, since a question can lapse and a host can clear a `ready`."""
        self._review_poll()
        self._pass_ready_on()

    def announce(self, event: Event) -> None:
        if isinstance(event, events.Failed) and self._failures is not None:
            self._failures.append(event.problem)
            return
        for listener in self._listeners:
            listener(event)

    def _review_poll(self) -> None:
        """End the poll if its question no longer stands, or its time is up."""
        if (poll := self.poll) is None:
            return
        view = self._peer.look().view
        table = view if isinstance(view, TableView) else None
        if poll.deadline is None:
            self.poll = poll if table and table.question == poll.question else None
        elif not table or table.undoable != poll.question or table.question:
            self._decline(poll, "withdrawn", ())
        elif trio.current_time() > poll.deadline:
            self._decline(poll, "unanswered", poll.waiting)

    def _on_event(self, event: Event) -> None:
        match event:
            case LobbyView():
                self._follow_lobby(event)
                event = replace(event, ready_here=frozenset(self.ready))
            case events.Started() | events.Over():
                self._follow_game(event)
            case events.Spoke() if self._chat:
                event = events.Spoke(*self._chat)
            case events.Undone() if self.poll and self.poll.deadline:
                self.poll = None  # the terminal has taken the move back itself
            case events.Declined(question, "no") if question.seat is None:
                self._refused = question
        self._review_poll()
        if isinstance(event, Asked) and self.has_phones:
            self.poll = Poll(next(self._poll_numbers), event, set(self.look().people))
        self.announce(event)

    def _follow_game(self, event: events.Started | events.Over) -> None:
        self.ready, self._terms, self._colours, self._refused = set(), None, {}, None
        self.seats.follow(event.game.hex() if isinstance(event, events.Started) else None)
        if self.has_phones:
            self.seats.save()

    def _follow_lobby(self, lobby: LobbyView) -> None:
        if self._terms not in (None, terms_of(lobby)):
            self.ready.clear()
        # Colours shift as people come and go, and nobody is to start with one they have not seen.
        colours = {seat.name: seat.colour for seat in lobby.seats}
        self.ready -= {name for name, old in self._colours.items() if colours.get(name) != old}
        self._terms, self._colours = terms_of(lobby), colours
        self._forget_those_who_left()

    def _forget_those_who_left(self) -> None:
        people = self.look().people
        self.seats.keep_only(people)
        self.ready &= set(people)

    def _remove(self, kick: commands.Kick) -> None:
        before = self.look()
        self._peer.command(kick)
        self._forget_those_who_left()
        if isinstance(before.view, TableView):  # after a game, no lobby is on screen to show it
            for name in set(before.people) - set(self.look().people):
                self.announce(events.Left(name))
        self._pass_ready_on()

    def _pass_ready_on(self) -> None:
        """Give the peer its one `ready`, once everyone at this keyboard has said it."""
        view = self.look().view
        has_said = isinstance(view, LobbyView) and view.me in view.ready
        if self.ready and self._gathers_ready() and not (has_said or self._unready()):
            self._peer.command(commands.Ready())
            if isinstance(self.look().view, TableView):  # the game has begun, or it is refused
                self.ready.clear()

    def _gathers_ready(self) -> bool:
        now = self.look()
        is_between_games = not isinstance(now.view, TableView) or now.view.finished
        return self.has_phones and bool(now.view and now.people) and is_between_games

    def _question(self) -> object:
        view = self.look().view
        return view.question if isinstance(view, TableView) else None

    def _unready(self) -> set[str]:
        """The people here who have yet to say ready, but for any whom the host has not seated."""
        now = self.look()
        unready = set(now.people) - self.ready
        if isinstance(now.view, LobbyView):
            return unready & {seat.name for seat in now.view.seats}
        return unready

    def _at_the_terminal(self) -> list[str]:
        return [name for name in self.look().people if name not in self.seats.access.seats]

    def _terminal_speaks_for(self, waiting: set[str]) -> set[str]:
        return {name for name in waiting if not self.seats.is_awake(name)} or set(waiting)

    def _tell_of_phones(self, waiting: Collection[str]) -> None:
        if waiting:
            self.announce(AwaitingPhones(tuple(sorted(waiting))))

    def _decline(self, poll: Poll, why: events.Refusal, people: Collection[str]) -> None:
        self.poll, self._refused = None, poll.question
        self.announce(events.Declined(poll.question, why, tuple(sorted(people))))


def terms_of(lobby: LobbyView) -> object:
    """What a person agrees to by saying ready: the rules, and whom this keyboard plays with."""
    others = frozenset((seat.name, seat.key) for seat in lobby.seats if seat.key != lobby.me)
    return lobby.settings, others
