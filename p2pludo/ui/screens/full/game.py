"""A game on the full screen: events and keys become scenes, and typed lines become commands."""

import math
import time
from dataclasses import replace
from functools import partial

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from p2pludo.net.invitation.listening import Listening
from p2pludo.net.relays.news import RelayBack, RelayLost
from p2pludo.protocol import events
from p2pludo.protocol.events import Event
from p2pludo.protocol.views import TableView, View, choice_in
from p2pludo.rules import Move
from p2pludo.session.session import PhoneLink, Session
from p2pludo.ui.input import offers, parser, prompt, typed
from p2pludo.ui.input.parser import Nudge, Query
from p2pludo.ui.input.prompt import ChoiceStamp, Completions, quick_pasting
from p2pludo.ui.reports import overview, story, winning
from p2pludo.ui.screens import output
from p2pludo.ui.screens.full import guide
from p2pludo.ui.screens.full.app import TerminalApp
from p2pludo.ui.screens.full.picture import scale_for
from p2pludo.ui.screens.full.remarks import Remarks
from p2pludo.ui.screens.full.scene import MoveAnimation, Scene, Sheet
from p2pludo.ui.screens.screen import Screen
from p2pludo.ui.screens.turn_alert import TurnAlert
from p2pludo.ui.text import hold_ups, invite, spoken, terms, wording
from p2pludo.ui.text.language import _, explain
from p2pludo.ui.text.listener import Listener

# An error or a note replaces the status for a glance, plus the time that it takes to read.
_GLANCE = 2.0  # seconds
_READING_SPEED = 15  # characters in a second

_DOUBLE_CLICK = 0.5  # seconds; the next choice can be on the screen sooner than that


