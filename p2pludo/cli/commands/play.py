"""`p2pludo play`: a game at one keyboard, from the opening or for practice from any position."""

from p2pludo.cli.errors import as_usage
from p2pludo.cli.game import names, practice, preparing, running
from p2pludo.cli.game.running import PeerSetup
from p2pludo.cli.options import PlayOptions, TableOptions
from p2pludo.protocol.log.state import State
from p2pludo.rules import sides
from p2pludo.store import keys


def run(options: PlayOptions, origin: State | None = None) -> int:
    """Play a game. `replay` gives an `origin`: a position to practise from, as with `--from`."""
    with preparing.prepared(options):
        people, table = options.names or (names.default(),), options.table
        if options.origin is not None:
            origin = practice.position_in(options.origin, options.step)
        if start := origin or options.position:
            identity = keys.identity_of(people[0])
            with as_usage():
                plan = practice.plan(start, table, identity.key, people)
        else:
            can_phones_join = options.phones and not options.autoplay
            table = table if can_phones_join else _with_bots(table, len(people))
            identity = keys.identity_of(people[0])
            plan = preparing.first_plan(table, identity, people, usual_timer=0, seats=0)
        running.run(options, PeerSetup(identity, people, plan))
    return 0


def _with_bots(table: TableOptions, people: int) -> TableOptions:
    """Add the usual bots, if none were named. Raises if the rules do not allow so many players."""
    with as_usage():
        if table.bots is None and len(table.levels) == 1:
            table = table._replace(bots=sides.usual_bots(table.rules, people))
        if problem := sides.objection(table.rules, people + table.bot_count):
            raise problem
    return table
