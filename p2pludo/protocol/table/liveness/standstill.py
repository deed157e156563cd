"""How long the game has not moved, and because of whom.

Deadlines catch a player who is late with one statement. They miss a player who thinks for ever with
the timer off, or will not back a change that cannot be made without them. This module catches those
too, by adding up how long the table has waited for each player, for any reason.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.timeouts import HOLDING_UP, LASTING_PAUSE, LONGEST_STANDSTILL
from p2pludo.protocol.wire.crypto import Key


class Standstill:
    def __init__(self, context: Context, ledger: Ledger) -> None:
        self._me = context.me
        self._clock = context.clock
        self._ledger = ledger
        self._moment = ledger.state.moment
        self._began = context.clock.now
        self._reviewed = context.clock.play
        self._awaited: set[Key] = set()  # whom the table has waited for since the last review
        self._waited: defaultdict[Key, float] = defaultdict(float)  # seconds, in this standstill
        self._undecided: set[Key] = set()  # who has been slow to agree to going on unwitnessed
        self._pardoned: set[Key] = set()
        self._last_unpaused = context.clock.now

    @property
    def seconds(self) -> float:
        """The seconds since the last roll or move, pauses included."""
        return self._clock.now - self._began if self._ledger.state.moment == self._moment else 0.0

    def review(self, awaited: Iterable[Key], undecided: Collection[Key]) -> None:
        """Note whom the table waits for, and who has yet to agree to going on unwitnessed."""
        for key in self._awaited:
            self._waited[key] += self._clock.play - self._reviewed
        if (moment := self._ledger.state.moment) != self._moment:
            self._moment, self._began = moment, self._clock.now
            self._waited.clear()
            self._undecided, self._pardoned = set(), set()
        self._awaited, self._reviewed = {*awaited, *undecided} - {self._me}, self._clock.play
        self._undecided.update(undecided)
        if not self._clock.paused:
            self._last_unpaused = self._clock.now

    def pardon(self, key: Key) -> None:
        """Clear the wait counted against a player who has now agreed to go on unwitnessed.

        Each player is pardoned once, so that a cheat cannot stall by changing sides.
        """
        if key in self._undecided - self._pardoned:
            self._pardoned.add(key)
            del self._waited[key]

    def culprits(self) -> set[Key]:
        """The players to blame for a long standstill.

        Nobody is blamed during a pause that has lasted `LASTING_PAUSE`, because `pauses` has its
        own way to end that.
        """
        is_paused = self._clock.now - self._last_unpaused > LASTING_PAUSE
        if self.seconds < LONGEST_STANDSTILL or is_paused:
            return set()
        return {key for key, waited in self._waited.items() if waited >= HOLDING_UP}
