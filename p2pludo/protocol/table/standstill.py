"""How long the game has not moved, and because of whom.

Deadlines catch a player who is late with one statement. They miss one who thinks for ever with the
timer off, or will not back a change that cannot be made without them. This is the net under all of
that: it only asks whom the table has been waiting for, whatever for.
"""

from collections import defaultdict
from collections.abc import Iterable

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.timeouts import HOLDING_UP, LONGEST_STANDSTILL
from p2pludo.protocol.wire.crypto import Key


class Standstill:
    def __init__(self, context: Context, ledger: Ledger) -> None:
        self._me = context.me
        self._clock = context.clock
        self._ledger = ledger
        self._moment = ledger.state.moment
        self._began = context.clock.now
        self._reviewed = context.clock.play
        self._awaited: set[Key] = set()  # since the last review
        self._waited: defaultdict[Key, float] = defaultdict(float)  # in all, since it began

    @property
    def seconds(self) -> float:
        """Since the last roll or move, pauses included."""
        return self._clock.now - self._began if self._ledger.state.moment == self._moment else 0.0

    def review(self, awaited: Iterable[Key]) -> None:
        """Note whom the table cannot go on without just now."""
        for key in self._awaited:
            self._waited[key] += self._clock.play - self._reviewed
        if (moment := self._ledger.state.moment) != self._moment:
            self._moment, self._began = moment, self._clock.now
            self._waited.clear()
        self._awaited, self._reviewed = set(awaited) - {self._me}, self._clock.play

    def culprits(self) -> set[Key]:
        """Whom the person here may stop waiting for. A pause has its own way out, in `pauses`."""
        if self.seconds < LONGEST_STANDSTILL or self._clock.paused:
            return set()
        return {key for key, waited in self._waited.items() if waited >= HOLDING_UP}
