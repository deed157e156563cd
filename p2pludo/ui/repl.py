"""The line-by-line game in a terminal: events scroll by above a prompt that they do not disturb."""

import math

from prompt_toolkit import PromptSession
from prompt_toolkit.patch_stdout import patch_stdout

from p2pludo.net.peer import Peer
from p2pludo.protocol.clock import TICK
from p2pludo.protocol.views import TableView
from p2pludo.ui import bridge
from p2pludo.ui.attention import Attention
from p2pludo.ui.language import _
from p2pludo.ui.plain import Plain
from p2pludo.ui.prompt import Completions, Stamp
from p2pludo.ui.text import printable


class Repl(Plain):
    def __init__(self, peer: Peer, bell: bool) -> None:
        super().__init__(peer)
        self._bell = bell

    async def read(self) -> None:
        view = self.peer.node.view
        session: PromptSession[str] = PromptSession(
            self._prompt,
            completer=Completions(view),
            complete_while_typing=False,
            refresh_interval=2 * TICK,
        )
        stamp = Stamp(session.default_buffer, view)
        attention = Attention(session.output, self._bell)
        session.app.before_render += lambda app: attention.follow(view())
        try:
            with patch_stdout():
                while True:
                    line = await bridge.wait_for(session.prompt_async(handle_sigint=False))
                    self.submit(line, stamp.take())
        except EOFError:
            return
        finally:
            attention.release()

    def _prompt(self) -> str:
        view = self.peer.node.view()
        if not isinstance(view, TableView) or view.state.actor is None:
            return "> "
        timer = " " + _("({n} s)", n=math.ceil(view.countdown)) if view.countdown else ""
        return printable(f"[{view.state.seat.name}{timer}] > ")
