"""Who can capture whom.

A set of pieces is an integer with one bit for each colour and progress. The hunters of a field are
such a set too, so one `&` finds those that are really there.
"""

from functools import cache
from typing import NamedTuple

from p2pludo.rules import YARD, Board, Game, Rules

_BITS_PER_COLOUR = 53  # the yard, the longer lap and the goal


class Hunters(NamedTuple):
    """The places from which a rival could capture a piece on one field."""

    ambush: int = 0  # the yard of the colour whose start field this is
    near: int = 0  # up to 6 fields behind
    far: int = 0  # 7 to 12 fields behind, or in a yard whose start is up to 6 behind
    distant: int = 0  # 13 to 24 fields behind


def bits(colour: int, places: tuple[int, ...] | range) -> int:
    """The set that holds this colour's pieces at these progress values."""
    return sum({1 << (colour * _BITS_PER_COLOUR + place - YARD) for place in places})


def hunters(rules: Rules, board: Board, colour: int, progress: int) -> Hunters:
    return _hunters(board, colour, progress, rules.two_colours, rules.safe_starts)


def is_threatened(game: Game, progress: int) -> bool:
    """Whether one roll could capture a piece of the colour to play at `progress`."""
    found = hunters(game.rules, game.board, game.turn, progress)
    return bool(_occupied(game) & (found.near | found.ambush))


def is_ambushed(game: Game, progress: int) -> bool:
    """Whether `progress` of the colour to play is the start of a rival who has pieces waiting."""
    return bool(_occupied(game) & hunters(game.rules, game.board, game.turn, progress).ambush)


def is_hunting(game: Game, progress: int) -> bool:
    """Whether a piece of the colour to play at `progress` could capture with one roll."""
    piece = bits(game.turn, (progress,))
    return any(
        piece & hunters(game.rules, game.board, colour, prey).near
        for colour, theirs in enumerate(game.pieces)
        for prey in theirs or ()
    )


def _occupied(game: Game) -> int:
    return sum(bits(colour, own) for colour, own in enumerate(game.pieces) if own)


@cache
def _hunters(board: Board, colour: int, progress: int, pairs: bool, safe_starts: bool) -> Hunters:
    if not board.on_track(progress) or (safe_starts and progress % board.spacing == 0):
        return Hunters()
    ambush = near = far = distant = 0
    for rival in range(board.colours):
        if rival == colour or (pairs and rival % 2 == colour % 2):
            continue
        # Counted in the rival's progress, so a piece that turns into its goal first is left out.
        there = (progress + (colour - rival) * board.spacing) % board.lap
        near |= bits(rival, range(max(there - 6, 0), there))
        far |= bits(rival, range(max(there - 12, 0), there - 6))
        distant |= bits(rival, range(max(there - 24, 0), there - 12))
        if there == 0:
            ambush |= bits(rival, (YARD,))
        elif there <= 6:
            far |= bits(rival, (YARD,))
    return Hunters(ambush, near, far, distant)
