"""The line-by-line game in a terminal: events scroll by above a prompt that they do not disturb."""

import math

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.application import get_app_session
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.patch_stdout import patch_stdout

from p2pludo.protocol.events import Event
from p2pludo.protocol.timeouts import TICK
from p2pludo.protocol.views import TableView
from p2pludo.session.session import PhoneLink, Session
from p2pludo.ui.drawing.qr_code import qr_code
from p2pludo.ui.drawing.spans import PLAIN
from p2pludo.ui.input.prompt import (
    ChoiceStamp,
    Completions,
    copy_to_clipboard,
    quick_pasting,
    raw_keyboard,
)
from p2pludo.ui.reports import winning
from p2pludo.ui.screens import bridge
from p2pludo.ui.screens.plain import Plain
from p2pludo.ui.screens.turn_alert import TurnAlert
from p2pludo.ui.text.characters import printable
from p2pludo.ui.text.language import _


class Repl(Plain):
    draws_qr_code = True

    def __init__(self, session: Session, bell: bool) -> None:
        super().__init__(session)
        self._bell = bell

    def show(self, event: Event) -> None:
        if isinstance(event, PhoneLink):
            code = [span for line in qr_code(event.url) for span in (*line, (PLAIN, "\n"))]
            print_formatted_text(FormattedText(code))
        super().show(event)

    def copy(self, text: str) -> bool:
        copy_to_clipboard(get_app_session().output, text)
        return True

    async def read(self) -> None:
        prompt: PromptSession[str] = PromptSession(
            self._prompt,
            completer=Completions(self.view),
            complete_while_typing=False,
            key_bindings=quick_pasting(),
            enable_suspend=True,
            refresh_interval=2 * TICK,
        )
        stamp = ChoiceStamp(prompt.default_buffer, self.view)
        alert = TurnAlert(prompt.output, self._bell)
        prompt.app.before_render += lambda app: alert.follow(self.view())
        try:
            with raw_keyboard(prompt.app), patch_stdout():
                while not self.is_done():
                    typing = prompt.prompt_async(set_exception_handler=False, handle_sigint=False)
                    line = await bridge.wait_for(typing)
                    self.submit(line, stamp.take())
        except EOFError:
            return
        finally:
            alert.release()

    def _prompt(self) -> str:
        view = self.view()
        if not isinstance(view, TableView):
            return "> "
        result = f"{own} " if (own := winning.own_result(view)) else ""
        if view.state.game.over:
            return printable(f"{result}> ")
        timer = " " + _("({n} s)", n=math.ceil(view.countdown)) if view.countdown else ""
        return printable(f"{result}[{view.state.seat.name}{timer}] > ")
