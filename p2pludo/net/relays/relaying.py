"""One peer's use of its relays. It contacts those that it was given, and never any other."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import trio

from p2pludo.net.address import RelayAddress
from p2pludo.net.link.link import Link
from p2pludo.net.mesh import Mesh
from p2pludo.net.relays import knocking
from p2pludo.net.relays.calling import Caller, likeliest_first
from p2pludo.net.relays.doors import Door
from p2pludo.net.relays.news import RelayBack, RelayLost
from p2pludo.net.relays.routes import RelayTrouble
from p2pludo.net.relays.transit import Relay
from p2pludo.net.relays.waiting import Doorkeeper
from p2pludo.protocol.events import Event
from p2pludo.protocol.wire.crypto import Key

_log = logging.getLogger(__name__)


class Relaying:
    def __init__(self, mesh: Mesh, relays: Sequence[Relay], table_door: str | None) -> None:
        """`table_door` is the invitation's first three words, if this peer knows them."""
        self.relays = relays
        self.tell: Callable[[Event], None] = lambda event: None
        self._mesh = mesh
        self._table_doors = [Door.of_table(table_door)] if table_door else []
        self._caller = Caller(mesh, relays)
        self._waiting: trio.CancelScope | None = None
        self._lost: set[Relay] = set()
        self._came_by: RelayAddress | None = None

    async def knock(self, door: Door) -> Link:
        """See `knocking.knock`. If it is called again, another relay gets the first try."""
        link = await knocking.knock(self._mesh, likeliest_first(self.relays, self._came_by), door)
        self._came_by = link.relay
        return link

    def update(
        self,
        nursery: trio.Nursery,
        secrets: Mapping[Key, str],
        missing: Collection[Key],
        is_seated: bool,
    ) -> None:
        """Call the missing players, and take calls while this peer has a seat.

        Both happen at *doors*, the names at which peers meet on a relay. A peer that waited at the
        table's door before it was seated could get its own call.
        """
        doors = {key: Door.of_player(key, secret) for key, secret in secrets.items()}
        wanted = [doors[key] for key in missing if key in doors]
        if missing and not wanted and not is_seated:  # its link ended before it had learnt a door
            wanted = self._table_doors
        self._caller.update(nursery, wanted, one_is_enough=not is_seated)
        if is_seated and not self._waiting:
            self._waiting = trio.CancelScope()
            own = [doors[self._mesh.key], *self._table_doors]
            nursery.start_soon(self._wait, own, self._waiting)
        elif self._waiting and not is_seated:
            self._waiting.cancel()
            self._waiting = None

    async def _wait(self, doors: Sequence[Door], scope: trio.CancelScope) -> None:
        with scope:
            async with trio.open_nursery() as nursery:
                for relay in self.relays:
                    keeper = Doorkeeper(self._mesh, relay, partial(self._report, relay))
                    nursery.start_soon(keeper.keep, doors)

    def _report(self, relay: Relay, trouble: RelayTrouble | None) -> None:
        """Tell the person once that a relay is lost, and once that it is back."""
        _log.info("Checked the relay %s: %s", relay.address, trouble or "It works.")
        if trouble and relay not in self._lost:
            self._lost.add(relay)
            self.tell(RelayLost(relay.address, trouble, len(self._lost) == len(self.relays)))
        elif not trouble and relay in self._lost:
            self._lost.remove(relay)
            self.tell(RelayBack(relay.address))
