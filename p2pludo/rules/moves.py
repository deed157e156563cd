"""A move, what it does to the pieces, and the reasons for which one can be forbidden."""

from enum import StrEnum
from typing import NamedTuple

from p2pludo.rules.board import YARD, Board

Pieces = tuple[tuple[int, ...] | None, ...]
"""Per colour of the board: its pieces' progress values in order, or None for an empty seat."""

Piece = tuple[int, int]
"""A piece's colour, and its progress: how far it is from that colour's start."""


class Move(NamedTuple):
    source: int
    target: int  # below `source` for a backward capture


ENTERING = Move(YARD, 0)


class Reason(StrEnum):
    """Why a move is not allowed."""

    NEEDS_SIX = "needs-six"
    TOO_HIGH = "too-high"
    OWN_PIECE = "own-piece"
    NO_JUMPING = "no-jumping"
    SAFE_START = "safe-start"
    MUST_CAPTURE = "must-capture"
    MUST_ENTER = "must-enter"
    CLEAR_START = "clear-start"
    STACK = "stack"
    BARRIER = "barrier"
    SHELTER = "shelter"
    BEHIND_START = "behind-start"
    THIRD_SIX = "third-six"


def moved(pieces: Pieces, colour: int, source: int, target: int) -> Pieces:
    own, after = [*(pieces[colour] or ())], [*pieces]
    own[own.index(source)] = target
    own.sort()
    after[colour] = tuple(own)
    return tuple(after)


def prey_on(board: Board, pieces: Pieces, colour: int, target: int) -> Piece | None:
    """The piece that `colour` would hit by a move to `target`, whether or not that is legal."""
    if target < board.goal and not (board.shelters and board.is_shelter(target)):
        for other, lead in board.leads[colour]:
            theirs, there = pieces[other], (target + lead) % board.lap
            if theirs and there in theirs and there < board.goal:
                return other, there
    return None
