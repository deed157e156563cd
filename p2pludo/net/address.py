"""Where a peer or a relay listens, as people type it and as the program prints it."""

import ipaddress
import re
from typing import NamedTuple

from p2pludo.net.invitation import word_invitation
from p2pludo.problem import Problem

DEFAULT_PORT = 47406

IpAddress = ipaddress.IPv4Address | ipaddress.IPv6Address

LONGEST = 1000  # of a pasted line
QUOTES = "\"'`\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"
_WRAPPING = f"{QUOTES}<>()* \t\r\n\u00a0\u200b\ufeff"
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_FORM = re.compile(
    r"(?:\[\s*(?P<bracketed>[^\]\s]+)\s*\]|(?P<host>[\w.-]{1,253}))"
    r"(?:(?:\s*:\s*|\s+)(?P<port>[0-9]{1,5}))?"
)
_ZONE = re.compile(r"[\w.-]{0,32}", re.ASCII)

RELAY_PORT = 4001
_WEB_PORTS = {"ws": 80, "wss": 443}
# A path has only signs that no shell alters, because it becomes part of the host's invitation.
_WEBSOCKET = re.compile(r"(?P<scheme>wss?)://(?P<host>[^/]+)(?P<path>/[\w./~-]*)?", re.I | re.ASCII)
_WORMHOLE = re.compile(r"tcp:(?P<address>.+:\d+)", re.IGNORECASE)


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @staticmethod
    def parse(text: str, usual_port: int = DEFAULT_PORT) -> "Address":
        """Read a host name or IP address. A port, quotes around it and a scheme are optional."""
        bare = unwrapped(text)
        if scheme := _SCHEME.match(bare):
            bare = bare[scheme.end() :]
        if ip_of(bare):
            return Address(bare, usual_port)
        if form := _FORM.fullmatch(bare):
            host, port = form["host"] or form["bracketed"], int(form["port"] or usual_port)
            if not ip_of(host) and word_invitation.resembles(bare):  # keep a code out of DNS
                raise Problem("That is an invitation, not an address. Give it to: p2pludo join")
            if 0 < port < 65536 and (ip_of(host) or (form["host"] and _is_name(host))):
                return Address(host, port)
        raise Problem(
            "{text!r} is not an address. Use what the host printed, like 192.168.1.5:47406.",
            text=text.strip()[:80],
        )


def unwrapped(text: str) -> str:
    """The text without the quotes, brackets and punctuation that surround it in a message."""
    return text[:LONGEST].lstrip(_WRAPPING).rstrip(_WRAPPING + ".,;/!?")


def ip_of(host: str) -> IpAddress | None:
    """The IP address, or None for a name. An IPv4-mapped address gives the IPv4 one."""
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return None
    if isinstance(number, ipaddress.IPv4Address):
        return number
    return (number.ipv4_mapped or number) if _ZONE.fullmatch(number.scope_id or "") else None


def is_loopback(host: str) -> bool:
    number = ip_of(host)
    return number is not None and number.is_loopback


def is_relative(host: str) -> bool:
    """Whether this IP address means something else on each machine, or is no single machine's."""
    number = ip_of(host)
    return number is not None and (
        number.is_loopback
        or number.is_link_local
        or number.is_unspecified
        or number.is_multicast
        or number.is_reserved
    )


def _is_name(host: str) -> bool:
    """Whether this can be a host name. 192.168.1 cannot: a resolver reads it as 192.168.0.1."""
    labels = host.removesuffix(".").split(".")
    return all(0 < len(label) < 64 for label in labels) and not labels[-1].isdigit()


class WebSocketUrl(NamedTuple):
    scheme: str
    host: str
    port: int
    path: str = ""

    def __str__(self) -> str:
        where = str(Address(self.host, self.port)).removesuffix(f":{_WEB_PORTS[self.scheme]}")
        return f"{self.scheme}://{where}{self.path}"


RelayAddress = Address | WebSocketUrl


def parse_relay(text: str) -> RelayAddress:
    """Read `HOST[:PORT]`, magic-wormhole's `tcp:HOST:PORT`, or `ws[s]://HOST[:PORT][/PATH]`."""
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
