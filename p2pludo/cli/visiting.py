"""`join` and `watch`: from what a guest was sent to a place at the table."""

from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace

from p2pludo.cli import names, relays, seeking, sitting, terminal
from p2pludo.cli.options import as_usage, given_code
from p2pludo.cli.sitting import Sitting
from p2pludo.net.access import TableAccess
from p2pludo.net.address import Address
from p2pludo.net.invitation import join_line
from p2pludo.net.link.handshake import WrongCode
from p2pludo.net.relays.doors import Door
from p2pludo.store import keys
from p2pludo.store.games import bookmarks
from p2pludo.ui.screens import output
from p2pludo.ui.text.language import explain


def run(args: Namespace) -> None:
    if args.address is None:
        if (nearby := seeking.table_nearby(args)) is None:
            return
        args.address = str(nearby)
    names.typed(args)  # a mistake in them is better found before the code is asked for
    way, access = _table_at(args)
    is_given = access.code is not None
    code = access.code or (
        seeking.code_at(way, args) if isinstance(way, Address) else seeking.ask_code(args)
    )
    relays.check_code(access.relays, code)

    def visit(reading: str | None) -> None:
        _visit(args, way, replace(access, code=reading))

    while True:
        try:
            seeking.first_accepted(join_line.readings(code) if code else [None], visit)
        except WrongCode as refusal:
            if is_given or not terminal.is_there():
                raise
            output.write_aside(explain(refusal))
        else:
            return
        code = seeking.ask_code(args)


def _table_at(args: Namespace) -> tuple[Address | Door, TableAccess]:
    with as_usage():
        table, pasted, named = join_line.read(" ".join([args.address, *args.more_words]))
    code, is_direct = given_code(args, pasted), isinstance(table, Address)
    access = TableAccess(code, relays=relays.chosen(args, named, needed=not is_direct))
    if isinstance(table, Address):
        return table, access
    return Door.of_table(table.door), replace(access, table_door=table.door)


def _visit(args: Namespace, way: Address | Door, access: TableAccess) -> None:
    with ExitStack() as held:
        if args.command == "join":
            sitting.run(args, _guest(args, held, way, access))
        elif way_back := sitting.run(args, _spectator(args, way, access)):
            seated = _guest(args, held, way_back, access)
            sitting.run(args, seated._replace(numbered=True, ready=True))


def _guest(args: Namespace, held: ExitStack, way: Address | Door, access: TableAccess) -> Sitting:
    typed = names.typed(args)
    people = names.claim(held, typed, access.code)
    identity = keys.identity_of(people[0])
    access.doors = bookmarks.known_doors(access.table_door, identity.key.hex())
    return Sitting(identity, people, way, access, numbered=not typed)


def _spectator(args: Namespace, way: Address | Door, access: TableAccess) -> Sitting:
    (name,) = names.typed(args) or (names.default(),)
    return Sitting(keys.passing_identity(), (), way, access, spectator_name=name)
