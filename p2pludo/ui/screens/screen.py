"""What all screens have in common: typed lines become commands, and queries are answered."""

from abc import ABC, abstractmethod
from dataclasses import replace

import trio

from p2pludo.problem import Problem
from p2pludo.protocol import commands
from p2pludo.protocol.commands import Command
from p2pludo.protocol.events import (
    Asked,
    Choice,
    Confirm,
    Event,
    Failed,
    LobbyView,
    Moved,
    Over,
    Started,
)
from p2pludo.protocol.views import TableView, View, choice_in
from p2pludo.protocol.wire.charter import find_seat
from p2pludo.rules import Game, sides
from p2pludo.session.session import Session, Snapshot
from p2pludo.ui.input import confirmations, parser
from p2pludo.ui.input.confirmations import Confirmation
from p2pludo.ui.input.parser import Nudge, Query
from p2pludo.ui.input.typed import cleaned
from p2pludo.ui.reports import overview
from p2pludo.ui.screens import answers
from p2pludo.ui.screens.sharing import Sharing
from p2pludo.ui.text import hold_ups, motions, terms
from p2pludo.ui.text.language import _
from p2pludo.ui.text.listener import Listener

_PACES = (0.1, 0.25, 0.5, 0.8, 1.2, 1.8, 2.5, 4.0)  # seconds; + and - step through these


class Screen(ABC):
    def __init__(self, session: Session) -> None:
        self.session = session
        # `Ready` or `Sit`, once a spectator has left in order to come back and ask for a seat.
        self.wants_seat: Command | None = None
        self.sharing = Sharing(self._show_shared, lambda problem: self.show(Failed(problem)))
        # The positions in which `auto` chose. A log cannot tell those moves from a person's own.
        self.left_to_auto: frozenset[Game] = frozenset()
        self._has_called_auto = False  # spares each move a snapshot until `auto` is first typed
        self._asked: Confirmation | None = None
        self._done = trio.Event()
        session.subscribe(self._on_event)

    @abstractmethod
    def show(self, event: Event) -> None:
        """Show an event to the person."""

    @abstractmethod
    def answer(self, query: Query, lines: list[str]) -> None:
        """Show the answer to `board`, `who` and the like."""

    @abstractmethod
    async def read(self) -> None:
        """Pass each typed line to `submit`, and return at the end of input."""

    async def attend(self) -> None:
        """Read input, or just wait if a bot plays. The game is left when this returns."""
        await (self.read() if self.takes_input else trio.sleep_forever())

    def tell(self, text: str) -> None:  # noqa: B027
        """Show a note or a question that comes from no event. The JSON screen shows none."""

    def await_answers(self) -> None:
        """Show that the others have been asked for a seat or a take-back."""
        self.tell(motions.awaiting_answers())

    def view(self) -> View | None:
        return self.session.look().view

    def position(self, view: TableView) -> list[str]:
        return overview.position(view)

    def listener(self) -> Listener:
        return Listener.at(self.view())

    def question(self, choice: Choice) -> list[str]:
        return overview.question(choice, self._countdown(), self.listener().moves.option)

    def _countdown(self) -> float | None:
        view = self.view()
        return view.countdown if isinstance(view, TableView) else None

    def copy(self, text: str) -> bool:
        """Offer text to the clipboard. False if this screen has no way to."""
        return False

    @property
    def asking(self) -> Confirmation | None:
        """The open question, if any, that the next typed line may answer."""
        return self._asked if self._asked and self._asked.applies(self.view()) else None

    def stop_asking(self) -> None:
        self._asked = None

    @property
    def takes_input(self) -> bool:
        return not self.session.look().autoplay

    async def run(self) -> None:
        """Run until the person quits or, if a bot plays for them, until the game is over."""

        async def attend() -> None:
            await self.attend()
            self._done.set()

        async with self.sharing.at_work(), trio.open_nursery() as nursery:
            nursery.start_soon(attend)
            await self._done.wait()
            nursery.cancel_scope.cancel()

    def is_done(self) -> bool:
        return self._done.is_set()

    def submit(self, line: str, roll: int | None = None) -> None:
        """Carry out a line. `roll` is the number of the roll on the screen when typing began."""
        if self.is_done():
            return
        try:
            command = self._understand(cleaned(line))
        except Problem as problem:
            self.show(Failed(problem))
            return
        if isinstance(command, commands.Quit):
            self._done.set()
        elif isinstance(command, commands.Pick):
            self.session.command(replace(command, roll=roll))
        elif isinstance(command, commands.Undo) and _auto_would_repeat_it(self.session.look()):
            self._carry_out(commands.Auto(None))
            self._carry_out(command)
        elif command:
            self._carry_out(command)

    def _carry_out(self, command: Command) -> None:
        self._has_called_auto |= isinstance(command, commands.Auto)
        self.session.command(command)
        self._acknowledge(command)

    def _understand(self, line: str) -> Command | None:
        """The command that a line calls for. None if the screen has answered or asked back."""
        now, asked = self.session.look(), self.asking
        self.stop_asking()
        if not line.strip():
            return asked.command if asked and asked.enter_means_yes else _enter_alone(now.view)
        try:
            order = parser.parse(line)
        except Problem:
            if now.attended and self._ask(confirmations.about_mistake(line, now.view)):
                return None
            raise
        match order:
            case commands.Answer(yes) if asked:
                return asked.command if yes else None
            case Query.PAGE | Query.SUMMARY | Query.ANALYZE:
                self.sharing.ask(order, now)
                self.tell(_("Just a moment..."))
                return None
            case Query():
                self.answer(order, self._look_up(order, now))
                return None
            case Nudge():
                return commands.Pace(_nudged(now.pace, order))
            case commands.Ready() | commands.Rematch() if now.watching and now.view:
                _check_for_a_free_seat(now.view)
                self.wants_seat = commands.Ready()
                return commands.Quit()
            case commands.Kick() | commands.Resign() | commands.Sit() if now.view:
                order = _with_seat_in_english(order, now.view)
                if isinstance(order, commands.Sit) and now.watching:
                    _check_for_a_bots_seat(order, now.view)
                    self.wants_seat = order
                    return commands.Quit()
        if now.attended and self._ask(confirmations.about_command(order, now.view)):
            return None
        return order

    def _ask(self, confirmation: Confirmation | None) -> bool:
        if confirmation:
            self._asked = confirmation
            self.tell(confirmation.question)
        return confirmation is not None

    def _acknowledge(self, command: Command) -> None:
        """Say what came of a command that causes no event."""
        now = self.session.look()
        if now.watching or not now.view:
            return
        has_left = isinstance(now.view, TableView) and not now.view.is_playing
        match command:
            case commands.Undo() | commands.Sit() if isinstance(now.view, TableView):
                if now.view.asked:
                    self.await_answers()
            case commands.Pace():
                self.answer(Query.PACE, self._look_up(Query.PACE, now))
            case commands.Auto(level) if level == now.auto and not has_left:
                self.tell(
                    hold_ups.auto_reminder(level) if level else _("You choose your moves again.")
                )

    def _show_shared(self, query: Query, lines: list[str]) -> None:
        is_copied = query == Query.SUMMARY and not self.is_done() and self.copy("\n".join(lines))
        copied = _("These lines are on your clipboard, if your terminal allows it.")
        self.answer(query, [*lines, "", copied] if is_copied else lines)

    def _note_who_chose(self, event: Event) -> None:
        match event:
            case Started():
                self.left_to_auto = frozenset()
            case Moved(game=game) if self._has_called_auto and self.session.look().auto:
                self.left_to_auto |= {game}
            case Moved(game=game) if game in self.left_to_auto:  # chosen by hand after an `undo`
                self.left_to_auto -= {game}

    def _on_event(self, event: Event) -> None:
        self._note_who_chose(event)
        if isinstance(event, Asked | Confirm | Over):  # a yes must never answer the wrong question
            self.stop_asking()
        is_roll_due = isinstance(event, Choice) and not event.game.moves
        if is_roll_due and self._asked and self._asked.enter_means_yes:
            self.stop_asking()  # from now on Enter rolls
        is_for_own_bot = isinstance(event, Choice) and not self.takes_input
        if not is_for_own_bot:
            self.show(event)
        if isinstance(event, Over) and not self.takes_input:
            self._done.set()

    def _look_up(self, query: Query, now: Snapshot) -> list[str]:
        if now.view is None:
            raise Problem("You are not at a table yet.")
        match query, now.view:
            case Query.BOARD, LobbyView() as view:
                return overview.lobby_lines(view)
            case Query.BOARD, TableView() as view:
                return self.position(view) + (self.question(view.choice) if view.choice else [])
            case Query.INVITE, view:
                lines, best = answers.invitation(view, now)
                copied = _("The first join line is on your clipboard, if your terminal allows it.")
                return [*lines, "", copied] if best and self.copy(best) else lines
        return answers.look_up(query, now.view, now, self.listener())


