"""Runs a command, importing only what it needs, and reports what goes wrong in one line."""

import sys
from argparse import Namespace
from contextlib import suppress
from importlib import import_module

from p2pludo.cli import arguments, defaults, terminal
from p2pludo.cli.options import Usage
from p2pludo.rules import Problem
from p2pludo.store.disk import BadPath
from p2pludo.store.settings import BadSettings
from p2pludo.ui.screens import output
from p2pludo.ui.words.language import explain
from p2pludo.ui.words.text import printable

GAMES = ("play", "host", "join", "watch", "resume")


def run(args: Namespace) -> int:
    try:
        defaults.apply(args)
        return _run_alone(args) if args.command else _offer_menu(args)
    except Problem as problem:
        complain(problem)
        return 2 if isinstance(problem, Usage | BadPath | BadSettings) else 1
    except BrokenPipeError:  # the reader has seen enough
        output.give_up()
        return 0


def complain(problem: Problem) -> None:
    print(f"p2pludo: {printable(explain(problem))}", file=sys.stderr)


def _offer_menu(args: Namespace) -> int:
    """It comes back after a replay, and after anything that fails."""
    if not terminal.is_there():
        with suppress(SystemExit):
            arguments.read(["--help"])
        return 2
    from p2pludo.cli import menu

    while chosen := menu.next_command(args):
        if run(chosen) == 0 and chosen.command in GAMES:
            break
        defaults.apply(args)  # the command may have changed the language
    return 0


def _run_alone(args: Namespace) -> int:
    """Run the command. Of the errors of several tasks, raise the first that is meant for people."""
    module = import_module(f"p2pludo.cli.{'game' if args.command in GAMES else args.command}")
    try:
        status: int = module.run(args)
    except BaseExceptionGroup as group:
        first: BaseException | None
        first, unexpected = group.split((Problem, KeyboardInterrupt, BrokenPipeError))
        if unexpected or first is None:
            raise
        while isinstance(first, BaseExceptionGroup):
            first = first.exceptions[0]
        raise first from None
    return status
