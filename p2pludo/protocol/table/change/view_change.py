"""How the players agree to change the table, without ever splitting the game in two.

The one rule: once a player has handed over for an epoch, it no longer plays or endorses in an
earlier one.

Theory of operation
-------------------

A draw of the dice needs everyone who is present, so one silent player stops the game. To go on,
the others must agree on who is present now, and on where the log ends. That is a view change as in
Viewstamped Replication. What that calls a view is an *epoch* here, and each epoch has one proposer.

A peer is in one `Phase` at a time:

    RECOVERING --> STEADY --> REQUESTING --> HANDED_OVER --> ENDORSED
                     ^                          |   ^           |
                     |                          +---+-----------+  the epoch fails: a later one
                     +-- the change enters the log, in whatever phase

RECOVERING    The journal is stale. The peer only listens, until it has a floor (see `recovery`).
STEADY        No change is under way. When the `policy` calls for one, or this player cannot
              play without one, the peer requests the next epoch whose proposer it hears.
REQUESTING    A request binds nobody, and the peer plays on. So a peer with a bad link cannot stop
              the table, nor lock itself out of it. Once a quorum has requested an epoch, the peer
              hands over, even if it saw no cause itself and is still STEADY.
HANDED_OVER   The peer has said where its log ends and stopped playing, so some change must follow.
              The proposer collects the handovers and proposes. The others endorse the proposal,
              unless they have an objection (see `proposals`).
ENDORSED      The peer waits for the endorsements of all who will be present. With those, the
              proposal is a step of the log, and the new epoch begins.

An epoch fails if its proposer goes silent, or if it takes too long. The peer then requests a later
one, and stays in its phase until a quorum has done so too.

The phase is not stored. It follows from the log and from what the `signer` has promised, which the
journal restores, so after a crash the peer is bound exactly as before. Only a request is forgotten.

Why no two histories can result
-------------------------------

1. Within an epoch only one step can follow each head. The log fixes what that step holds or who
   must sign it, and each of them signs only once there.
2. An epoch has only one change. Its one proposer must endorse it, and endorses only once.
3. Each change keeps every settled head. A head is settled when all who are present have dealt
   on it. Any quorum for a later epoch includes one of those players, who signed that
   deal before handing over, by the one rule. So its handover names a log that has the head, and
   a proposal is valid only if it continues each handover. (If the proposal follows a later epoch
   than that log, the change to that epoch has kept the head, by the same argument.)
4. A branch that a change left behind soon stops. It may finish its open draw and the choice after
   it, but a further draw needs everyone present there to confirm, and one of them has handed
   over. So only a few steps can ever be dropped (see `play.fork_choice`).

Point 3 needs quorums to overlap even while players leave; `log.seating` sees to that. The argument
holds against crashes, delays and partitions. A cheat can break points 1 and 2 by signing twice,
which is then a proof against them. And people can choose to go on without a quorum, in which case
their log says for ever that it is unwitnessed.
"""

from enum import Enum, auto

from p2pludo.protocol.log import change_steps
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.change.motions import Motions
from p2pludo.protocol.table.change.policy import ChangePolicy
from p2pludo.protocol.table.change.proposals import Proposals
from p2pludo.protocol.table.change.recovery import LONGEST_LEAP, SHORT_LEAP, Recovery
from p2pludo.protocol.table.liveness.debts import Debt
from p2pludo.protocol.table.liveness.failure_detector import FailureDetector
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.table.play.cheat_reports import CheatReports
from p2pludo.protocol.table.play.log_builder import LogBuilder
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.timeouts import ENDORSEMENT_TIMEOUT, HANDOVER_TIMEOUT, RETURN_WAIT
from p2pludo.protocol.wire.claims import Deal, Endorsement, Handover, Proposal
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.statement import Statement


class Phase(Enum):
    OUTSIDE = auto()  # a spectator, or a player who has left
    RECOVERING = auto()
    STEADY = auto()
    REQUESTING = auto()
    HANDED_OVER = auto()
    ENDORSED = auto()


