"""What a command settles before a game: the log files, the code, and the lobby's first plan."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from os.path import realpath
from pathlib import Path

from p2pludo import __version__
from p2pludo.cli import terminal
from p2pludo.cli.errors import Usage, as_usage
from p2pludo.cli.options import GameOptions, TableOptions
from p2pludo.problem import Problem
from p2pludo.protocol.lobby import plans
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Plan
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.store import debug_log, disk, places
from p2pludo.store.disk import BadPath
from p2pludo.store.games import logfile

_log = logging.getLogger(__name__)


@contextmanager
def prepared(options: GameOptions) -> Iterator[ExitStack]:
    """Open the debug log, and check what can be checked before anyone waits for this player.

    Yields a stack for the command's locks, which are held until the end of this block.
    """
    with _debug_logged(options), ExitStack() as held:
        terminal.put_in_order()
        if options.phones:
            from p2pludo.net.direct import home_network  # not needed at one keyboard

            with as_usage():
                home_network.hosts(options.network.bind)
        if options.log:
            _check_log(options.log, may_exist=options.command in ("join", "resume"))
        yield held


def given_code(options: GameOptions, pasted: str | None = None) -> str | None:
    if options.network.code == "":
        raise Usage("A code cannot be empty. For a table without one, use: host --open")
    return options.network.code or pasted or os.environ.get("P2PLUDO_CODE") or None


def first_plan(
    table: TableOptions, identity: Identity, people: tuple[str, ...], usual_timer: int, seats: int
) -> Plan:
    """The seats and settings with which `play` or `host` opens its lobby."""
    levels, bots = table.levels, table.bot_count
    if len(levels) not in (1, bots):
        raise Usage(
            "--level names {levels} levels, but --bots is {bots}. Give one level, or one for each.",
            levels=len(levels),
            bots=bots,
        )
    timer = usual_timer if table.timer is None else table.timer
    with as_usage():
        settings = Settings(table.rules, timer, table.auto_move, table.hints)
        for_each_bot = list(levels * bots if len(levels) == 1 else levels)
        return plans.first_plan(identity.key, people, settings, seats, for_each_bot)


def _check_log(path: Path, may_exist: bool) -> None:
    """Refuse a `--log` that is unwritable or holds data. With `may_exist`, it may hold a log."""
    if places.is_reserved(path):
        raise BadPath("p2pludo keeps its own data at {path}. Name another --log.", path=path)
    if disk.is_folder(path) or not os.access(path if disk.exists(path) else path.parent, os.W_OK):
        raise BadPath(
            "Cannot write a log to {path}. Name a file in a folder that you can write to.",
            path=path,
        )
    if not disk.is_file(path):
        return
    returning = may_exist and logfile.read(path).ledger
    if path.stat().st_size and not returning:
        raise BadPath("{path} exists, and will not be overwritten. Name another --log.", path=path)


@contextmanager
def _debug_logged(options: GameOptions) -> Iterator[None]:
    """Open the file of `--debug-log`, and note there how the run begins and ends."""
    path = options.debug_log
    if path is None:
        yield
        return
    if options.log and realpath(options.log) == realpath(path):
        raise Usage("--log and --debug-log need two different files.")
    with debug_log.recording(path):
        # Of the command line only the command is noted, because the rest may hold the code.
        command, python = options.command, sys.version.split()[0]
        _log.info(
            "p2pludo %s %s, on %s with Python %s.", __version__, command, sys.platform, python
        )
        try:
            yield
        except BaseException as error:
            _log.info("The run ends with: %s", _described(error))
            raise
        _log.info("The run ends.")


def _described(error: BaseException) -> str:
    """The error for the debug log, without a problem's values, which may be anything typed."""
    if isinstance(error, BaseExceptionGroup):
        return "; ".join(map(_described, error.exceptions))
    return error.template if isinstance(error, Problem) else type(error).__name__
