"""What `join` and `watch` share: finding the table and its code from a guest's invitation."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from p2pludo.cli import terminal
from p2pludo.cli.errors import as_usage
from p2pludo.cli.game import asking, names, preparing, relays
from p2pludo.cli.game.running import PeerSetup
from p2pludo.cli.options import JoinOptions
from p2pludo.net.access import TableAccess
from p2pludo.net.address import Address
from p2pludo.net.invitation import join_line
from p2pludo.net.link.handshake import WrongCode
from p2pludo.net.relays.doors import Door
from p2pludo.store import keys
from p2pludo.store.games import bookmarks
from p2pludo.ui.screens import output
from p2pludo.ui.text.language import explain

Way = Address | Door


def visit(options: JoinOptions, enter: Callable[[Way, TableAccess], None]) -> None:
    """Find the table, and call `enter` with each likely spelling of the code until one works."""
    invitation = options.invitation
    if invitation is None:
        if (nearby := asking.table_nearby(options)) is None:
            return
        invitation = str(nearby)
    way, access = _table_at(invitation, options)
    code = access.code or (
        asking.code_at(way, options) if isinstance(way, Address) else asking.ask_code(options)
    )
    relays.check_code(access.relays, code)
    while True:
        readings = join_line.readings(code) if code else [None]
        try:
            asking.first_accepted(readings, lambda one: enter(way, replace(access, code=one)))
        except WrongCode as refusal:
            if access.code is not None or not terminal.is_there():
                raise
            output.write_aside(explain(refusal))
        else:
            return
        code = asking.ask_code(options)


def as_player(options: JoinOptions, held: ExitStack, way: Way, access: TableAccess) -> PeerSetup:
    """The setup for taking a seat. The player's name is reserved there until `held` closes."""
    people = names.claim(held, options.names, access.code)
    identity = keys.identity_of(people[0])
    access = replace(access, doors=bookmarks.known_doors(access.table_door, identity.key.hex()))
    return PeerSetup(identity, people, way, access, numbered=not options.names)


def _table_at(invitation: str, options: JoinOptions) -> tuple[Way, TableAccess]:
    with as_usage():
        table, pasted, named = join_line.read(invitation)
    code, is_direct = preparing.given_code(options, pasted), isinstance(table, Address)
    access = TableAccess(code, relays=relays.chosen(options.network, named, needed=not is_direct))
    if isinstance(table, Address):
        return table, access
    return Door.of_table(table.door), replace(access, table_door=table.door)
