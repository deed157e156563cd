"""Runs a command or the menu, and reports what goes wrong in one line."""

import gc
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from types import ModuleType

from p2pludo.cli import arguments, display, errors, options, terminal
from p2pludo.cli.display import Display
from p2pludo.cli.options import GameOptions, Options
from p2pludo.store import settings


def run(flags: Namespace) -> int:
    def start() -> int:
        shown = Display.of(flags)
        _set_up(shown)
        return _run_command(options.read(flags, shown)) if flags.command else _offer_menu(shown)

    return _with_errors_reported(start)


def _with_errors_reported(work: Callable[[], int]) -> int:
    try:
        status = work()
        sys.stdout.flush()  # or else a full disk shows only when Python exits
    except KeyboardInterrupt:
        raise
    except (Exception, BaseExceptionGroup) as error:  # noqa: BLE001
        if (status := errors.report(error)) == 130:
            raise KeyboardInterrupt from None
    return status


def _set_up(shown: Display) -> None:
    display.set_up(shown)  # so that a mistake in the settings file is told in the right language
    saved = settings.load()
    display.set_up(shown, saved.language, saved.ascii)


def _run_command(chosen: Options) -> int:
    status: int = _module_of(chosen.command).run(chosen)
    return status


@cache
def _module_of(command: str) -> ModuleType:
    """Import the module of this command alone, so that `verify`, say, need not load the screens.

    The imported objects live until exit, so the garbage collector is kept away from them. That
    shortens the wait for the first board by a sixth.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        return import_module(f"p2pludo.cli.commands.{command}")
    finally:
        gc.freeze()
        if was_on:
            gc.enable()


def _offer_menu(shown: Display) -> int:
    """Show the menu until a game has been played or the person leaves."""
    if not terminal.is_there():
        with suppress(SystemExit):
            arguments.read(["--help"])
        return 2
    from p2pludo.cli.menu import main_menu, setup_menu  # no command needs these

    terminal.put_in_order()
    while chosen := main_menu.ask(setup := setup_menu.SetupMenu(shown)):
        status = _with_errors_reported(partial(_run_command, chosen))
        if status == 0 and isinstance(chosen, GameOptions):
            break
        _set_up(shown := setup.display)  # a resumed game may have changed the language
    return 0