def _auto_would_repeat_it(now: Snapshot) -> bool:
    """Whether there is a move to take back, which `auto` would at once make again."""
    return bool(now.auto) and isinstance(now.view, TableView) and now.view.can_undo


def _enter_alone(view: View | None) -> Command | None:
    choice = choice_in(view)
    return commands.Roll() if choice and not choice.game.moves else None


def _nudged(pace: float, nudge: Nudge) -> float:
    if nudge == Nudge.FASTER:
        return max((other for other in _PACES if other < pace), default=pace)
    return min((other for other in _PACES if other > pace), default=pace)


def _check_for_a_free_seat(view: View) -> None:
    if isinstance(view, TableView) and not view.finished:
        if view.free_seats:
            raise Problem("The game is running. To ask for a bot's seat, type sit.")
        raise Problem("The game is running. When it is over, type rematch to take a seat.")
    if isinstance(view, LobbyView):
        size, taken = view.size, [s for s in view.seats if s.key or not view.is_rematch]
    else:  # at a rematch the bots make room
        size, taken = 0, [seat for seat in view.seats if seat.key in view.state.seating.present]
    if len(taken) >= sides.capacity(view.settings.rules, size):
        raise Problem("The table is full. To ask for a seat, chat with: say")


def _check_for_a_bots_seat(sit: commands.Sit, view: View) -> None:
    if isinstance(view, LobbyView):
        raise Problem("The game has not begun. Type ready when you are.")
    if not view.free_seats:
        raise Problem("No bot in the race has a seat to give you.")
    if sit.name and (name := find_seat(view.seats, sit.name).name) not in view.free_seats:
        good = ", ".join(view.free_seats)
        raise Problem("You cannot have {name}'s seat. Choose from: {good}.", name=name, good=good)


def _with_seat_in_english(
    order: commands.Kick | commands.Resign | commands.Sit, view: View
) -> Command:
    """If the command names a seat by its colour in the person's language, put that in English."""
    if not order.name or any(seat.name.casefold() == order.name.casefold() for seat in view.seats):
        return order
    return replace(order, name=terms.in_english(order.name, terms.colours()))
