"""Finds the home router by UPnP, and asks it to forward a port. Every call here blocks.

That takes one search and three requests, and the libraries for it need a compiler or a web
framework. Anything on the network may answer, so no URL is followed to another machine.
"""

import http.client
import re
import socket
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree

from p2pludo.problem import Problem

SEARCH_AT = ("239.255.255.250", 1900)
SEARCH_SECONDS = 3.0  # the table opens only afterwards, also where no router answers

_SEARCHES = 3  # Wi-Fi loses multicast, often several datagrams in a row
_SEARCH = (
    b'M-SEARCH * HTTP/1.1\r\nHOST: 239.255.255.250:1900\r\nMAN: "ssdp:discover"\r\nMX: 1\r\n'
    b"ST: urn:schemas-upnp-org:device:InternetGatewayDevice:%d\r\n\r\n"
)
_LOCATION = re.compile(rb"^location:[ \t]*(\S+)", re.IGNORECASE | re.MULTILINE)
_ERROR_CODE = re.compile(rb"errorCode[^<>]{0,200}>\s*(\d{3})")
_FORWARDS = re.compile(r"urn:schemas-upnp-org:service:WAN(IP|PPP)Connection:\d")
_ENVELOPE = (
    '<?xml version="1.0"?><s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/" '
    's:encodingStyle="http://schemas.xmlsoap.org/soap/encoding/"><s:Body>'
    '<u:{action} xmlns:u="{service}">{arguments}</u:{action}></s:Body></s:Envelope>'
)
_REPLY_SECONDS = 3.0
_LONGEST_REPLY = 1 << 18
_FAILED = (OSError, ValueError, LookupError, http.client.HTTPException, ElementTree.ParseError)


class Refused(Problem):
    def __init__(self, template: str, /, code: int) -> None:
        super().__init__(template, code=code)
        self.code = code  # UPnP's, or else HTTP's


class Router(NamedTuple):
    """A router's forwarding service. A request raises `Refused`, or a `Problem` if unanswered."""

    url: str  # of its service that forwards ports
    service: str
    own_host: str  # this machine's address, as the router sees it

    def outside_host(self) -> str:
        return self._ask("GetExternalIPAddress").findtext(".//{*}NewExternalIPAddress", "").strip()

    def forward(self, port: int, inside_port: int, seconds: int) -> None:
        self._ask(
            "AddPortMapping",
            RemoteHost="",
            ExternalPort=port,
            Protocol="TCP",
            InternalPort=inside_port,
            InternalClient=self.own_host,
            Enabled=1,
            PortMappingDescription="p2pludo",
            LeaseDuration=seconds,
        )

    def stop_forwarding(self, port: int) -> None:
        self._ask("DeletePortMapping", RemoteHost="", ExternalPort=port, Protocol="TCP")

    def _ask(self, action: str, **values: object) -> ElementTree.Element:
        """Send one SOAP request. Some routers insist on the order of the values."""
        arguments = "".join(f"<New{name}>{value}</New{name}>" for name, value in values.items())
        body = _ENVELOPE.format(action=action, service=self.service, arguments=arguments)
        headers = {
            "Content-Type": 'text/xml; charset="utf-8"',
            "SOAPAction": f'"{self.service}#{action}"',
        }
        try:
            return _request(self.url, self.own_host, body, headers)[0]
        except Refused:
            raise
        except TimeoutError:
            raise _too_slow() from None
        except _FAILED:
            raise Problem("Your router gives no usable answer to UPnP.") from None


def _too_slow() -> Problem:
    return Problem("Your router takes too long to answer UPnP.")


def search(own_host: str) -> Iterator[Router]:
    """Each service that could forward a port. A router often has one that is not in use.

    In the end it raises a `Problem` if a device has answered, but was too slow to say what it is.
    """
    was_slow = False
    for location in _locations(own_host):
        try:
            description, seen_as = _request(location, own_host)
            base = description.findtext("{*}URLBase", "").strip() or location
            for service in description.iterfind(".//{*}service"):
                kind = service.findtext("{*}serviceType", "").strip()
                url = urljoin(base, service.findtext("{*}controlURL", "").strip())
                if _FORWARDS.fullmatch(kind) and _host(url) == _host(location):
                    yield Router(url, kind, seen_as)
        except _FAILED as error:
            was_slow |= isinstance(error, TimeoutError)
    if was_slow:
        raise _too_slow()


def _locations(own_host: str) -> Iterator[str]:
    """The URLs at which the devices that answer the search describe themselves."""
    seen = set()
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as searcher:
        searcher.bind((own_host, 0))
        searcher.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(own_host))
        for _try in range(_SEARCHES):
            for version in (1, 2):
                searcher.sendto(_SEARCH % version, SEARCH_AT)
            for answer, sender in _answers(searcher, SEARCH_SECONDS / _SEARCHES):
                found = _LOCATION.search(answer)
                location = found[1].decode("latin-1") if found else ""
                if location not in seen and _host(location) == sender:
                    seen.add(location)
                    yield location


def _answers(searcher: socket.socket, seconds: float) -> Iterator[tuple[bytes, str]]:
    end = time.monotonic() + seconds
    with suppress(TimeoutError):
        while (left := end - time.monotonic()) > 0:
            searcher.settimeout(left)
            answer, (sender, _port) = searcher.recvfrom(4096)
            yield answer, sender


def _host(url: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(url).hostname
    return None


def _request(
    url: str, own_host: str, body: str | None = None, headers: dict[str, str] | None = None
) -> tuple[ElementTree.Element, str]:
    """The reply, and the address from which it was asked for. It follows no proxy or redirect."""
    parts = urlsplit(url)
    target = parts._replace(scheme="", netloc="").geturl() or "/"
    host, port = parts.hostname or "", parts.port or 80
    with closing(http.client.HTTPConnection(host, port, _REPLY_SECONDS, (own_host, 0))) as call:
        call.request("POST" if body else "GET", target, body, headers or {})
        seen_as = call.sock.getsockname()[0]
        with call.getresponse() as response:
            reply = response.read(_LONGEST_REPLY)
    if response.status != http.client.OK:
        code = _ERROR_CODE.search(reply)
        raise Refused(
            "Your router refuses, with error {code}.", int(code[1]) if code else response.status
        )
    if b"<!ENTITY" in reply:  # which can expand without end
        raise ValueError(url)
    return ElementTree.fromstring(reply), seen_as
