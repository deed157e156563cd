"""How fast a player may chat, so that nobody can bury the table's screens."""

from p2pludo.protocol.room.clock import Clock
from p2pludo.protocol.timeouts import CHAT_INTERVAL
from p2pludo.protocol.wire.crypto import Key

OWN_BURST = 20  # lines at once
BURST = OWN_BURST + 10  # that are taken from another player, which allows for uneven delays


class ChatRate:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._paid_until: dict[Key, float] = {}  # each line costs `CHAT_INTERVAL`

    def allows(self, author: Key, burst: int = BURST) -> bool:
        now = self._clock.now
        return self._paid_until.get(author, now) - now <= (burst - 1) * CHAT_INTERVAL

    def charge(self, author: Key) -> None:
        now = self._clock.now
        self._paid_until = {key: end for key, end in self._paid_until.items() if end > now}
        self._paid_until[author] = self._paid_until.get(author, now) + CHAT_INTERVAL
