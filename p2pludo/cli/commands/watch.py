"""`p2pludo watch`: look on at a table, and take a seat if the person asks for one."""

from contextlib import ExitStack
from functools import partial

from p2pludo.cli.game import guests, names, preparing, running
from p2pludo.cli.game.running import PeerSetup
from p2pludo.cli.options import WatchOptions
from p2pludo.net.access import TableAccess
from p2pludo.store import keys


def run(options: WatchOptions) -> int:
    with preparing.prepared(options):
        guests.visit(options, partial(_watch, options))
    return 0


def _watch(options: WatchOptions, way: guests.Way, access: TableAccess) -> None:
    (name,) = options.names or (names.default(),)
    spectator = PeerSetup(keys.temporary_identity(), (), way, access, spectator_name=name)
    if comeback := running.run(options, spectator):
        with ExitStack() as held:
            player = guests.as_player(options, held, comeback.way, access)
            running.run(options, player._replace(numbered=True, comeback=comeback))
