"""This machine's addresses, read from its interfaces without sending anything."""

import os
import re
import socket
import struct
import sys
from collections.abc import Iterator, Sequence

import ifaddr

from p2pludo.net.address import Address, is_loopback, is_relative
from p2pludo.net.invitation.listening import Invitation, Reach

LOOK_EVERY = 2.0
"""The seconds between two looks at whether this machine's addresses have changed."""

_ANY = {"0.0.0.0", "::"}
_VPN = re.compile(
    r"^(u?tun|tap|wg|zt|ham\d|nebula|ipsec)|tailscale|wireguard|zerotier|hamachi|vpn", re.IGNORECASE
)
_VIRTUAL = re.compile(
    r"^(docker|br-[0-9a-f]{12}|virbr|lx[cd]br|podman|vmnet|vboxnet|bridge1\d\d)"
    r"|virtualbox|vmware|wsl|default switch",
    re.IGNORECASE,
)
_SWITCH = re.compile("vEthernet")
"""A Hyper-V switch. It may have replaced the real adapter, so it is offered if no other is."""

_GET_FLAGS = 0x8913 if sys.platform == "linux" else 0xC0206911  # SIOCGIFFLAGS
_UP_AND_RUNNING = 0x41


def hears(bound: Sequence[Address], host: str) -> bool:
    """Whether sockets at the `bound` addresses take calls to `host`, an address of this machine."""
    return any(own.host in (host, "::" if ":" in host else "0.0.0.0") for own in bound)


def invitations(bound: Sequence[Address]) -> list[Invitation]:
    """The addresses that are worth giving to guests, the likeliest to work first."""
    port, interfaces = bound[0].port, list(_interfaces())
    switches = {host for name, host in interfaces if _SWITCH.search(name)}
    found = [
        Invitation(Address(host, port), Reach.VPN)
        if _VPN.search(name)
        else Invitation.at(Address(host, port))
        for name, host in interfaces
        if hears(bound, host)
        and (is_loopback(host) or not is_relative(host))
        and not _VIRTUAL.search(name)
    ]
    if bound[0].host not in _ANY:
        return found or [Invitation.at(bound[0])]
    if any(at.reach is Reach.NETWORK and at.address.host not in switches for at in found):
        found = [at for at in found if at.address.host not in switches]
    return [invitation for reach in Reach for invitation in _pick(found, reach)]


def _pick(found: list[Invitation], reach: Reach) -> list[Invitation]:
    """All IPv4 addresses of one reach, and one IPv6 address if it is public or the only kind."""
    alike = [invitation for invitation in found if invitation.reach is reach]
    ipv4 = [invitation for invitation in alike if ":" not in invitation.address.host]
    ipv6 = [invitation for invitation in alike if ":" in invitation.address.host]
    return ipv4 + ipv6[:1] if reach is Reach.INTERNET or not ipv4 else ipv4


def _interfaces() -> Iterator[tuple[str, str]]:
    """The names and the IP address of each interface that is up, once for each address."""
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            host = ip.ip if isinstance(ip.ip, str) else ip.ip[0]
            if _is_up(adapter.nice_name, host):
                yield f"{adapter.nice_name} {ip.nice_name}", host


def _is_up(name: str, host: str) -> bool:
    """Whether an interface is running. One that is off or unplugged still has its address."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            if sys.platform == "win32":
                probe.bind((host, 0))
                return True
            import fcntl

            reply = fcntl.ioctl(probe, _GET_FLAGS, struct.pack("16s24x", os.fsencode(name)))
            return bool(struct.unpack_from("16xH", reply)[0] & _UP_AND_RUNNING == _UP_AND_RUNNING)
    except OSError:
        return sys.platform != "win32"  # elsewhere this means that the system would not say
