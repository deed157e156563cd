"""Tables on this network, by multicast DNS. An announcement has no name and no code in it."""

import secrets
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from ipaddress import ip_address

import trio
from zeroconf import Error, ServiceBrowser, ServiceInfo, Zeroconf

from p2pludo.net.address import Address, is_loopback, is_relative
from p2pludo.net.direct import interfaces
from p2pludo.net.direct.sockets import may_be_denied
from p2pludo.net.invitation.listening import NearbyTable, Reach
from p2pludo.problem import Problem

SERVICE = "_p2pludo._tcp.local."
MAX_TABLES = 20
SEARCH_SECONDS = 2.0  # a person waits for the list; this allows for one lost query
_DETAILS_MILLISECONDS = 200  # a table's details usually came with its announcement


@asynccontextmanager
async def announcing(bound: Sequence[Address], is_open: bool) -> AsyncIterator[None]:
    """Announce a table for as long as this block runs, and anew when its addresses change."""
    responders, hosts = ExitStack(), _hosts(bound)

    def announce(hosts: list[str]) -> None:
        responders.close()
        label = f"p2pludo-{secrets.token_hex(4)}"
        for responder in _responders(hosts, responders):
            service = ServiceInfo(
                SERVICE,
                f"{label}.{SERVICE}",
                bound[0].port,
                properties={"open": "yes" if is_open else "no"},
                server=f"{label}.local.",
                parsed_addresses=hosts,
            )
            _register(responder, service)

    async def follow(announced: list[str]) -> None:
        while True:
            await trio.sleep(interfaces.LOOK_EVERY)
            if (hosts := _hosts(bound)) != announced:
                with suppress(Problem):  # the new network may not be ready yet
                    await trio.to_thread.run_sync(announce, hosts)
                    announced = hosts

    try:
        # Made in a thread, Zeroconf runs its own event loop and leaves the screen's alone.
        await trio.to_thread.run_sync(announce, hosts)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(follow, hosts)
            yield
            nursery.cancel_scope.cancel()
    finally:
        with trio.CancelScope(shield=True):
            await trio.to_thread.run_sync(responders.close)


def search(bind: str | None) -> list[NearbyTable]:
    """The tables that are announced on this network. Blocks for `SEARCH_SECONDS` or more."""
    hosts = _hosts([Address(bind)] if bind else [Address("0.0.0.0"), Address("::")])
    heard_by: dict[str, Zeroconf] = {}

    def note(name: str, zeroconf: Zeroconf, **_: object) -> None:
        if len(heard_by) < MAX_TABLES:
            heard_by.setdefault(name, zeroconf)

    with ExitStack() as held:
        for responder in _responders(hosts, held):
            ServiceBrowser(responder, SERVICE, handlers=[note])
        time.sleep(SEARCH_SECONDS)
        found = [_table(responder, name, hosts) for name, responder in list(heard_by.items())]
    return sorted(set(filter(None, found)))


def _hosts(bound: Sequence[Address]) -> list[str]:
    """This machine's IP addresses on its networks, or else on loopback."""
    invitations = interfaces.invitations(bound)
    outward = [invitation for invitation in invitations if invitation.reach is not Reach.MACHINE]
    return [invitation.address.host for invitation in outward or invitations]


def _responders(hosts: list[str], held: ExitStack) -> list[Zeroconf]:
    """An mDNS responder each for IPv4 and IPv6. On a Mac, one socket for both hears no IPv4."""
    responders = []
    for version in 4, 6:
        if own := [host for host in hosts if (":" in host) == (version == 6)]:
            with suppress(OSError, RuntimeError, ValueError):
                responders.append(held.enter_context(Zeroconf(interfaces=own)))
    if not responders:
        raise _unavailable()
    return responders


def _register(responder: Zeroconf, service: ServiceInfo) -> None:
    try:
        responder.register_service(service, cooperating_responders=True)  # its name is random
    except Error:
        raise _unavailable() from None


def _unavailable() -> Problem:
    problem = Problem("Multicast DNS does not work here. Use the line that the host prints.")
    return may_be_denied(problem)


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
    """Among another machine's IP addresses, the one that is nearest to one of our `own`."""
    return min(hosts, key=lambda host: min(int(ip_address(host)) ^ int(ip_address(o)) for o in own))
