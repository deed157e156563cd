"""The line-by-line game in a terminal: events scroll by above a prompt that they do not disturb."""

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.patch_stdout import patch_stdout

from p2pludo.protocol.views import TableView
from p2pludo.ui import bridge, parser
from p2pludo.ui.language import _
from p2pludo.ui.plain import Plain
from p2pludo.ui.text import harmless


class Repl(Plain):
    async def read(self) -> None:
        session: PromptSession[str] = PromptSession(
            self._prompt,
            completer=WordCompleter(list(parser.WORDS), sentence=True),
            refresh_interval=0.5,
        )
        with patch_stdout():
            while True:
                try:
                    line = await bridge.wait_for(session.prompt_async(handle_sigint=False))
                except EOFError:
                    return
                self.submit(line)

    def _prompt(self) -> str:
        view = self.peer.node.view()
        if not isinstance(view, TableView) or view.state.actor is None:
            return "> "
        timer = " " + _("({n} s)", n=round(view.countdown)) if view.countdown else ""
        return harmless(f"[{view.state.seat.name}{timer}] > ")
