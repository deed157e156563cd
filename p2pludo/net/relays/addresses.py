"""Where a relay listens: at a TCP port, or at a WebSocket."""

import re
from typing import NamedTuple

from p2pludo.net.address import Address, unwrapped
from p2pludo.rules import Problem

RELAY_PORT = 4001

_WEB_PORTS = {"ws": 80, "wss": 443}
# A path has only signs that no shell alters, because it becomes part of the host's invitation.
_WEBSOCKET = re.compile(r"(?P<scheme>wss?)://(?P<host>[^/]+)(?P<path>/[\w./~-]*)?", re.I | re.ASCII)
_WORMHOLE = re.compile(r"tcp:(?P<address>.+:\d+)", re.IGNORECASE)


class WebSocketUrl(NamedTuple):
    scheme: str
    host: str
    port: int
    path: str = ""

    def __str__(self) -> str:
        where = str(Address(self.host, self.port)).removesuffix(f":{_WEB_PORTS[self.scheme]}")
        return f"{self.scheme}://{where}{self.path}"


RelayAddress = Address | WebSocketUrl


def parse(text: str) -> RelayAddress:
    """`HOST[:PORT]`, magic-wormhole's `tcp:HOST:PORT`, or `ws[s]://HOST[:PORT][/PATH]`."""
    bare = unwrapped(text)
    try:
        if url := _WEBSOCKET.fullmatch(bare):
            scheme = url["scheme"].lower()
            host, port = Address.parse(url["host"], _WEB_PORTS[scheme])
            # Some web servers tell /relay from /relay/, and `unwrapped` has taken that slash off.
            slash = "/" if url["path"] and text.partition(bare)[2].startswith("/") else ""
            return WebSocketUrl(scheme, host, port, (url["path"] or "") + slash)
        if re.match("wss?:/|https?://[^:]*$", bare, re.IGNORECASE):  # none of these means port 4001
            raise ValueError(bare)
        wormhole = _WORMHOLE.fullmatch(bare)
        return Address.parse(wormhole["address"] if wormhole else bare, RELAY_PORT)
    except ValueError:
        raise Problem(
            "{text!r} is not a relay's address. "
            "Write it like relay.example.org:4001 or wss://relay.example.org.",
            text=text.strip()[:80],
        ) from None
