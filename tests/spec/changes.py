"""The section What a verifier checks of protocol.md, with a method for each of its checks."""

from tests.spec.encoding import distinct, is_sound, require
from tests.spec.motions import check_motion
from tests.spec.proofs import holds
from tests.spec.statements import authors


class Change:
    """A step that would change the table at the end of a log."""

    def __init__(self, log, step):
        self.log, self.table = log, log.table
        self.statement, *self.endorsements = step
        self.epoch, self.proposal = self.statement.epoch, self.statement.fields
        self.present = authors(self.proposal.handovers)
        self.exiting = [key for key, _ in self.proposal.exits]
        self.members = [key for key in self.table.members if key not in self.exiting]
        self.cheats = [proof.statements[0].author for proof in self.proposal.proofs]

    def check(self):
        self.check_endorsements()
        self.check_epoch()
        self.check_players()
        self.check_continuity()
        self.check_grounds()
        self.check_quorum()
        self.check_memory()
        self.check_dealt_draw()
        if self.proposal.motion:
            check_motion(self.log, self.proposal)

    def check_endorsements(self):
        signers = authors(self.endorsements)
        require(signers == self.present, "not endorsed by those who will be present")
        expected = "endorsement", self.epoch, [self.statement.hash]
        for s in self.endorsements:
            require((s.kind, s.epoch, s.fields) == expected, "not an endorsement of this proposal")

    def check_epoch(self):
        proposer = self.statement.author
        require(self.epoch > self.log.epoch, "the epoch does not rise")
        require(proposer == self.log.proposer(self.epoch), "the wrong proposer")
        require(proposer in self.present, "the proposer will not be present")

    def check_players(self):
        for handover in self.proposal.handovers:
            require(handover.epoch == self.epoch, "a handover for another epoch")
            require(is_sound(handover.fields.commitment[1]), "an unsound box key")
        in_order = [key for key in self.members if key in self.present]
        require(self.present == in_order, "bad handovers")
        require(distinct(self.exiting), "two exits of one player")
        require(set(self.exiting) <= set(self.table.members), "an exit of no member")
        require(self.proposal.host in self.members, "the host is no member")

    def check_continuity(self):
        continued = map(self.is_continued, self.proposal.handovers)
        require(all(continued), "the log does not continue a handover")

    def is_continued(self, handover):
        log_epoch, log_length, *_ = handover.fields
        if log_epoch != self.log.epoch:
            return log_epoch < self.log.epoch
        if any(len(proof.statements) == 2 for proof in self.proposal.proofs):
            return log_length <= self.log.length
        head = self.log.history.get(handover.head)
        return bool(head) and (head.epoch, head.length) == (log_epoch, log_length)

    def check_grounds(self):
        for proof in self.proposal.proofs:
            players = len(self.log.charter.players)
            require(holds(proof, self.log.history, players), "a proof that proves nothing")
        require(distinct(self.cheats), "two proofs for one cheat")
        require(set(self.cheats) <= set(self.exiting), "a cheat stays")
        require(set(authors(self.proposal.leaves)) <= set(self.exiting), "a leaver stays")
        for resignation in self.proposal.resignations:
            seat, _ = resignation.fields
            is_own = self.table.owners.get(seat) == resignation.author
            require(is_own, "a resignation of a seat that is not its author's")
            require(seat in self.table.game.racing, "a resignation of a seat out of the race")
        for s in (*self.proposal.leaves, *self.proposal.resignations):
            if seated := self.log.seated.get(s.author):
                is_since = s.epoch >= self.log.history[seated].epoch
                require(is_since, "given up before its author took a seat")

    def consenting(self):
        log = self.log
        leaves = [s for s in self.proposal.leaves if s.epoch <= log.epoch and s.head in log.history]
        return {*self.cheats, *authors(leaves)}

    def check_quorum(self):
        if self.proposal.unwitnessed:
            require(self.present == self.members, "an unwitnessed change leaves someone away")
            return
        is_by_consent = (
            set(self.exiting) <= self.consenting()
            and set(self.table.present) <= {*self.present, *self.exiting}
            and 2 * len(self.present) > len(self.members)
        )
        require(self.log.is_majority(self.present) or is_by_consent, "no quorum")

    def check_memory(self):
        unmarked = [h.author for h in self.proposal.handovers if not h.fields.forgot]
        if unmarked == self.present or self.proposal.unwitnessed:
            return
        half_remember = all(2 * part >= whole for part, whole in self.log.shares(unmarked))
        all_take_part = set(self.table.members) <= {*self.present, *self.consenting()}
        require(half_remember or all_take_part, "too few remember")

    def check_dealt_draw(self):
        draw, proposal = self.table.draw, self.proposal
        is_exempt = proposal.proofs or proposal.unwitnessed or len(self.members) == 1
        if draw and draw.is_dealt and not is_exempt:
            require(not proposal.exits, "an exit while the draw is dealt")
            require(not proposal.resignations, "a resignation while the draw is dealt")
