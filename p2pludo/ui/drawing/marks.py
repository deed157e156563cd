"""What stands on a board's fields: the pieces, the last move and capture, the move in question.

Letters, brackets and signs tell all that the colours do.
"""

from collections.abc import Iterator
from typing import NamedTuple

from p2pludo.protocol.events import Moved
from p2pludo.rules import COLOURS, Game, Move
from p2pludo.ui.drawing.spans import BOLD, LOUD, Span, ink, solid

TRAIL, LANDING, CAPTURE = "•", "+", "×"  # noqa: RUF001


class Marks(NamedTuple):
    numbered: bool = False  # the pieces that can move show their move's number
    preview: Move | None = None
    last: Moved | None = None
    capture: Moved | None = None
    hop: int | None = None  # the progress of the last move's piece, while it travels


class Label(NamedTuple):
    colour: int  # in whose count the progress is
    progress: int
    span: Span


def letter(colour: int) -> str:
    return COLOURS[colour][0].upper()


def piece(colour: int) -> Span:
    return solid(colour), f"({letter(colour)})"


def numbered(colour: int, number: int, selected: bool = False) -> Span:
    return (LOUD, f"»{number}«") if selected else (solid(colour), f"[{number}]")


def labels(game: Game, marks: Marks) -> Iterator[Label]:
    """One label for each piece in a yard. Elsewhere a later one covers an earlier one."""
    last, travelling = marks.last, marks.hop is not None
    if last and marks.hop is not None:
        game = _lifted(last)
        yield from _trail(last.game.turn, Move(last.move.source, marks.hop))
    elif marks.preview:
        yield from _trail(game.turn, marks.preview)
    elif last:
        yield from _trail(last.game.turn, last.move)
    capture = None if travelling and marks.capture is last else marks.capture
    if capture:
        yield Label(capture.game.turn, capture.move.target, (BOLD, CAPTURE))

    movable = {move.source: move for move in game.moves} if marks.numbered else {}
    for colour in game.colours:
        for progress in game.pieces[colour] or ():
            if colour == game.turn and (move := movable.pop(progress, None)):
                span = numbered(colour, game.moves.index(move) + 1, move == marks.preview)
            elif _ended_at(capture, colour, progress):
                span = solid(colour), f"{CAPTURE}{letter(colour)})"
            elif _ended_at(last, colour, progress):
                span = solid(colour), f"{{{letter(colour)}}}"
            else:
                span = piece(colour)
            yield Label(colour, progress, span)

    if last and marks.hop is not None:
        yield Label(last.game.turn, marks.hop, piece(last.game.turn))
    elif marks.preview:
        yield Label(game.turn, marks.preview.target, _landing(game, marks.preview))


def _trail(colour: int, move: Move) -> Iterator[Label]:
    for progress in range(max(move.source, 0), move.target):
        yield Label(colour, progress, (f"{ink(colour)} {BOLD}", TRAIL))


def _landing(game: Game, move: Move) -> Span:
    victim = game.victim(move)
    return LOUD, f"{CAPTURE}{letter(victim[0])}{CAPTURE}" if victim else f"»{LANDING}«"


def _ended_at(moved: Moved | None, colour: int, progress: int) -> bool:
    return moved is not None and (moved.game.turn, moved.move.target) == (colour, progress)


def _lifted(moved: Moved) -> Game:
    """The position before a move, with its piece in the air."""
    game = moved.game
    pieces, own = list(game.pieces), list(game.pieces[game.turn] or ())
    own.remove(moved.move.source)
    pieces[game.turn] = tuple(own)
    return game._replace(pieces=tuple(pieces), moves=())
