"""How long the full screen takes to redraw, and what it costs while it waits for a choice."""

import io
import statistics
import tempfile
import time
from collections.abc import Iterator

from prompt_toolkit.application import Application, create_app_session
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.output.vt100 import Vt100_Output

from benchmarks.report import Figure, under
from benchmarks.usage import usage
from p2pludo.ui.screens import bridge
from p2pludo.ui.screens.full.app import TerminalApp
from p2pludo.ui.screens.full.scene import Scene
from p2pludo.ui.screens.playback import Playback
from tests.processes import LOCAL
from tests.terminal.emulator import Terminal
from tests.ui.games import played

REDRAWS = 500
WAIT = 3  # seconds


def redraws(columns: int, rows: int) -> list[float]:
    """Milliseconds of processor time for each, from the scene to the last byte, in a replay."""
    playback, seconds = Playback(played(bots=5)), []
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
        terminal.app.min_redraw_interval = None  # the pauses would be most of the run
        terminal.app.before_render += begin
        terminal.app.after_render += end
        await terminal.run()

    output = Vt100_Output(io.StringIO(), lambda: Size(rows, columns), enable_cpr=False)
    with create_pipe_input() as keys, create_app_session(keys, output):
        bridge.run(show)
    return [1000 * taken for taken in seconds[:REDRAWS]]


def waiting(*command: str) -> float:
    """The percent of a core that the real program takes while it waits."""
    with tempfile.TemporaryDirectory() as home:
        terminal = Terminal(*command, "--pace", "0", P2PLUDO_HOME=home)
        if command[0] == "host":
            terminal.see("At the table")
            terminal.enter("ready")
        terminal.next_choice()
        share = _percent_of_a_core(terminal)
        terminal.close()
    return share


def _percent_of_a_core(terminal: Terminal) -> float:
    used, began = usage(terminal.child.pid).cpu, time.monotonic()
    terminal.until(lambda: time.monotonic() > began + WAIT)
    return 100 * (usage(terminal.child.pid).cpu - used) / (time.monotonic() - began)


def figures() -> Iterator[Figure]:
    times = redraws(160, 50)
    yield Figure("A redraw at 160x50", times, "ms")
    yield Figure("The 99th percentile", statistics.quantiles(times, n=100)[-1:], "ms", under(16))
    yield Figure("Waiting for a choice", [waiting("play")], "% of a core")
    yield Figure("With a countdown", [waiting("host", "--bots", "3", *LOCAL)], "% of a core")
