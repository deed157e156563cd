"""Each player's result in a game: their place, their captures, and whom they finished ahead of."""

import math
from collections import Counter
from typing import NamedTuple, Protocol

from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.wire.charter import Seat
from p2pludo.rules.bag import FACES


class Result(Protocol):
    """How a game has ended, or how far it has got. A saved game's bookmark is one."""

    players: list[str]
    ranking: list[str]  # empty until the game is finished
    partners: list[str]  # who shares each place, under `teams`
    home: list[list[str]]  # who had come home in each place, if it is unfinished
    replaced: list[str]  # the players whose seat a bot took over
    unwitnessed: bool
    practice: bool


def places(game: Result) -> dict[str, int]:
    """Each player's place, without the players whose seat a bot took over."""
    return {name: n for name, n in places_of_seats(game).items() if name not in game.replaced}


def places_of_seats(game: Result) -> dict[str, int]:
    """Each seat's place, by name. In an unfinished game, only those who came home have one."""
    if not game.ranking:
        return _places_of(game.home)
    lists = game.ranking, game.partners
    return {name: n for names in lists for n, name in enumerate(names, 1)}


def standing(game: Result, seat: str) -> tuple[list[str], list[str]]:
    """The players whom this seat finished ahead of, and behind. Those without a place are level.

    A game that went on without a majority ("unwitnessed") counts for nobody, since the players who
    were left out may have finished it with another winner. A practice game does not count either.
    """
    certain = places(game)
    if game.unwitnessed or game.practice or seat not in (game.players if game.ranking else certain):
        return [], []
    place = dict.fromkeys(game.players, math.inf) | certain
    ahead = [name for name in place if place[name] > place[seat]]
    return ahead, [name for name in place if place[name] < place[seat]]


class Tally(NamedTuple):
    seat: Seat
    place: int | None
    captures: int
    losses: int
    dice: tuple[int, ...]  # how often each face came up, not counting the rolls for who begins


def tallies(ledger: Chronicle) -> tuple[Tally, ...]:
    """A tally for each seat, in the order of their places. Seats without a place come last."""
    course, seat_of = ledger.course(), ledger.state.game.seat
    victims = ((roll, roll.game.victim(roll.move)) for roll in course if roll.move)
    captures = [(seat_of(roll.game.turn), seat_of(hit[0])) for roll, hit in victims if hit]
    dice = Counter((seat_of(roll.game.turn), roll.die) for roll in course)
    place_of = _places_of(ledger.state.homecomers)
    seats = ledger.state.seating.seats
    return tuple(
        Tally(
            seat,
            place_of.get(seat.name),
            sum(hunter == seat.colour for hunter, _prey in captures),
            sum(prey == seat.colour for _hunter, prey in captures),
            tuple(dice[seat.colour, face] for face in FACES),
        )
        for seat in sorted(seats, key=lambda seat: place_of.get(seat.name, len(seats) + 1))
    )


def _places_of(homecomers: list[list[str]]) -> dict[str, int]:
    """Each name's place. `homecomers` has, for each place in turn, the names that share it."""
    return {name: n for n, names in enumerate(homecomers, 1) for name in names}
