"""Limits on the memory and time that an admitted peer may cost this one."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NamedTuple

import trio

from p2pludo.protocol.wire.codec import MAX_BYTES
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.messages import Message, Said


class Terms(NamedTuple):
    longest: int  # the largest message that the other peer may send, in bytes
    most_unread: int  # queued bytes above which its link is cut
    rest: float  # seconds between two writes to it, so that one write carries many messages


PLAYER = Terms(longest=MAX_BYTES, most_unread=2 << 20, rest=0.0)
UNSEATED = Terms(longest=128 << 10, most_unread=256 << 10, rest=0.2)
"""The limits for a peer without a seat: a spectator, or a newcomer to the lobby."""

# A link's `Allowance`, in small statements: what it has at first, and what it gains for each second
# and for each step of the log.
BURST = 5000
PER_SECOND = 100
PER_STEP = 16

UNSEATED_TIME = 0.2
"""The part of this peer's time that all unseated peers together may take with their messages."""

_SHORTEST_WAIT = 0.02  # shorter rests are added up, since each sleep has a cost of its own


class Allowance:
    """A link's rate limit. It refills with time and with each step, so no game is too fast."""

    def __init__(self, key: Key, steps: Callable[[], int]) -> None:
        self._key = key
        self._steps = steps
        self._left: float = BURST
        self._refilled = trio.current_time(), steps()

    def covers(self, message: Message, size: int) -> bool:
        """Charge for a message. False means a flood."""
        if not isinstance(message, Said):  # not a signed statement, so it may call for an answer
            self._left -= 5 + size / 1024
        elif message.statement.author == self._key:
            self._left -= 1 + size / 1024
        else:  # cheaper, so that a flood cuts its author's link before any forwarder's
            self._left -= (1 + size / 1024) / 8
        if self._left < 0:
            self._refill()
        return self._left >= 0

    def _refill(self) -> None:
        then, steps_then = self._refilled
        now, steps = self._refilled = trio.current_time(), self._steps()
        self._left += min(BURST, (now - then) * PER_SECOND + max(0, steps - steps_then) * PER_STEP)


class Ration:
    """Handles unseated peers' messages one at a time, with rests to stay within `UNSEATED_TIME`."""

    def __init__(self) -> None:
        self._line = trio.Lock()
        self._free_at = 0.0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._line:
            if self._free_at > trio.current_time() + _SHORTEST_WAIT:
                await trio.sleep_until(self._free_at)
            start, used = max(self._free_at, trio.current_time()), time.thread_time()
            yield
            self._free_at = start + (time.thread_time() - used) / UNSEATED_TIME
