"""Who plays with whom, and how many can play.

A *side* takes a place in the ranking. It is one colour, or two opposite colours, who are then
*partners*. A *seat* is what one player plays. Under `two_colours` that is a whole side, and
otherwise one colour. Both go by the number of their lowest colour.
"""

from p2pludo.problem import Problem
from p2pludo.rules.board import MAX_SEATS, MIN_SEATS, Board
from p2pludo.rules.options import Rules


def has_partners(rules: Rules) -> bool:
    return rules.two_colours or rules.teams


def side_of(rules: Rules, colours: int, colour: int) -> int:
    """The side that a colour belongs to, on a board with so many `colours`."""
    return colour % (colours // 2) if has_partners(rules) else colour


def seat_of(rules: Rules, colour: int) -> int:
    return colour % 2 if rules.two_colours else colour


def colours_of(rules: Rules, seat: int) -> tuple[int, ...]:
    return (seat, seat + 2) if rules.two_colours else (seat,)


def objection(rules: Rules, players: int) -> Problem | None:
    """Why so many cannot play by these rules, if they cannot."""
    if not MIN_SEATS <= players <= MAX_SEATS:
        return Problem("A table has 2 to 6 seats, not {count}.", count=players)
    if rules.two_colours and players != 2:
        return Problem("two_colours is for exactly 2 players, not {count}.", count=players)
    if rules.board == "ludo" and players > 4:
        return Problem("The ludo board is for 2 to 4 players, not {count}.", count=players)
    if rules.teams and players not in (4, 6):
        return Problem("teams is for 4 or 6 players, not {count}.", count=players)
    return None


def table_sizes(rules: Rules) -> tuple[int, ...]:
    return tuple(n for n in range(MIN_SEATS, MAX_SEATS + 1) if not objection(rules, n))


def capacity(rules: Rules, wanted: int = 0) -> int:
    """The most seats of a table: those that its host wants, or else all that the rules allow."""
    return wanted or max(table_sizes(rules))


def next_size(rules: Rules, players: int, wanted: int = 0) -> int:
    """The smallest allowed table size of at least `players` and `wanted`. Raises if none is."""
    players = max(players, wanted)
    size = next((size for size in table_sizes(rules) if size >= players), players)
    if problem := objection(rules, size):
        raise problem
    return size


def open_seats(rules: Rules, players: int, wanted: int = 0) -> tuple[int, ...]:
    """The seats that there are to pick from, at the smallest table for so many."""
    colours = range(Board.seating(next_size(rules, players, wanted), rules).colours)
    return tuple(colour for colour in colours if seat_of(rules, colour) == colour)


def usual_bots(rules: Rules, people: int) -> int:
    """The default number of bots: one person gets a table of four, several only what they need."""
    return (min(4, capacity(rules)) if people == 1 else next_size(rules, people)) - people
