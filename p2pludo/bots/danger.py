"""Who can capture whom.

A set of pieces is an integer with one bit for each colour and progress. The *hunters* of a field,
the places that threaten it, are such a set too, so one `&` finds the rivals that are really there.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from p2pludo.rules import YARD, Board, Game, Move, Rules
from p2pludo.rules.board import LONGEST_WAY
from p2pludo.rules.moves import moved
from p2pludo.rules.sides import side_of

_BITS_PER_COLOUR = 1 + LONGEST_WAY  # the yard, and each field of the way


class Hunters(NamedTuple):
    """The places from which a rival could capture a piece on one field."""

    ambush: int = 0  # the yard of the colour whose start field this is
    near: int = 0  # up to 6 fields behind, or ahead if it may capture backward
    far: int = 0  # 7 to 12 fields behind, or in a yard whose start is up to 6 behind
    distant: int = 0  # 13 to 24 fields behind


@lru_cache(maxsize=4096)
def bits(colour: int, places: tuple[int, ...] | range) -> int:
    """The set that holds this colour's pieces at these progress values."""
    return sum({1 << (colour * _BITS_PER_COLOUR + place - YARD) for place in places})


@lru_cache(maxsize=4096)
def hunters(rules: Rules, board: Board, colour: int, progress: int) -> Hunters:
    """The places from which rivals threaten a lone piece of `colour` at `progress`."""
    is_safe_start = rules.safe_starts and progress % board.spacing == 0
    if not board.on_track(progress) or board.is_shelter(progress) or is_safe_start:
        return Hunters()
    side = side_of(rules, board.colours, colour)
    rivals = tuple(c for c in range(board.colours) if side_of(rules, board.colours, c) != side)
    ambush = near = far = distant = 0
    for rival in rivals:
        # Counted in the rival's progress, so a piece that turns into its goal first is left out.
        there = board.progress(rival, board.field(colour, progress))
        if there is None:
            continue
        near |= bits(rival, range(max(there - 6, 0), there))
        far |= bits(rival, range(max(there - 12, 0), there - 6))
        distant |= bits(rival, range(max(there - 24, 0), there - 12))
        if rules.backward_capture:
            near |= bits(rival, range(there + 1, min(there + 7, board.goal)))
        if there == 0:
            ambush |= bits(rival, (YARD,))
        elif there <= 6:
            far |= bits(rival, (YARD,))
    return Hunters(ambush, near, far, distant)


def shifted(game: Game, move: Move) -> Game:
    """The same turn with just that piece moved, which may have made or broken a stack."""
    return game._replace(pieces=moved(game.pieces, game.turn, *move))


def threats(game: Game, progress: int) -> Iterator[Move]:
    """The rivals' moves that could capture the piece of the colour to play at `progress`."""
    board = game.board
    found = hunters(game.rules, board, game.turn, progress)
    in_reach = _occupied(game) & (found.near | found.ambush)
    if not in_reach or is_covered(game, progress):
        return
    for rival, theirs in enumerate(game.pieces):
        there = board.progress(rival, board.field(game.turn, progress))
        for source in theirs or ():
            if there is not None and in_reach & bits(rival, (source,)):
                move = Move(source, there)
                if not game.view_of(rival).is_barred(move):
                    yield move


def is_threatened(game: Game, progress: int) -> bool:
    """Whether one roll could capture a piece of the colour to play at `progress`."""
    return any(threats(game, progress))


def is_ambushed(game: Game, progress: int) -> bool:
    """Whether `progress` of the colour to play is the start of a rival who has pieces waiting."""
    return any(move.source == YARD for move in threats(game, progress))


def is_covered(game: Game, progress: int) -> bool:
    """Whether a piece of the colour to play is on the track, but in a shelter or a stack."""
    board, company = game.board, (game.pieces[game.turn] or ()).count(progress)
    return board.on_track(progress) and (company > 1 or board.is_shelter(progress))


def is_hunting(game: Game, progress: int) -> bool:
    """Whether a piece of the colour to play at `progress` could capture with one roll."""
    piece = bits(game.turn, (progress,))
    return any(
        piece & hunters(game.rules, game.board, colour, prey).near
        for colour, theirs in enumerate(game.pieces)
        for prey in alone(theirs or ())
    )


def alone(own: tuple[int, ...]) -> list[int]:
    """The pieces that are in no stack."""
    return [progress for progress in own if own.count(progress) == 1]


def _occupied(game: Game) -> int:
    return sum(bits(colour, own) for colour, own in enumerate(game.pieces) if own)
