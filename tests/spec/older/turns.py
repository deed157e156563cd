"""The Turns section of docs/older-logs.md, where a seat can be passed over."""

from tests.spec.ludo import Game


class GameWithSkips(Game):
    """`skips(seat)` is asked when a seat's turn comes, and tells whether it is passed over."""

    def __init__(self, rules, seats, skips):
        super().__init__(rules, seats)
        self.skips = skips
        self.away = set()

    def can_play(self, colour):
        return self.has_turns(colour) and self.seat_of(colour) not in self.away

    def playing(self):
        """The seats in the race that have a bot or a present player."""
        return [seat for seat in self.racing if seat not in self.away]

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
