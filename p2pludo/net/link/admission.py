"""Where callers wait until they have shown the code. It bounds what strangers can cost.

Nobody is ever banned, since a player may share an address with whoever guesses. Instead addresses
take turns at the key exchange, which is the one costly step and the only way to try a code.
"""

import ipaddress
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager

import trio

from p2pludo.net.address import ip_of

MAX_VISITS = 64
VISIT_SECONDS = 10.0
"""The time limit of a handshake: enough to queue behind all other visits, and then to finish."""

EXCHANGES_PER_SECOND = 10
EXCHANGES_AT_ONCE = 8

FREE_MISTAKES = 2
"""After more wrong codes than this within a minute, each call from that address waits."""
PENALTY = 1.0  # seconds; short, because a player may share that address

_MEMORY = 60.0  # how long a wrong code counts
_MOST_MISTAKES = EXCHANGES_AT_ONCE + int(_MEMORY) * EXCHANGES_PER_SECOND


class Admission:
    def __init__(self) -> None:
        self.mistakes: deque[tuple[str, float]] = deque(maxlen=_MOST_MISTAKES)  # whose, and when
        self._visits: list[Visit] = []  # the oldest first
        self._turnstile = trio.Lock()
        self._booked_until = 0.0

    @contextmanager
    def visit(self, host: str) -> Iterator["Visit"]:
        """Track one caller. The block is cancelled if it takes too long, or to make room."""
        if len(self._visits) >= MAX_VISITS:
            self._make_room()
        source = _source_of(host)
        line = next((other.line for other in self._visits if other.source == source), trio.Lock())
        visit = Visit(self, source, line)
        self._visits.append(visit)
        try:
            with visit.scope:
                yield visit
        finally:
            if visit in self._visits:
                self._visits.remove(visit)

    async def pass_turnstile(self) -> None:
        """Wait until the rate of key exchanges allows one more."""
        async with self._turnstile:
            await trio.sleep_until(self._booked_until - EXCHANGES_AT_ONCE / EXCHANGES_PER_SECOND)
            start = max(self._booked_until, trio.current_time())
            self._booked_until = start + 1 / EXCHANGES_PER_SECOND

    def _make_room(self) -> None:
        """End the oldest visit from the busiest address. One that has not greeted goes first."""
        counts = Counter(visit.source for visit in self._visits)
        unwanted = max(self._visits, key=lambda v: (counts[v.source], not v.has_greeted))
        self._visits.remove(unwanted)
        unwanted.scope.cancel()


class Visit:
    """One caller, from its connection until its handshake ends."""

    def __init__(self, admission: Admission, source: str, line: trio.Lock) -> None:
        self.source = source
        self.line = line  # shared by the visits from one source, so that sources take turns
        self.scope = trio.move_on_after(VISIT_SECONDS)
        self.has_greeted = False
        self._admission = admission

    async def wait_for_turn(self) -> None:
        since = trio.current_time() - _MEMORY
        mistakes = sum(
            whose == self.source and when > since for whose, when in self._admission.mistakes
        )
        if mistakes > FREE_MISTAKES:
            await trio.sleep(PENALTY)
        async with self.line:
            await self._admission.pass_turnstile()

    def gave_wrong_code(self) -> None:
        self._admission.mistakes.append((self.source, trio.current_time()))


def _source_of(host: str) -> str:
    """What callers are grouped by: the IPv4 address, the IPv6 /64, or else the text as given."""
    number = ip_of(host)
    if isinstance(number, ipaddress.IPv6Address):
        return number.packed[:8].hex()
    return str(number or host)
