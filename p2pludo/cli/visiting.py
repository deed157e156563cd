"""`join` and `watch`: from what a guest was sent to a place at the table."""

from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace

from p2pludo.cli import names, relays, seeking, sitting, terminal
from p2pludo.cli.options import as_usage, given_code
from p2pludo.cli.sitting import Sitting
from p2pludo.net import join_line
from p2pludo.net.address import Address
from p2pludo.net.handshake import WrongCode
from p2pludo.net.relays.doors import Door
from p2pludo.store import bookmarks, keys
from p2pludo.store.bookmarks import Whereabouts
from p2pludo.ui.screens import output
from p2pludo.ui.words.language import explain


def run(args: Namespace) -> None:
    if args.address is None:
        if (nearby := seeking.table_nearby(args)) is None:
            return
        args.address = str(nearby)
    names.typed(args)  # a mistake in them is better found before the code is asked for
    way, whereabouts = _table_at(args)
    is_given = whereabouts.code is not None
    code = whereabouts.code or (
        seeking.code_at(way, args) if isinstance(way, Address) else seeking.ask_code(args)
    )
    relays.check_code(whereabouts.relays, code)

    def visit(reading: str | None) -> None:
        _visit(args, way, replace(whereabouts, code=reading))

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


def _table_at(args: Namespace) -> tuple[Address | Door, Whereabouts]:
    with as_usage():
        table, pasted, named = join_line.read(" ".join([args.address, *args.more_words]))
    code, is_direct = given_code(args, pasted), isinstance(table, Address)
    whereabouts = Whereabouts(code, relays=relays.chosen(args, named, needed=not is_direct))
    if isinstance(table, Address):
        return table, whereabouts
    return Door.of_table(table.door), replace(whereabouts, table_door=table.door)


def _visit(args: Namespace, way: Address | Door, whereabouts: Whereabouts) -> None:
    with ExitStack() as held:
        if args.command == "join":
            sitting.run(args, _guest(args, held, way, whereabouts))
        elif way_back := sitting.run(args, _spectator(args, way, whereabouts)):
            seated = _guest(args, held, way_back, whereabouts)
            sitting.run(args, seated._replace(numbered=True, ready=True))


def _guest(
    args: Namespace, held: ExitStack, way: Address | Door, whereabouts: Whereabouts
) -> Sitting:
    typed = names.typed(args)
    people = names.claim(held, typed, whereabouts.code)
    identity = keys.identity_of(people[0])
    whereabouts.doors = bookmarks.known_doors(whereabouts.table_door, identity.key.hex())
    return Sitting(identity, people, way, whereabouts, numbered=not typed)


def _spectator(args: Namespace, way: Address | Door, whereabouts: Whereabouts) -> Sitting:
    (name,) = names.typed(args) or (names.default(),)
    return Sitting(keys.passing_identity(), (), way, whereabouts, spectator_name=name)
