"""Waiting for those who have dropped out: a pause that ends by itself when they are back.

A person asks for such a pause with `wait`. Their peer also begins one unasked when they resume a
table that all had left. Otherwise the first two who are back would play on without the third. The
peer assumes that all had left if it finds nobody there for a while, or only players who have just
resumed too.
"""

from contextlib import suppress

from p2pludo.problem import Problem
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.liveness.pauses import Pauses
from p2pludo.protocol.timeouts import EMPTY_TABLE, LATE_PULSE
from p2pludo.protocol.wire.crypto import Key


class Absentees:
    def __init__(
        self, context: Context, ledger: Ledger, gossip: Gossip, pauses: Pauses, resumed: bool
    ) -> None:
        self._context = context
        self._ledger = ledger
        self._gossip = gossip
        self._pauses = pauses
        self._resumed = resumed
        self._may_all_have_left = resumed and context.preferences.attended
        self._found: set[Key] = set()  # the players heard since this peer resumed
        self._opened = context.clock.now

    @property
    def is_deserted(self) -> bool:
        """Whether this peer has resumed, and has heard no other player since."""
        return self._resumed and not self._found

    def missing(self) -> tuple[Key, ...]:
        """The others in the race who are away, or whose pulse is late."""
        state = self._ledger.state
        return tuple(
            key
            for key in state.seating.members
            if key != self._context.me
            and (key not in state.seating.present or not self._has_fresh_pulse(key))
            and state.racing_seats(key)
        )

    def awaited(self) -> tuple[Key, ...]:
        """The missing players whom the table is paused for, if every pause is a wait.

        Those are the ones whose pulse is late. Once all are heard again, they are the ones who are
        still away.
        """
        missing = self.missing() if self._pauses.are_all_waits else ()
        return tuple(key for key in missing if not self._has_fresh_pulse(key)) or missing

    def wait(self) -> None:
        if not self.missing():
            raise Problem("Nobody is missing. For a break, type pause.")
        if not self._pauses.own:
            self._pauses.pause(is_wait=True)

    def stop_waiting(self) -> None:
        if self._pauses.own_is_a_wait:
            self._pauses.end_own()

    def review(self, hears_quorum: bool, is_asking: bool) -> None:
        """Begin a wait if all had left the table, and end it once nobody is missing.

        While the person here `is_asking` for a take-back, their wait is for the answers, so it is
        not ended here.
        """
        if self._resumed:
            self._look_around(hears_quorum)
        # Under autoplay a pause is from an earlier run, and nobody is here to type `continue`.
        ends_by_itself = self._pauses.own_is_a_wait or self._context.preferences.autoplay
        if self._pauses.own and ends_by_itself and not (is_asking or self.missing()):
            self._pauses.end_own()

    def _look_around(self, hears_quorum: bool) -> None:
        """Note who is found after resuming. Once a quorum is heard, wait if all had left."""
        seating = self._ledger.state.seating
        was_empty = not self._found and self._context.clock.now - self._opened > EMPTY_TABLE
        here = set(filter(self._has_fresh_pulse, seating.members))
        for key in here - self._found - {self._context.me}:
            self._found.add(key)
            if key in seating.present and not (was_empty or self._gossip.has_just_resumed(key)):
                self._may_all_have_left = False
        if self._may_all_have_left and hears_quorum:
            self._may_all_have_left = False
            if not all(map(self._has_fresh_pulse, self.missing())):
                with suppress(Problem):  # a player who is away cannot pause, but the others will
                    self.wait()

    def _has_fresh_pulse(self, key: Key) -> bool:
        has_pulsed = self._gossip.pulse_of(key) is not None or not self._resumed
        return has_pulsed and self._gossip.silence(key) <= LATE_PULSE
