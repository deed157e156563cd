"""Logs of versions 1 and 2, signed by the players of the test vectors."""

import msgpack

from tests.spec.encoding import digest
from tests.spec.older.log import OlderLog
from tests.spec.signing import Signer, hash_of, pack_file, seat_records, sign_charter


class Player(Signer):
    def __init__(self, name, number):
        super().__init__(name, number)
        self.values = {}  # by commitment

    def value(self, epoch=0, number=0):
        return self.derive("secret", epoch, number)

    def commit(self, epoch=0, number=0):
        value = self.value(epoch, number)
        commitment = digest("commitment", self.key, value)
        self.values[commitment] = value
        return commitment


ANN, BOB, CY = Player("Ann", 1), Player("Bob", 2), Player("Cy", 3)


def signed_charter(version, settings, seats, bots=1):
    """`seats` maps each colour to a Player, or to the name of a bot. The first player is host."""
    players = [seat for seat in seats.values() if isinstance(seat, Player)]
    rows = seat_records(seats)
    commitments = [[player.key, bytes(32), player.commit()] for player in players]
    return sign_charter([version, bots, settings, players[0].key, rows, commitments], players)


class Writer:
    """A log that grows by `add`. The other methods only make statements and steps for its head."""

    def __init__(self, charter, players=(ANN, BOB, CY)):
        self.log = OlderLog(msgpack.packb(charter))
        self.table = self.log.table
        self.records = [charter]
        self.players = {player.key: player for player in players}

    def add(self, step):
        self.log.step(step)
        self.records.append(["step", step])

    def file(self, *steps):
        """The log's bytes, with these steps after it, unchecked."""
        records = self.records + [["step", step] for step in steps]
        return pack_file(records, self.log.charter.version)

    def say(self, player, claim, epoch=None, head=None):
        log = self.log
        epoch = log.epoch if epoch is None else epoch
        body = msgpack.packb([log.charter.game, epoch, head or log.head, player.key, claim])
        return [body, player.sign("statement", body)]

    def share(self, player, seen=(), value=None):
        value = value or player.values[self.log.due.commitments[player.key]]
        commitment = player.commit(self.log.epoch, self.table.number)
        return self.say(player, ["share", value, commitment, [hash_of(share) for share in seen]])

    def roll(self):
        due = self.log.due
        shares = [self.share(self.players[key]) for key in due.commitments if key != due.roller]
        return [*shares, self.share(self.players[due.roller], seen=shares)]

    def decision(self, *claim):
        return [self.say(self.players[self.log.due.decider], claim)]

    def play_until(self, condition):
        """Roll, and move the foremost piece that can move."""
        while not condition():
            moves = self.log.due.moves
            self.add(self.decision("move", *max(moves)) if moves else self.roll())

    def handover_claim(self, player, epoch, shares=()):
        claim = ["handover", self.log.epoch, self.log.length, shares, player.commit(epoch)]
        if self.log.charter.version == 2:
            claim.append([player.values[c] for c in sorted(self.table.owed[player.key])])
        return claim

    def change(
        self,
        present,
        *,
        epoch=None,
        shares=(),
        claims=None,
        exits=(),
        leaves=(),
        proofs=(),
        resignations=(),
        unwitnessed=False,
    ):
        """By default it is for the next epoch that one of `present` proposes.

        Each handover quotes `shares`, unless `claims` has another for its player.
        """
        order = [self.players[key] for key in self.log.charter.players]
        if epoch is None:
            epoch = self.log.epoch + 1
            while order[epoch % len(order)] not in present:
                epoch += 1
        claims = {p: self.handover_claim(p, epoch, shares) for p in present} | (claims or {})
        handovers = [self.say(player, claims[player], epoch) for player in present]
        exits = [[player.key, to_bot] for player, to_bot in exits]
        proofs = [["proof", proof] for proof in proofs]
        claim = [
            "proposal",
            handovers,
            present[0].key,
            exits,
            leaves,
            proofs,
            resignations,
            unwitnessed,
        ]
        proposer = order[epoch % len(order)]
        proposal = self.say(proposer if proposer in present else present[0], claim, epoch)
        return [
            proposal,
            *(self.say(p, ["endorsement", hash_of(proposal)], epoch) for p in present),
        ]
