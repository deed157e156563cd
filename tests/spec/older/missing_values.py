"""What version 2 adds to the table: above all, Missing values in docs/older-logs.md."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from tests.spec.encoding import digest
from tests.spec.older.table import Roll, Table

MOST_SKIPS = 5


@dataclass
class Hold:
    roll: Roll | None  # None for a die that was already showing
    sixes: int  # in a row before it, in its turn
    die: int | None = None
    skips: int = 0


class TableOfVersion2(Table):
    def __init__(self, charter):
        self.owed = defaultdict(set)  # commitments, by player
        self.misses = Counter()  # by player and seat
        self.turns_owed = Counter()  # by seat
        self.held = {}  # by seat
        super().__init__(charter)

    def move_fields(self, move):
        return [move.source + 1, move.target + 1]

    def may_pass(self):
        has_choice = len(self.game.moves()) >= 2 or not self.charter.auto_move
        blocks = self.game.position.blocks_the_way(self.game.turn)
        return self.charter.timer > 0 and has_choice and not blocks

    def roller_for_bot(self, contributors):
        return min(contributors, key=lambda key: self.misses[key, self.game.seat], default=None)

    # When a roll opens

    def ignored(self):
        seat = self.game.seat
        if seat in self.held:
            return set(self.present)
        by_misses = sorted(self.present, key=lambda key: -self.misses[key, seat])
        return {key for key in by_misses[:-2] if self.misses[key, seat] >= 2}

    def take_die(self):
        hold = self.held.pop(self.game.seat, None)
        if not hold:
            return super().take_die()
        self.game.sixes = hold.sixes
        return hold.die

    # Values that are owed, and the rolls that wait for them

    def owe(self, keys):
        for key in keys:
            if key in self.members:
                self.owed[key].add(self.open_roll.commitments[key])

    def settles(self, key, values):
        return self.owed[key] <= {digest("commitment", key, value) for value in values}

    def take_in(self, key, values):
        opened = {digest("commitment", key, value): value for value in values}
        for commitment in self.owed.pop(key, ()):
            for hold in self.waiting().values():
                if hold.roll.commitments.get(key) == commitment:
                    hold.roll.values[key] = opened[commitment]
        self.draw_held_dice()

    def waiting(self):
        """The held rolls without a die, by seat."""
        return {seat: hold for seat, hold in self.held.items() if hold.die is None}

    def hold_roll(self, seat):
        self.held[seat] = Hold(self.open_roll, self.game.sixes)
        self.draw_held_dice()

    def draw_held_dice(self):
        for hold in self.waiting().values():
            if not hold.roll.unrevealed():
                hold.die = self.draw(hold.roll)

    def charge(self, keys, turns):
        """This is one charge, however many players it falls on."""
        for seat in self.seats_that_pay_for(keys):
            self.turns_owed[seat] += turns

    def seats_that_pay_for(self, keys):
        game = self.game
        if not game.rules.teams:
            return {seat for seat, owner in self.owners.items() if owner in keys}
        given = [seat for _, seat, owner in self.charter.seats if owner in keys]
        return {seat if seat in game.racing else game.partner_of(seat) for seat in given}

    # In a change

    def change(self, change):
        for key, values in change.values.items():
            self.take_in(key, values)
        super().change(change)

    def carry_roll(self, seat, interrupted, conflict):
        """The section's first table."""
        game, roll = self.game, self.open_roll
        set_away = seat in game.racing and seat in game.away
        if set_away and game.die:
            if game.moves():  # Otherwise the roll has lapsed, and left no die to hold.
                self.held[seat] = Hold(None, game.sixes, game.die)
        elif set_away and not conflict:
            self.owe(roll.unrevealed())
            if game.roll_off is None and seat not in self.held:
                self.hold_roll(seat)
        elif super().carry_roll(seat, interrupted, conflict):
            missing = [key for key in roll.unrevealed() if key not in self.present]
            return not missing or self.carry_short_roll(seat, missing)
        return False

    def carry_short_roll(self, seat, missing):
        """The section's second table."""
        roll, in_roll_off = self.open_roll, self.game.roll_off is not None
        absentees = [key for key in missing if key in self.members]
        repeaters = [key for key in absentees if self.misses[key, seat]]
        all_missed_twice = all(self.misses[key, seat] >= 2 for key in absentees)
        self.misses.update((key, seat) for key in absentees)

        if absentees and all_missed_twice:
            pass  # It is drawn again, and nobody is charged.
        elif absentees and not self.owners[seat]:
            if in_roll_off:
                self.charge(absentees, MOST_SKIPS)
            else:
                self.hold_roll(seat)
        elif repeaters and not in_roll_off:
            self.charge(repeaters, 1)
            self.game.pass_turn()
        elif not repeaters and len(roll.counting()) - len(missing) >= 2:
            self.owe(absentees)
            return True
        if absentees:
            self.owe(roll.unrevealed())
        return False

    # When a seat's turn comes

    def skips(self, seat):
        away = seat in self.game.away
        if not away and seat in self.waiting() and self.bot_waits(seat):
            return True
        if self.turns_owed[seat] and (self.owners[seat] or self.game.rules.teams):
            self.turns_owed[seat] -= 1
            return True
        return away

    def bot_waits(self, seat):
        """Count a skip for a held roll without a die, or else drop that roll."""
        hold = self.held[seat]
        wanted = set(hold.roll.unrevealed())
        absent = wanted - set(self.present)
        if self.owners[seat]:
            self.misses.update((key, seat) for key in wanted if key in self.members)
        elif wanted <= set(self.members) and hold.skips < MOST_SKIPS:
            if set(self.game.playing()) - set(self.waiting()):
                hold.skips += 1
                self.charge(absent, 1)
                return True
            self.charge(absent, MOST_SKIPS - hold.skips)
        del self.held[seat]
        return False
