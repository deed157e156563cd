"""The position that this peer shows, which follows the log at the person's pace.

The log takes a whole run of rolls at once. Playback tells of them one by one, and every screen and
script sees only what it has told. It never tells of the same roll twice, even if the log is rewound
and the same dice come again after a change.
"""

from collections.abc import Callable

from p2pludo.protocol.events import Event, Rewound, Rolled
from p2pludo.protocol.log.chronicle import Position
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.log.state import State
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.play.tempo import Tempo
from p2pludo.protocol.timeouts import PLAYER_SILENCE, UNTIMED_CHOICE
from p2pludo.protocol.wire.claims import Stance
from p2pludo.protocol.wire.crypto import Key


class Playback:
    def __init__(
        self,
        context: Context,
        ledger: Ledger,
        gossip: Gossip,
        tempo: Tempo,
        tell: Callable[[Event], None],
    ) -> None:
        self._context = context
        self._clock = context.clock
        self._ledger = ledger
        self._gossip = gossip
        self._tempo = tempo
        self._tell = tell
        self._shown = ledger.positions.copy()  # the positions of the log that have been shown
        # Positions that were shown and then dropped from the log. They stay on the screen for as
        # long as the same dice may bring them back.
        self._dropped: list[Position] = []
        self._since = context.clock.play  # when the last roll or move was shown
        self._is_released = False  # the person here has acted, so what follows is shown at once

    @property
    def state(self) -> State:
        return (self._dropped or self._shown)[-1].state

    @property
    def has_arrived(self) -> bool:
        """Whether the log's last position is shown."""
        return self._shown[-1] is self._ledger.positions[-1]

    @property
    def rolls_by_hand(self) -> bool:
        preferences = self._context.preferences
        return preferences.manual_roll and not preferences.bot and not self._tempo.is_skipping

    def start_at_end(self) -> None:
        """Take the whole log as shown, as it was before this peer was stopped."""
        self._shown = self._ledger.positions.copy()
        self._gossip.shown = self.state.position
        self._tempo.follow(self._shown[-1])

    def has_held(self) -> bool:
        """Whether the shown position has stood long enough. If not, ask for a tick by then."""
        if self._clock.paused:
            return False
        due = self._clock.now + self._since + self._tempo.hold - self._clock.play
        self._clock.wake_at(due)
        return self._clock.has_reached(due)

    def awaited_roller(self) -> Key | None:
        """The player who rolls the next die by hand, if no screen has shown it yet."""
        following, key, ledger = self._next(), self.state.seat.key, self._ledger
        is_roll = following and following.events and isinstance(following.events[0], Rolled)
        if not is_roll or self._dropped or key is None or key not in ledger.state.seating.present:
            return None
        if key == self._context.me:
            return key if self.rolls_by_hand and not self._is_released else None
        return key if self._waits_for_roll_by(key) else None

    def release(self) -> None:
        """Show the next roll or move without delay, because the person here has just made it."""
        self._is_released = True

    def advance(self, to_the_end: bool = False) -> None:
        """Show each position that is due, or with `to_the_end` all that the log has."""
        self._follow_rewind()
        while (following := self._next()) and (to_the_end or self._is_due(following)):
            self._show(following)
        if self._dropped and not self._ledger.state.dealt:
            self._announce_rewind()

    def _next(self) -> Position | None:
        positions, index = self._ledger.positions, len(self._shown)
        return positions[index] if index < len(positions) else None

    def _waits_for_roll_by(self, key: Key) -> bool:
        """Whether to hold the next die back until this other player has rolled it by hand."""
        ledger = self._ledger
        pulse, is_gone = self._gossip.pulse_of(key), self._gossip.silence(key) > PLAYER_SILENCE
        if pulse is None:  # this peer has just come, and will soon hear how that player rolls
            return not (is_gone or ledger.finished)
        if not (isinstance(pulse.wish, Stance) and pulse.wish.manual_roll):
            return False
        # Once the log is finished, no deadline and no change would end the wait.
        if ledger.finished and (is_gone or self._clock.play - self._since > UNTIMED_CHOICE):
            return False
        # Any player's pulse may report the die as shown. If only the roller's counted, a roller
        # could keep its pulse from one player, who would fall behind and be blamed.
        others = (other for other in ledger.state.seating.present if other != self._context.me)
        pulses = filter(None, map(self._gossip.pulse_of, others))
        return not any(pulse.shown > self.state.position for pulse in pulses)

    def _is_due(self, following: Position) -> bool:
        # The dealers of the latest run had all seen the positions before it. So a peer that has
        # yet to show those is behind, and shows them at once.
        is_old = following.state.position <= self._ledger.state.run_began
        if is_old or following.is_change or self._dropped or self._is_released:
            return True
        return not self.awaited_roller() and self.has_held()

    def _show(self, position: Position) -> None:
        is_repeat = bool(self._dropped) and self._dropped[0].events == position.events
        if is_repeat:
            del self._dropped[0]
        elif self._dropped and not position.is_change:
            self._announce_rewind()
        self._shown.append(position)
        self._gossip.shown = position.state.position
        self._tempo.follow(position)
        for event in () if is_repeat else position.events:
            self._tell(event)
        if not position.is_change:
            if self._is_released and isinstance(position.events[0], Rolled):
                self._gossip.tell_shown()
            self._since, self._is_released = self._clock.play, False

    def _follow_rewind(self) -> None:
        """Step back to the last position that the log still has."""
        shown, positions = self._shown, self._ledger.positions
        while len(shown) > len(positions) or shown[-1] is not positions[len(shown) - 1]:
            self._dropped.insert(0, shown.pop())
            self._is_released = False

    def _announce_rewind(self) -> None:
        self._tell(Rewound(len(self._dropped)))
        self._dropped.clear()
