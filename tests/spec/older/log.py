"""The steps of a log of version 1 or 2, checked as docs/older-logs.md says.

What a step does is in table.py, and for version 2 in missing_values.py.
"""

from tests.spec.board import Rules
from tests.spec.charter import CAPTURES, DICE, read_charter, version_of
from tests.spec.encoding import (
    HASH,
    KEY,
    array,
    decode,
    digest,
    distinct,
    either,
    require,
)
from tests.spec.older.missing_values import TableOfVersion2
from tests.spec.older.table import Change, Table, is_legal
from tests.spec.result import result_of
from tests.spec.statements import STATEMENT, STATEMENTS, authors, read_statement

FIXED_RULES = (*[bool] * 3, either(*CAPTURES), *[bool] * 6, either(*DICE))
PROOF = ("proof", array(STATEMENT, 1, 2))
COMMON_CLAIM = either(
    ("share", HASH, HASH, array(HASH)),
    ("pass",),
    ("seal",),
    ("proposal", STATEMENTS, KEY, array((KEY, bool)), STATEMENTS, array(PROOF), STATEMENTS, bool),
    ("endorsement", HASH),
    ("resignation", int, bool),
    ("leave", bool, bool),
)
HANDOVER = ("handover", int, int, STATEMENTS, HASH)
CLAIMS = {
    1: either(COMMON_CLAIM, ("move", int), HANDOVER),
    2: either(COMMON_CLAIM, ("move", int, int), (*HANDOVER, array(HASH, 0, 2))),
}
TABLES = {1: Table, 2: TableOfVersion2}
RECORD = either(("step", array(STATEMENT, 1, 7)), ("end", STATEMENTS))


def read_older_charter(signed):
    if version_of(signed) == 1:
        return read_charter(signed, HASH, FIXED_RULES, lambda values: Rules(*values))
    return read_charter(signed, HASH)