class ViewChange:
    def __init__(
        self,
        context: Context,
        ledger: Ledger,
        gossip: Gossip,
        builder: LogBuilder,
        signer: Signer,
        reports: CheatReports,
        stances: Stances,
        detector: FailureDetector,
        policy: ChangePolicy,
        motions: Motions,
    ) -> None:
        self.request = 0  # the epoch that this peer asks for
        self._me = context.me
        self._context = context
        self._clock = context.clock
        self._ledger = ledger
        self._pool = gossip.pool
        self._builder = builder
        self._signer = signer
        self._reports = reports
        self._stances = stances
        self._detector = detector
        self._policy = policy
        self._motions = motions
        self._proposals = Proposals(
            context.me, ledger, gossip.pool, builder, reports, stances, detector, policy, motions
        )
        self._recovery = Recovery(context, ledger, stances, policy)
        self._signed_at = context.clock.play  # when this peer last handed over or endorsed
        self._timed_out: dict[Key | None, Hash] = {}  # the head at each proposer's last timeout
        self._last_objection: tuple[int, str] | None = None  # so that each is traced only once

    @property
    def phase(self) -> Phase:
        signer = self._signer
        if not signer.is_member:
            return Phase.OUTSIDE
        if signer.floor is None:
            return Phase.RECOVERING
        # A handover below the floor is from before a stale journal. The peer may have endorsed
        # something in that epoch, so it cannot take part there, and needs a later one.
        if signer.is_changing and signer.promised >= signer.floor:
            return Phase.ENDORSED if signer.endorsed == signer.promised else Phase.HANDED_OVER
        return Phase.REQUESTING if self.request > signer.closed_epoch else Phase.STEADY

    def act(self, is_in_touch: bool) -> bool:
        """Take the next step of a change. Returns whether it requested or signed anything.

        A peer `is_in_touch` if it hears a quorum and has caught up. Until then it takes its request
        back: it cannot help to make a change, and a request that it left standing would cause a
        needless one after an outage.
        """
        match self.phase:
            case Phase.RECOVERING:
                return self._find_floor()
            case Phase.STEADY | Phase.REQUESTING if not (
                is_in_touch or self._policy.unwitnessed_group()
            ):
                had_requested, self.request = self.request, 0
                return bool(had_requested)
            case Phase.STEADY | Phase.REQUESTING:
                return self._request(self._reason_to_change()) or self._hand_over()
            case Phase.HANDED_OVER:
                return self._abandon_epoch(HANDOVER_TIMEOUT) or self._propose() or self._respond()
            case Phase.ENDORSED:
                return self._abandon_epoch(ENDORSEMENT_TIMEOUT)
        return False

    def debts(self) -> list[Debt]:
        """What the others owe to the change that this peer has handed over for."""
        epoch, present = self._signer.promised, self._ledger.state.seating.present
        proposal = self._proposals.held(epoch)
        if proposal and self._signer.endorsed == epoch:
            owed, debtors = "endorsement", proposal.claim.present
            paid = self._proposals.endorsers(proposal)
        else:
            owed, debtors = "handover", present
            paid = list(self._proposals.handovers(epoch))
        debts = [Debt(key, (owed, epoch)) for key in debtors if key not in paid]
        # Leaving a failed epoch takes a quorum's requests again. A player who is needed for that
        # and does not ask would otherwise hold the table for ever, with nobody named.
        if self.request > epoch:
            requests = self._requests()
            debts += [Debt(key, ("request", epoch)) for key in present if requests[key] <= epoch]
        return debts

    def dissenters(self) -> list[Key]:
        """The players who could back the change that this peer wants, and do not."""
        state, stances = self._ledger.state, self._stances
        if self.request <= state.epoch or stances.own.alone_with or not self._reason_to_change():
            return []
        requests, silent = self._requests(), set(stances.own.silent) & set(state.seating.present)
        # `debts` asks for no handover from an away player, and yet there may be no quorum without
        # one. So a missing handover counts here too.
        promised = self._signer.promised
        handed = self._proposals.handovers(promised)

        def backs_it(key: Key) -> bool:
            return (
                stances.epoch_of(key) == state.epoch < requests[key]
                and silent <= set(stances.of(key).silent)
                and (key in handed or not self._signer.is_changing)
                and (requests[key] > promised or self.request <= promised)
            )

        return [key for key in self.able() if not backs_it(key)]

    def able(self) -> tuple[Key, ...]:
        """Who could take part in a change now."""
        gone = {*self._reports.cheats(), *(leave.author for leave in self._policy.leaves())}
        return tuple(key for key in self._detector.reachable() if key not in gone)

    # Recovering.

    def _find_floor(self) -> bool:
        if not (self._policy.unwitnessed_group() or self._recovery.listen()):
            return False
        floor = self._recovery.floor_above(max(self._signer.closed_epoch, self._latest_handover()))
        self._context.trace(f"The journal is stale, so this peer signs only from epoch {floor}.")
        self._signer.set_floor(floor)
        return True

    # Requesting.

    def _reason_to_change(self) -> str | None:
        if self._policy.unwitnessed_group():
            return "the people here go on unwitnessed"
        if not self._signer.may_play:
            return "this player cannot play in the present one"
        return "; ".join(self._policy.reasons()) or None

    def _abandon_epoch(self, timeout: float) -> bool:
        """Request a later epoch if this one has failed, and hand over once a quorum wants one."""
        state, epoch = self._ledger.state, self._signer.promised
        proposer, reason = change_steps.proposer(state, epoch), None
        if self._clock.play - self._signed_at >= timeout:
            self._timed_out[proposer] = state.head
            reason = f"epoch {epoch} has taken too long"
        elif not self._can_propose(epoch):
            reason = f"epoch {epoch} has no proposer who is here"
        elif self._clock.paused and self._latest_leap():
            # A pause stops the timeout, and may itself be waiting for this change.
            reason = f"a player with a stale journal must skip epoch {epoch}"
        return self._request(reason) or self._hand_over()

    def _request(self, reason: str | None) -> bool:
        if reason is None or (epoch := self._next_epoch()) <= self.request:
            return False
        self._context.trace(f"Requesting epoch {epoch}: {reason}.")
        self.request = epoch
        return True

    def _next_epoch(self) -> int:
        """The first epoch that is still open, and whose proposer can propose.

        A proposer who has just let an epoch time out is passed over while there is another.
        Otherwise a cheat could hand over for each of its own epochs in turn, and sit on them all.
        """
        state = self._ledger.state
        seats = len(state.charter.seats)
        first = max(self._signer.closed_epoch + 1, self._latest_handover(), self._latest_leap())
        # Every seat's turn must be within reach, since nobody hands over for an epoch beyond it.
        first = min(first, self._furthest_epoch() - seats + 1)
        epochs = list(filter(self._can_propose, range(first, first + seats)))
        untried = [
            e for e in epochs if self._timed_out.get(change_steps.proposer(state, e)) != state.head
        ]
        return next(iter(untried or epochs), first)

    def _can_propose(self, epoch: int) -> bool:
        key = change_steps.proposer(self._ledger.state, epoch)
        group = self._policy.unwitnessed_group()
        return key in (group or self.able()) and key not in self._policy.exits()

    def _latest_handover(self) -> int:
        members = self._ledger.state.seating.members
        epochs = [h.epoch for h in self._pool.all(Handover) if h.author in members]
        return min(max(epochs, default=0), self._furthest_epoch())

    def _latest_leap(self) -> int:
        """The highest far-off epoch that another, `stopped` player asks for, or 0.

        A peer with a stale journal asks for such an epoch: see `recovery`.
        """
        near, stances = self._signer.closed_epoch + SHORT_LEAP, self._stances.of_voters()
        asked = [s.request for key, s in stances.items() if s.stopped and key != self._me]
        return max((epoch for epoch in asked if near < epoch <= self._furthest_epoch()), default=0)

    def _furthest_epoch(self) -> int:
        return self._signer.closed_epoch + LONGEST_LEAP

    def _requests(self) -> dict[Key, int]:
        """The latest epoch that each member wants. A handover is a request too."""
        members = self._ledger.state.seating.members
        requests = {key: self._stances.epoch_wanted_by(key) for key in members}
        return requests | {self._me: self.request}

    # Handing over.

    def _hand_over(self) -> bool:
        if (epoch := self._agreed_epoch()) is None:
            return False
        state, signer = self._ledger.state, self._signer
        self._context.trace(f"Handing over for epoch {epoch}, at step {state.length}.")
        self._detector.bear_grudges()
        if not self._policy.unwitnessed_group() and not self._policy.can_change(self.able()):
            self._detector.forgive()
        deals, commitment = tuple(self._builder.held(Deal).values()), signer.commitment(epoch, 0)
        ending, agreed = (state.epoch, state.length, deals), self._motions.agreed
        signer.sign(Handover(*ending, commitment, signer.forgets, agreed), epoch)
        self._signed_at = self._clock.play
        return True

    def _agreed_epoch(self) -> int | None:
        """The latest open epoch that a quorum, or the whole unwitnessed group, has asked for.

        The request of a player whose log is in a later epoch counts once this peer has caught up.
        Until then the request may be for a change that has been made already.
        """
        own, epoch_of = self._ledger.state.epoch, self._stances.epoch_of
        requests = {k: e for k, e in self._requests().items() if (epoch_of(k) or 0) <= own}
        group = self._policy.unwitnessed_group()
        closed = self._signer.closed_epoch
        wanted_epochs = {e for e in requests.values() if closed < e <= self._furthest_epoch()}
        for epoch in sorted(wanted_epochs, reverse=True):
            askers = {key for key, wanted in requests.items() if wanted >= epoch}
            if self._policy.can_change(askers) or (group and askers >= set(group)):
                return epoch
        return None

    # Proposing and endorsing.

    def _propose(self) -> bool:
        epoch = self._signer.promised
        if change_steps.proposer(self._ledger.state, epoch) != self._me:
            return False
        wait_for_returning = self._clock.play - self._signed_at < RETURN_WAIT
        if (change := self._proposals.compose(epoch, wait_for_returning)) is None:
            return False
        proposal = self._signer.draft(change, epoch)
        # The endorsement goes out first, because the others keep no proposal without it.
        if not self._endorse(proposal):
            return False
        self._signer.publish(proposal)
        return True

    def _respond(self) -> bool:
        proposal = self._proposals.held(self._signer.promised)
        return proposal is not None and self._endorse(proposal)

    def _endorse(self, proposal: Statement[Proposal]) -> bool:
        epoch, name = proposal.epoch, self._ledger.state.name(proposal.author)
        if self._signer.endorsed >= epoch:
            return False
        if objection := self._proposals.objection(proposal):
            if self._last_objection != (epoch, objection):
                self._last_objection = epoch, objection
                self._context.trace(f"Not endorsing {name}'s epoch {epoch}: {objection}.")
            return False
        self._context.trace(f"Endorsing {name}'s proposal for epoch {epoch}.")
        self._signer.sign(Endorsement(proposal.digest), epoch, proposal.head)
        self._signed_at = self._clock.play
        return True
