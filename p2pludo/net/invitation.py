"""What a host tells its guests: the addresses at which they can reach it, and the code."""

import ipaddress

import ifaddr

from p2pludo.net.address import Address
from p2pludo.protocol.codec import frozen
from p2pludo.protocol.events import Event


@frozen
class Listening(Event):
    address: Address  # as bound
    code: str | None
    invitations: tuple[Address, ...] = ()  # for a host


def reachable_at(bound: Address) -> tuple[Address, ...]:
    """The addresses of this machine's interfaces, read without sending anything."""
    if bound.host not in ("0.0.0.0", "::"):
        return (bound,)
    hosts = [
        ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    hosts.sort(key=lambda host: ipaddress.ip_address(host).is_loopback)
    return tuple(Address(host, bound.port) for host in hosts)
