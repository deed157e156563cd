"""`--upnp`: borrow a port from the home router, and give it back."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from p2pludo.net import router
from p2pludo.net.address import Address, is_loopback
from p2pludo.net.invitation import Invitation, Reach
from p2pludo.net.router import Router
from p2pludo.rules import Problem

LEASE = 3600
"""In seconds. After a crash the router takes its port back by itself."""

_PORTS_TO_TRY = 8
_FINDING_SECONDS = 10.0  # however slowly the devices on the network answer
_GIVE_BACK_SECONDS = 3.0  # so that quitting does not hang on a router that has gone quiet


@asynccontextmanager
async def borrowed_port(bound: Address) -> AsyncIterator[Address]:
    """A public address that leads to `bound` for as long as this block runs."""
    lender, host = await _public_router(bound)
    port = await trio.to_thread.run_sync(_borrow, lender, bound.port)

    async def keep() -> None:
        while True:
            await trio.sleep(LEASE / 3)
            await trio.to_thread.run_sync(_lease, lender, port, bound.port, abandon_on_cancel=True)

    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(keep)
            yield Address(host, port)
            nursery.cancel_scope.cancel()
    finally:
        with trio.CancelScope(deadline=trio.current_time() + _GIVE_BACK_SECONDS, shield=True):
            await trio.to_thread.run_sync(lender.stop_forwarding, port, abandon_on_cancel=True)


async def _public_router(bound: Address) -> tuple[Router, str]:
    """With its address on the internet."""
    if ":" in bound.host or is_loopback(bound.host):
        raise Problem("--upnp needs an IPv4 address on your home network. Leave out --bind.")
    routers, has_answered = router.search(bound.host), False
    with trio.move_on_after(_FINDING_SECONDS):
        while found := await trio.to_thread.run_sync(next, routers, None, abandon_on_cancel=True):
            has_answered = True
            host = await trio.to_thread.run_sync(found.outside_host, abandon_on_cancel=True)
            if Invitation.at(Address(host)).reach is Reach.INTERNET:
                return found, host
    if has_answered:
        raise Problem(
            "Your router has no public address, so --upnp cannot help. "
            "Let a friend host, or use a VPN."
        )
    raise Problem(
        "No router answers to UPnP. Switch it on there, or forward port {port} by hand.",
        port=bound.port,
    )


def _borrow(lender: Router, inside: int) -> int:
    """The same port outside as inside, or else one of the next."""
    for port in range(inside, min(inside + _PORTS_TO_TRY, 65536)):
        if _lease(lender, port, inside):
            return port
    raise Problem(
        "Your router refuses to forward a port. Forward port {port} by hand.", port=inside
    )


def _lease(lender: Router, port: int, inside: int) -> bool:
    """Some routers lend only without an end."""
    return lender.forward(port, inside, LEASE) or lender.forward(port, inside, 0)
