"""`p2pludo join`: take a seat at a friend's table."""

from contextlib import ExitStack
from functools import partial

from p2pludo.cli.game import guests, preparing, running
from p2pludo.cli.options import JoinOptions
from p2pludo.net.access import TableAccess


def run(options: JoinOptions) -> int:
    with preparing.prepared(options):
        guests.visit(options, partial(_play, options))
    return 0


def _play(options: JoinOptions, way: guests.Way, access: TableAccess) -> None:
    with ExitStack() as held:
        running.run(options, guests.as_player(options, held, way, access))
