"""How a newcomer calls at a table's door (its name on a relay), and the advice if that fails.

No single failed call proves anything. The relay may have paired it with a peer that is dead, with
a stranger who waits at that door, or with nobody because another guest came first.
"""

import math
from collections.abc import Sequence

import trio

from p2pludo.net.link.handshake import HandshakeFailed, NoGreeting, WrongCode
from p2pludo.net.link.link import Link
from p2pludo.net.mesh import Mesh
from p2pludo.net.relays.calling import CALL_FAILED, NEXT_RELAY_AFTER, call
from p2pludo.net.relays.doors import Door
from p2pludo.net.relays.pacing import Throttle
from p2pludo.net.relays.routes import RelayTrouble
from p2pludo.net.relays.transit import Relay
from p2pludo.problem import Problem, together

PATIENCE = 10.0
"""How long a door must stay empty before a guest is told that no table is there."""

PATIENCE_IN_A_CROWD = 40.0
"""How long a guest keeps trying while other callers, such as a code guesser, get in the way."""

_CHECK_RELAY_AFTER = 2.5  # a member is back at the door well within this
_QUIET = 4.0  # a crowd has gone if it has displaced no call for this long
_REFUSALS = 6  # a stranger who waits beside the host gets all of them once in 64 times
_QUICK_CALLS, _CALL_INTERVAL = 10, 0.5


async def knock(mesh: Mesh, relays: Sequence[Relay], door: Door) -> Link:
    """A link to any member of the table, already in service. Raises a `Problem` with advice."""
    began = trio.current_time()
    attempts = [_Attempt(mesh, relay, door, began) for relay in relays]
    stagger = min(NEXT_RELAY_AFTER, 2 / len(relays))  # however many, the last begins in time
    async with trio.open_nursery() as nursery:
        for attempt in attempts:
            nursery.start_soon(attempt.run, nursery.cancel_scope)
            with trio.move_on_after(stagger):
                await attempt.ended.wait()
    for attempt in attempts:
        if attempt.link:
            return attempt.link
    raise _advice(attempts)


class _Attempt:
    """All the calls through one relay."""

    def __init__(self, mesh: Mesh, relay: Relay, door: Door, began: float) -> None:
        self.link: Link | None = None
        self.refusals: list[HandshakeFailed] = []  # such as for a wrong code or version
        self.trouble: RelayTrouble | None = None
        self.ended = trio.Event()
        self._mesh = mesh
        self._relay = relay
        self._door = door
        self._began = began
        self._throttle = Throttle(_QUICK_CALLS, _CALL_INTERVAL)
        self._disturbed = -math.inf  # when a call last failed for a passing reason

    @property
    def is_crowded(self) -> bool:
        return trio.current_time() - self._disturbed < _QUIET

    async def run(self, race: trio.CancelScope) -> None:
        try:
            await self._call_until(trio.current_time() + _CHECK_RELAY_AFTER)
            if not (self.link or self.refusals):
                await self._relay.check()
            await self._call_until(self._began + PATIENCE)
            while self._goes_on() and self.is_crowded:
                if trio.current_time() > self._began + PATIENCE_IN_A_CROWD:
                    break
                await self._call_until(self._disturbed + _QUIET)
        except RelayTrouble as trouble:
            self.trouble = trouble
        self.ended.set()
        if self.link:
            race.cancel()

    def _goes_on(self) -> bool:
        return self.link is None and len(self.refusals) < _REFUSALS

    async def _call_until(self, deadline: float) -> None:
        while self._goes_on() and trio.current_time() < deadline:
            try:
                self.link = await call(self._mesh, self._relay, self._door, deadline)
            except RelayTrouble:
                raise
            except CALL_FAILED as error:
                if isinstance(error, HandshakeFailed) and not isinstance(error, NoGreeting):
                    self.refusals.append(error)
                else:
                    self._disturbed = trio.current_time()
                await self._throttle.rest()


def _advice(attempts: Sequence[_Attempt]) -> Problem:
    """The error to show: a peer's refusal, or else an empty or crowded door and relay troubles."""
    refusals = [refusal for attempt in attempts for refusal in attempt.refusals]
    troubles = [attempt.trouble for attempt in attempts if attempt.trouble]
    if refusals and isinstance(refusals[-1], WrongCode):
        return WrongCode(
            "The table is there, but the code is wrong. "
            "Check the words after the first three with the host."
        )
    if refusals:
        return refusals[-1]
    working = [attempt for attempt in attempts if not attempt.trouble]
    advice: list[Problem] = []
    if not all(attempt.is_crowded for attempt in working):
        advice.append(
            Problem(
                "No table is waiting for these words. Check the first three, that the host is "
                "still running, and that you both have the same --relay, if any."
            )
        )
    if any(attempt.is_crowded for attempt in working):
        advice.append(
            Problem(
                "Others keep getting in the way at this table's door. "
                "Try again, or ask the host to open a new table."
            )
        )
    return together([*advice, *troubles])
