"""What valid steps do: the sections Rolls, Turns and What it does of docs/older-logs.md."""

from collections import namedtuple
from dataclasses import dataclass, field

from tests.spec.dice import face
from tests.spec.encoding import digest, u64
from tests.spec.older.turns import GameWithSkips

# What one head allows: who owes a share for which commitment, or who owes which decision.
Due = namedtuple(
    "Due", "commitments roller decider moves may_pass for_bot", defaults=(None, [], False, False)
)
# A valid change. `commitments`, `values` and `recorded` come from its handovers, and are by player.
Change = namedtuple("Change", "present members commitments values recorded given_up conflict")


@dataclass
class Roll:
    number: int
    colour: int
    commitments: dict  # by contributor, in the charter's order
    ignored: set
    values: dict = field(default_factory=dict)  # those that are known

    def counting(self):
        return [key for key in self.commitments if key not in self.ignored]

    def unrevealed(self):
        return [key for key in self.counting() if key not in self.values]


def is_legal(statement, due):
    """Whether a share or a decision is allowed where this is due."""
    author = statement.author
    if statement.kind == "share":
        value, _, seen = statement.fields
        opens = due.commitments.get(author) == digest("commitment", author, value)
        return opens and (author == due.roller or not seen)
    if statement.kind == "move":
        return author == due.decider and statement.fields in due.moves
    return statement.kind == "pass" and author == due.decider and due.may_pass


class Table:
    """The game, who takes part in it, and the open roll, as version 1 has them."""

    def __init__(self, charter):
        self.charter = charter
        self.owners = {colour: key for _, colour, key in charter.seats}  # None for a bot
        self.game = GameWithSkips(charter.rules, list(self.owners), self.skips)
        self.present = self.members = charter.players
        self.standing = dict(charter.commitments)
        self.number = 0
        self.dice = {}
        self.open_next_roll()

    def due(self):
        game = self.game
        owner = self.owners.get(game.seat)
        if game.die and not game.over:
            moves = [self.move_fields(move) for move in game.moves()]
            may_pass = bool(owner) and self.may_pass()
            return Due({}, None, owner or self.present[0], moves, may_pass, for_bot=not owner)
        commitments = self.open_roll.commitments if self.open_roll else {}
        owed = {key: commitments[key] for key in self.present if key in commitments}
        return Due(owed, owner or self.roller_for_bot(owed))

    # Turns

    def skips(self, seat):
        return seat in self.game.away

    def move_fields(self, move):
        return [move.source + 1]

    def may_pass(self):
        return True

    def decide(self, fields):
        """Make the move that a claim with these fields names. A pass has none."""
        game = self.game
        if fields:
            game.move(next(move for move in game.moves() if self.move_fields(move) == fields))
        else:
            game.pass_turn()
        self.open_next_roll()

    # Rolls

    def open_next_roll(self):
        """End the open roll, and open the next if one is due."""
        self.open_roll = None
        if self.game.seat is not None and self.game.die is None:
            self.number += 1
            commitments = {key: self.standing[key] for key in self.present}
            self.open_roll = Roll(self.number, self.game.turn, commitments, self.ignored())

    def roller_for_bot(self, contributors):
        return next(iter(contributors), None)

    def ignored(self):
        return set()

    def draw(self, roll):
        values = [roll.values[key] for key in roll.counting()]
        block = digest("die", self.charter.game, u64(roll.number), *values)
        return self.game.draw(roll.colour, lambda faces: face(block, faces))

    def take_die(self):
        return self.draw(self.open_roll)

    def roll(self, shares):
        """Make the open roll, from each sharer's value and next commitment."""
        for key, (value, commitment) in shares.items():
            self.open_roll.values[key] = value
            self.standing[key] = commitment
        self.dice[self.number] = self.take_die()
        self.game.roll(self.dice[self.number])
        self.open_next_roll()

    # Changes

    def change(self, change):
        seat, roll = self.game.seat, self.open_roll
        owner = self.owners.get(seat)
        self.present, self.members = change.present, change.members
        self.give_up(change.given_up)
        self.standing |= change.commitments
        self.game.away = {s for s, key in self.owners.items() if key and key not in self.present}
        if roll:
            roll.values |= {k: v for k, v in change.recorded.items() if k not in roll.ignored}
        interrupted = seat is not None and (self.game.seat is None or self.owners[seat] != owner)
        if self.carry_roll(seat, interrupted, change.conflict):
            staying = {*self.present, *roll.values}
            roll.commitments = {k: c for k, c in roll.commitments.items() if k in staying}
            return
        if interrupted:
            self.game.pass_turn()
        self.game.resume()
        self.open_next_roll()

    def give_up(self, given_up):
        for key, seat, to_bot in given_up:
            if seat in self.game.racing and self.owners[seat] == key:
                if to_bot or self.has_partner_at_the_table(seat):
                    self.owners[seat] = None
                else:
                    self.game.remove(seat)

    def has_partner_at_the_table(self, seat):
        return self.game.rules.teams and self.owners[self.game.partner_of(seat)] in self.members

    def carry_roll(self, seat, interrupted, conflict):
        """Take the open roll through a change in this seat's turn, and tell if it goes on."""
        if interrupted or conflict or not self.open_roll:
            return False
        return any(key in self.present for key in self.open_roll.commitments)
