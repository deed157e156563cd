"""What all screens have in common: typed lines become commands, and queries are answered."""

from abc import ABC, abstractmethod
from collections import deque
from dataclasses import replace

import trio

from p2pludo.protocol import commands
from p2pludo.protocol.events import Event, Failed, LobbyView, Over
from p2pludo.protocol.views import TableView, View
from p2pludo.rules import Problem
from p2pludo.session.session import Session
from p2pludo.ui.input import parser
from p2pludo.ui.input.parser import Query
from p2pludo.ui.pages import reports
from p2pludo.ui.words import hints, invite, rule_list, rulebook, wording
from p2pludo.ui.words.language import _

HISTORY = 20  # events


class Screen(ABC):
    def __init__(self, session: Session) -> None:
        self.session = session
        self._done = trio.Event()
        session.subscribe(self._on_event)

    @abstractmethod
    def show(self, event: Event) -> None:
        """Something happened."""

    @abstractmethod
    def answer(self, query: Query, lines: list[str]) -> None:
        """Show the answer to `board`, `who` and the like."""

    @abstractmethod
    async def read(self) -> None:
        """Pass each typed line to `submit`, and return at the end of input."""

    async def attend(self) -> None:
        """The screen's own task. The game is left when it returns."""
        await (self.read() if self.takes_input else trio.sleep_forever())

    def view(self) -> View | None:
        return self.session.look().view

    def position(self, view: TableView) -> list[str]:
        return reports.position(view)

    def copy(self, text: str) -> bool:
        """Offer text to the clipboard. False if this screen has no way to."""
        return False

    @property
    def takes_input(self) -> bool:
        return not self.session.look().autoplay

    async def run(self) -> None:
        """Until the person quits or, if a bot plays for them, until the game is over."""

        async def attend() -> None:
            await self.attend()
            self._done.set()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(attend)
            await self._done.wait()
            nursery.cancel_scope.cancel()

    def submit(self, line: str, roll: int | None = None) -> None:
        """Carry out a line. `roll` is the choice that was on the screen when its typing began."""
        view = self.view()
        if self._done.is_set():
            return
        if not line.strip():
            if isinstance(view, TableView) and view.choice and not view.choice.game.moves:
                self.session.command(commands.Roll())
            return
        try:
            order = parser.parse(line)
            if isinstance(order, Query):
                if view is None:
                    raise Problem("You are not at a table yet.")
                self.answer(order, self._look_up(order, view))
                return
        except Problem as problem:
            self.show(Failed(problem))
            return
        if isinstance(order, commands.Quit):
            self._done.set()
        else:
            self.session.command(
                replace(order, roll=roll) if isinstance(order, commands.Pick) else order
            )

    def _on_event(self, event: Event) -> None:
        self.show(event)
        if isinstance(event, Over) and not self.takes_input:
            self._done.set()

    def _look_up(self, query: Query, view: View) -> list[str]:
        match query:
            case Query.BOARD if isinstance(view, LobbyView):
                return reports.lobby_lines(view)
            case Query.BOARD if isinstance(view, TableView):
                asked = reports.question(view.choice, view.countdown) if view.choice else []
                return self.position(view) + asked
            case Query.HINT:
                return hints.lines(view)
            case Query.WHO:
                return reports.who(view, self.session.look().routes())
            case Query.HISTORY:
                return self._history()
            case Query.INVITE:
                return self._invite()
            case Query.RULES:
                return rulebook.teach(view.settings)
            case Query.SET:
                return rule_list.of_table(view.settings)
        return [f"{form:<22}{meaning}" for form, meaning in parser.usage().values()]

    def _invite(self) -> list[str]:
        invitation = self.session.look().invitation
        if invitation is None:
            raise Problem("This game is at one keyboard. To invite friends, use: p2pludo host")
        listening = invitation()
        lines, line = invite.lines(listening), invite.best_line(listening)
        if line and self.copy(line):
            lines += [
                "",
                _("The first join line is on your clipboard, if your terminal allows it."),
            ]
        return lines

    def _history(self) -> list[str]:
        ledger = self.session.look().ledger
        events = (
            (event for entry in ledger.entries[-HISTORY:] for event in entry.events)
            if ledger
            else ()
        )
        lines = deque(filter(None, map(wording.sentence, events)), maxlen=HISTORY)
        return list(lines) or [_("Nothing has happened yet.")]
