"""The rules of the game, written from docs/rules.md and the Turns section of protocol.md."""

from collections import namedtuple

Rules = namedtuple(
    "Rules",
    "start_out must_enter clear_start capture capture_bonus safe_starts"
    " three_tries goal_jump play_on two_colours dice",
)
YARD = -1
FACES = (1, 2, 3, 4, 5, 6)


class Game:
    """A position. A seat is known by its colour, under two_colours by the lower of its two.

    `skips(seat)` is asked when a seat's turn comes, and tells whether it is passed over.
    """

    def __init__(self, rules, seats, skips):
        self.rules = rules
        self.skips = skips
        self.lap, self.spacing = (40, 10) if len(seats) <= 4 else (48, 8)
        colours = range(4) if rules.two_colours else seats
        first = 0 if rules.start_out else YARD
        self.pieces = {colour: [first, YARD, YARD, YARD] for colour in colours}
        self.bags = {colour: [] for colour in colours}
        self.racing = list(seats)
        self.home = []  # seats, the best first
        self.gone = []  # seats, the worst first
        self.away = set()
        self.roll_off = dict.fromkeys(seats)  # each seat's die in this round; None once it is over
        self.turn = seats[0]  # a colour
        self.tries = 1
        self.die = None  # set while a decision is due

    @property
    def over(self):
        return not self.racing

    @property
    def ranking(self):
        if not self.over:
            return list(self.home)
        return self.home + self.gone[::-1] if self.rules.play_on else self.home[:1]

    @property
    def seat(self):
        """The seat that is to roll or to decide, or None."""
        return self.seat_of(self.turn) if self.can_play(self.turn) else None

    def seat_of(self, colour):
        return colour % 2 if self.rules.two_colours else colour

    def colours_of(self, seat):
        return [colour for colour in self.pieces if self.seat_of(colour) == seat]

    def is_home(self, colour):
        return min(self.pieces[colour]) >= self.lap

    def has_turns(self, colour):
        racing = colour in self.pieces and self.seat_of(colour) in self.racing
        return racing and not self.is_home(colour)

    def can_play(self, colour):
        return self.has_turns(colour) and self.seat_of(colour) not in self.away

    def playing(self):
        """The seats in the race that have a bot or a present player."""
        return [seat for seat in self.racing if seat not in self.away]

    # Moves

    def field(self, colour, progress):
        """The field of the shared track, or None in the yard and in the goal."""
        if 0 <= progress < self.lap:
            return (colour * self.spacing + progress) % self.lap
        return None

    def target(self, source):
        return 0 if source == YARD else source + self.die

    def occupant(self, source):
        """The colour and progress of the piece on the track that this move would stop on."""
        field = self.field(self.turn, self.target(source))
        for colour, pieces in self.pieces.items():
            for progress in pieces:
                if field is not None and self.field(colour, progress) == field:
                    return colour, progress
        return None

    def is_possible(self, source):
        own, target = self.pieces[self.turn], self.target(source)
        if (source == YARD and self.die != 6) or target > self.lap + 3 or target in own:
            return False
        if not self.rules.goal_jump and any(p >= self.lap and source < p < target for p in own):
            return False
        if occupant := self.occupant(source):
            safe = self.rules.safe_starts and self.field(*occupant) % self.spacing == 0
            return not safe and self.seat_of(occupant[0]) != self.seat
        return True

    def moves(self):
        """The progress of each piece that may move."""
        own = self.pieces[self.turn]
        moves = [source for source in sorted(set(own)) if self.is_possible(source)]
        if self.rules.capture == "must":
            moves = [source for source in moves if self.occupant(source)] or moves
        if self.rules.must_enter and YARD in moves:
            return [YARD]
        if self.rules.clear_start and YARD in own and 0 in moves:
            return [0]
        return moves

    def put(self, colour, source, target):
        self.pieces[colour].remove(source)
        self.pieces[colour].append(target)

    def punish_missed_capture(self):
        if self.rules.capture == "penalty":
            missed = [source for source in self.moves() if source != YARD and self.occupant(source)]
            if missed:
                self.put(self.turn, max(missed), YARD)

    def move(self, source):
        victim = self.occupant(source)
        if victim:
            self.put(*victim, YARD)
        else:
            self.punish_missed_capture()
        self.put(self.turn, source, self.target(source))
        again = self.die == 6 or (victim and self.rules.capture_bonus)
        self.die = None
        if all(map(self.is_home, self.colours_of(self.seat_of(self.turn)))):
            self.retire(self.seat_of(self.turn), self.home)
        if not again or not self.can_play(self.turn):
            self.next_turn()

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
        self.tries = 1 if die == 6 else self.tries - 1
        self.die = die
        if not self.moves():
            self.die = None
            if self.tries <= 0:
                self.next_turn()

    def continue_roll_off(self):
        while True:
            dice = {seat: die for seat, die in self.roll_off.items() if seat in self.racing}
            due = [seat for seat, die in dice.items() if die is None]
            if len(dice) <= 1:
                self.roll_off = None
                # An away seat is out once its roll is due, but not if it has rolled in this round.
                left = [seat for seat, die in dice.items() if die or seat not in self.away]
                self.begin_turn(left[0] if left else 0)
                return
            if not due:
                best = max(dice.values())
                self.roll_off = {seat: None for seat, die in dice.items() if die == best}
            elif due[0] in self.away:
                del self.roll_off[due[0]]
            else:
                self.turn = due[0]
                return

    def is_passed_over(self):
        """Whether the turn goes by the colour that it has come to. Not if nobody can play."""
        if not self.playing():
            return False
        return not self.has_turns(self.turn) or self.skips(self.seat_of(self.turn))

    def begin_turn(self, first):
        """Give the turn to this colour, or to the next that is not passed over."""
        self.turn, self.die = first, None
        while self.is_passed_over():
            self.turn = (self.turn + 1) % 6
        out = sorted(p for p in self.pieces.get(self.turn, []) if p != YARD)
        stuck = out == list(range(self.lap + 4 - len(out), self.lap + 4))
        self.tries = 3 if self.rules.three_tries and stuck else 1

    def next_turn(self):
        self.begin_turn((self.turn + 1) % 6)

    def pass_turn(self):
        if self.die and self.turn in self.pieces:
            self.punish_missed_capture()
        if self.roll_off is None:
            self.next_turn()

    # Leaving the race

    def retire(self, seat, places):
        self.racing.remove(seat)
        places.append(seat)
        if self.home and not self.rules.play_on:
            self.racing = []
        elif len(self.racing) == 1:
            self.home.append(self.racing.pop())

    def remove(self, seat):
        for colour in self.colours_of(seat):
            del self.pieces[colour]
        self.retire(seat, self.gone)

    def resume(self):
        """Find who is next, after a table change that left no roll open."""
        if self.roll_off is not None:
            self.continue_roll_off()
        elif self.die is None and self.is_passed_over():
            self.next_turn()
