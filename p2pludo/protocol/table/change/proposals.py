"""Composes the proposal for a table change, and decides whether to endorse anyone's.

A *handover* is a player's promise to stop playing in earlier epochs. See `view_change`.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from p2pludo.protocol.log import change_steps, motion_steps
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.pool import Pool
from p2pludo.protocol.table.change.motions import Motions
from p2pludo.protocol.table.change.policy import ChangePolicy
from p2pludo.protocol.table.liveness.failure_detector import FailureDetector
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.table.play.cheat_reports import CheatReports
from p2pludo.protocol.table.play.log_builder import LogBuilder
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.claims import Exit, Handover, Proposal
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.statement import Statement


class Proposals:
    def __init__(
        self,
        me: Key,
        ledger: Ledger,
        pool: Pool,
        builder: LogBuilder,
        reports: CheatReports,
        stances: Stances,
        detector: FailureDetector,
        policy: ChangePolicy,
        motions: Motions,
    ) -> None:
        self._motions = motions
        self._me = me
        self._ledger = ledger
        self._pool = pool
        self._builder = builder
        self._reports = reports
        self._detector = detector
        self._stances = stances
        self._policy = policy

    def held(self, epoch: int) -> Statement[Proposal] | None:
        """The proposal for an epoch, if its proposer has sent it."""
        proposer = change_steps.proposer(self._ledger.state, epoch)
        proposal = self._pool.get(Proposal, proposer) if proposer else None
        return proposal if proposal and proposal.epoch == epoch else None

    def handovers(self, epoch: int) -> dict[Key, Statement[Handover]]:
        """The handovers for an epoch that this peer's log continues, and that can be used.

        A handover that names steps which this peer lacks counts as not given, until those steps
        arrive. So the proposer always builds on the most advanced log, and a handover that names
        made-up steps gets its author set away.
        """
        state, cheats = self._ledger.state, self._reports.cheats()
        forked = any(proof.is_conflict for proof in cheats.values())
        return {
            handover.author: handover
            for handover in self._pool.all(Handover)
            if handover.epoch == epoch
            and change_steps.continues(self._ledger.at, state, handover, forked)
            and crypto.is_sound_box_key(handover.claim.commitment.box_key)
        }

    def endorsers(self, proposal: Statement[Proposal]) -> list[Key]:
        return [key for key in proposal.claim.present if self._builder.endorsement(key, proposal)]

    def compose(self, epoch: int, wait_for_returning: bool) -> Proposal | None:
        """The change that this peer would propose. None while a handover for it is missing."""
        policy, handed = self._policy, self.handovers(epoch)
        if group := policy.unwitnessed_group():
            present, exits, host = group, self._exits_of_all_but(group), self._host_among(group)
        else:
            exits = policy.exits()
            present = self._next_present(handed, exits, wait_for_returning)
            host = policy.host(present, exiting=self._ledger.state.seating.host in exits)
        if self._me not in present or not handed.keys() >= set(present):
            return None
        vacates_seats = bool(group) or policy.may_vacate_seats()
        change = Proposal(
            handovers=tuple(handed[key] for key in present),
            host=host,
            exits=tuple(exits.values()),
            leaves=policy.leaves() if vacates_seats else (),
            proofs=tuple(self._reports.cheats().values()),
            resignations=policy.resignations() if vacates_seats else (),
            unwitnessed=bool(group),
        )
        return self._with_a_motion(change)

    def objection(self, proposal: Statement[Proposal]) -> str | None:
        """Why this peer will not endorse a proposal as things stand. None if it will."""
        change, base = proposal.claim, self._ledger.at(proposal.head)
        if base is None:
            return "it follows steps that this peer lacks"
        if self._me not in change.present:
            return "it leaves this player out"
        history = self._ledger.branch(base.length).at
        try:
            change_steps.check_proposal(history, base, proposal)
        except Illegal as cause:
            return str(cause)
        # Honest players may be on both branches of a log that a cheat has forked. Only a proposal
        # that holds the proof leaves the cheat no say in which of them goes on.
        forkers = {k for k, proof in self._reports.cheats().items() if proof.is_conflict}
        if forkers - {proof.culprit for proof in change.proofs if proof.is_conflict}:
            return "it leaves out a known conflict"
        if change.unwitnessed:
            agreed = change.present == self._policy.unwitnessed_group()
            return None if agreed else "the person here has not agreed to go on unwitnessed"
        # A peer that refused what a majority has endorsed would only be set away for it.
        if base.seating.is_majority(self.endorsers(proposal)) or self._policy.approves(
            base, change
        ):
            return None
        return "this peer sees no cause for some of it"

    def _with_a_motion(self, change: Proposal) -> Proposal:
        """The change with the first motion that it may carry out, if there is one."""
        for motion in self._motions.open():
            with suppress(Illegal):
                moved = replace(change, motion=motion)
                motion_steps.check(self._ledger.at, self._ledger.state, moved)
                return moved
        return change

    def _next_present(
        self, handed: Iterable[Key], exits: Iterable[Key], wait_for_returning: bool
    ) -> tuple[Key, ...]:
        """Who should be present after the change.

        Only a majority's word sets a player away, so that a proposer with a bad link cannot do it
        alone. If those who remain are too few, the away players who have handed over make up the
        number.
        """
        seating = self._ledger.state.seating
        out = {*exits, *self._detector.silent_by_majority()}
        returning = set(self._policy.returning())
        if not wait_for_returning:
            returning &= set(handed)
        present = seating.among({*seating.present, *returning, self._me} - out)
        return (
            present
            if self._policy.can_change(present)
            else seating.among({*present, *handed} - out)
        )

    def _exits_of_all_but(self, group: tuple[Key, ...]) -> dict[Key, Exit]:
        """An exit for each member outside `group`, since an unwitnessed change removes them all."""
        to_bot = {k.player for key in group for k in self._stances.of(key).kicks if k.to_bot}
        members = self._ledger.state.seating.members
        return {key: Exit(key, key in to_bot) for key in members if key not in group}

    def _host_among(self, group: tuple[Key, ...]) -> Key:
        claimants = [key for key in group if self._stances.of(key).takeover]
        return next(iter(claimants), self._policy.host(group, exiting=True))
