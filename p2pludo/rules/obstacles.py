"""What can stand in the way of a move."""

from typing import NamedTuple

from p2pludo.rules.board import YARD, Board
from p2pludo.rules.moves import ENTERING, Move, Piece, Pieces, Reason, prey_on
from p2pludo.rules.options import Rules
from p2pludo.rules.sides import side_of


def has_further_obstacles(rules: Rules) -> bool:
    """Whether anything but the end of the board and one's own pieces can forbid a move."""
    return (
        not rules.goal_jump
        or rules.stacks != "off"
        or rules.safe_starts
        or rules.backward_capture
        or rules.two_colours
        or rules.teams
    )


def holds_stack(rules: Rules, board: Board, progress: int) -> bool:
    """Whether several pieces of one colour may stand there."""
    if progress >= board.home:
        return board.centre
    return rules.stacks != "off" or board.is_shelter(progress)


class ColourView(NamedTuple):
    """The position as one colour sees it. Every progress is counted from that colour's start."""

    rules: Rules
    board: Board
    pieces: Pieces
    colour: int

    def obstacle(self, move: Move) -> Reason | None:
        rules, board, pieces, colour = self
        source, target = move
        own = pieces[colour] or ()
        if target > board.last:
            return Reason.TOO_HIGH
        if target < 0:
            return Reason.BEHIND_START
        if target in own and not holds_stack(rules, board, target):
            return Reason.OWN_PIECE
        if not rules.goal_jump and any(max(source, board.goal - 1) < p < target for p in own):
            return Reason.NO_JUMPING
        if rules.stacks == "barrier" and self.is_barred(move):
            return Reason.BARRIER
        if board.shelters and board.is_shelter(target):
            return Reason.SHELTER if target < source else None
        prey = prey_on(board, pieces, colour, target)
        return self._protection_of(prey) if prey else None

    def backward_moves(self, die: int) -> list[Move]:
        """The backward moves that would end on a rival, for `backward_capture`."""
        own = filter(self.board.on_track, set(self.pieces[self.colour] or ()))
        return [Move(source, source - die) for source in own if self._has_rival(source - die)]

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
                for there in filter(ColourView(rules, board, pieces, other).is_barrier, theirs):
                    here = board.progress(colour, board.field(other, there))
                    if here is not None and low < here < high:
                        return True
        return False

    def blocks(self) -> bool:
        """Whether this colour could keep a rival from ever coming home, just by standing still."""
        rules, board, pieces, colour = self
        own = pieces[colour] or ()
        waiting = (
            other
            for other, theirs in enumerate(pieces)
            if theirs and YARD in theirs and not self._is_ally(other)
        )
        return any(map(self.is_barrier, own)) or any(
            board.progress(colour, board.field(rival, 0)) in own
            and ColourView(rules, board, pieces, rival).obstacle(ENTERING)
            for rival in waiting
        )

    def _has_rival(self, progress: int) -> bool:
        """Whether a rival stands on that field, even beside a partner, as it can in a shelter."""
        board, field = self.board, self.board.field(self.colour, progress)
        return any(
            theirs and board.progress(other, field) in theirs and not self._is_ally(other)
            for other, theirs in enumerate(self.pieces)
        )

    def _is_ally(self, other: int) -> bool:
        rules, board, _, colour = self
        return side_of(rules, board.colours, other) == side_of(rules, board.colours, colour)

    def _protection_of(self, piece: Piece) -> Reason | None:
        """Why a piece of another colour cannot be captured."""
        other, there = piece
        if self._is_ally(other):
            return Reason.OWN_PIECE
        if (self.pieces[other] or ()).count(there) > 1:
            return Reason.STACK
        is_safe_start = self.rules.safe_starts and there % self.board.spacing == 0
        return Reason.SAFE_START if is_safe_start else None
