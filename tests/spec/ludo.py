"""Turns and places, written from docs/rules.md and the Turns section of protocol.md."""

import copy

from tests.spec.board import Board
from tests.spec.position import Position

FACES = (1, 2, 3, 4, 5, 6)


class Game:
    """Whose turn it is, and who has which place.

    A seat and a side are each known by their lowest colour. Under two_colours a seat is a side of
    two colours, and under teams a side is two seats.
    """

    def __init__(self, rules, seats):
        self.rules = rules
        self.board = Board(rules, len(seats))
        self.colours = range(4) if rules.two_colours else seats
        self.position = Position(self.board, self.colours)
        self.bags = {colour: [] for colour in self.colours}
        self.sides = sorted(set(map(self.board.side_of, seats)))  # those that have no place yet
        self.home = []  # sides, the best first
        self.gone = []  # sides, the worst first
        self.roll_off = dict.fromkeys(seats)  # each seat's die in this round; None once it is over
        self.turn = seats[0]  # a colour
        self.tries = 1
        self.sixes = 0  # in a row in this turn, before the die that is showing or the next
        self.die = None  # set while a move is due

    def fork(self):
        """A copy that can be played on by itself."""
        twin = copy.copy(self)
        twin.position = copy.copy(self.position)
        twin.position.pieces = {colour: list(own) for colour, own in self.position.pieces.items()}
        twin.bags = {colour: list(bag) for colour, bag in self.bags.items()}
        twin.sides, twin.home, twin.gone = list(self.sides), list(self.home), list(self.gone)
        twin.roll_off = copy.copy(self.roll_off)
        return twin

    @property
    def over(self):
        return not self.sides

    @property
    def ranking(self):
        if not self.over:
            return list(self.home)
        return self.home + self.gone[::-1] if self.rules.play_on else self.home[:1]

    @property
    def racing(self):
        """The seats in the race. One that is home is not, even if its side still is."""
        return sorted({self.seat_of(colour) for colour in self.colours if self.has_turns(colour)})

    @property
    def seat(self):
        """The seat that is to roll or to decide, or None."""
        return self.seat_of(self.turn) if self.can_play(self.turn) else None

    def seat_of(self, colour):
        return colour % 2 if self.rules.two_colours else colour

    def side_with(self, colour):
        """This colour and any partner."""
        return [c for c in self.colours if self.board.side_of(c) == self.board.side_of(colour)]

    def partner_of(self, colour):
        (partner,) = set(self.side_with(colour)) - {colour}
        return partner

    def has_turns(self, colour):
        racing = colour in self.colours and self.board.side_of(colour) in self.sides
        return racing and not self.position.is_home(colour)

    def can_play(self, colour):
        return self.has_turns(colour)

    # Moves

    def moves(self):
        return self.position.moves(self.turn, self.die)

    def move(self, move):
        again = self.position.play(move, self.die)
        self.put_the_die_away()
        if all(map(self.position.is_home, self.side_with(self.turn))):
            self.retire(self.turn, self.home)
        if not again or not self.can_play(self.turn):
            self.next_turn()

    def put_the_die_away(self):
        self.sixes = self.sixes + 1 if self.die == 6 else 0
        self.die = None

    # Rolls and turns

    def draw(self, colour, pick):
        """The die that `pick` takes from this colour's faces. A balanced die leaves the bag."""
        if self.rules.dice == "uniform" or self.roll_off is not None:
            return pick(FACES)
        bag = self.bags[colour] = self.bags[colour] or sorted(FACES * 2)
        die = pick(bag)
        bag.remove(die)
        return die

    def roll(self, die):
        if self.roll_off is not None:
            self.roll_off[self.turn] = die
            self.continue_roll_off()
            return
        if self.rules.three_sixes and die == 6 and self.sixes == 2:
            self.next_turn()
            return
        self.tries = 1 if die == 6 else self.tries - 1
        self.die = die
        self.go_on_if_no_move()

    def go_on_if_no_move(self):
        if not self.moves():
            self.put_the_die_away()
            if self.tries <= 0:
                self.next_turn()

    def continue_roll_off(self):
        dice = {seat: die for seat, die in self.roll_off.items() if seat in self.racing}
        if all(dice.values()):
            dice = {seat: None for seat, die in dice.items() if die == max(dice.values())}
        if len(dice) > 1:
            self.roll_off = dice
            self.turn = min(seat for seat, die in dice.items() if die is None)
        else:
            self.roll_off = None
            own = [c for c in self.colours if self.seat_of(c) in dice and self.has_turns(c)]
            self.begin_turn(min(own, default=0))

    def is_passed_over(self):
        """Whether the turn goes by the colour that it has come to."""
        return not self.over and not self.has_turns(self.turn)

    def begin_turn(self, first):
        """Give the turn to this colour, or to the next that is not passed over."""
        self.turn, self.die, self.sixes = first, None, 0
        while self.is_passed_over():
            self.turn = (self.turn + 1) % 6
        stuck = self.has_turns(self.turn) and self.position.needs_a_six(self.turn)
        self.tries = 3 if self.rules.three_tries and stuck else 1

    def next_turn(self):
        self.begin_turn((self.turn + 1) % 6)

    def pass_turn(self):
        if self.die and self.turn in self.position.pieces:
            self.position.punish_missed_capture(self.turn, self.die)
        if self.roll_off is None:
            self.next_turn()

    # Leaving the race

    def retire(self, colour, places):
        """Give this colour's side the next of those places."""
        side = self.board.side_of(colour)
        self.sides.remove(side)
        places.append(side)
        if self.home and not self.rules.play_on:
            self.sides = []
        elif len(self.sides) == 1:
            self.home.append(self.sides.pop())

    def remove(self, seat):
        """Take this seat's whole side off the board."""
        for colour in self.side_with(seat):
            del self.position.pieces[colour]
        self.retire(seat, self.gone)

    def resume(self):
        """Find what is due, after a table change."""
        if self.roll_off is not None:
            self.continue_roll_off()
        elif self.die is None:
            if self.is_passed_over():
                self.next_turn()
        elif not self.over:
            # The roll lapses if it had only backward captures, whose victims have left the board.
            self.go_on_if_no_move()
