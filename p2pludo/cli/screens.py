"""Picks the screen that the flags and the terminal call for, and the event loop that it needs."""

from argparse import Namespace
from collections.abc import Awaitable, Callable
from functools import partial

import trio

from p2pludo.cli import loading, terminal
from p2pludo.cli.options import PACE
from p2pludo.session.session import Session
from p2pludo.ui.screens import output
from p2pludo.ui.screens.screen import Screen
from p2pludo.ui.text.language import _

ScreenFactory = Callable[[Session], Screen]
Main = Callable[[ScreenFactory], Awaitable[None]]


def pace_of(args: Namespace) -> float:
    return PACE if args.pace is None else float(args.pace)


def is_attended(args: Namespace) -> bool:
    """Whether a person plays at a terminal, and not a script or a bot."""
    return terminal.is_there() and args.ui != "json" and not args.autoplay


def is_full(args: Namespace) -> bool:
    """Whether to use the full screen. Warns if it was asked for and cannot be shown."""
    wanted = args.ui == "full" or (args.ui is None and not args.screen_reader)
    if args.ui == "full" and not terminal.is_capable():
        note = _("The full screen needs a capable terminal, so this goes line by line.")
        output.write_aside(f"p2pludo: {note}")
    return wanted and terminal.is_capable()


def run(args: Namespace, main: Main) -> None:
    if is_full(args):
        with loading.uncollected():
            from p2pludo.ui.screens.full.game import FullScreen

        run_in_terminal(partial(_attend, main, partial(FullScreen, bell=args.bell)))
    elif args.ui != "json" and terminal.is_capable() and not (args.screen_reader or args.autoplay):
        with loading.uncollected():
            from p2pludo.ui.screens.repl import Repl

        run_in_terminal(partial(_attend, main, partial(Repl, bell=args.bell)))
    else:
        with terminal.interrupted_by_signals():
            trio.run(main, _without_prompt(args), restrict_keyboard_interrupt_to_checkpoints=True)


def _without_prompt(args: Namespace) -> ScreenFactory:
    if args.ui == "json":
        from p2pludo.ui.screens.jsonlines import JsonLines

        return JsonLines
    from p2pludo.ui.screens.plain import Plain, Spoken

    return Spoken if args.screen_reader else Plain


def run_in_terminal(main: Callable[[], Awaitable[None]]) -> None:
    from p2pludo.ui.screens import bridge

    with terminal.interrupted_by_signals():
        bridge.run(main)


async def _attend(main: Main, screen: ScreenFactory) -> None:
    async def leave_on_ctrl_d() -> None:
        if await terminal.ends_before_prompt():
            nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(leave_on_ctrl_d)
        await main(screen)
        nursery.cancel_scope.cancel()
