"""How fast someone may chat, so that nobody can bury the table's screens."""

from p2pludo.protocol.room.clock import Clock
from p2pludo.protocol.timeouts import CHAT_INTERVAL
from p2pludo.protocol.wire.crypto import Key
from p2pludo.rules import Problem

OWN_BURST = 20  # lines at once
BURST = OWN_BURST + 10  # that are taken from another player, which allows for uneven delays


class ChatRate:
    def __init__(self, clock: Clock, interval: float = CHAT_INTERVAL) -> None:
        self._clock = clock
        self._interval = interval
        self._paid_until: dict[Key, float] = {}  # each line costs one interval

    def allows(self, author: Key, burst: int = BURST) -> bool:
        now = self._clock.now
        return self._paid_until.get(author, now) - now <= (burst - 1) * self._interval

    def check_own(self, me: Key, burst: int = OWN_BURST) -> None:
        if not self.allows(me, burst):
            raise Problem("That was too much at once. Wait a moment, and say it again.")

    def charge(self, author: Key) -> None:
        now = self._clock.now
        self._paid_until = {key: end for key, end in self._paid_until.items() if end > now}
        self._paid_until[author] = self._paid_until.get(author, now) + self._interval
