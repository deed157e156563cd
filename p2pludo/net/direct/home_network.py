"""Where phones are served: at this machine's addresses in the home network, and nowhere else."""

import socket
from contextlib import suppress

from p2pludo.net.address import Address, ip_of
from p2pludo.net.direct import interfaces, sockets
from p2pludo.net.invitation.listening import Reach
from p2pludo.problem import Problem

USUAL_PORT = 47407


def is_at_home(host: str) -> bool:
    """Whether this is an IP address of a private network, or of this machine."""
    number = ip_of(host)
    return number is not None and number.is_private and not number.is_unspecified


def hosts(bind: str | None) -> list[str]:
    """The addresses to listen at, the likeliest first. With no network, that is loopback."""
    host = (bind or "0.0.0.0").strip("[] ")
    if host in ("0.0.0.0", "::"):
        found = interfaces.invitations([Address("0.0.0.0"), Address("::")])
        nearby = [each.address.host for each in found if each.reach is Reach.NETWORK]
        return list(filter(is_at_home, nearby)) or ["127.0.0.1"]
    host = "127.0.0.1" if host.lower() == "localhost" else host
    if not is_at_home(host):
        raise Problem(
            "Phones are served only in a home network, so --bind must be a private address "
            "like 192.168.1.5, not {host}.",
            host=host,
        )
    return [str(ip_of(host))]


def listen(at: list[str], port: int | None) -> list[socket.socket]:
    """Listen at each host, on `port` or the usual one, or on a free port if that is busy.

    Raises `Problem` if the first host cannot be listened at. Any other that fails is left out.
    """
    listeners = sockets.listen(at[0], None, usual=port or USUAL_PORT)
    for host in at[1:]:
        with suppress(Problem):
            listeners += sockets.listen(host, listeners[0].getsockname()[1])
    return listeners
