"""This player's part in a table change: request, hand over, propose, endorse.

It is a view change as in Viewstamped Replication, with a vote before it that binds nobody.
"""

from collections.abc import Iterable

from p2pludo.protocol import changes, dice
from p2pludo.protocol.agenda import Agenda
from p2pludo.protocol.claims import Endorsement, Exit, Handover, Proposal
from p2pludo.protocol.context import Context
from p2pludo.protocol.crypto import Hash, Key
from p2pludo.protocol.errors import Illegal
from p2pludo.protocol.gossip import BEAT, Gossip
from p2pludo.protocol.intake import Intake
from p2pludo.protocol.ledger import Ledger
from p2pludo.protocol.pen import Pen
from p2pludo.protocol.statement import Statement
from p2pludo.protocol.watch import MARGIN, PATIENCE, Debt, Watch

_LONGEST_LEAP = 64  # epochs; a liar's handover cannot use the numbers up


class Council:
    def __init__(
        self,
        context: Context,
        ledger: Ledger,
        gossip: Gossip,
        intake: Intake,
        pen: Pen,
        watch: Watch,
        agenda: Agenda,
    ) -> None:
        self.request = 0  # the epoch that this peer asks for
        self._me = context.me
        self._clock = context.clock
        self._ledger = ledger
        self._pool = gossip.pool
        self._intake = intake
        self._pen = pen
        self._watch = watch
        self._agenda = agenda
        self._signed_at = context.clock.play  # when it last handed over or endorsed
        self._failed: dict[Key, Hash] = {}  # proposers whose epoch ran out, and at which head
        self._listening_since: float | None = None

    def act(self) -> bool:
        """Take the next step of a change, if there is one. True if it did."""
        if not self._pen.is_member:
            return False
        if self._pen.floor is None:
            self._find_floor()
            return False
        if self._wants_new_epoch() and (epoch := self._next_epoch()) > self.request:
            self.request = epoch
            return True
        if self._hand_over():
            return True
        return self._is_bound() and (self._propose() or self._endorse(self._proposal()))

    def debts(self) -> list[Debt]:
        """What the others owe to the change that this peer has handed over for."""
        epoch, proposal = self._pen.promised, self._proposal()
        present = self._ledger.state.seating.present
        if proposal and self._pen.endorsed == epoch:
            owed, paid, debtors = "endorsement", self._endorsers(proposal), proposal.claim.present
        else:
            owed, paid, debtors = "handover", list(self._handovers()), present
        debts = [Debt(key, (owed, epoch)) for key in debtors if key not in paid]
        if self.request > epoch:  # it has run out, and the next takes a majority's requests again
            asked = self._asked()
            debts += [Debt(key, ("request", epoch)) for key in present if asked[key] <= epoch]
        return debts

    def able(self) -> tuple[Key, ...]:
        """Who could take part in a change now."""
        gone = {*self._intake.cheats(), *(leave.author for leave in self._agenda.leaves())}
        return tuple(key for key in self._watch.reachable() if key not in gone)

    def is_stuck(self, able: tuple[Key, ...]) -> bool:
        """Whether these players can only wait for others."""
        listening = {key for key in able if self._watch.stance(key).listening}
        ready = [k for k in able if k not in listening or self._are_enough_for(able, k)]
        return not self._is_quorum(ready)

    def _is_quorum(self, keys: Iterable[Key]) -> bool:
        return self._ledger.state.seating.is_quorum(keys, self._agenda.consenting())

    @property
    def _spent(self) -> int:
        """The latest epoch for which this peer can no longer hand over."""
        return max(self._ledger.state.epoch, self._pen.promised, (self._pen.floor or 0) - 1)

    def _is_bound(self) -> bool:
        """Whether a change is under way for which this very journal holds the handover."""
        return self._pen.is_changing and self._pen.promised >= (self._pen.floor or 0)

    def _latest_handover(self) -> int:
        members = self._ledger.state.seating.members
        epochs = [h.epoch for h in self._pool.all(Handover) if h.author in members]
        return min(max(epochs, default=0), self._spent + _LONGEST_LEAP)

    def _are_enough_for(self, heard: Iterable[Key], listener: Key) -> bool:
        """Whether every majority that the listener may have been part of has another in `heard`."""
        seating = self._ledger.state.seating
        unheard = set(seating.members) - set(heard) - self._agenda.consenting() - {listener}
        return not unheard or not seating.is_majority({*unheard, listener})

    def _find_floor(self) -> None:
        """Without its journal, a peer listens to the others, and skips all that they began."""
        state = self._ledger.state
        heard = [key for key in self._watch.stances() if self._watch.epoch_of(key) == state.epoch]
        if self._lone_group():  # with nobody to ask, it leaps past all that it may have signed
            self._pen.set_floor(self._spent + _LONGEST_LEAP)
        elif not self._are_enough_for(heard, self._me):
            self._listening_since = None
        elif self._listening_since is None:
            self._listening_since = self._clock.now
        elif self._clock.now - self._listening_since > PATIENCE:  # so no pulse was an old one
            self._pen.set_floor(max(self._spent, self._latest_handover()) + 1)

    def _wants_new_epoch(self) -> bool:
        if not self._is_bound():
            return not self._pen.may_play or self._agenda.is_pressing() or bool(self._lone_group())
        epoch = self._pen.promised
        patience = PATIENCE if self._pen.endorsed == epoch else PATIENCE + MARGIN + 1
        if self._clock.play - self._signed_at < patience:
            return not self._can_propose(epoch)
        self._failed[changes.proposer(self._ledger.state, epoch)] = self._ledger.state.head
        return True

    def _can_propose(self, epoch: int) -> bool:
        key = changes.proposer(self._ledger.state, epoch)
        return key in self.able() and key not in self._agenda.exits()

    def _next_epoch(self) -> int:
        first = max(self._spent + 1, self._latest_handover())
        state = self._ledger.state
        turns = list(filter(self._can_propose, range(first, first + len(state.charter.players))))
        untried = [e for e in turns if self._failed.get(changes.proposer(state, e)) != state.head]
        return next(iter(untried or turns), first)

    def _lone_group(self) -> tuple[Key, ...]:
        """The group that goes on unwitnessed, once each of its people has confirmed that."""
        group = self._watch.stance(self._me).alone_with
        agreed = all(self._watch.stance(key).alone_with == group for key in group)
        return group if agreed else ()

    def _asked(self) -> dict[Key, int]:
        """The latest epoch that each member wants. A handover is a request too."""
        asked = {}
        for key in self._ledger.state.seating.members:
            handover = self._pool.get(Handover, key)
            asked[key] = max(self._watch.stance(key).request, handover.epoch if handover else 0)
        return asked | {self._me: self.request}

    def _hand_over(self) -> bool:
        state, watch = self._ledger.state, self._watch
        asked, group = self._asked(), self._lone_group()
        for epoch in sorted({e for e in asked.values() if e > self._spent}, reverse=True):
            askers = {key for key, wanted in asked.items() if wanted >= epoch}
            if self._is_quorum(askers) or (group and askers >= set(group)):
                watch.bear_grudges()
                if not group and not self._is_quorum(self.able()):
                    watch.forgive()  # there is no going on without them, so give them a new try
                commitment = dice.commit(self._me, self._pen.secret(epoch, roll=0))
                claim = Handover(state.epoch, state.length, self._intake.shares(), commitment)
                self._pen.sign(claim, epoch)
                self._signed_at = self._clock.play
                return True
        return False

    def _handovers(self) -> dict[Key, Statement[Handover]]:
        """The handovers for the epoch at hand that this peer's log continues."""
        state = self._ledger.state
        forked = any(proof.is_conflict for proof in self._intake.cheats().values())
        return {
            handover.author: handover
            for handover in self._pool.all(Handover)
            if handover.epoch == self._pen.promised
            and changes.continues(self._ledger.at, state, handover, forked)
        }

    def _proposal(self) -> Statement[Proposal] | None:
        epoch = self._pen.promised
        proposal = self._pool.get(Proposal, changes.proposer(self._ledger.state, epoch))
        return proposal if proposal and proposal.epoch == epoch else None

    def _endorsers(self, proposal: Statement[Proposal]) -> list[Key]:
        return [key for key in proposal.claim.present if self._intake.endorsement(key, proposal)]

    def _propose(self) -> bool:
        state, agenda, epoch = self._ledger.state, self._agenda, self._pen.promised
        if changes.proposer(state, epoch) != self._me or self._pen.endorsed >= epoch:
            return False
        handed, exits, group = self._handovers(), agenda.exits(), self._lone_group()
        if group:
            exits = self._exits_of_all_but(group)
        present = group or self._next_present(handed, exits)
        if self._me not in present or not handed.keys() >= set(present):
            return False
        change = Proposal(
            handovers=tuple(handed[key] for key in present),
            host=self._lone_host(group)
            if group
            else agenda.host(present, state.seating.host in exits),
            exits=tuple(exits.values()),
            leaves=agenda.leaves(),
            proofs=tuple(self._intake.cheats().values()),
            resignations=agenda.resignations(),
            unwitnessed=bool(group),
        )
        proposal = self._pen.draft(change, epoch)
        if not self._endorse(proposal):
            return False
        self._pen.publish(proposal)
        return True

    def _next_present(self, handed: Iterable[Key], exits: Iterable[Key]) -> tuple[Key, ...]:
        """Who should be present next. Those who return are not waited for long."""
        seating = self._ledger.state.seating
        out = {*exits, *self._watch.condemned()}
        returning = set(self._agenda.returning())
        if self._clock.play - self._signed_at >= BEAT:
            returning &= set(handed)
        present = seating.among({*seating.present, *returning, self._me} - out)
        return present if self._is_quorum(present) else seating.among({*present, *handed} - out)

    def _exits_of_all_but(self, group: tuple[Key, ...]) -> dict[Key, Exit]:
        to_bot = {k.player for key in group for k in self._watch.stance(key).kicks if k.to_bot}
        members = self._ledger.state.seating.members
        return {key: Exit(key, key in to_bot) for key in members if key not in group}

    def _lone_host(self, group: tuple[Key, ...]) -> Key:
        claimants = [key for key in group if self._watch.stance(key).takeover]
        return next(iter(claimants), self._agenda.host(group, exiting=True))

    def _endorse(self, proposal: Statement[Proposal] | None) -> bool:
        if not proposal or self._pen.endorsed >= proposal.epoch or not self._is_fit(proposal):
            return False
        self._pen.sign(Endorsement(proposal.digest), proposal.epoch, proposal.head)
        self._signed_at = self._clock.play
        return True

    def _is_fit(self, proposal: Statement[Proposal]) -> bool:
        change, base = proposal.claim, self._ledger.at(proposal.head)
        if base is None or self._me not in change.present:
            return False
        try:
            changes.check_proposal(self._ledger.branch(base.length).at, base, proposal)
        except Illegal:
            return False
        forkers = {key for key, proof in self._intake.cheats().items() if proof.is_conflict}
        if forkers - {proof.culprit for proof in change.proofs if proof.is_conflict}:
            return False  # it would let a roll stand whose branch was chosen with the die in view
        if change.unwitnessed:
            return change.present == self._lone_group()
        # Who will not sign counts as silent, so a peer gives way to the view of a majority.
        endorsers = self._endorsers(proposal)
        return base.seating.is_majority(endorsers) or self._agenda.approves(base, change)
