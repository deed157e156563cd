"""Picks the screen that the flags and the terminal call for, and the event loop that it needs.

The screens that need prompt-toolkit are imported only for a terminal, which spares a script 7 MB.
"""

import sys
from collections.abc import Awaitable, Callable
from functools import partial

import trio

from p2pludo.cli import terminal
from p2pludo.cli.display import Display
from p2pludo.session.session import Session
from p2pludo.store import settings
from p2pludo.ui.screens import output
from p2pludo.ui.screens.jsonlines import JsonLines
from p2pludo.ui.screens.plain import Plain, Spoken
from p2pludo.ui.screens.screen import Screen
from p2pludo.ui.text.language import _

if sys.platform != "win32":
    import fcntl
    import select
    import termios

ScreenFactory = Callable[[Session], Screen]
Main = Callable[[ScreenFactory], Awaitable[None]]


def with_settings(shown: Display) -> Display:
    """Fill in from the settings file what the flags have left open."""
    saved = settings.load()
    usual = {name: getattr(saved, name) for name in ("screen_reader", "pace", "manual_roll")}
    return shown._replace(**{name: usual[name] for name in usual if getattr(shown, name) is None})


def pace_of(shown: Display) -> float:
    return settings.USUAL_PACE if shown.pace is None else shown.pace


def is_full(shown: Display) -> bool:
    """Whether to use the full screen. Warns if it was asked for and cannot be shown."""
    wanted = shown.ui == "full" or (shown.ui is None and not shown.screen_reader)
    if shown.ui == "full" and not terminal.is_capable():
        note = _("The full screen needs a capable terminal, so this goes line by line.")
        output.write_aside(f"p2pludo: {note}")
    return wanted and terminal.is_capable()


def run(shown: Display, main: Main, takes_input: bool) -> None:
    """Pick a screen, and run `main` with its factory on the event loop that it needs."""
    bell = settings.load().bell
    if is_full(shown):
        from p2pludo.ui.screens.full.game import FullScreen

        run_in_terminal(partial(_attend, main, partial(FullScreen, bell=bell)))
    elif takes_input and terminal.is_capable() and not (shown.is_json or shown.screen_reader):
        from p2pludo.ui.screens.repl import Repl

        run_in_terminal(partial(_attend, main, partial(Repl, bell=bell)))
    else:
        screen = JsonLines if shown.is_json else Spoken if shown.screen_reader else Plain
        with terminal.interrupted_by_signals():
            trio.run(main, screen, restrict_keyboard_interrupt_to_checkpoints=True)


def run_in_terminal(main: Callable[[], Awaitable[None]]) -> None:
    from p2pludo.ui.screens import bridge

    with terminal.interrupted_by_signals():
        bridge.run(main)


async def _attend(main: Main, screen: ScreenFactory) -> None:
    async def leave_on_ctrl_d() -> None:
        if await ends_before_prompt():
            nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(leave_on_ctrl_d)
        await main(screen)
        nursery.cancel_scope.cancel()


async def ends_before_prompt() -> bool:
    """Whether the first key is a Ctrl-D that comes while no prompt reads yet, as when connecting.

    This consumes no input: a terminal that is readable but holds no bytes has been sent Ctrl-D.
    """
    if sys.platform == "win32":
        return False
    await trio.lowlevel.wait_readable(sys.stdin)
    try:
        # A prompt may have taken the key before this task woke, which leaves no bytes either.
        still_readable, _, _ = select.select([sys.stdin], [], [], 0)
        by_lines = termios.tcgetattr(sys.stdin)[3] & termios.ICANON
        has_bytes = any(fcntl.ioctl(sys.stdin, termios.FIONREAD, bytes(4)))
        return bool(still_readable and by_lines and not has_bytes)
    except (termios.error, OSError):  # the terminal has hung up
        return False
