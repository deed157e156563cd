"""`--ui plain`: the game line by line."""

from p2pludo.net.invitation import Listening
from p2pludo.protocol.events import Choice, Event, LobbyView, Over, Started
from p2pludo.protocol.views import TableView
from p2pludo.ui.input import stdin
from p2pludo.ui.input.parser import Query
from p2pludo.ui.pages import reports
from p2pludo.ui.screens import output
from p2pludo.ui.screens.screen import Screen
from p2pludo.ui.words import invite, rulebook, spoken, wording
from p2pludo.ui.words.language import _


class Plain(Screen):
    def show(self, event: Event) -> None:
        output.write(self._lines(event))

    def answer(self, query: Query, lines: list[str]) -> None:
        output.write(lines)

    async def read(self) -> None:
        await stdin.feed(self.submit)

    def _lines(self, event: Event) -> list[str]:
        match event:
            case Listening():
                return invite.lines(event)
            case LobbyView():
                return ["", *reports.lobby_lines(event)]
            case Started(charter=charter):
                rules = rulebook.title(charter.settings.rules)
                return [
                    *self._board(),
                    _("The game is on ({rules}). Type help for the commands.", rules=rules),
                ]
            case Choice():
                view = self.view()
                countdown = view.countdown if isinstance(view, TableView) else None
                return [
                    *(self._board() if event.game.moves else []),
                    *reports.question(event, countdown),
                ]
            case Over() if ledger := (now := self.session.look()).ledger:
                more = [_("Type rematch or quit.")] if self.takes_input else []
                return [*self._board(), *reports.result(ledger, now.log), *more]
        return list(filter(None, [wording.sentence(event)]))

    def _board(self) -> list[str]:
        view = self.view()
        return ["", *self.position(view), ""] if isinstance(view, TableView) else []


class Spoken(Plain):
    """For a screen reader: no drawing, and no prompt that redraws itself."""

    def position(self, view: TableView) -> list[str]:
        return spoken.position(view)
