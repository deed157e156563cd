"""`play`, `host`, `join`, `watch` and `resume`: each prepares a `Sitting`, and runs it."""

import os
import sys
from argparse import Namespace
from contextlib import ExitStack

import trio

from p2pludo.bots import read_level
from p2pludo.cli import names, resuming, sitting
from p2pludo.cli.options import Usage, as_usage, rules_of
from p2pludo.cli.sitting import Sitting
from p2pludo.net import codes, link, sockets
from p2pludo.net.address import Address
from p2pludo.protocol import plans
from p2pludo.protocol.charter import MAX_TIMER, Settings, read_timer
from p2pludo.protocol.claims import Plan
from p2pludo.rules import Board, Problem
from p2pludo.store import keys
from p2pludo.store.bookmarks import Whereabouts
from p2pludo.ui import stdin
from p2pludo.ui.language import _

USUAL_TABLE = 4


def run(args: Namespace) -> int:
    with as_usage():
        args.autoplay = args.autoplay and read_level(args.autoplay)
    sitting.check_log(args)
    prepare = {
        "play": _play,
        "host": _host,
        "join": _join,
        "watch": _watch,
        "resume": resuming.prepare,
    }
    with ExitStack() as held:
        sitting.run(args, prepare[args.command](args, held))
    return 0


def _play(args: Namespace, held: ExitStack) -> Sitting:
    people = names.typed(args) or (names.default(),)
    if args.bots is None:
        alone = 1 if rules_of(args).two_colours else USUAL_TABLE - 1
        args.bots = alone if len(people) == 1 else 0
    with as_usage():
        Board.seating(len(people) + args.bots)
    identity = keys.identity_of(people[0])
    return Sitting(identity, people, _plan(args, identity.key, people, timer=0, size=0))


def _host(args: Namespace, held: ExitStack) -> Sitting:
    if args.open and args.code is not None:
        raise Usage("A table is either --open or has a --code.")
    code = None if args.open else _given_code(args) or codes.make_code()
    people = names.claim(held, names.typed(args), code)
    identity = keys.identity_of(people[0])
    plan = _plan(args, identity.key, people, MAX_TIMER, args.seats or 0)
    return Sitting(identity, people, plan, Whereabouts(code))


def _join(args: Namespace, held: ExitStack) -> Sitting:
    typed = names.typed(args)
    address, code = _table_at(args)
    people = names.claim(held, typed, code)
    return Sitting(
        keys.identity_of(people[0]), people, address, Whereabouts(code), numbered=not typed
    )


def _watch(args: Namespace, held: ExitStack) -> Sitting:
    address, code = _table_at(args)
    return Sitting(keys.passing_identity(), (), address, Whereabouts(code))


def _plan(args: Namespace, key: bytes, people: tuple[str, ...], timer: int, size: int) -> Plan:
    with as_usage():
        timer = timer if args.timer is None else read_timer(args.timer)
        settings = Settings(rules_of(args), timer, not args.no_auto_move, not args.no_hints)
        level = read_level(args.level)
        return plans.first_plan(key, people, settings, size, [level] * (args.bots or 0))


def _given_code(args: Namespace) -> str | None:
    if args.code == "":
        raise Usage("A code cannot be empty. For a table without one, use: host --open")
    return args.code or os.environ.get("P2PLUDO_CODE") or None


def _table_at(args: Namespace) -> tuple[Address, str | None]:
    """The address and the code. A guest who has no code is asked, if the table has one."""
    with as_usage():
        address = Address.parse(args.address)
    code = _given_code(args)
    if code is None and trio.run(_has_code, address):
        if not args.autoplay:
            print(_("The table's code: "), end="", file=sys.stderr, flush=True)
            code = stdin.read_line()
        if not code:
            raise Problem("That table has a code. Ask the host, and give it with --code.")
    return address, code


async def _has_code(address: Address) -> bool:
    async with sockets.calling(address) as stream, stream:
        return await link.asks_for_code(stream)
