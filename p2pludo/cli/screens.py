"""Picks the screen that the flags and the terminal call for, and the event loop that it needs."""

import os
import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable
from functools import partial

import trio

from p2pludo.net.peer import Peer
from p2pludo.ui.console import Console
from p2pludo.ui.jsonlines import JsonLines
from p2pludo.ui.plain import Plain

Screen = Callable[[Peer], Console]

PACE = 1.2


def pace_of(args: Namespace) -> float:
    return PACE if args.pace is None else float(args.pace)


def run(args: Namespace, main: Callable[[Screen], Awaitable[None]]) -> None:
    if args.ui != "json" and _is_terminal():
        from p2pludo.ui import bridge
        from p2pludo.ui.repl import Repl

        bridge.run(partial(main, Repl))
    else:
        screen = JsonLines if args.ui == "json" else Plain
        trio.run(main, screen, restrict_keyboard_interrupt_to_checkpoints=True)


def _is_terminal() -> bool:
    streams = (sys.stdin, sys.stdout)
    return all(s and s.isatty() for s in streams) and os.environ.get("TERM") != "dumb"
