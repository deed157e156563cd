"""Decides which players count as silent, by this peer's own clock and links.

Pulses are not enough to go by, since a cheat or a stuck program can keep pulsing and still hold
the game up. So a player is silent if they are not heard, or have a debt that is overdue, or this
peer bears them a grudge. That is only this peer's opinion: it takes a majority to set anyone away.

Debts. A debt is a statement that a player owes (see `debts`). The table tells the detector of each,
and the detector notes for how long. A debt that is owed again at the same point of the game, as
after a change that altered nothing, goes on from the time that it had reached.

Grudges. When this peer hands over for a change, the debts of normal play end unpaid, because
nobody may sign in the old epoch any more. A player who withheld a deal could now hand over on
time, look blameless, stay present, and withhold again. So at its handover this peer bears a grudge
against everyone who is overdue, or within `CLOCK_MARGIN` of it, and goes on calling them silent.
It also bears one against whoever has just caused the change by a goodbye, even one taken back.
A grudge ends when the log grows, or else after `GRUDGE_MEMORY`.

Forgiveness. If those who are left would be no quorum, the grudges would block the very change that
this peer has bound itself to. So it forgives them, and the change can keep them present. But
taking part in such an empty change pays no debt. Until a forgiven player has paid, this peer does
not count on them, so it still tells its person that there is no majority, and offers to go on
unwitnessed.

Bars. A player who is set away for a grudge while they are heard was stalling, not cut off. The
first time they may return at once, and each further time they wait `BAR_STEP` longer.

Outages. A peer that hears no quorum calls nobody silent, since the fault may be its own. When links
come back, they do so one by one. So once it hears a quorum again, everyone gets their full time
anew, or the first two who are back would set the third away.
"""

import math
from collections import Counter
from collections.abc import Iterable

from p2pludo.protocol import timeouts
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.liveness.debts import Debt
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.wire.crypto import Key


