"""How long the full screen takes to redraw, and what it costs while it waits for a choice."""

import io
import os
import statistics
import tempfile
import time
from pathlib import Path

from prompt_toolkit.application import Application, create_app_session
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.output.vt100 import Vt100_Output

from p2pludo.ui.screens import bridge
from p2pludo.ui.screens.full.app import TerminalApp
from p2pludo.ui.screens.full.scene import Scene
from p2pludo.ui.screens.playback import Playback
from tests.terminal.emulator import Terminal
from tests.ui.games import played

REDRAWS = 200
WAIT = 20  # seconds


def redraws(bots: int, columns: int, rows: int) -> list[float]:
    """The processor time of each, from taking the scene to the last byte, going back in a log."""
    playback, seconds = Playback(played(bots)), []
    playback.go_to(playback.last)

    def begin(app: Application[None]) -> None:
        seconds.append(-time.thread_time())
        playback.by_step(-1)

    def end(app: Application[None]) -> None:
        seconds[-1] += time.thread_time()
        if len(seconds) == REDRAWS:
            app.exit()
        app.invalidate()

    async def show() -> None:
        terminal = TerminalApp(
            lambda: Scene(playback.view, playback.ledger), Buffer(), KeyBindings()
        )
        terminal.app.before_render += begin
        terminal.app.after_render += end
        await terminal.run()

    output = Vt100_Output(io.StringIO(), lambda: Size(rows, columns), enable_cpr=False)
    with create_pipe_input() as keys, create_app_session(keys, output):
        bridge.run(show)
    return seconds[:REDRAWS]


def waiting(*command: str) -> float:
    """The part of a core that the real program takes, as Linux counts it."""
    with tempfile.TemporaryDirectory() as home:
        terminal = Terminal(*command, "--pace", "0", P2PLUDO_HOME=home)
        if command[0] == "host":
            terminal.see("At the table")
            terminal.enter("ready")
        terminal.next_choice()
        used, began = _processor_time(terminal.child.pid), time.monotonic()
        terminal.until(lambda: time.monotonic() > began + WAIT)
        share = (_processor_time(terminal.child.pid) - used) / (time.monotonic() - began)
        terminal.close()
    return share


def _processor_time(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    for bots, columns, rows in (3, 80, 24), (5, 80, 24), (5, 160, 50):
        seconds = redraws(bots, columns, rows)
        median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=100)[-1]
        print(
            f"redraw, {bots + 1} players, {columns}x{rows}: "
            f"median {median * 1000:.1f} ms, 99th percentile {slow * 1000:.1f} ms"
        )
    print(f"waiting for a choice, no timer: {waiting('play'):.2%} of a core")
    table = ("host", "--bots", "3", "--bind", "127.0.0.1", "--port", "0")
    print(f"waiting for a choice, hosting, with the countdown: {waiting(*table):.2%} of a core")


if __name__ == "__main__":
    main()
