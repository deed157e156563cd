"""Makes, edits and inspects a lobby's plan. An edit returns a new plan, or raises `Problem`."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import chain, product

from p2pludo.bots import read_level
from p2pludo.problem import Problem
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import SETTINGS, Seat, Seats, Settings, free_name
from p2pludo.protocol.wire.claims import Plan
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.rules import sides
from p2pludo.rules.board import MAX_SEATS, MIN_SEATS, usual_colours
from p2pludo.rules.options import read_option

BOT_NAMES = ("Botho", "Botilda", "Botfried", "Botina", "Botwin")


def first_plan(
    host: Key, names: Iterable[str], settings: Settings, size: int = 0, bots: Iterable[str] = ()
) -> Plan:
    plan = with_people(Plan(0, 0, host, settings, size, ()), host, names)
    for level in bots:
        plan = with_bot(plan, level)
    return recoloured(plan, {})


def rematch(state: State) -> Plan:
    """A rematch's plan, with the bots and all who were present at the end. The others may apply.

    The rematch of a practice game starts from the same position as that game did.
    """
    seating = state.seating
    host = seating.host if seating.host in seating.present else seating.present[0]
    seats = tuple(seat for seat in state.charter.seats if seating.can_play(seat))
    again = state.charter.start if state.charter.is_practice else None
    return Plan(0, 0, host, state.charter.settings, 0, seats, again)


def digest(plan: Plan) -> Hash:
    return crypto.digest("plan", encode(plan))


def is_complete(plan: Plan) -> bool:
    """Whether the plan has as many seats as its rules and its `size` call for."""
    return len(plan.seats) == _next_size(plan)


def colours(plan: Plan) -> tuple[int, ...]:
    """The colours that can be picked, on the board that the seats taken so far call for."""
    return sides.open_seats(plan.settings.rules, _next_size(plan))


def is_taken(plan: Plan, name: str) -> bool:
    return any(seat.name.casefold() == name.casefold() for seat in plan.seats)


def with_people(plan: Plan, key: Key, names: Iterable[str]) -> Plan:
    for name in names:
        plan = _with_seat(plan, Seat(name, 0, key=key))
    return plan


def with_bot(plan: Plan, level: str) -> Plan:
    name = next((name for name in BOT_NAMES if not is_taken(plan, name)), BOT_NAMES[0])
    return _with_seat(plan, Seat(name, 0, bot=read_level(level)))


def without(plan: Plan, key: Key) -> Plan:
    return replace(plan, seats=tuple(seat for seat in plan.seats if seat.key != key))


def without_seats(plan: Plan, seats: Collection[Seat]) -> Plan:
    return replace(plan, seats=tuple(seat for seat in plan.seats if seat not in seats))


def last_bots(plan: Plan, count: int) -> Seats:
    return tuple(seat for seat in reversed(plan.seats) if seat.bot)[: max(count, 0)]


def with_setting(plan: Plan, option: str, value: str) -> Plan:
    if read_option(option, (*SETTINGS, "seats")) != "seats":
        return replace(plan, settings=plan.settings.changed(option, value))
    if value.lower() in ("off", "any"):
        return replace(plan, size=0)
    if value not in map(str, range(MIN_SEATS, MAX_SEATS + 1)):
        raise Problem("A table has 2 to 6 seats, not {count}.", count=value)
    return replace(plan, size=int(value))


def recoloured(plan: Plan, picks: Mapping[str, int]) -> Plan:
    """Give each seat the colour picked for its name, or else the usual one, or else a free one."""
    board = colours(plan)
    taken: dict[str, int] = {}
    for seat in sorted(plan.seats, key=lambda seat: picks.get(seat.name) != seat.colour):
        if (pick := picks.get(seat.name)) in board and pick not in taken.values():
            taken[seat.name] = picks[seat.name]
    usual = board if len(board) == 2 else usual_colours(_next_size(plan))
    offers = chain(zip(plan.seats, usual, strict=False), product(plan.seats, (*usual, *board)))
    for seat, colour in offers:
        if colour not in taken.values():
            taken.setdefault(seat.name, colour)
    return replace(plan, seats=tuple(replace(seat, colour=taken[seat.name]) for seat in plan.seats))


def _next_size(plan: Plan) -> int:
    return sides.next_size(plan.settings.rules, len(plan.seats), plan.size)


def _with_seat(plan: Plan, seat: Seat) -> Plan:
    name = free_name(seat.name, (other.name for other in plan.seats))
    return replace(plan, seats=(*plan.seats, replace(seat, name=name)))
