"""A connection through a proxy, which on some networks is the only way out."""

import trio
from python_socks import ProxyError, ProxyType
from python_socks.async_.trio.v2 import Proxy
from websockets.exceptions import InvalidProxy
from websockets.proxy import parse_proxy

from p2pludo.net.address import Address
from p2pludo.problem import Problem

_KINDS = {
    "http": ProxyType.HTTP,
    "socks4": ProxyType.SOCKS4,
    "socks4a": ProxyType.SOCKS4,
    "socks5": ProxyType.SOCKS5,
    "socks5h": ProxyType.SOCKS5,
}


async def connect(url: str, target: Address, seconds: float) -> trio.abc.Stream:
    """Connect through the proxy at `url`. A `Problem` never shows the password in that URL."""
    try:
        proxy = parse_proxy(url if "://" in url else f"http://{url}")
        kind, address = _KINDS[proxy.scheme], Address(proxy.host, proxy.port)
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
