"""Who is silent, by this peer's own clock and view."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from p2pludo.protocol.claims import Leave, Pulse, Stance
from p2pludo.protocol.context import Context
from p2pludo.protocol.crypto import Key
from p2pludo.protocol.gossip import BEAT, Gossip
from p2pludo.protocol.ledger import Ledger
from p2pludo.protocol.statement import Statement

PATIENCE = 10.0
"""For a pulse, and for any statement that needs no person."""

GRACE = 6.0
"""On top of the timer, for a choice."""

MARGIN = 3.0
"""How far the clocks of honest peers may differ about when a wait began."""

_LATE = 2.0  # when a wait is worth a notice
_LONGEST_BAR = 60.0
_MEMORY = 3 * PATIENCE  # for a default, where no change comes about that would settle it
_NO_WISHES = Stance()


class Debt(NamedTuple):
    player: Key
    what: Hashable
    patience: float = PATIENCE


class Watch:
    def __init__(self, context: Context, ledger: Ledger, gossip: Gossip) -> None:
        self.forgiven: set[Key] = set()  # they have a new try, and have yet to make use of it
        self._context = context
        self._clock = context.clock
        self._ledger = ledger
        self._gossip = gossip
        self._debts: dict[Debt, float] = {}  # since when each is owed
        self._grudges: set[Key] = set()
        self._overdue_at: dict[Key, float] = {}  # when each last was
        self._head, self._moment = ledger.state.head, ledger.state.moment
        self._strikes: Counter[Key] = Counter()
        self._barred_until: dict[Key, float] = {}

    def review(self, debts: Iterable[Debt], changing: bool) -> None:
        """Note what is owed now. A wait begins only when the debtor has all that it needs."""
        state = self._ledger.state
        self._debts = {debt: self._debts.get(debt, self._clock.play) for debt in debts}
        self._overdue_at.update(dict.fromkeys(self._overdue(MARGIN), self._clock.play))
        recent = {key for key, at in self._overdue_at.items() if self._clock.play - at < _MEMORY}
        self._grudges &= recent
        self.forgiven &= recent
        if state.head != self._head:
            for key in self._grudges - set(state.seating.present):
                if self.hears(key):
                    self._strike(key)
            self._grudges, self._head = set(), state.head
        if not changing:  # a change that alters nothing is no payment
            owing = {debt.player for debt in self._debts}
            self.forgiven &= owing if state.moment == self._moment else set()
            self._moment = state.moment

    def bear_grudges(self) -> None:
        """Remember who is overdue as a change begins: after it they can no longer pay."""
        self._grudges |= self._overdue(MARGIN)

    def forgive(self) -> None:
        self.forgiven |= self._grudges
        self._grudges.clear()
        self._debts.clear()

    def hears(self, key: Key) -> bool:
        return key == self._context.me or self._gossip.silence(key) < PATIENCE

    def is_routine(self, statement: Statement[Any]) -> bool:
        """Whether it is a pulse that only says again what is known."""
        author, claim = statement.author, statement.claim
        return (
            isinstance(claim, Pulse)
            and not claim.gone
            and self.hears(author)
            and (statement.epoch, claim.wish) == (self.epoch_of(author), self.stance(author))
        )

    def reachable(self) -> tuple[Key, ...]:
        """The members who are heard, and owe nothing that is overdue."""
        failing = self._grudges | self._overdue()
        members = self._ledger.state.seating.members
        return tuple(key for key in members if self.hears(key) and key not in failing)

    def silent(self) -> tuple[Key, ...]:
        """Whom this peer would set away, or keep away. Nobody, during a pause."""
        reachable, members = self.reachable(), self._ledger.state.seating.members
        return () if self._clock.paused else tuple(k for k in members if k not in reachable)

    def condemned(self) -> set[Key]:
        """Whom a majority calls silent."""
        state = self._ledger.state
        voices = {k: s for k, s in self.stances().items() if self.epoch_of(k) == state.epoch}
        return {
            key
            for key in state.seating.members
            if state.seating.is_majority(k for k, stance in voices.items() if key in stance.silent)
        }

    def late(self) -> tuple[Key, ...]:
        """Whom the table is waiting for, other than to think."""
        return self._ledger.state.seating.among(
            debt.player
            for debt, waited in self._waits()
            if (debt.patience == PATIENCE and waited > _LATE)
            or self._gossip.silence(debt.player) > BEAT + _LATE
        )

    def thinking_time(self, key: Key) -> float:
        """How long a player has sat on a choice that has no timer."""
        waits = (
            t for d, t in self._debts.items() if d.player == key and d.patience == float("inf")
        )
        return self._clock.play - min(waits, default=self._clock.play)

    def is_barred(self, key: Key) -> bool:
        return self._clock.now < self._barred_until.get(key, 0.0)

    def stance(self, key: Key) -> Stance:
        """What a player last said that it wants."""
        pulse = self._gossip.pulse_of(key)
        return pulse.wish if pulse and isinstance(pulse.wish, Stance) else _NO_WISHES

    def stances(self) -> dict[Key, Stance]:
        """Those of the members who are heard. Who has said that they leave has no more say."""
        heard = filter(self.hears, self._ledger.state.seating.members)
        return {key: self.stance(key) for key in heard if not self._gossip.pool.get(Leave, key)}

    def epoch_of(self, key: Key) -> int | None:
        pulse = self._gossip.pool.get(Pulse, key)
        return pulse.epoch if pulse else None

    def _overdue(self, margin: float = 0.0) -> set[Key]:
        return {debt.player for debt, waited in self._waits() if waited >= debt.patience - margin}

    def _waits(self) -> list[tuple[Debt, float]]:
        """What the others owe, each with how long."""
        now, me = self._clock.play, self._context.me
        return [(debt, now - since) for debt, since in self._debts.items() if debt.player != me]

    def _strike(self, key: Key) -> None:
        """Whoever stalls again and again, though connected, is taken back later each time."""
        bar = min(self._strikes[key] * PATIENCE, _LONGEST_BAR)
        self._barred_until[key] = self._clock.now + bar
        self._strikes[key] += 1
