"""The ways to one relay: its TCP port or its WebSocket, directly or through the system's proxy."""

import socket
import ssl
import urllib.request
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import trio
from python_socks import ProxyError, ProxyType
from python_socks.async_.trio.v2 import Proxy
from websockets.exceptions import InvalidProxy
from websockets.proxy import parse_proxy

from p2pludo.net.address import Address, RelayAddress, WebSocketUrl
from p2pludo.net.direct import sockets
from p2pludo.net.direct.dialling import Dialler
from p2pludo.net.link.link import BROKEN
from p2pludo.net.relays import defaults, websocket
from p2pludo.problem import Problem

CONNECT_SECONDS = 6.0
"""The time limit for one route. TCP can try three times, and a guest hears of failure in 15 s."""

_NEXT_ROUTE_AFTER = 0.7  # a firewall drops a call in silence, so the next route does not wait long

# An idle connection is probed after 5 s and given up 6 s later. That keeps a router from forgetting
# it, and shows when this machine has a new address. macOS has its own name for the first option.
_KEEPALIVE = {"TCP_KEEPIDLE": 5, "TCP_KEEPALIVE": 5, "TCP_KEEPINTVL": 2, "TCP_KEEPCNT": 3}

_PROXY_KINDS = {
    "http": ProxyType.HTTP,
    "socks4": ProxyType.SOCKS4,
    "socks4a": ProxyType.SOCKS4,
    "socks5": ProxyType.SOCKS5,
    "socks5h": ProxyType.SOCKS5,
}


class RelayTrouble(Problem):
    """The relay cannot be used now."""


class BadCertificate(RelayTrouble):
    pass


class Route(NamedTuple):
    target: RelayAddress
    proxy: str | None = None  # its URL

    async def open(self, dialler: Dialler) -> trio.abc.Stream:
        """A stream to the relay by this route. Raises `RelayTrouble`. It may be cancelled."""
        deadline = trio.current_time() + CONNECT_SECONDS
        stream = await (self._tunnel(self.proxy) if self.proxy else self._dial(dialler))
        _keep_alive(stream)
        if isinstance(self.target, Address):
            return stream
        try:
            with trio.move_on_at(deadline):
                return await _as_websocket(stream, self.target)
            raise _down(self.target)
        except BaseException:
            await trio.aclose_forcefully(stream)
            raise

    @property
    def _address(self) -> Address:
        return Address(self.target.host, self.target.port)

    async def _dial(self, dialler: Dialler) -> trio.abc.Stream:
        try:
            with trio.fail_after(CONNECT_SECONDS):
                return await dialler(self._address, True)
        except sockets.UnknownName:
            raise RelayTrouble(
                "The relay {relay} cannot be found. Check that you are online, and its spelling.",
                relay=self.target,
            ) from None
        except (Problem, trio.TooSlowError):
            raise _down(self.target) from None

    async def _tunnel(self, url: str) -> trio.abc.Stream:
        try:
            return await _through_proxy(url, self._address, CONNECT_SECONDS)
        except Problem as problem:
            raise RelayTrouble(
                "The relay {relay} cannot be reached, with the proxy or without. {cause}",
                relay=self.target,
                cause=problem,
            ) from None


def to(relay: RelayAddress) -> list[Route]:
    """The routes to a relay: by proxy first, then direct, as the proxy may be another network's."""
    targets = [relay, *filter(None, [defaults.WEBSOCKETS.get(relay)])]
    # Many proxies let only port 443 through, so there the WebSocket comes first.
    proxied = [Route(target, url) for target in reversed(targets) if (url := _proxy_for(target))]
    return [*proxied, *map(Route, targets)]


async def race(routes: Sequence[Route], attempt: Callable[[Route], Awaitable[None]]) -> Route:
    """The route whose attempt succeeds first. If none does, it raises the most telling trouble."""
    winners: list[Route] = []
    troubles: dict[Route, RelayTrouble] = {}

    async def run(route: Route, failed: trio.Event) -> None:
        try:
            await attempt(route)
        except RelayTrouble as trouble:
            troubles[route] = trouble
            failed.set()
        else:
            winners.append(route)
            nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        for route in routes:
            nursery.start_soon(run, route, failed := trio.Event())
            with trio.move_on_after(_NEXT_ROUTE_AFTER):
                await failed.wait()
    if winners:
        return winners[0]
    raise next((t for t in troubles.values() if isinstance(t, BadCertificate)), troubles[routes[0]])


def no_relay_at(relay: RelayAddress) -> RelayTrouble:
    return RelayTrouble(
        "Something other than a working relay answers at {relay}. "
        "Check its address, or name another relay with --relay.",
        relay=relay,
    )


def _down(relay: RelayAddress) -> RelayTrouble:
    return RelayTrouble(
        "The relay {relay} is down, or this network blocks it. "
        "Try another network, or another relay with --relay.",
        relay=relay,
    )


def _proxy_for(target: RelayAddress) -> str | None:
    """The proxy's URL, if any: from `https_proxy`, `all_proxy` and `no_proxy`, or the system."""
    proxies = urllib.request.getproxies()
    url = proxies.get("https") or proxies.get("all")
    return url if url and not urllib.request.proxy_bypass(f"{target.host}:{target.port}") else None


async def _as_websocket(stream: trio.abc.Stream, url: WebSocketUrl) -> trio.abc.Stream:
    try:
        return await websocket.open_over(stream, url)
    except BROKEN as error:
        if not isinstance(refusal := error.__cause__, ssl.SSLCertVerificationError):
            raise no_relay_at(url) from None
        raise BadCertificate(
            "The certificate of the relay {relay} is refused: {cause}. "
            "If this network has a page for signing in, open that first.",
            relay=url,
            cause=str(getattr(refusal, "verify_message", refusal)).rstrip("."),
        ) from None


def _keep_alive(stream: trio.abc.Stream) -> None:
    if isinstance(stream, trio.SocketStream):
        with suppress(OSError):  # an older system may know an option's name and yet refuse it
            stream.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
            for name, value in _KEEPALIVE.items():
                if hasattr(socket, name):
                    stream.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


async def _through_proxy(url: str, target: Address, seconds: float) -> trio.abc.Stream:
    """Connect through the proxy at `url`. A `Problem` never shows the password in that URL."""
    try:
        proxy = parse_proxy(url if "://" in url else f"http://{url}")
        kind, address = _PROXY_KINDS[proxy.scheme], Address(proxy.host, proxy.port)
    except (InvalidProxy, KeyError, ValueError):
        raise Problem("Write https_proxy like http://proxy.example.org:3128.") from None
    tunnel = Proxy(kind, *address, proxy.username, proxy.password, rdns=True)
    try:
        return (await tunnel.connect(*target, timeout=seconds)).trio_stream
    except TimeoutError:
        raise Problem("The proxy {proxy} does not get through in time.", proxy=address) from None
    except (OSError, UnicodeError, trio.BrokenResourceError):
        raise Problem("The proxy {proxy} cannot be reached.", proxy=address) from None
    except ProxyError as refusal:
        raise Problem(
            "The proxy {proxy} says: {reply}.", proxy=address, reply=str(refusal)[:80].rstrip(".")
        ) from None
