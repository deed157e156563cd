"""What valid steps of version 3 do: the sections Runs, Turns and What it does of protocol.md."""

from tests.spec.dice import face
from tests.spec.draws import Draw
from tests.spec.encoding import digest, require, u64
from tests.spec.ludo import Game
from tests.spec.start import set_up

MOST_ROLLS = 16  # in one run


class Table:
    """The game, who takes part in it, and the open draw."""

    def __init__(self, charter):
        self.charter = charter
        self.owners = {colour: key for _, colour, key in charter.seats}  # None for a bot
        self.game = Game(charter.rules, list(self.owners))
        if charter.start:
            set_up(self.game, charter.start)
        self.present = self.members = charter.players
        self.standing = dict(charter.commitments)
        self.dice = {}  # A die that a start shows has a number, but is not among these.
        self.rolls = 1 if self.game.die else 0
        self.draws = self.positions = 0
        self.draw = None

    # Moves

    def moves(self):
        """The moves that are due, by the source and target that a claim gives."""
        due = self.game.moves() if self.game.die and not self.game.over else []
        return {(move.source + 1, move.target + 1): move for move in due}

    def owner(self):
        """The player whose seat has the turn, or None."""
        return self.owners.get(self.game.seat)

    def is_choice(self):
        least = 2 if self.charter.auto_move else 1
        return bool(self.owner()) and len(self.moves()) >= least

    def decider(self):
        return self.owner() if self.is_choice() and self.owner() in self.present else None

    def may_pass(self):
        is_timed = bool(self.decider()) and self.charter.timer > 0
        return is_timed and not self.game.position.blocks_the_way(self.game.turn)

    def takes_a_stand_in(self):
        if not self.is_choice():
            return bool(self.moves())
        someone_races = any(self.owners[seat] in self.present for seat in self.game.racing)
        return not self.decider() and someone_races

    def move(self, places):
        move = self.moves().get(tuple(places))
        require(move, "an illegal move")
        self.game.move(move)
        self.positions += 1

    def pass_turn(self):
        self.game.pass_turn()
        self.positions += 1

    # Draws

    def open_draw_if_due(self):
        if not (self.game.over or self.game.die or self.draw):
            self.draws += 1
            commitments = {key: self.standing[key] for key in self.members}
            self.draw = Draw(self.charter.game, self.draws, commitments, self.present, self.present)

    def take_deal(self, deal):
        self.draw = self.draw.with_deal_of(deal.author)
        self.standing[deal.author] = deal.fields[1]

    def run(self, values, bots_move):
        """`bots_move()` gives the source and target each time that a bot's seat is to move."""
        seed, self.draw = self.draw.seed(values), None
        for _ in range(MOST_ROLLS):
            self.roll(seed)
            if self.is_choice():
                return
            if moves := self.moves():
                self.move(min(moves) if self.owner() else bots_move())
            if self.game.over:
                return

    def roll(self, seed):
        self.rolls = number = self.rolls + 1
        block = digest("die", seed, u64(number))
        self.dice[number] = self.game.draw(self.game.turn, lambda faces: face(block, faces))
        self.game.roll(self.dice[number])
        self.positions += 1

    # Changes

    def change(self, proposal, present, members, deals):
        """`deals` are those in the handovers that name the head and epoch before the change."""
        for deal in deals:
            if self.draw and self.draw.allows(deal):
                self.take_deal(deal)
        self.present, self.members = present, members
        self.standing |= {h.author: h.fields.commitment for h in proposal.handovers}

        for resignation in proposal.resignations:
            self.give_up(resignation.author, *resignation.fields)
        for key, to_bot in proposal.exits:
            for seat in self.owners:
                self.give_up(key, seat, to_bot)
        self.game.resume()

        lacks_a_dealer = self.draw and not set(self.draw.owing) <= set(present)
        if proposal.exits or proposal.resignations or proposal.motion or lacks_a_dealer:
            self.draw = None
        self.positions += 1

    def give_up(self, key, seat, to_bot):
        game = self.game
        if seat not in game.racing or self.owners[seat] != key:
            return
        if to_bot or (game.rules.teams and self.owners[game.partner_of(seat)] in self.members):
            self.owners[seat] = None
            return
        if game.turn in game.side_with(seat):
            game.die = None
        game.remove(seat)
        if game.roll_off is None:  # A roll-off is looked at only once all have left.
            game.resume()
