"""Tables on this network, by multicast DNS. An announcement has no name and no code in it."""

import secrets
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from ipaddress import ip_address
from typing import NamedTuple

import trio
from zeroconf import Error, ServiceBrowser, ServiceInfo, Zeroconf

from p2pludo.net import interfaces
from p2pludo.net.address import Address, is_loopback, is_relative
from p2pludo.net.invitation import Reach
from p2pludo.rules import Problem

SERVICE = "_p2pludo._tcp.local."
MAX_TABLES = 20
SEARCH_SECONDS = 2.0  # a person waits for the list; this allows for one lost query
_DETAILS_MILLISECONDS = 200  # a table's details usually came with its announcement


class NearbyTable(NamedTuple):
    address: Address
    is_open: bool


@asynccontextmanager
async def announcing(bound: Sequence[Address], is_open: bool) -> AsyncIterator[None]:
    """Announce a table for as long as this block runs."""
    hosts, label = _hosts(bound), f"p2pludo-{secrets.token_hex(4)}"
    service = ServiceInfo(
        SERVICE,
        f"{label}.{SERVICE}",
        bound[0].port,
        properties={"open": "yes" if is_open else "no"},
        server=f"{label}.local.",
        parsed_addresses=hosts,
    )
    # Made in a thread, Zeroconf runs its own event loop and leaves the screen's alone.
    responder = await trio.to_thread.run_sync(_responder, hosts)
    try:
        await trio.to_thread.run_sync(_register, responder, service)
        yield
    finally:
        with trio.CancelScope(shield=True):
            await trio.to_thread.run_sync(responder.close)


def search(bind: str | None) -> list[NearbyTable]:
    """Listen for a moment. It blocks."""
    hosts = _hosts([Address(bind)] if bind else [Address("0.0.0.0"), Address("::")])
    names: set[str] = set()

    def note(name: str, **_: object) -> None:
        if len(names) < MAX_TABLES:
            names.add(name)

    with _responder(hosts) as responder:
        ServiceBrowser(responder, SERVICE, handlers=[note])
        time.sleep(SEARCH_SECONDS)
        found = [_table(responder, name, hosts) for name in list(names)]
    return sorted(set(filter(None, found)))


def _hosts(bound: Sequence[Address]) -> list[str]:
    """This machine's numbers on its networks, or else on loopback."""
    invitations = interfaces.invitations(bound)
    outward = [invitation for invitation in invitations if invitation.reach is not Reach.MACHINE]
    return [invitation.address.host for invitation in outward or invitations]


def _responder(hosts: list[str]) -> Zeroconf:
    try:
        return Zeroconf(interfaces=hosts)
    except (OSError, RuntimeError, ValueError):
        raise _unavailable() from None


def _register(responder: Zeroconf, service: ServiceInfo) -> None:
    try:
        responder.register_service(service, cooperating_responders=True)  # its name is random
    except Error:
        raise _unavailable() from None


def _unavailable() -> Problem:
    return Problem("Multicast DNS does not work here. Use the line that the host prints.")


def _table(responder: Zeroconf, name: str, own: list[str]) -> NearbyTable | None:
    try:
        service = responder.get_service_info(SERVICE, name, timeout=_DETAILS_MILLISECONDS)
    except Error:  # anyone on the network can announce anything
        return None
    if service is None or not service.port:
        return None
    is_alone = all(map(is_loopback, own))
    hosts = [
        host
        for host in service.parsed_addresses()
        if not is_relative(host) or (is_alone and is_loopback(host))
    ]
    if not hosts:
        return None
    return NearbyTable(
        Address(_likeliest(hosts, own), service.port), service.properties.get(b"open") == b"yes"
    )


def _likeliest(hosts: list[str], own: list[str]) -> str:
    """Of a machine on several networks, the number that is nearest to one of ours."""
    return min(hosts, key=lambda host: min(int(ip_address(host)) ^ int(ip_address(o)) for o in own))
