"""`play`, `host`, `join`, `watch` and `resume`: each prepares a `Sitting`, and runs it."""

from argparse import Namespace
from contextlib import ExitStack

from p2pludo.bots import read_level
from p2pludo.cli import debugging, loading, names, relays, resuming, sitting, terminal
from p2pludo.cli.options import Usage, as_usage, given_code, rules_of, usual_bots
from p2pludo.cli.sitting import Sitting
from p2pludo.net.access import TableAccess
from p2pludo.net.invitation import codes, word_invitation
from p2pludo.problem import Problem
from p2pludo.protocol.lobby import plans
from p2pludo.protocol.room.context import OWN_BOT
from p2pludo.protocol.wire.charter import MAX_TIMER, Settings, read_timer
from p2pludo.protocol.wire.claims import Plan
from p2pludo.rules import sides
from p2pludo.store import keys
from p2pludo.ui.text import terms


def run(args: Namespace) -> int:
    with debugging.logged(args):
        return _run(args)


def _run(args: Namespace) -> int:
    terminal.put_in_order()
    _read_autoplay(args)
    sitting.check_log(args)
    if args.command in ("join", "watch"):
        with loading.uncollected():
            from p2pludo.cli import visiting

        visiting.run(args)
    else:
        prepare = {"play": _play, "host": _host, "resume": resuming.prepare}[args.command]
        with ExitStack() as held:
            sitting.run(args, prepare(args, held))
    return 0


def _read_autoplay(args: Namespace) -> None:
    args.own_bot = None
    if not args.autoplay:
        return
    from p2pludo.cli import own_bots

    if file := own_bots.named_by(args.autoplay):
        args.autoplay, args.own_bot = OWN_BOT, file
    else:
        with as_usage():
            args.autoplay = _level(args.autoplay)


def _play(args: Namespace, held: ExitStack) -> Sitting:
    people = names.typed(args) or (names.default(),)
    rules = rules_of(args)
    with as_usage():
        if args.bots is None:
            args.bots = _bots_by_levels(args) or usual_bots(rules, len(people))
        if problem := sides.objection(rules, len(people) + args.bots):
            raise problem
    identity = keys.identity_of(people[0])
    return Sitting(identity, people, _plan(args, identity.key, people, timer=0, size=0))


def _host(args: Namespace, held: ExitStack) -> Sitting:
    if args.open and args.code is not None:
        raise Usage("A table is either --open or has a --code.")
    code = None if args.open else given_code(args) or codes.make_code()
    access = TableAccess(code, relays=relays.chosen(args))
    relays.check_code(access.relays, code)
    if access.relays:
        access.table_door = word_invitation.make_door()
    people = names.claim(held, names.typed(args), code)
    identity = keys.identity_of(people[0])
    plan = _plan(args, identity.key, people, MAX_TIMER, args.seats or 0)
    return Sitting(identity, people, plan, access)


def _plan(args: Namespace, key: bytes, people: tuple[str, ...], timer: int, size: int) -> Plan:
    with as_usage():
        timer = timer if args.timer is None else read_timer(args.timer)
        settings = Settings(rules_of(args), timer, not args.no_auto_move, not args.no_hints)
        return plans.first_plan(key, people, settings, size, _levels(args))


def _levels(args: Namespace) -> list[str]:
    """One for each bot."""
    levels = [_level(word) for word in args.level.split(",")]
    bots = _bots_by_levels(args) if args.bots is None else args.bots
    if len(levels) not in (1, bots):
        raise Problem(
            "--level names {levels} levels, but --bots is {bots}. Give one level, or one for each.",
            levels=len(levels),
            bots=bots,
        )
    return levels * bots if len(levels) == 1 else levels


def _bots_by_levels(args: Namespace) -> int:
    """Several levels say how many bots there are. A single one does not."""
    count = len(args.level.split(","))
    return count if count > 1 else 0


def _level(typed: str) -> str:
    return read_level(terms.in_english(typed, terms.levels()))
