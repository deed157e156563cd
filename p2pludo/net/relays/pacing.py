"""How often a relay is asked again: soon at first, and seldom once that has not helped."""

import random

import trio

EAGER_FOR = 45.0
"""The seconds for which a missing player or relay is tried often. With the time that it takes to
notice the loss, that is under a minute."""

EAGER_INTERVAL = 2.0
PATIENT_INTERVAL = 10.0

_JITTER = 0.05, 0.3  # seconds; callers that a relay dropped together must not retry together


class Throttle:
    """Lets about `burst` tries follow each other quickly, and then one in each `interval`."""

    def __init__(self, burst: int, interval: float) -> None:
        self._lead = burst * interval
        self._interval = interval
        self._booked_until = trio.current_time()

    async def rest(self) -> None:
        """Wait between two tries."""
        now = trio.current_time()
        self._booked_until = max(self._booked_until, now) + self._interval
        await trio.sleep_until(max(now + random.uniform(*_JITTER), self._booked_until - self._lead))


class Backoff:
    """Paces the tries to reach something that has been missing since this was made."""

    def __init__(self, burst: int = 0) -> None:
        self._since = trio.current_time()
        self._throttle = Throttle(burst, EAGER_INTERVAL)
        self._last_try: float | None = None

    async def turn(self) -> None:
        """Wait until the next try is due. The first is due at once."""
        if self._last_try is not None:
            await self._throttle.rest()
            if trio.current_time() - self._since > EAGER_FOR:
                await trio.sleep_until(self._last_try + PATIENT_INTERVAL)
        self._last_try = trio.current_time()