class OlderLog:
    """The state at the end of a chain. A step that is refused leaves it unusable."""

    def __init__(self, signed_charter):
        self.charter = read_older_charter(signed_charter)
        self.table = TABLES[self.charter.version](self.charter)
        self.head = self.charter.game
        self.counted = self.table.members
        self.epoch = self.length = 0
        self.history = {}  # the epoch of each head, and what was due there
        self.cheats = []
        self.deciding_head = None
        self.unwitnessed = self.finished = False
        self.note_head()

    def note_head(self):
        self.due = self.table.due()
        self.history[self.head] = self.epoch, self.due
        if self.table.game.over and not self.deciding_head:
            self.deciding_head = self.head

    def read(self, signed, *kinds):
        return read_statement(signed, self.charter, CLAIMS[self.charter.version], kinds)

    def is_majority(self, keys):
        return 2 * len(keys) > len(self.counted)

    def add(self, record):
        kind, statements = decode(record, RECORD)
        if kind == "step":
            self.step(statements)
        else:
            self.end(statements)

    def step(self, signed):
        step = [self.read(statement) for statement in signed]
        require(all(s.head == self.head for s in step), "a step for another head")
        if step[0].kind == "proposal":
            self.change(step[0], step[1:])
        else:
            require(all(s.epoch == self.epoch for s in step), "a step of another epoch")
            require(all(is_legal(s, self.due) for s in step), "an illegal step")
            if step[0].kind == "share":
                self.roll(step)
            else:
                self.decide(step)
        self.head = digest("step", self.head, *(s.hash for s in step))
        self.length += 1
        self.note_head()

    def roll(self, shares):
        others = [key for key in self.due.commitments if key != self.due.roller]
        require(authors(shares) == [*others, self.due.roller], "not the contributors' shares")
        seen = shares[-1].fields[2]
        require(seen == [s.hash for s in shares[:-1]], "the roller did not see these shares")
        self.table.roll({s.author: s.fields[:2] for s in shares})
        if len(shares) == len(self.table.present):
            self.counted = self.table.members

    def decide(self, step):
        require(len(step) == 1, "more than one decision")
        self.table.decide(step[0].fields)

    def convict(self, quoted):
        """The cheat whom a proof names."""
        proof = [self.read(s, "share", "move", "pass", "endorsement") for s in quoted]
        first, last = proof[0], proof[-1]
        if len(proof) == 2:
            kinds = {first.kind, last.kind}
            rivals = first.head == last.head and (kinds == {"share"} or kinds <= {"move", "pass"})
            holds = (
                (first.author, first.epoch) == (last.author, last.epoch)
                and first.hash != last.hash
                and (rivals or kinds == {"endorsement"})
            )
        else:
            epoch, due = self.history.get(first.head, (None, None))
            holds = epoch == first.epoch and first.kind != "endorsement"
            holds = holds and (due.for_bot or not is_legal(first, due))
        require(holds, "a proof that proves nothing")
        return first.author

    def change(self, proposal, endorsements):
        """The numbers are those of "What a verifier checks"."""
        handovers, host, exits, leaves, proofs, resignations, unwitnessed = proposal.fields
        handovers = [self.read(s, "handover") for s in handovers]
        leaves = [self.read(s, "leave") for s in leaves]
        resignations = [self.read(s, "resignation") for s in resignations]
        quoted = [self.read(s, "share") for h in handovers for s in h.fields[2]]
        table, players = self.table, self.charter.players
        epoch, present = proposal.epoch, authors(handovers)
        leavers = [key for key, _ in exits]
        members = [key for key in table.members if key not in leavers]
        conflict = any(len(statements) == 2 for _, statements in proofs)

        require(authors(endorsements) == present, "not endorsed by those who will be present")
        for s in endorsements:
            endorses = (s.kind, s.epoch, s.fields) == ("endorsement", epoch, [proposal.hash])
            require(endorses, "not an endorsement of this proposal")
        # 1
        require(epoch > self.epoch, "the epoch does not rise")
        require(proposal.author == players[epoch % len(players)], "the wrong proposer")
        require(proposal.author in present, "the proposer will not be present")
        # 2
        require(all(h.epoch == epoch for h in handovers), "a handover for another epoch")
        require(present == [key for key in members if key in present], "bad handovers")
        require(distinct(leavers) and set(leavers) <= set(table.members), "bad exits")
        require(host in members, "the host is no member")
        # 3
        for h in handovers:
            log_epoch, log_length, *_ = h.fields
            within = log_length <= self.length if conflict else h.head in self.history
            continued = log_epoch < self.epoch or (log_epoch == self.epoch and within)
            require(continued, "the log does not continue a handover")
        values = {h.author: h.fields[4] for h in handovers if self.charter.version == 2}
        require(all(table.settles(*given) for given in values.items()), "a value is kept back")
        # 4
        cheats = [self.convict(statements) for _, statements in proofs]
        require(distinct(cheats), "two proofs for one cheat")
        require({*cheats, *authors(leaves)} <= set(leavers), "a cheat or a leaver stays")
        # 5
        if unwitnessed:
            require(present == members, "an unwitnessed change leaves someone away")
            signed_by_both = table.game.over and len(self.counted) == 2
            self.unwitnessed |= not signed_by_both
            self.counted = members
        else:
            timely = [s for s in leaves if s.epoch <= self.epoch]
            in_log = [s for s in timely if s.head in self.history]
            if not self.is_quorum(present, members, cheats + authors(in_log)):
                loosely = self.is_quorum(present, members, cheats + authors(timely))
                require(loosely and self.charter.version == 1, "no quorum")
                self.unwitnessed = True

        given_up = [(s.author, *s.fields) for s in resignations]
        given_up += [(key, seat, to_bot) for key, to_bot in exits for seat in table.owners]
        current = [s for s in quoted if (s.head, s.epoch) == (self.head, self.epoch)]
        table.change(
            Change(
                present=present,
                members=members,
                commitments={h.author: h.fields[3] for h in handovers},
                values=values,
                recorded={s.author: s.fields[0] for s in current if is_legal(s, self.due)},
                given_up=given_up,
                conflict=conflict,
            )
        )
        self.epoch = epoch
        self.cheats += cheats

    def is_quorum(self, present, members, consenting):
        """Whether those who will be present may make a change that leaves these members."""
        leavers = set(self.table.members) - set(members)
        return self.is_majority(present) or (
            leavers <= set(consenting)
            and set(self.table.present) <= {*present, *leavers}
            and 2 * len(present) > len(members)
        )

    def end(self, signed):
        seals = [self.read(s, "seal") for s in signed]
        sealers, present = authors(seals), self.table.present
        require(self.table.game.over, "sealed before the game is over")
        require(all((s.epoch, s.head) == (self.epoch, self.head) for s in seals), "a stale seal")
        require(sealers == [key for key in present if key in sealers], "bad sealers")
        require(sealers == present or self.is_majority(sealers), "too few seals")
        self.finished = True

    def result(self):
        return result_of(self, rolls=len(self.table.dice), positions=self.length)
