"""Which moves a roll allows, and why it allows no others."""

from enum import StrEnum
from typing import NamedTuple

from p2pludo.rules.board import BOARDS, PIECES, YARD
from p2pludo.rules.options import Rules

Pieces = tuple[tuple[int, ...] | None, ...]
"""Per colour of the board: its four progress values in order, or None for an empty seat."""


class Move(NamedTuple):
    source: int
    target: int


class Reason(StrEnum):
    """Why a piece may not move."""

    NEEDS_SIX = "needs-six"
    TOO_HIGH = "too-high"
    OWN_PIECE = "own-piece"
    NO_JUMPING = "no-jumping"
    SAFE_START = "safe-start"
    MUST_CAPTURE = "must-capture"
    MUST_ENTER = "must-enter"
    CLEAR_START = "clear-start"


def occupant(pieces: Pieces, colour: int, progress: int) -> tuple[int, int] | None:
    """The colour and progress of another colour's piece on the field `colour` calls `progress`."""
    _, lap, spacing = BOARDS[len(pieces)]
    if 0 <= progress < lap:
        for other, theirs in enumerate(pieces):
            if theirs and other != colour:
                there = (progress + (colour - other) * spacing) % lap
                if there in theirs:
                    return other, there
    return None


def find_moves(
    rules: Rules, pieces: Pieces, colour: int, die: int
) -> tuple[tuple[Move, ...], dict[int, Reason]]:
    """The legal moves in order, and for the progress of every other piece what holds it back."""
    _, lap, spacing = BOARDS[len(pieces)]
    own = pieces[colour] or ()
    moves: list[Move] = []
    held: dict[int, Reason] = {}

    for source in own[max(own.count(YARD) - 1, 0) :]:  # the pieces in the yard are all alike
        target = 0 if source == YARD else source + die
        if source == YARD and die != 6:
            held[source] = Reason.NEEDS_SIX
        elif target >= lap + PIECES:
            held[source] = Reason.TOO_HIGH
        elif target in own or (rules.two_colours and _partner_on(pieces, colour, target)):
            held[source] = Reason.OWN_PIECE
        elif not rules.goal_jump and any(max(source, lap - 1) < other < target for other in own):
            held[source] = Reason.NO_JUMPING
        elif rules.safe_starts and target % spacing == 0 and occupant(pieces, colour, target):
            held[source] = Reason.SAFE_START
        else:
            moves.append(Move(source, target))

    if len(moves) > 1 and rules.capture == "must":
        captures = [move for move in moves if occupant(pieces, colour, move.target)]
        moves = _force(captures, moves, held, Reason.MUST_CAPTURE)
    if len(moves) > 1 and own[0] == YARD:
        if rules.must_enter and moves[0].source == YARD:
            moves = _force(moves[:1], moves, held, Reason.MUST_ENTER)
        elif rules.clear_start and moves[0].source == 0:
            moves = _force(moves[:1], moves, held, Reason.CLEAR_START)
    return tuple(moves), held


def _partner_on(pieces: Pieces, colour: int, progress: int) -> bool:
    found = occupant(pieces, colour, progress)
    return found is not None and found[0] % 2 == colour % 2


def _force(
    forced: list[Move], moves: list[Move], held: dict[int, Reason], reason: Reason
) -> list[Move]:
    """Narrow `moves` to the forced ones, if there are any, and note what holds back the rest."""
    if not forced:
        return moves
    held.update((move.source, reason) for move in moves if move not in forced)
    return forced
