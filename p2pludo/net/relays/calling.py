"""Calls the players who are missing, each at its own door: its meeting place on a relay."""

import logging
import random
from collections.abc import Collection, Sequence

import trio

from p2pludo.net.address import RelayAddress
from p2pludo.net.link.handshake import HandshakeFailed
from p2pludo.net.link.link import BROKEN, Link, cause_of
from p2pludo.net.mesh import Mesh
from p2pludo.net.relays.doors import Door
from p2pludo.net.relays.pacing import PATIENT_INTERVAL, Backoff
from p2pludo.net.relays.routes import RelayTrouble
from p2pludo.net.relays.transit import RENEW_AFTER, Displaced, Relay, Side
from p2pludo.net.relays.waiting import RELAYED_HANDSHAKE_SECONDS
from p2pludo.protocol.wire.crypto import Key

NEXT_RELAY_AFTER = 1.0
"""The seconds before the next relay is tried too. A call through a working one succeeds sooner."""

REPLY_SECONDS = 2.5
"""How long to wait for a greeting. A relay may pair a call with a peer that has lost power."""

CALL_FAILED = (RelayTrouble, Displaced, HandshakeFailed, trio.TooSlowError, *BROKEN)

_DIRECT_HEAD_START = 0.3
_LOWER_KEY_HEAD_START = 1.0  # so that the calls of two players seldom cross
_NEXT_PLAYER_AFTER = 2.0  # for a spectator, who needs a link to only one
_QUICK_CALLS = 8  # five players may call one at once, and each pairing displaces the others

_log = logging.getLogger(__name__)


async def call(mesh: Mesh, relay: Relay, door: Door, until: float) -> Link | None:
    """Call once, and put the link in service. None if nobody has come to the door by `until`.

    Raises one of `CALL_FAILED`.
    """
    try:
        with trio.move_on_at(until) as waiting:
            stream = await relay.meet(door, Side.CALLER)
        if waiting.cancelled_caught:
            return None
        with trio.fail_after(RELAYED_HANDSHAKE_SECONDS):
            return await mesh.dial_over(stream, door.owner, REPLY_SECONDS)
    except CALL_FAILED as error:
        cause = "another call was paired" if isinstance(error, Displaced) else cause_of(error)
        _log.info("A call through %s failed: %s", relay.address, cause)
        raise


class Caller:
    """Keeps a call open at each missing player's door, so one who returns is reached at once."""

    def __init__(self, mesh: Mesh, relays: Sequence[Relay]) -> None:
        self._mesh = mesh
        self._relays = relays
        self._calls: dict[Door, trio.CancelScope] = {}
        self._backoffs: dict[Key | None, dict[Relay, Backoff]] = {}
        self._last_used: dict[Key | None, RelayAddress | None] = {}

    def update(self, nursery: trio.Nursery, doors: Collection[Door], one_is_enough: bool) -> None:
        """Call at these doors from now on, and at no others."""
        for key, connection in self._mesh.connections.items():
            self._note(connection.link)
            # Only a link that has lasted resets the backoff, since a player may hang up at once.
            if connection.heard - connection.opened > PATIENT_INTERVAL:
                self._backoffs.pop(key, None)
        for door in self._calls.keys() - set(doors):
            self._calls.pop(door).cancel()
        new = [door for door in doors if door not in self._calls]
        random.shuffle(new)  # a player who has no room for a spectator is not always asked first
        for position, door in enumerate(new):
            delay = _DIRECT_HEAD_START
            if one_is_enough:
                delay += position * _NEXT_PLAYER_AFTER
            elif door.owner and door.owner < self._mesh.key:
                delay += _LOWER_KEY_HEAD_START
            scope = self._calls[door] = trio.CancelScope()
            nursery.start_soon(self._reach, door, delay, scope)

    async def _reach(self, door: Door, delay: float, scope: trio.CancelScope) -> None:
        with scope:
            await trio.sleep(delay)
            async with trio.open_nursery() as nursery:
                for relay in likeliest_first(self._relays, self._last_used.get(door.owner)):
                    nursery.start_soon(self._keep_calling, relay, door, nursery.cancel_scope)
                    await trio.sleep(NEXT_RELAY_AFTER)
        if self._calls.get(door) is scope:  # else `update` has seen the new link first
            del self._calls[door]

    async def _keep_calling(self, relay: Relay, door: Door, race: trio.CancelScope) -> None:
        backoff = self._backoffs.setdefault(door.owner, {}).setdefault(relay, Backoff(_QUICK_CALLS))
        link = None
        while link is None:
            await backoff.turn()
            try:
                link = await call(self._mesh, relay, door, trio.current_time() + RENEW_AFTER)
            except CALL_FAILED:
                continue
        self._note(link)
        race.cancel()

    def _note(self, link: Link) -> None:
        if link.relay:
            self._last_used[link.key] = link.relay


def likeliest_first(relays: Sequence[Relay], last_used: RelayAddress | None) -> list[Relay]:
    """The relays in the order to try: failed ones last, and before them the one last used.

    The relay of a link that has ended may be what ended it.
    """
    return sorted(relays, key=lambda relay: (relay.has_failed, relay.address == last_used))