class FullScreen(Screen):
    def __init__(self, session: Session, bell: bool) -> None:
        super().__init__(session)
        self._invitation: tuple[str, ...] = ()
        self._outage: RelayLost | None = None  # while no relay works
        self._remarks = Remarks()
        self._sheet: Sheet | None = None
        self._phone_link: PhoneLink | None = None  # while its QR code is shown
        self._error: str | None = None
        self._note: str | None = None
        self._shown_until = 0.0  # when the error or the note leaves the status line
        self._played_by_click = -math.inf  # when a click last played a move
        self._is_closed = False
        self._animation: MoveAnimation | None = None
        self._buffer = Buffer(
            completer=Completions(self.view),
            complete_while_typing=True,
            multiline=False,
            read_only=not self.takes_input,
            accept_handler=self._accept,
            on_text_insert=lambda buffer: self._clear_status(),
        )
        self._stamp = ChoiceStamp(self._buffer, self.view)
        self._terminal = TerminalApp(self._scene, self._buffer, self._keys(), self._click)
        self._alert = TurnAlert(self._terminal.app.output, bell)
        self._terminal.app.after_render += lambda app: self._alert.follow(self.view())

    def show(self, event: Event) -> None:
        if isinstance(event, RelayLost) and event.was_last:
            self._outage = event  # unlike a remark, an outage stays in view until it ends
        else:
            self._remarks.hear(event, Listener.at(self.view()))
        match event:
            case RelayBack():
                self._outage = None
            case Listening():
                self._invitation = tuple(invite.lines(event))
                if not self._terminal.app.is_running:  # so that it is in the scrollback as well
                    output.write(self._invitation)
            case PhoneLink():
                self._phone_link, self._sheet = event, None
            case events.Failed():
                self._error, self._note = wording.sentence(event), None
                self._shown_until = _read_by(self._error or "")
            case events.Moved(move=move) if isinstance(view := self.view(), TableView):
                self._animation = MoveAnimation.begin(move, view.hold)
            case events.Choice():
                self._animation = self._animation if not event.game.moves else None
                self._clear_status()
            case events.Over() if self._is_closed:  # the bots have played it out
                self._print_result()
            case events.Started() | events.Over() | events.Confirm() | events.Asked():
                self._sheet = self._phone_link = None
                self._clear_status()
            case events.Rolled() | events.Undone() if self._sheet and self._sheet.beside_board:
                self._sheet = None  # the hint was for an earlier roll
            case events.Waiting() | events.Paused() | events.Declined() | events.Seated():
                self._clear_status()
        self._terminal.refresh()

    def answer(self, query: Query, lines: list[str]) -> None:
        if query == Query.PACE:
            self.tell(lines[0])
            return
        if self._is_closed:  # a page or a summary that was still being made
            output.write(lines)
            return
        self._note = None
        if query == Query.HELP:
            lines = [*lines, "", *guide.lines()]
        elif query == Query.HISTORY and (said := self._remarks.all()):
            lines = [*lines, "", *said]
        view = self.view()
        is_playing = isinstance(view, TableView) and not view.finished
        # These answers take seconds, in which a rematch may have begun.
        is_late = query in (Query.PAGE, Query.SUMMARY, Query.ANALYZE) and is_playing
        if query != Query.BOARD or not self._board_fits():
            self._sheet = Sheet(tuple(lines), beside_board=query == Query.HINT or is_late)
        self._terminal.refresh()

    def tell(self, text: str) -> None:
        self._error, self._note = None, None if self.asking else text
        self._shown_until = _read_by(text)

    def await_answers(self) -> None:
        self._remarks.forget_answers()  # the wait itself is shown by `motions.reminders`

    def listener(self) -> Listener:
        return Listener.at(self.view(), self._board_fits())

    def position(self, view: TableView) -> list[str]:
        """The position in sentences, which `answer` shows only if the board does not fit."""
        return spoken.position(view)

    def copy(self, text: str) -> bool:
        prompt.copy_to_clipboard(self._terminal.app.output, text)
        return True

    async def attend(self) -> None:
        await self.read()

    async def read(self) -> None:
        try:
            await self._terminal.run()
        finally:
            self._alert.release()
            self._is_closed = True
            self._print_result()

    def _print_result(self) -> None:
        now = self.session.look()
        if now.ledger and isinstance(now.view, TableView) and now.view.finished:
            output.write(overview.result(now.ledger, now.log, now.view.me, self.left_to_auto))
            output.write(story.exports(now.ledger))

    def _board_fits(self) -> bool:
        size, view = self._terminal.app.output.get_size(), self.view()
        if not isinstance(view, TableView):
            return True
        return scale_for(view.state.game.board, size.columns, size.rows) is not None

    def _scene(self) -> Scene:
        now = self.session.look()
        view = now.view
        if isinstance(view, TableView) and view.countdown:
            view = replace(view, countdown=math.ceil(view.countdown))
        is_fresh = time.monotonic() < self._shown_until
        return Scene(
            view,
            now.ledger,
            self._invitation,
            self._warnings(view) if isinstance(view, events.LobbyView) else (),
            self._talk(view, now.auto),
            self._sheet,
            self._preview(),
            self._animation.hop if self._animation else None,
            _refusal(self._buffer.text) or (self._error if is_fresh else None),
            self._caption(view) if isinstance(view, TableView) else None,
            self._offers(),
            self.asking.question if self.asking else self._note if is_fresh else None,
            now.winners,
            now.autoplay,
            self.left_to_auto,
            self._phone_link,
        )

    def _talk(self, view: View | None, auto: str | None) -> tuple[str, ...]:
        if not isinstance(view, TableView):
            return self._remarks.all()
        standing = hold_ups.reminders(view, auto) if self.takes_input else ()
        skip = [winning.offer_to_skip(view)] if view.can_skip and view.choice else []
        return (*self._remarks.fresh(), *standing, *skip)

    def _warnings(self, view: events.LobbyView) -> tuple[str, ...]:
        outage = self._outage and wording.sentence(self._outage)
        return (*([outage] if outage else []), *overview.lobby_warnings(view))

    def _caption(self, view: TableView) -> str | None:
        """The status while no relay works. The usual advice, to take over, would split the game."""
        if self._outage and view.waiting and not view.question:
            return _("No relay works. The game goes on by itself when one is back.")
        return None

    def _offers(self) -> tuple[str, ...]:
        if not self.takes_input:
            return _("A bot plays for you."), _("Ctrl-D: leave")
        choice, keys = self._choice(), []
        if choice and choice.game.moves:
            count = len(choice.game.moves)
            keys = [_("{numbers} or Tab, then Enter", numbers=f"1-{count}" if count > 1 else 1)]
        elif choice:
            keys = [_("Enter: roll")]
        words = terms.commands() | {"pace": _("+ -: speed")}
        return (*keys, *(words[word] for word in offers.words(self.view())))

    def _choice(self) -> events.Choice | None:
        return choice_in(self.view())

    def _moves(self) -> dict[str, Move]:
        """The moves that can be chosen now, by the number that is typed for each."""
        choice = self._choice()
        return {str(n): move for n, move in enumerate(choice.game.moves, 1)} if choice else {}

    def _preview(self) -> Move | None:
        choice = self._choice()
        if choice is None or self._stamp.roll != choice.number:
            return None
        first, _space, rest = self._buffer.text.strip().partition(" ")
        number = rest if parser.command_word(first) == "move" else self._buffer.text
        return self._moves().get(number.strip())

    def _click(self, choice: events.Choice, numbers: set[int]) -> None:
        """Play the clicked move. For a piece with two moves, preview the first instead."""
        if time.monotonic() < self._played_by_click + _DOUBLE_CLICK:
            return
        if len(numbers) > 1:
            self._buffer.text = str(min(numbers))
            return
        if self._buffer.text.isdecimal():  # a line of chat that is half typed stays
            self._buffer.text = ""
        self._played_by_click = time.monotonic()
        self._terminal.later(partial(self.submit, str(*numbers), choice.number))

    def _nudge(self, nudge: Nudge, event: KeyPressEvent) -> None:
        self._terminal.later(partial(self.submit, nudge.value))

    def _select(self, direction: int, event: KeyPressEvent) -> None:
        """Type the number of the next move, or of the one before."""
        numbers, text = list(self._moves()), self._buffer.text
        current = numbers.index(text) if text in numbers else -1 if direction > 0 else 0
        self._buffer.text = ""
        self._buffer.insert_text(numbers[(current + direction) % len(numbers)])
        if self._sheet and not self._sheet.beside_board:
            self._sheet = None

    def _turn_page(self, direction: int, event: KeyPressEvent) -> None:
        if sheet := self._sheet:
            self._sheet = sheet._replace(page=sheet.page + direction)

    def _close(self, event: KeyPressEvent) -> None:
        """Close the open answer, such as `help`, or else the QR code, or else clear the line."""
        if self.takes_input and not (self._sheet or self._phone_link):
            self._buffer.text = ""
        if not self._sheet:
            self._phone_link = None
        self._sheet = self._error = None
        self.stop_asking()

    def _accept(self, buffer: Buffer) -> bool:
        if self.takes_input and (buffer.text or not self._sheet):
            self._terminal.later(partial(self.submit, buffer.text, self._stamp.take()))
        self._sheet = self._error = None
        if not isinstance(self.view(), events.LobbyView):  # a lobby keeps the code for more phones
            self._phone_link = None
        return False  # the text is not kept

    def _clear_status(self) -> None:
        self._error = self._note = None

    def _keys(self) -> KeyBindings:
        keys, buffer = quick_pasting(), self._buffer
        choosing = Condition(
            lambda: bool(self._moves()) and (not buffer.text or buffer.text.isdecimal())
        )
        keys.add("pagedown")(partial(self._turn_page, 1))
        keys.add("pageup")(partial(self._turn_page, -1))
        keys.add("escape")(self._close)
        keys.add("escape", "<any>")(lambda event: None)  # Alt with a key that a shell ignores too
        is_idle = Condition(lambda: self.takes_input and not buffer.text)
        for nudge in Nudge:
            keys.add(nudge.value, filter=is_idle)(partial(self._nudge, nudge))
        for direction, names in (1, ("tab", "right", "down")), (-1, ("s-tab", "left", "up")):
            for name in names:
                keys.add(name, filter=choosing)(partial(self._select, direction))
        return keys


def _refusal(line: str) -> str | None:
    return explain(typed.too_long()) if len(line) > typed.LONGEST else None


def _read_by(text: str) -> float:
    return time.monotonic() + _GLANCE + len(text) / _READING_SPEED
