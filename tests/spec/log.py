"""The chain of steps in a log of version 3, checked as protocol.md says."""

from tests.spec.changes import Change
from tests.spec.charter import read_charter
from tests.spec.claims import COMMITMENT, DECISIONS, RECORD, read_all
from tests.spec.encoding import decode, digest, either, is_sound, require
from tests.spec.heads import Head
from tests.spec.motions import Choice, carry_out
from tests.spec.result import result_of
from tests.spec.start import START, is_unwitnessed
from tests.spec.statements import authors
from tests.spec.table import Table


class Log:
    """The state at the end of a chain. A record that is refused leaves it unusable."""

    def __init__(self, signed_charter):
        self.charter = charter = read_charter(signed_charter, COMMITMENT, start=either(None, START))
        box_keys = [box_key for _, box_key in charter.commitments.values()]
        require(all(map(is_sound, box_keys)), "an unsound box key")
        self.table = Table(charter)
        self.counted = self.table.members
        self.newcomer = None
        self.choices = []  # the stack of standing choices
        self.seated = {}  # by key, the head that the last change to give it a seat has made
        self.epoch = 0
        self.history = {}  # a Head for each head
        self.cheats = []
        self.cheats_seats = []  # as the charter had them at each proof
        self.deciding_head = None
        self.unwitnessed = bool(charter.start) and is_unwitnessed(charter.start)
        self.finished = False
        self.reach(charter.game)

    @property
    def length(self):
        return len(self.history) - 1

    @property
    def now(self):
        return self.history[self.head]

    def reach(self, head):
        table = self.table
        table.open_draw_if_due()
        self.head = head
        self.history[head] = Head(
            epoch=self.epoch,
            length=len(self.history),
            present=table.present,
            draw=table.draw,
            decider=table.decider(),
            moves=sorted(table.moves()),
            may_pass=table.may_pass(),
        )
        if table.game.over and not self.deciding_head:
            self.deciding_head = head

    def proposer(self, epoch):
        """None if the charter gives that epoch's seat to a bot."""
        _, _, key = self.charter.seats[epoch % len(self.charter.seats)]
        return key

    def shares(self, keys):
        """How many these are, and how many are counted: with any newcomer, and without."""
        for left_out in set(), {self.newcomer}:
            yield len(set(keys) - left_out), len(set(self.counted) - left_out)

    def is_majority(self, keys):
        return all(2 * part > whole for part, whole in self.shares(keys))

    def add(self, record):
        kind, *fields = decode(record, RECORD)
        if kind == "end":
            self.end(read_all(self.charter, *fields, "seal"))
        elif kind == "step":
            step = read_all(self.charter, *fields)
            head = digest("step", self.head, *(s.hash for s in step))
            self.signed_step(step, head)
            self.reach(head)
        else:
            require(fields[0] == self.head, "an unsigned step for another head")
            (self.run if kind == "run" else self.stand_in)(*fields[1:])
            self.reach(digest("unsigned", record))

    def signed_step(self, step, next_head):
        require(all(s.head == self.head for s in step), "a step for another head")
        if step[0].kind == "proposal":
            self.change(Change(self, step), next_head)
            return
        require(all(s.epoch == self.epoch for s in step), "a step of another epoch")
        is_deals = all(s.kind == "deal" for s in step)
        is_decision = len(step) == 1 and step[0].kind in DECISIONS
        require(is_deals or is_decision, "neither deals nor one decision")
        require(all(map(self.now.allows, step)), "an illegal statement")
        if is_deals:
            self.deal(step)
        elif step[0].kind == "move":
            self.choices.append(Choice(step[0].author, self.head, self.table.game.fork()))
            self.table.move(step[0].fields)
        else:
            self.table.pass_turn()

    def deal(self, deals):
        table = self.table
        require(authors(deals) == table.draw.owing, "not the deals that the draw lacks")
        for deal in deals:
            table.take_deal(deal)
        if authors(deals) == table.present:
            self.counted, self.newcomer = table.members, None

    def run(self, values, moves):
        draw = self.table.draw
        require(draw and draw.is_dealt, "a run without a dealt draw")
        require(len(values) == len(draw.dealers), "not one value for each dealer")
        require(all(map(draw.is_value_of, draw.dealers, values)), "a false value")

        def bots_move():
            require(moves, "a run lacks a move")
            return moves.pop(0)[1:]

        self.table.run(values, bots_move)
        require(not moves, "a run has a move too many")

    def stand_in(self, move):
        require(self.table.takes_a_stand_in(), "no stand-in is due")
        self.table.move(move[1:])

    def change(self, change, next_head):
        change.check()
        if change.proposal.unwitnessed:
            is_signed_by_both = self.table.game.over and len(self.counted) == 2
            self.unwitnessed |= not is_signed_by_both
            self.counted, self.newcomer = change.members, None
        quoted = [deal for h in change.proposal.handovers for deal in h.fields.deals]
        deals = [deal for deal in quoted if (deal.head, deal.epoch) == (self.head, self.epoch)]
        self.table.change(change.proposal, change.present, change.members, deals)
        self.epoch = change.epoch
        self.cheats += change.cheats
        self.cheats_seats += [seat for seat in self.charter.seats if seat[2] in change.cheats]
        if change.proposal.exits or change.proposal.resignations:
            self.choices.clear()
        if motion := change.proposal.motion:
            carry_out(self, motion)
            if motion.kind == "sit":
                self.seated[motion.author] = next_head

    def end(self, seals):
        sealers, present = authors(seals), self.table.present
        require(self.table.game.over, "sealed before the game is over")
        require(all((s.epoch, s.head) == (self.epoch, self.head) for s in seals), "a stale seal")
        require(sealers == [key for key in present if key in sealers], "bad sealers")
        require(sealers == present or self.is_majority(sealers), "too few seals")
        self.finished = True

    def result(self):
        # A cheat stays named though someone else has taken their seat since.
        cheats = [name for name, _, _ in sorted(self.cheats_seats, key=lambda seat: seat[1])]
        return result_of(self, self.table.rolls, self.table.positions)._replace(cheats=cheats)
