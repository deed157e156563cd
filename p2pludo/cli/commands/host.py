"""`p2pludo host`: open a table for friends."""

from p2pludo.cli.errors import Usage
from p2pludo.cli.game import names, preparing, relays, running
from p2pludo.cli.game.running import PeerSetup
from p2pludo.cli.options import HostOptions
from p2pludo.net.access import TableAccess
from p2pludo.net.invitation import codes, word_invitation
from p2pludo.protocol.wire.charter import MAX_TIMER
from p2pludo.store import keys


def run(options: HostOptions) -> int:
    with preparing.prepared(options) as held:
        access = _new_access(options)
        people = names.claim(held, options.names, access.code)
        identity = keys.identity_of(people[0])
        plan = preparing.first_plan(options.table, identity, people, MAX_TIMER, options.seats)
        running.run(options, PeerSetup(identity, people, plan, access))
    return 0


def _new_access(options: HostOptions) -> TableAccess:
    if options.is_open and options.network.code is not None:
        raise Usage("A table is either --open or has a --code.")
    code = None if options.is_open else preparing.given_code(options) or codes.make_code()
    through = relays.chosen(options.network)
    relays.check_code(through, code)
    door = word_invitation.make_door() if through else None
    return TableAccess(code, relays=through, table_door=door)
