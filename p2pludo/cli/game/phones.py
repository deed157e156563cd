"""`--phones` and `phones`: opens the sockets for phones, and says what the link is."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import trio

from p2pludo.net.address import Address, is_loopback
from p2pludo.problem import Problem
from p2pludo.protocol.events import Failed
from p2pludo.protocol.wire.charter import find_seat
from p2pludo.session.household import Household
from p2pludo.session.session import PhoneLink

if TYPE_CHECKING:
    from p2pludo.ui.phones.server import PhoneServer


@asynccontextmanager
async def on_demand(household: Household, bind: str | None) -> AsyncIterator["PhoneService"]:
    """Let the household serve phones during this block.

    Nothing listens, and no web server is imported, until someone asks for the link.
    """
    async with trio.open_nursery() as nursery:
        service = PhoneService(household, bind, nursery)
        household.serve = service.show_or_complain
        yield service
        nursery.cancel_scope.cancel()


class PhoneService:
    def __init__(self, household: Household, bind: str | None, nursery: trio.Nursery) -> None:
        self._household = household
        self._bind = bind
        self._nursery = nursery
        self._addresses: list[Address] = []
        self._server: PhoneServer | None = None

    def show_or_complain(self, name: str | None) -> None:
        try:
            self.show(name)
        except Problem as problem:
            self._household.announce(Failed(problem))

    def show(self, name: str | None = None) -> None:
        """Announce the table's link, or a new one for the seat of a person here."""
        seats, person = self._household.seats, name and self._person(name)
        hosts = self._listen()
        secret = seats.issue(person) if person else seats.access.link
        first, *others = (f"http://{at}/{secret}" for at in hosts)
        is_local = is_loopback(hosts[0].host) and not self._bind
        self._household.announce(PhoneLink(first, person, tuple(others), is_local))

    def _person(self, name: str) -> str:
        now = self._household.look()
        if now.view is None:
            raise Problem("You are not at a table yet.")
        seat = find_seat(now.view.seats, name)
        if seat.name not in now.people:
            raise Problem("{name} does not play at this keyboard.", name=seat.name)
        return seat.name

    def _listen(self) -> list[Address]:
        """Return the addresses at which phones are served, and start listening if there are none.

        A machine that has moved to another network listens there too. It keeps its earlier
        sockets, so that the phones' links work again if it moves back.
        """
        from p2pludo.net.direct import home_network
        from p2pludo.ui.phones.server import PhoneServer

        household, seats = self._household, self._household.seats
        hosts = home_network.hosts(self._bind)
        if self._server is None:
            seats.open()
        if not any(at.host in hosts for at in self._addresses):
            listeners = home_network.listen(hosts, seats.access.port)
            self._addresses += [Address(*each.getsockname()[:2]) for each in listeners]
            if self._server is None:
                self._server = PhoneServer(household)
                self._nursery.start_soon(self._server.run)
            self._nursery.start_soon(self._server.accept, listeners)
            household.has_phones, seats.access.port = True, self._addresses[-1].port
            seats.save()
        return [at for at in self._addresses if at.host in hosts]
