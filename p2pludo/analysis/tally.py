"""How a game went for each seat: its place, its captures and its dice."""

from collections import Counter
from typing import NamedTuple

from p2pludo.protocol.events import Moved, Rolled
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.wire.charter import Seat
from p2pludo.rules.bag import FACES


class Tally(NamedTuple):
    seat: Seat
    place: int | None
    captures: int
    losses: int
    dice: tuple[int, ...]  # how often each face came up, not counting the rolls for who begins


def tallies(ledger: Ledger) -> tuple[Tally, ...]:
    """A tally for each seat, in the order of their places. Seats without a place come last."""
    events = [event for entry in ledger.entries for event in entry.events]
    captures = [event for event in events if isinstance(event, Moved) and event.captured]
    in_race = (event for event in events if isinstance(event, Rolled) and event.game)
    dice = Counter((rolled.player, rolled.die) for rolled in in_race)
    places = {name: n for n, names in enumerate(ledger.state.homecomers, 1) for name in names}
    seats = ledger.state.seating.seats
    return tuple(
        Tally(
            seat,
            places.get(seat.name),
            sum(capture.player == seat.name for capture in captures),
            sum(capture.captured == seat.name for capture in captures),
            tuple(dice[seat.name, face] for face in FACES),
        )
        for seat in sorted(seats, key=lambda seat: places.get(seat.name, len(seats) + 1))
    )
