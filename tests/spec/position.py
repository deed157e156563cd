"""The pieces on a board, and the moves that docs/rules.md allows them."""

from collections import namedtuple

from tests.spec.board import START, YARD

Move = namedtuple("Move", "colour source target")


class Position:
    def __init__(self, board, colours):
        self.board, self.rules = board, board.rules
        first = START if self.rules.start_out else YARD
        self.pieces = {colour: [first] + [YARD] * (self.rules.pieces - 1) for colour in colours}

    def is_home(self, colour):
        return all(map(self.board.has_arrived, self.pieces[colour]))

    def needs_a_six(self, colour):
        """Whether the pieces that are out of the yard are as far as they can go."""
        out = sorted(progress for progress in self.pieces[colour] if progress != YARD)
        return out == self.board.furthest(len(out))

    def met_at(self, colour, progress):
        """The colour and progress of each piece that counts on that field of the track.

        None counts in a shelter, where nobody is captured, barred or kept out.
        """
        field = self.board.field(colour, progress)
        if field is None or self.board.is_shelter(field):
            return []
        return [
            (other, place)
            for other, places in self.pieces.items()
            for place in places
            if self.board.field(other, place) == field
        ]

    def opponents_at(self, colour, progress):
        side_of = self.board.side_of
        met = self.met_at(colour, progress)
        return [(other, place) for other, place in met if side_of(other) != side_of(colour)]

    def victim(self, move):
        """The colour and progress of the piece that a possible move captures, or None."""
        return next(iter(self.opponents_at(move.colour, move.target)), None)

    def may_stop(self, move):
        board, colour = self.board, move.colour
        field = board.field(colour, move.target)
        if field is None:
            return move.target not in self.pieces[colour] or board.holds_several(move.target)
        met = self.met_at(colour, move.target)
        if not met:
            return True
        if met[0][0] == colour:
            return self.rules.stacks != "off"
        is_safe = len(met) > 1 or (self.rules.safe_starts and board.is_start(field))
        return not is_safe and self.victim(move) is not None

    def passed(self, move):
        return range(min(move.source, move.target) + 1, max(move.source, move.target))

    def is_barred(self, move):
        return self.rules.stacks == "barrier" and any(
            len(self.opponents_at(move.colour, progress)) > 1 for progress in self.passed(move)
        )

    def blocks_the_way(self, colour):
        return self.has_barrier(colour) or any(self.keeps_in(colour, c) for c in self.pieces)

    def has_barrier(self, colour):
        is_stack = (len(self.met_at(colour, progress)) > 1 for progress in self.pieces[colour])
        return self.rules.stacks == "barrier" and any(is_stack)

    def keeps_in(self, colour, other):
        """Whether it stands on the start of a rival who has a piece that cannot come out for it."""
        on_the_start = any(owner == colour for owner, _ in self.opponents_at(other, START))
        waits = YARD in self.pieces[other]
        return on_the_start and waits and not self.may_stop(Move(other, YARD, START))

    def jumps_in_the_goal(self, move):
        jumped = set(self.passed(move)) & set(self.pieces[move.colour])
        return any(progress >= self.board.track for progress in jumped)

    def is_possible(self, move):
        if move.target > self.board.last or self.is_barred(move):
            return False
        return self.may_stop(move) and (self.rules.goal_jump or not self.jumps_in_the_goal(move))

    def candidates(self, colour, die):
        """The moves by this die, whatever is in their way. Pieces on one place make one move."""
        for source in sorted(set(self.pieces[colour])):
            if source != YARD:
                yield Move(colour, source, source + die)
            elif die == 6:
                yield Move(colour, YARD, START)
            if self.rules.backward_capture and START + die <= source < self.board.track:
                back = Move(colour, source, source - die)
                if self.victim(back):
                    yield back

    def moves(self, colour, die):
        moves = list(filter(self.is_possible, self.candidates(colour, die)))
        if self.rules.capture == "must":
            moves = list(filter(self.victim, moves)) or moves
        if self.rules.clear_start and YARD in self.pieces[colour]:
            moves = [move for move in moves if move.source == START] or moves
        if self.rules.must_enter:
            moves = [move for move in moves if move.source == YARD] or moves
        return moves

    def put(self, colour, source, target):
        self.pieces[colour].remove(source)
        self.pieces[colour].append(target)

    def punish_missed_capture(self, colour, die):
        if self.rules.capture == "penalty":
            forward = [move for move in self.moves(colour, die) if YARD < move.source < move.target]
            if missed := [move.source for move in forward if self.victim(move)]:
                self.put(colour, max(missed), YARD)

    def play(self, move, die):
        """Make a move, and tell whether it earns another roll."""
        victim = self.victim(move)
        if victim:
            self.put(*victim, YARD)
        else:
            self.punish_missed_capture(move.colour, die)
        self.put(*move)
        arrives = self.board.has_arrived(move.target) and not self.board.has_arrived(move.source)
        bonus = (victim and self.rules.capture_bonus) or (arrives and self.rules.goal_bonus)
        return die == 6 or bool(bonus)