class FailureDetector:
    def __init__(self, context: Context, ledger: Ledger, gossip: Gossip, stances: Stances) -> None:
        self.forgiven: set[Key] = set()  # whose grudge was dropped, and who has yet to pay
        self._context = context
        self._clock = context.clock
        self._ledger = ledger
        self._gossip = gossip
        self._stances = stances
        self._owed_since: dict[Debt, float] = {}
        self._owed_before: dict[Debt, tuple[float, int]] = {}  # seconds waited, and the epoch
        # When each untimed choice began. That is kept during a change, which may be the host's kick
        # of a player for thinking too long.
        self._thinking_since: dict[Key, float] = {}
        self._said_goodbye: dict[Key, float] = {}  # when each player's goodbye was last in force
        self._grudges: set[Key] = set()
        self._last_overdue: dict[Key, float] = {}
        self._head, self._moment = ledger.state.head, ledger.state.moment  # at the last review
        self._epoch = ledger.state.epoch
        self._hears_quorum = self._is_in_outage = False
        self._outage_ended = -math.inf
        self._last_silent: dict[Key, tuple[int, float]] = {}  # the epoch and the time
        self._stalls: Counter[Key] = Counter()
        self._barred_until: dict[Key, float] = {}

    def review(self, debts: Iterable[Debt], changing: bool, hears_quorum: bool) -> None:
        """Note what is owed now, and for how long.

        The `debts` are owed to a change if this peer is `changing`, and else to the next step.
        """
        self._note_quorum(hears_quorum)
        self._time_debts(debts)
        self._forget_old_lapses()
        if self._ledger.state.head != self._head:
            self._end_grudges()
        pulses = {key: self._gossip.pulse_of(key) for key in self._ledger.state.seating.present}
        self._said_goodbye |= {k: self._clock.now for k, p in pulses.items() if p and p.gone}
        if not changing:
            self._clear_those_who_paid()
            self._thinking_since = {
                debt.player: since for debt, since in self._owed_since.items() if debt.is_untimed
            }
        self._last_silent |= dict.fromkeys(self.silent(), (self._epoch, self._clock.now))

    def bear_grudges(self) -> None:
        """At a handover, note who is overdue or nearly so, and who has just said goodbye."""
        since = self._clock.now - timeouts.CLOCK_MARGIN
        walked_out = {k for k, at in self._said_goodbye.items() if at > since} - {self._context.me}
        self._last_overdue.update(dict.fromkeys(walked_out, self._clock.play))
        self._grudges |= self._overdue(timeouts.CLOCK_MARGIN) | walked_out

    def forgive(self) -> None:
        """Drop all grudges and stop timing the debts, so that a change can keep those players."""
        self.forgiven |= self._grudges
        self._grudges.clear()
        self._time_debts(())

    def reachable(self) -> tuple[Key, ...]:
        """The members who are heard, and have neither an overdue debt nor a grudge against them."""
        failing = self._grudges | self._overdue()
        members = self._ledger.state.seating.members
        return tuple(key for key in members if self._stances.is_heard(key) and key not in failing)

    def silent(self) -> tuple[Key, ...]:
        """Whom this peer would set away, or keep away. During a pause that is nobody."""
        if self._clock.paused or not self._hears_quorum:
            return ()
        reachable, members = self.reachable(), self._ledger.state.seating.members
        return tuple(key for key in members if key not in reachable and not self._may_be_back(key))

    def lately_silent(self) -> set[Key]:
        """The players whom this peer has called silent in this epoch, within `HANDOVER_TIMEOUT`.

        A proposal to set them away may rest on that word, so this peer still endorses it.
        """
        epoch, since = self._ledger.state.epoch, self._clock.now - timeouts.HANDOVER_TIMEOUT
        return {
            key for key, (then, at) in self._last_silent.items() if then == epoch and at > since
        }

    def silent_by_majority(self) -> set[Key]:
        """Whom a majority calls silent. An opinion from another epoch is out of date."""
        state, stances = self._ledger.state, self._stances
        votes = {k: s for k, s in stances.of_voters().items() if stances.epoch_of(k) == state.epoch}
        return {
            key
            for key in state.seating.members
            if state.seating.is_majority(k for k, stance in votes.items() if key in stance.silent)
        }

    def why_silent(self, key: Key) -> str:
        """Why a player counts as silent, in words for the debug log."""
        if not self._stances.is_heard(key):
            pulse = self._gossip.pulse_of(key)
            return "said goodbye" if pulse and pulse.gone else "is not heard"
        owed = [
            d.what[0] for d, waited in self._waits() if d.player == key and waited >= d.patience
        ]
        return f"is late with its {owed[0]}" if owed else "missed a deadline before this change"

    def late(self) -> tuple[Key, ...]:
        """The players whom the screen names as late: their debt is old, or their pulse is."""
        return self._ledger.state.seating.among(
            debt.player
            for debt, waited in self._waits()
            if waited > debt.notice or self._gossip.silence(debt.player) > timeouts.LATE_PULSE
        )

    def thinking_time(self, key: Key) -> float:
        """How long a player has been thinking about a choice that has no timer."""
        return self._clock.play - self._thinking_since.get(key, self._clock.play)

    def is_barred(self, key: Key) -> bool:
        return self._clock.now < self._barred_until.get(key, 0.0)

    def _note_quorum(self, is_heard: bool) -> None:
        """Note whether a quorum is heard, and restart all deadlines when an outage ends.

        It is an outage only if some present player's pulses have stopped. Otherwise a staller could
        reset its deadline by saying goodbye and taking that back.
        """
        self._hears_quorum, present = is_heard, self._ledger.state.seating.present
        if not is_heard:
            self._is_in_outage |= not all(
                map(self._gossip.is_pulsing, set(present) - {self._context.me})
            )
        elif self._is_in_outage:
            self._is_in_outage, self._outage_ended = False, self._clock.now
            self._owed_since, self._owed_before, self._last_silent = {}, {}, {}
            self._grudges.clear()

    def _may_be_back(self, key: Key) -> bool:
        """Whether a player who is not heard yet still has time to return from an outage."""
        pulse = self._gossip.pulse_of(key)
        is_early = self._clock.now - self._outage_ended < timeouts.PLAYER_SILENCE
        return is_early and not self._stances.is_heard(key) and not (pulse and pulse.gone)

    def _time_debts(self, debts: Iterable[Debt]) -> None:
        """Keep a clock for each of these debts, and remember how long the ended ones ran."""
        now, epoch = self._clock.play, self._ledger.state.epoch
        owed_since = {}
        for debt in debts:
            waited, then = self._owed_before.get(debt, (0.0, epoch))
            if then != epoch:  # the statement must be signed and sent anew, which takes a moment
                waited = min(waited, debt.patience - timeouts.CLOCK_MARGIN)
            owed_since[debt] = self._owed_since.get(debt, now - waited)
        for debt in self._owed_since.keys() - owed_since.keys():
            self._owed_before[debt] = now - self._owed_since[debt], self._epoch
        self._owed_since, self._epoch = owed_since, epoch

    def _forget_old_lapses(self) -> None:
        """End the grudge or forgiveness of each player not overdue for `GRUDGE_MEMORY`."""
        now = self._clock.play
        self._last_overdue.update(dict.fromkeys(self._overdue(timeouts.CLOCK_MARGIN), now))
        recent = {
            key for key, at in self._last_overdue.items() if now - at < timeouts.GRUDGE_MEMORY
        }
        self._grudges &= recent
        self.forgiven &= recent

    def _end_grudges(self) -> None:
        """End all grudges, since the log has grown. Bar those who were set away while heard."""
        state = self._ledger.state
        for key in state.seating.among(self._grudges - set(state.seating.present)):
            if self._stances.is_heard(key):
                bar = min(self._stalls[key] * timeouts.BAR_STEP, timeouts.LONGEST_BAR)
                self._barred_until[key] = self._clock.now + bar
                self._stalls[key] += 1
                self._context.trace(f"{state.name(key)} stalled, and may return in {bar:.0f} s.")
        self._grudges, self._said_goodbye, self._head = set(), {}, state.head

    def _clear_those_who_paid(self) -> None:
        """Drop from `forgiven` whoever owes nothing, and everyone if the game has moved on."""
        moment = self._ledger.state.moment
        if moment == self._moment:
            self.forgiven &= {debt.player for debt in self._owed_since}
        else:
            self.forgiven.clear()
            self._owed_before.clear()
        self._moment = moment

    def _overdue(self, margin: float = 0.0) -> set[Key]:
        return {debt.player for debt, waited in self._waits() if waited >= debt.patience - margin}

    def _waits(self) -> list[tuple[Debt, float]]:
        """What the others owe, each with how long it has been owed."""
        now, me = self._clock.play, self._context.me
        return [
            (debt, now - since) for debt, since in self._owed_since.items() if debt.player != me
        ]
