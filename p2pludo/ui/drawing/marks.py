"""What is drawn on a board's fields: pieces, the last move and capture, and a previewed move.

Letters, brackets and signs carry all the information, so the board can be read without colours. A
piece's "progress" is how far it has come from its own colour's start.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from p2pludo.protocol.events import Moved
from p2pludo.rules import COLOURS, YARD, Game, Move
from p2pludo.rules.moves import Piece
from p2pludo.ui.drawing.spans import BOLD, LOUD, Line, Span, clickable, ink, solid

TRAIL, LANDING, CAPTURE = "•", "+", "×"  # noqa: RUF001
STAR, STACK = "★", "="
_LABEL = 3  # cells


class Marks(NamedTuple):
    numbered: bool = False  # the pieces that can move show their move's number
    preview: Move | None = None
    last: Moved | None = None
    capture: Moved | None = None
    hop: int | None = None  # the progress of the last move's piece, while it travels


class Label(NamedTuple):
    colour: int  # from whose start `progress` is counted
    progress: int
    span: Span
    shift: int = 0  # cells to the right, for a label in several colours


def letter(colour: int) -> str:
    return COLOURS[colour][0].upper()


def piece(colour: int) -> Span:
    return solid(colour), f"({letter(colour)})"


def numbered(colour: int, number: int, selected: bool = False) -> Span:
    style, text = (LOUD, f"»{number}«") if selected else (solid(colour), f"[{number}]")
    return clickable(style, [number]), text


def labels(game: Game, marks: Marks) -> Iterator[Label]:
    """The labels in drawing order. On a field a later one covers an earlier; in a yard all show."""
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

    for crowd in _crowds(game):
        if len(crowd) > 1:
            yield from _crowd_labels(game, marks, crowd)
        else:
            yield Label(*crowd[0], _alone(game, marks._replace(capture=capture), crowd[0]))
    for colour in game.colours:
        numbers = _numbers(game, marks, (colour, YARD))
        for index in range((game.pieces[colour] or ()).count(YARD)):
            style, text = piece(colour)
            plain = clickable(style, numbers), text
            yield Label(colour, YARD, plain if index else _alone(game, marks, (colour, YARD)))

    if last and marks.hop is not None:
        yield Label(last.game.turn, marks.hop, piece(last.game.turn))
    elif marks.preview:
        yield Label(game.turn, marks.preview.target, _landing(game, marks.preview))


def legend(game: Game) -> list[Line]:
    """The legend: a line for each field with more pieces, of mixed colours, than a label holds."""
    return [
        [(BOLD, f" {letter(crowd[0][0])}+{len(crowd) - 1} = "), *(piece(c) for c, _ in crowd)]
        for crowd in _crowds(game)
        if len(crowd) > _LABEL and crowd[0][0] != crowd[-1][0]
    ]


def way_of(move: Move) -> range:
    """The fields that a piece leaves and passes, in order."""
    return range(max(move.source, 0), move.target, 1 if move.source < move.target else -1)


def _crowds(game: Game) -> Iterable[list[Piece]]:
    """The pieces that are out of their yards, field by field."""
    board = game.board
    found: dict[int | Piece, list[Piece]] = {}
    for colour in game.colours:
        for progress in game.pieces[colour] or ():
            if progress != YARD:
                on_track = board.on_track(progress)
                field = board.field(colour, progress) if on_track else (colour, progress)
                found.setdefault(field, []).append((colour, progress))
    return found.values()


def _numbers(game: Game, marks: Marks, which: Piece) -> dict[int, Move]:
    """A piece's moves by their numbers. If one of them is being previewed, only that one."""
    moves = enumerate(game.moves if marks.numbered else (), 1)
    own = {number: move for number, move in moves if (game.turn, move.source) == which}
    return {number: move for number, move in own.items() if move == marks.preview} or own


def _alone(game: Game, marks: Marks, which: Piece) -> Span:
    (colour, progress), numbers = which, _numbers(game, marks, which)
    if len(numbers) > 1:
        return clickable(solid(colour), numbers), "/".join(map(str, numbers))
    for number, move in numbers.items():
        return numbered(colour, number, move == marks.preview)
    if _ended_at(marks.capture, colour, progress):
        return solid(colour), f"{CAPTURE}{letter(colour)})"
    if _ended_at(marks.last, colour, progress):
        return solid(colour), f"{{{letter(colour)}}}"
    if game.board.is_shelter(progress):
        return solid(colour), STAR + letter(colour) + STAR
    return piece(colour)


def _crowd_labels(game: Game, marks: Marks, crowd: list[Piece]) -> Iterator[Label]:
    """Labels for pieces that share a field: a letter each, or the move's number, as far as fits."""
    signs = [(solid(colour), letter(colour)) for colour, _progress in crowd]
    first, progress = crowd[0]
    style = solid(first) if first == crowd[-1][0] else BOLD
    mover = next((which for which in crowd if _numbers(game, marks, which)), None)
    numbers = _numbers(game, marks, mover) if mover else {}
    if mover:
        number, move = next(iter(numbers.items()))
        del signs[crowd.index(mover)]
        signs.insert(0, (LOUD if move == marks.preview else solid(game.turn), str(number)))
    if len(crowd) == 2:
        signs.insert(1, (style, STAR if game.board.is_shelter(progress) else STACK))
    elif len(crowd) > _LABEL:
        more = len(crowd) - 1
        signs[1:] = (style, "+"), (style, str(more) if more < 10 else "+")
    for shift, (look, sign) in enumerate(signs, -1):
        yield Label(first, progress, (clickable(look, numbers), sign), shift)


def _trail(colour: int, move: Move) -> Iterator[Label]:
    for progress in way_of(move):
        yield Label(colour, progress, (f"{ink(colour)} {BOLD}", TRAIL))


def _landing(game: Game, move: Move) -> Span:
    victim = game.victim(move)
    return LOUD, f"{CAPTURE}{letter(victim[0])}{CAPTURE}" if victim else f"»{LANDING}«"


def _ended_at(moved: Moved | None, colour: int, progress: int) -> bool:
    return moved is not None and (moved.game.turn, moved.move.target) == (colour, progress)


def _lifted(moved: Moved) -> Game:
    """The position before a move, without the piece that moves."""
    game = moved.game
    pieces, own = list(game.pieces), list(game.pieces[game.turn] or ())
    own.remove(moved.move.source)
    pieces[game.turn] = tuple(own)
    return game._replace(pieces=tuple(pieces), moves=())
