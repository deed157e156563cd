"""`--ui plain`: the game line by line."""

from functools import partial

from p2pludo.net.invitation.listening import Listening
from p2pludo.protocol.events import Away, Choice, Event, Home, LobbyView, Over, Started
from p2pludo.protocol.views import TableView
from p2pludo.session.session import PhoneLink
from p2pludo.ui.input import stdin
from p2pludo.ui.input.parser import Query
from p2pludo.ui.reports import overview, story, winning
from p2pludo.ui.screens import output
from p2pludo.ui.screens.screen import Screen
from p2pludo.ui.text import hold_ups, invite, rulebook, spoken, wording
from p2pludo.ui.text.field_numbers import FieldNumbers
from p2pludo.ui.text.language import _
from p2pludo.ui.text.listener import Listener


class Plain(Screen):
    draws_qr_code = False  # only a subclass that has a terminal can draw the code for phones
    _offered_skip = False

    def show(self, event: Event) -> None:
        output.write([*self._lines(event), *self._offers(event)])

    def answer(self, query: Query, lines: list[str]) -> None:
        output.write(lines)

    def tell(self, text: str) -> None:
        output.write([text])

    async def read(self) -> None:
        await stdin.feed(self.submit, self.is_done)

    def before_choice(self, choice: Choice) -> list[str]:
        return self._board()

    def _lines(self, event: Event) -> list[str]:
        view = self.view()
        match event:
            case Listening():
                return invite.lines(event)
            case PhoneLink():
                return [*invite.for_phones(event, self.draws_qr_code), event.url, *event.others]
            case LobbyView():
                return ["", *overview.lobby_lines(event)]
            case Started(charter=charter):
                rules = rulebook.title(charter.settings.rules)
                return [
                    *self._board(),
                    _("The game is on ({rules}). Type help for the commands.", rules=rules),
                    *(story.practice(view.state) if isinstance(view, TableView) else []),
                ]
            case Choice():
                return [
                    *(self.before_choice(event) if event.game.moves else []),
                    *self.question(event),
                ]
            case Over() if isinstance(view, TableView):
                return self._ending(view)
        return list(filter(None, [wording.sentence(event, self.listener())]))

    def _offers(self, event: Event) -> list[str]:
        """Lines to add after an event, each once: one's own result, or an offer to skip or wait."""
        view = self.view()
        if not isinstance(view, TableView) or not self.takes_input:
            return []
        is_new, self._offered_skip = view.can_skip and not self._offered_skip, view.can_skip
        is_own = isinstance(event, Home) and event.place == winning.own_place(view)
        if view.can_skip and (is_new or is_own):
            return [winning.offer_to_skip(view)]
        if is_own and not view.state.game.over:
            return [winning.own_result(view) or ""]
        return hold_ups.reminder_to_wait(view) if isinstance(event, Away) else []

    def _ending(self, view: TableView) -> list[str]:
        now = self.session.look()
        assert now.ledger
        is_prompting = self.takes_input and not self.is_done()
        return [
            *self._board(),
            *overview.result(now.ledger, now.log, view.me, self.left_to_auto),
            *filter(None, [winning.own_result(view)]),
            *(winning.score(view, now.winners) if len(now.winners) > 1 else []),
            *(
                [*story.offers(), overview.after_the_game(view)]
                if is_prompting
                else story.exports(now.ledger)
            ),
        ]

    def _board(self) -> list[str]:
        view = self.view()
        return ["", *self.position(view), ""] if isinstance(view, TableView) else []


class Spoken(Plain):
    """For a screen reader: no drawing, and no prompt that redraws itself."""

    def position(self, view: TableView) -> list[str]:
        return spoken.position(view)

    def listener(self) -> Listener:
        return Listener.at(self.view(), sees_board=False)

    def before_choice(self, choice: Choice) -> list[str]:
        return spoken.dangers(choice.game, self._numbers())

    def question(self, choice: Choice) -> list[str]:
        option = partial(spoken.option, numbers=self._numbers())
        return overview.question(choice, self._countdown(), option)

    def _numbers(self) -> FieldNumbers:
        moves = self.listener().moves
        assert isinstance(moves, FieldNumbers)
        return moves
