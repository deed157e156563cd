"""Which moves a roll allows, and why it allows no others.

A roll offers each piece a move. Some of those meet an *obstacle* on the board. Of the rest, the
rules may *force* some, which forbids the others.
"""

from collections.abc import Iterator
from enum import StrEnum
from itertools import filterfalse
from typing import NamedTuple

from p2pludo.rules.board import YARD, Board
from p2pludo.rules.options import Rules
from p2pludo.rules.sides import has_partners, side_of

Pieces = tuple[tuple[int, ...] | None, ...]
"""Per colour of the board: its pieces' progress values in order, or None for an empty seat."""

Piece = tuple[int, int]
"""A colour, and a progress in its count."""


class Move(NamedTuple):
    source: int
    target: int  # below `source` for a backward capture


_ENTERING = Move(YARD, 0)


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
    own = list(pieces[colour] or ())
    own[own.index(source)] = target
    own.sort()
    return (*pieces[:colour], tuple(own), *pieces[colour + 1 :])


class Outlook(NamedTuple):
    """The pieces as one colour meets them. Every progress is in that colour's count."""

    rules: Rules
    board: Board
    pieces: Pieces
    colour: int

    def legal(self, die: int) -> tuple[Move, ...]:
        """In order. Pieces that share a field, or the yard, make one move."""
        moves = list(filterfalse(self.obstacle, self.offered(die)))
        if len(moves) > 1:
            for _reason, forced in self._forced(moves):
                moves = forced
        return tuple(moves)

    def forbidden(self, die: int) -> dict[Move, Reason]:
        is_waiting = die != 6 and YARD in (self.pieces[self.colour] or ())
        found = {_ENTERING: Reason.NEEDS_SIX} if is_waiting else {}
        offered = self.offered(die)
        found |= {move: reason for move in offered if (reason := self.obstacle(move))}
        moves = [move for move in offered if move not in found]
        for reason, forced in self._forced(moves):
            found |= {move: reason for move in moves if move not in (*forced, *found)}
        return found

    def offered(self, die: int) -> list[Move]:
        """The moves that come into question. One goes backward only if it would meet a rival."""
        rules, board, pieces, colour = self
        own, before = pieces[colour] or (), YARD
        moves = [_ENTERING] if die == 6 and YARD in own else []
        for source in own:
            if source != before:
                if rules.backward_capture and source < board.goal and self._rivals_on(source - die):
                    moves.append(Move(source, source - die))
                moves.append(Move(source, source + die))
                before = source
        return moves

    def obstacle(self, move: Move) -> Reason | None:
        rules, board, pieces, colour = self
        source, target = move
        own = pieces[colour] or ()
        if target > board.last:
            return Reason.TOO_HIGH
        if target < 0:
            return Reason.BEHIND_START
        if target in own and not self.holds_stack(target):
            return Reason.OWN_PIECE
        if not rules.goal_jump and any(max(source, board.goal - 1) < p < target for p in own):
            return Reason.NO_JUMPING
        if rules.stacks == "barrier" and self.is_barred(move):
            return Reason.BARRIER
        if board.shelters and board.is_shelter(target):
            return Reason.SHELTER if target < source else None
        may_be_refused = rules.safe_starts or rules.stacks != "off" or has_partners(rules)
        return self._refusal(target) if may_be_refused and target < board.goal else None

    def holds_stack(self, progress: int) -> bool:
        """Whether several of this colour's pieces may stand there."""
        board = self.board
        if progress >= board.home:
            return board.centre
        return self.rules.stacks != "off" or board.is_shelter(progress)

    def is_barrier(self, progress: int) -> bool:
        """Whether this colour's pieces there keep other sides from passing."""
        is_open_field = self.board.on_track(progress) and not self.board.is_shelter(progress)
        count = (self.pieces[self.colour] or ()).count(progress)
        return self.rules.stacks == "barrier" and is_open_field and count > 1

    def is_barred(self, move: Move) -> bool:
        """Whether a move would pass another side's barrier."""
        rules, board, pieces, colour = self
        low, high = sorted(move)
        for other, theirs in enumerate(pieces):
            if theirs and len(set(theirs)) < len(theirs) and not self._is_ally(other):
                for there in filter(Outlook(rules, board, pieces, other).is_barrier, theirs):
                    here = board.progress(colour, board.field(other, there))
                    if here is not None and low < here < high:
                        return True
        return False

    def blocks(self) -> bool:
        """Whether this colour could keep a rival from ever coming home, just by standing still."""
        rules, board, pieces, colour = self
        waiting = (
            Outlook(rules, board, pieces, other)
            for other, theirs in enumerate(pieces)
            if theirs and YARD in theirs and not self._is_ally(other)
        )
        return any(map(self.is_barrier, pieces[colour] or ())) or any(
            rival.obstacle(_ENTERING) and colour in dict(rival.others_on(0)) for rival in waiting
        )

    def victim(self, move: Move) -> Piece | None:
        """The piece that a legal move captures."""
        board, (_source, target) = self.board, move
        if target >= board.goal or (board.shelters and board.is_shelter(target)):
            return None
        others = self.others_on(target)
        return others[0] if others else None

    def others_on(self, progress: int) -> list[Piece]:
        """The pieces of other colours on a field of the track."""
        _, board, pieces, colour = self
        found, spacing, lap = [], board.spacing, board.lap
        for other, theirs in enumerate(pieces):
            if theirs and other != colour:
                there = (progress + (colour - other) * spacing) % lap
                if there in theirs and there < board.goal:
                    found += [(other, there)] * theirs.count(there)
        return found

    def _rivals_on(self, progress: int) -> list[Piece]:
        return [piece for piece in self.others_on(progress) if not self._is_ally(piece[0])]

    def _is_ally(self, other: int) -> bool:
        rules, board, _, colour = self
        return side_of(rules, board.colours, other) == side_of(rules, board.colours, colour)

    def _refusal(self, progress: int) -> Reason | None:
        """Why the pieces of another colour on a field cannot be captured."""
        others = self.others_on(progress)
        if not others:
            return None
        if self._is_ally(others[0][0]):
            return Reason.OWN_PIECE
        if len(others) > 1:
            return Reason.STACK
        is_safe_start = self.rules.safe_starts and progress % self.board.spacing == 0
        return Reason.SAFE_START if is_safe_start else None

    def _forced(self, moves: list[Move]) -> Iterator[tuple[Reason, list[Move]]]:
        """Each rule that narrows the moves down, in the order of their rank, and what it leaves."""
        rules = self.rules
        if rules.capture == "must" and (captures := list(filter(self.victim, moves))):
            moves = captures
            yield Reason.MUST_CAPTURE, moves
        if YARD in (self.pieces[self.colour] or ()):
            if rules.clear_start and (clearing := [move for move in moves if move.source == 0]):
                yield Reason.CLEAR_START, clearing
            elif rules.must_enter and moves and moves[0].source == YARD:
                yield Reason.MUST_ENTER, moves[:1]
