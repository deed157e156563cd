"""Which moves a roll allows, and why it allows no others.

A roll offers each piece a move. Some of those meet an *obstacle* on the board. Of the rest, the
rules may *force* some, which forbids the others.

A simulation spends most of its time in `legal`, so that function works out no reasons, and does
nothing for an option that is off.
"""

from itertools import filterfalse

from p2pludo.rules.bag import FACES
from p2pludo.rules.board import LONGEST_WAY, YARD, Board
from p2pludo.rules.moves import ENTERING, Move, Pieces, Reason, prey_on
from p2pludo.rules.obstacles import ColourView, has_further_obstacles, holds_stack
from p2pludo.rules.options import Rules

# Every forward move, by die and source. Looking a move up is much quicker than making one.
_FORWARD = {die: {p: Move(p, p + die) for p in range(LONGEST_WAY)} for die in FACES}
_FORWARD[6][YARD] = ENTERING


def legal(rules: Rules, board: Board, pieces: Pieces, colour: int, die: int) -> tuple[Move, ...]:
    """The legal moves, sorted. Pieces that share a field, or the yard, make one move."""
    own, forward, moves = pieces[colour] or (), _FORWARD[die], []
    before = None if die == 6 else YARD  # without a six, the yard is passed over
    for source in own:
        if source != before:
            before, target = source, 0 if source == YARD else source + die
            if target <= board.last and (target not in own or holds_stack(rules, board, target)):
                moves.append(forward[source])
    if has_further_obstacles(rules):
        view = ColourView(rules, board, pieces, colour)
        if rules.backward_capture:
            moves = sorted(moves + view.backward_moves(die))
        moves = list(filterfalse(view.obstacle, moves))
    if len(moves) > 1:
        if rules.capture == "must":
            moves = _captures(board, pieces, colour, moves) or moves
        if own[0] == YARD and (die == 6 or 0 in own):
            moves = _out_of_the_yard(rules, moves)
    return tuple(moves)


def offered(view: ColourView, die: int) -> list[Move]:
    """The moves that the die offers, sorted, whether or not they are legal."""
    own, forward = view.pieces[view.colour] or (), _FORWARD[die]
    backward = view.backward_moves(die) if view.rules.backward_capture else []
    return sorted({*(forward[source] for source in own if source in forward), *backward})


def forbidden(view: ColourView, die: int) -> dict[Move, Reason]:
    is_waiting = die != 6 and YARD in (view.pieces[view.colour] or ())
    found = {ENTERING: Reason.NEEDS_SIX} if is_waiting else {}
    moves = offered(view, die)
    found |= {move: reason for move in moves if (reason := view.obstacle(move))}
    moves = [move for move in moves if move not in found]
    allowed = legal(*view, die)
    return found | {m: _compulsion(view, m, allowed[0]) for m in moves if m not in allowed}


def _out_of_the_yard(rules: Rules, moves: list[Move]) -> list[Move]:
    """The moves that `clear_start` and `must_enter` leave to a colour with a piece in its yard."""
    if rules.clear_start and (clearing := [move for move in moves if move.source == 0]):
        return clearing
    return [ENTERING] if rules.must_enter and ENTERING in moves else moves


def _compulsion(view: ColourView, move: Move, forced: Move) -> Reason:
    """Which rule forbids a move that has no obstacle, in favour of one that is forced."""
    rules, board, pieces, colour = view
    if rules.capture == "must" and _captures(board, pieces, colour, [move, forced]) == [forced]:
        return Reason.MUST_CAPTURE
    return Reason.MUST_ENTER if forced == ENTERING else Reason.CLEAR_START


def _captures(board: Board, pieces: Pieces, colour: int, moves: list[Move]) -> list[Move]:
    return [move for move in moves if prey_on(board, pieces, colour, move.target)]
