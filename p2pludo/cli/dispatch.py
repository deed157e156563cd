"""Runs a command, importing only what it needs, and reports what goes wrong in one line."""

import sys
from argparse import Namespace
from contextlib import suppress
from importlib import import_module

from p2pludo.cli import arguments, defaults, loading, terminal

GAMES = ("play", "host", "join", "watch", "resume")


def run(args: Namespace) -> int:
    try:
        defaults.apply(args)
        status = _run_command(args) if args.command else _offer_menu(args)
        sys.stdout.flush()  # or else a full disk shows only when Python exits
    except KeyboardInterrupt:
        raise
    except (Exception, BaseExceptionGroup) as error:  # noqa: BLE001
        from p2pludo.cli import failures

        if (status := failures.report(error)) == 130:
            raise KeyboardInterrupt from None
    return status


def _offer_menu(args: Namespace) -> int:
    """Show the menu until a game has been played or the person leaves."""
    if not terminal.is_there():
        with suppress(SystemExit):
            arguments.read(["--help"])
        return 2
    from p2pludo.cli import menu

    terminal.put_in_order()
    while chosen := menu.next_command(args):
        if run(chosen) == 0 and chosen.command in GAMES:
            break
        defaults.apply(args)  # the command may have changed the language
    return 0


def _run_command(args: Namespace) -> int:
    with loading.uncollected():
        module = import_module(f"p2pludo.cli.{'game' if args.command in GAMES else args.command}")
    status: int = module.run(args)
    return status
