"""Keeps a seated peer waiting for calls on one relay, at its own door and at the table's.

A *door* is a name at which peers meet. Of a peer's ten connections to the relay, five are for the
other players and one waits at its own door. Only the other four are open to visitors. So a stranger
at the table's door can get in the way of newcomers, but not of the players.
"""

import logging
from collections import Counter
from collections.abc import Callable, Sequence

import trio

from p2pludo.net.mesh import Mesh
from p2pludo.net.relays.doors import Door
from p2pludo.net.relays.pacing import Backoff, Throttle
from p2pludo.net.relays.routes import RelayTrouble
from p2pludo.net.relays.transit import (
    MAX_CONNECTIONS,
    RENEW_AFTER,
    Displaced,
    Relay,
    RelayedStream,
    Side,
)
from p2pludo.rules.board import MAX_SEATS

MAX_VISITORS = MAX_CONNECTIONS - MAX_SEATS
"""The limit on connections at the table's door, together with links of peers that have no seat."""

RELAYED_HANDSHAKE_SECONDS = 5.0
"""The time limit of a handshake: four slow round trips, and the wait after wrong codes."""

# A door reopens at once for a whole table that arrives together, and then once a second. That is
# also the rate at which codes can be guessed there.
_QUICK_OPENINGS = 16
_OPENING_INTERVAL = 1.0

_LOOK_FOR_ROOM = 0.1
_LOOK_FOR_SIGNS = 1.0

_log = logging.getLogger(__name__)


class Doorkeeper:
    def __init__(self, mesh: Mesh, relay: Relay, report: Callable[[RelayTrouble | None], None]):
        """`report` is told the outcome of each check of the relay."""
        self._mesh = mesh
        self._relay = relay
        self._report = report
        self._handshakes: Counter[Door] = Counter()
        self._displaced = 0  # how often the relay hung up at this peer's own door since a check

    async def keep(self, doors: Sequence[Door]) -> None:
        """Wait at these doors until cancelled, also through outages of the relay."""
        backoff = Backoff()
        while True:
            await backoff.turn()
            if not await self._works():
                continue
            opened = trio.current_time()
            async with trio.open_nursery() as nursery:
                for door in doors:
                    nursery.start_soon(self._wait_at, door, nursery)
                await self._until_it_fails()
                nursery.cancel_scope.cancel()
            if trio.current_time() - opened > RENEW_AFTER:  # else it is still the same outage
                backoff = Backoff()

    async def _works(self) -> bool:
        self._displaced = 0
        try:
            await self._relay.check()
        except RelayTrouble as trouble:
            self._report(trouble)
            return False
        self._report(None)
        return True

    async def _until_it_fails(self) -> None:
        """Return once a check of the relay fails. Losing all links or many connections starts one.

        A connection that is only waiting cannot tell that the relay is stuck.
        """
        had_links = False
        while True:
            await trio.sleep(_LOOK_FOR_SIGNS)
            links = (self._mesh.connections[key].link for key in self._mesh.lively())
            has_links = any(link.relay == self._relay.address for link in links)
            is_suspect = (had_links and not has_links) or self._displaced >= _QUICK_OPENINGS
            if is_suspect and not await self._works():
                return
            had_links = has_links

    async def _wait_at(self, door: Door, nursery: trio.Nursery) -> None:
        """Answer each call at one door. Any trouble with the relay cancels the whole `nursery`."""
        throttle = Throttle(_QUICK_OPENINGS, _OPENING_INTERVAL)
        while True:
            while door.owner is None and self._visitors(door) >= MAX_VISITORS:
                await trio.sleep(_LOOK_FOR_ROOM)
            try:
                with trio.move_on_after(RENEW_AFTER):
                    stream = await self._relay.meet(door, Side.WAITER)
                    nursery.start_soon(self._admit, stream, door)
            except Displaced:
                self._displaced += door.owner is not None
            except RelayTrouble as trouble:
                _log.info("Waiting at a door failed: %s", trouble)
                nursery.cancel_scope.cancel()
            await throttle.rest()

    async def _admit(self, stream: RelayedStream, door: Door) -> None:
        """Shake hands with a caller. Wrong codes slow only the door at which they were given."""
        source = f"{'a player' if door.owner else 'the table'}'s door on {self._relay.address}"
        self._handshakes[door] += 1
        try:
            with trio.move_on_after(RELAYED_HANDSHAKE_SECONDS):
                await self._mesh.admit(stream, source)
        finally:
            self._handshakes[door] -= 1

    def _visitors(self, door: Door) -> int:
        unseated = [link for link in self._mesh.unseated() if link.relay == self._relay.address]
        return self._handshakes[door] + len(unseated)
