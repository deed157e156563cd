"""Whether the table should change, and what the change should do, as this peer sees it.

The log can show that a change was valid, but not that it was called for: that takes a clock and a
view of the links. So each signer decides it for itself, here.
"""

from collections.abc import Collection, Iterable, Iterator

from p2pludo.protocol.log import change_steps
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.log.state import Moment, State
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.change.motions import Motions
from p2pludo.protocol.table.liveness.failure_detector import FailureDetector
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.table.play.cheat_reports import CheatReports
from p2pludo.protocol.timeouts import (
    CHANGE_REST,
    CLOCK_MARGIN,
    EXIT_WAIT,
    HOST_AWAY,
    UNTIMED_CHOICE,
)
from p2pludo.protocol.wire.claims import Exit, Leave, Proposal, Resignation
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.statement import Statement


class ChangePolicy:
    """Decides which returns, exits and new host are called for.

    Where a method takes a `margin`, a wait counts as over that many seconds early. A peer allows
    that when it checks a proposal, because the proposer's clock may be ahead.
    """

    def __init__(
        self,
        context: Context,
        ledger: Ledger,
        gossip: Gossip,
        reports: CheatReports,
        stances: Stances,
        detector: FailureDetector,
        motions: Motions,
    ) -> None:
        self._clock = context.clock
        self._ledger = ledger
        self._gossip = gossip
        self._pool = gossip.pool
        self._reports = reports
        self._detector = detector
        self._stances = stances
        self._motions = motions
        self.needs_gap = False  # an exit, a resignation or a motion waits for the end of a draw
        # The point of the game at which this peer began to hold its deal back, and the time.
        self._exit_wait: tuple[Moment, float] | None = None
        self._host_last_present = context.clock.play
        self._epoch, self._epoch_began = ledger.state.epoch, context.clock.now

    def review(self) -> None:
        state = self._ledger.state
        if state.seating.host in state.seating.present:
            self._host_last_present = self._clock.play
        if state.epoch != self._epoch:
            self._epoch, self._epoch_began = state.epoch, self._clock.now
        self.needs_gap = bool(
            self._pending_exits() or self.resignations() or self._motions.carried()
        )
        if self.needs_gap and not (self._exit_wait and self._exit_wait[0] == state.moment):
            self._exit_wait = state.moment, self._clock.play

    def holds_deals_back(self) -> bool:
        """Whether to put off dealing, so that an exit, a resignation or a motion gets its turn.

        No change can carry those out while a draw is dealt. The deal is put off for at most
        `EXIT_WAIT` at each point of the game.
        """
        if not (self.needs_gap and self._exit_wait):
            return False
        moment, since = self._exit_wait
        return moment != self._ledger.state.moment or self._clock.play - since < EXIT_WAIT

    def reasons(self) -> Iterator[str]:
        """All that calls for a change now, in words for the debug log."""
        state, seating = self._ledger.state, self._ledger.state.seating
        is_resting = self._is_resting()
        if is_resting and self._last_change_was_empty():
            return
        for key in self._detector.silent():
            if key in seating.present:
                yield f"{state.name(key)} {self._detector.why_silent(key)}"
        for key in filter(self._needs_change, seating.present):
            yield f"{state.name(key)} cannot play in this epoch"
        for key in () if is_resting else self.returning():
            yield f"{state.name(key)} asks to return"
        for key in self.exits():
            yield f"{state.name(key)} {self._why_out(key)}"
        for resignation in self.resignations() if self.may_vacate_seats() else ():
            yield f"{state.name(resignation.author)} resigns"
        if self._motions.carried() and not state.dealt:
            yield "everyone has agreed to a motion"
        if (host := self.host(seating.present)) != seating.host:
            yield f"{state.name(host)} is to be the host"

    def is_quorum(self, keys: Iterable[Key]) -> bool:
        """Whether these players can make a change, given who has left or cheated."""
        return self._ledger.state.seating.is_quorum(keys, self.consenting())

    def remembers_enough(self, keys: Collection[Key]) -> bool:
        """Whether these players can make a change, given whose journals are stale."""
        forgetful = [key for key in keys if self._stances.of(key).forgot]
        return self._ledger.state.seating.remembers_enough(keys, forgetful, self.consenting())

    def can_change(self, keys: Collection[Key]) -> bool:
        return self.is_quorum(keys) and self.remembers_enough(keys)

    def returning(self) -> tuple[Key, ...]:
        """Those who are away, have caught up, and ask to come back."""
        state, stances = self._ledger.state, self._stances
        return tuple(
            key
            for key in self._detector.reachable()
            if key not in state.seating.present
            and stances.epoch_of(key) == state.epoch < stances.of(key).request
            and not self._detector.is_barred(key)
        )

    def leaves(self) -> tuple[Statement[Leave], ...]:
        members = self._ledger.state.seating.members
        return tuple(leave for leave in self._pool.all(Leave) if leave.author in members)

    def resignations(self) -> tuple[Statement[Resignation], ...]:
        """The resignations that the log has yet to carry out."""
        state = self._ledger.state
        return tuple(
            resignation
            for resignation in self._pool.all(Resignation)
            if any(
                s.colour == resignation.claim.colour for s in state.racing_seats(resignation.author)
            )
        )

    def may_vacate_seats(self) -> bool:
        """Whether a change may carry out exits and resignations now. A dealt draw delays them."""
        state = self._ledger.state
        return not state.dealt or change_steps.may_vacate_seats(
            state, self._pending_exits(), has_proof=bool(self._reports.cheats())
        )

    def consenting(self) -> set[Key]:
        """The players who can exit now with no vote: cheats, and those who have signed a leave."""
        ledger, leaves, evidence = self._ledger, self.leaves(), self._reports.cheats().values()
        if not ((leaves or evidence) and self.may_vacate_seats()):
            return set()
        return change_steps.consenting(ledger.state, leaves, evidence, ledger.at)

    def exits(self) -> dict[Key, Exit]:
        """Who is to leave the table now: by a kick, by their own word, or for cheating."""
        return self._pending_exits() if self.may_vacate_seats() else {}

    def kicks(self, margin: float = 0.0) -> list[Exit]:
        """The kicks with enough votes: a majority's, or just the host's if `host_may_remove`."""
        seating, stances = self._ledger.state.seating, self._stances.of_voters()

        def carries(voter: Key, target: Key) -> bool:
            if voter == seating.host and self.host_may_remove(target, margin):
                return True
            return seating.is_majority(k for k, s in stances.items() if target in _targets(s.kicks))

        return [
            kick
            for voter, stance in stances.items()
            for kick in stance.kicks
            if kick.player in seating.members and carries(voter, kick.player)
        ]

    def host_may_remove(self, key: Key, margin: float = 0.0) -> bool:
        """Whether a player has held the game up, so that the host alone may remove them."""
        state = self._ledger.state
        seems_gone = (
            key not in state.seating.present
            or self._detector.thinking_time(key) >= UNTIMED_CHOICE - margin
        )
        return key in state.timed_out or (seems_gone and not self._host_could_cut_off(key))

    def host(self, present: tuple[Key, ...], exiting: bool = False) -> Key:
        """Who should be host once only `present` are. `exiting` says that the old host leaves."""
        return next(iter(self._heirs(present, exiting)), self._ledger.state.seating.host)

    def unwitnessed_group(self) -> tuple[Key, ...]:
        """The players who go on without a majority, once each of their people has said yes."""
        group = self._stances.own.alone_with
        agreed = all(self._stances.of(key).alone_with == group for key in group)
        return group if agreed else ()

    def approves(self, base: State, change: Proposal) -> bool:
        """Whether this peer's own view justifies all that a valid proposal does to `base`."""
        exits = _targets(change.exits)
        set_away = set(base.seating.present) - set(change.present) - exits
        evident = {leave.author: Exit(leave.author, leave.claim.to_bot) for leave in change.leaves}
        evident.update((p.culprit, Exit(p.culprit, to_bot=False)) for p in change.proofs)
        heirs = self._heirs(change.present, base.seating.host in exits, CLOCK_MARGIN)
        return (
            set_away <= {*self._detector.lately_silent(), *self._detector.silent_by_majority()}
            and set(change.exits) <= {*evident.values(), *self.kicks(CLOCK_MARGIN)}
            and change.host in (base.seating.host, *heirs)
        )

    def _needs_change(self, key: Key) -> bool:
        """Whether a present player has stopped playing, and would be set away for it if left alone.

        Their journal may be stale, or a cheat may have led them to hand over by themselves.
        """
        stances = self._stances
        return stances.of(key).stopped and stances.epoch_wanted_by(key) > self._ledger.state.epoch

    def _pending_exits(self) -> dict[Key, Exit]:
        exits = {kick.player: kick for kick in self.kicks()}
        exits.update((s.author, Exit(s.author, s.claim.to_bot)) for s in self.leaves())
        exits.update((key, Exit(key, to_bot=False)) for key in self._reports.cheats())
        return exits

    def _is_resting(self) -> bool:
        """Whether the table has just changed, and play has yet to make a step."""
        ledger = self._ledger
        is_fresh = self._clock.now - self._epoch_began < CHANGE_REST
        can_play = not (ledger.state.game.over or ledger.state.awaits_return)
        return is_fresh and ledger.entries[-1].change is not None and can_play

    def _last_change_was_empty(self) -> bool:
        before, after = (entry.state for entry in self._ledger.entries[-2:])
        return (before.seating, before.moment) == (after.seating, after.moment)

    def _host_could_cut_off(self, key: Key) -> bool:
        """Whether, by a player's last pulse, the others heard that player only through the host.

        The player's silence may then be the host's doing. That is not so after a goodbye, which
        only the player can sign.
        """
        seating, last = self._ledger.state.seating, self._gossip.pulse_of(key)
        if len(seating.members) <= 2 or last is None or last.gone:
            return False
        reached = {key}
        for _ in seating.members:
            pulses = filter(None, map(self._gossip.pulse_of, reached))
            reached |= {link for pulse in pulses for link in pulse.links} - {seating.host}
        return not (reached - {key}) & set(seating.present)

    def _heirs(self, present: tuple[Key, ...], exiting: bool, margin: float = 0.0) -> list[Key]:
        """Who may become host if the host is not among `present`. Those who asked come first."""
        if self._ledger.state.seating.host in present:
            return []
        heirs = [key for key in present if self._stances.of(key).takeover]
        if exiting or self._clock.play - self._host_last_present >= HOST_AWAY - margin:
            heirs += present
        return heirs

    def _why_out(self, key: Key) -> str:
        if key in self._reports.cheats():
            return "cheated"
        leave = self._pool.get(Leave, key)
        return "leaves" if leave and not leave.claim.kicked else "is kicked"


def _targets(exits: tuple[Exit, ...]) -> set[Key]:
    return {exit.player for exit in exits}
