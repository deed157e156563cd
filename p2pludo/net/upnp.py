"""`--upnp`: borrow a port from the home router, and give it back."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import trio

from p2pludo.net.address import Address, is_loopback
from p2pludo.net.invitation import Invitation, Reach
from p2pludo.rules import Problem

LEASE = 3600
"""In seconds. After a crash the router takes its port back by itself."""

_PORTS_TO_TRY = 8
_SEARCH_MILLISECONDS = 2000  # the table opens only afterwards, also where no router answers
_GIVE_BACK_SECONDS = 3.0  # so that quitting does not hang on a router that has gone quiet


@asynccontextmanager
async def borrowed_port(bound: Address) -> AsyncIterator[Address]:
    """A public address that leads to `bound` for as long as this block runs."""
    router = await trio.to_thread.run_sync(_Router, bound, abandon_on_cancel=True)
    outside = await trio.to_thread.run_sync(router.borrow)

    async def keep() -> None:
        while True:
            await trio.sleep(LEASE / 3)
            await trio.to_thread.run_sync(router.lease, outside.port, abandon_on_cancel=True)

    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(keep)
            yield outside
            nursery.cancel_scope.cancel()
    finally:
        with trio.CancelScope(deadline=trio.current_time() + _GIVE_BACK_SECONDS, shield=True):
            await trio.to_thread.run_sync(router.give_back, outside.port, abandon_on_cancel=True)


class _Router:
    """Every call to it blocks."""

    def __init__(self, bound: Address) -> None:
        if ":" in bound.host or is_loopback(bound.host):
            raise Problem("--upnp needs an IPv4 address on your home network. Leave out --bind.")
        try:
            import miniupnpc
        except ImportError:
            raise Problem("--upnp needs one more package: pip install miniupnpc") from None
        interface = None if bound.host == "0.0.0.0" else bound.host
        self._device = miniupnpc.UPnP(interface, None, _SEARCH_MILLISECONDS)
        if not (_ask(self._device.discover) and _ask(self._device.selectigd)):
            raise Problem(
                "No router answers to UPnP. Switch it on there, or forward port {port} by hand.",
                port=bound.port,
            )
        self._inside = Address(interface or self._device.lanaddr, bound.port)

    def borrow(self) -> Address:
        """The same port outside as inside, or else one of the next."""
        host, first = _ask(self._device.externalipaddress) or "", self._inside.port
        if Invitation.at(Address(host)).reach is not Reach.INTERNET:
            raise Problem(
                "Your router has no public address, so --upnp cannot help. "
                "Let a friend host, or use a VPN."
            )
        for port in range(first, min(first + _PORTS_TO_TRY, 65536)):
            if self.lease(port):
                return Address(host, port)
        raise Problem(
            "Your router refuses to forward a port. Forward port {port} by hand.", port=first
        )

    def lease(self, port: int) -> bool:
        return any(
            _ask(self._device.addportmapping, port, "TCP", *self._inside, "p2pludo", "", seconds)
            for seconds in (LEASE, 0)  # some routers lend only without an end
        )

    def give_back(self, port: int) -> None:
        _ask(self._device.deleteportmapping, port, "TCP")


def _ask(question: Callable[..., Any], *arguments: object) -> Any:
    """None if the router refuses, or says nothing."""
    try:
        return question(*arguments)
    except Exception:  # noqa: BLE001  (it is the only class that miniupnpc raises)
        return None
