"""`--upnp`: borrow a port from the home router, keep it while it is needed, and give it back."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

import trio

from p2pludo.net.address import Address, is_loopback
from p2pludo.net.direct import router
from p2pludo.net.direct.router import Refused, Router
from p2pludo.net.direct.sockets import may_be_denied
from p2pludo.net.invitation.listening import Invitation, Reach
from p2pludo.problem import Problem, together

T = TypeVar("T")

LEASE = 3600
"""The seconds for which a port is borrowed. After a crash the router thus takes it back itself."""

LOOK_EVERY = 5.0
"""The seconds between two checks of the router's public address, which a provider may change."""

_CONFLICTS = 718, 729  # UPnP's error codes for a port that is taken
_ONLY_PERMANENT = 725  # UPnP's error code for a router that has only permanent leases

_PORTS_TO_TRY = 8
_MISSED_LOOKS = 3  # in a row, after which the port counts as lost
_BORROW_AGAIN_AFTER = 60.0
_FINDING_SECONDS = 10.0  # however slowly the devices on the network answer
_GIVE_BACK_SECONDS = 3.0  # so that quitting does not hang on a router that has gone quiet


@asynccontextmanager
async def borrowed_port(
    bound: Address, publish: Callable[[Address | None], None], tell: Callable[[Problem], None]
) -> AsyncIterator[None]:
    """Keep a public address that leads to `bound` while this block runs, or raise a `Problem`.

    `publish` is given that address each time it is confirmed, and None while there is none. `tell`
    is given the reason when the port is lost.
    """
    loan = _Loan(bound)

    async def keep() -> None:
        while True:
            try:
                await loan.follow(publish)
            except Problem as problem:
                publish(None)
                tell(together([Problem("The port from --upnp is lost for now."), problem]))
            publish(await loan.take_again())

    try:
        publish(await loan.take())
        async with trio.open_nursery() as nursery:
            nursery.start_soon(keep)
            yield
            nursery.cancel_scope.cancel()
    finally:
        await loan.give_back()


class _Loan:
    _lender: Router
    _outside: Address

    def __init__(self, bound: Address) -> None:
        self._bound = bound
        self._is_owed = False  # the router has opened the port, or may yet do so
        self._renew_at = 0.0

    async def take(self) -> Address:
        """Borrow a port and return its public address. Tries the inside port, then the next few."""
        self._lender, host = await _public_router(self._bound)
        inside = self._bound.port
        for port in range(inside, min(inside + _PORTS_TO_TRY, 65536)):
            self._outside, self._is_owed = Address(host, port), True
            try:
                await self._lease()
            except Refused as refusal:
                self._is_owed, trouble = False, refusal
                if refusal.code not in _CONFLICTS:
                    break
            except Problem as silence:
                raise _with_advice(silence, inside) from None
            else:
                return self._outside
        raise _with_advice(trouble, inside)

    async def take_again(self) -> Address:
        """Borrow anew until that works. The network may have changed, or the router restarted."""
        while True:
            await self.give_back()
            with suppress(Problem):
                return await self.take()
            await self.give_back()
            await trio.sleep(_BORROW_AGAIN_AFTER)

    async def follow(self, publish: Callable[[Address], None]) -> None:
        """Renew the lease, and follow the router's address. Raises a `Problem` once that fails."""
        missed = 0
        while True:
            await trio.sleep(LOOK_EVERY)
            try:
                host = await _outside_host(self._lender)
                # A router that has dialled in anew may have forgotten what it had lent.
                if host != self._outside.host or trio.current_time() > self._renew_at:
                    await self._lease()
            except Problem:
                if (missed := missed + 1) == _MISSED_LOOKS:
                    raise
            else:
                missed, self._outside = 0, Address(host, self._outside.port)
                publish(self._outside)

    async def give_back(self) -> None:
        if self._is_owed:
            self._is_owed = False
            with trio.move_on_after(_GIVE_BACK_SECONDS, shield=True), suppress(Problem):
                await _in_thread(self._lender.stop_forwarding, self._outside.port)

    async def _lease(self) -> None:
        """Ask for the port, or renew it. Not cancellable, or it could open after `give_back`."""
        ports = self._outside.port, self._bound.port
        try:
            await trio.to_thread.run_sync(self._lender.forward, *ports, LEASE)
        except Refused as refusal:
            if refusal.code != _ONLY_PERMANENT:
                raise
            await trio.to_thread.run_sync(self._lender.forward, *ports, 0)
        self._renew_at = trio.current_time() + LEASE / 3


async def _public_router(bound: Address) -> tuple[Router, str]:
    """The first router that has a public address, and that address. Raises a `Problem` if none."""
    if ":" in bound.host or is_loopback(bound.host):
        raise Problem("--upnp needs an IPv4 address on your home network. Leave out --bind.")
    routers, troubles = router.search(bound.host), []
    with trio.move_on_after(_FINDING_SECONDS):
        try:
            while found := await _in_thread(next, routers, None):
                try:
                    return found, await _outside_host(found)
                except Problem as trouble:
                    troubles.append(trouble)
        except Problem as trouble:
            troubles.append(trouble)
    if troubles:
        raise together([troubles[0], Problem("To do without the router, host with --internet.")])
    silence = Problem(
        "No router answers to UPnP. Switch it on there, or forward port {port} by hand.",
        port=bound.port,
    )
    raise may_be_denied(silence)


async def _outside_host(lender: Router) -> str:
    host = await _in_thread(lender.outside_host)
    if Invitation.at(Address(host)).reach is not Reach.INTERNET:
        raise Problem(
            "Your router has no public address: it is offline, or behind another router, "
            "perhaps your provider's."
        )
    return host


def _with_advice(trouble: Problem, port: int) -> Problem:
    advice = Problem("Forward port {port} by hand, or host with --internet.", port=port)
    return together([trouble, advice])


async def _in_thread(request: Callable[..., T], *arguments: object) -> T:
    return await trio.to_thread.run_sync(request, *arguments, abandon_on_cancel=True)
