"""This machine's addresses, read from its interfaces without sending anything."""

import re
from collections.abc import Iterator, Sequence

import ifaddr

from p2pludo.net.address import Address, is_loopback, is_relative
from p2pludo.net.invitation import Invitation, Reach

_ANY = {"0.0.0.0", "::"}
_VPN = re.compile(
    r"^(u?tun|tap|wg|zt|ham\d|nebula|ipsec)|tailscale|wireguard|zerotier|hamachi|vpn", re.IGNORECASE
)
_VIRTUAL = re.compile(
    r"^(docker|br-[0-9a-f]{12}|virbr|lx[cd]br|podman|vmnet|vboxnet)|virtualbox|vmware|wsl",
    re.IGNORECASE,
)


def hears(bound: Sequence[Address], host: str) -> bool:
    """Whether sockets that are `bound` so would take a call to this number of the machine."""
    return any(own.host in (host, "::" if ":" in host else "0.0.0.0") for own in bound)


def invitations(bound: Sequence[Address]) -> list[Invitation]:
    """The addresses that are worth telling, the likeliest first."""
    port = bound[0].port
    found = [
        Invitation(Address(host, port), Reach.VPN)
        if _VPN.search(name)
        else Invitation.at(Address(host, port))
        for name, host in _interfaces()
        if hears(bound, host)
        and (is_loopback(host) or not is_relative(host))
        and not _VIRTUAL.search(name)
    ]
    if bound[0].host not in _ANY:
        return found or [Invitation.at(bound[0])]
    return [invitation for reach in Reach for invitation in _pick(found, reach)]


def _pick(found: list[Invitation], reach: Reach) -> list[Invitation]:
    """All IPv4 addresses of one reach, and one IPv6 address if it is public or the only kind."""
    alike = [invitation for invitation in found if invitation.reach is reach]
    old = [invitation for invitation in alike if ":" not in invitation.address.host]
    new = [invitation for invitation in alike if ":" in invitation.address.host]
    return old + new[:1] if reach is Reach.INTERNET or not old else old


def _interfaces() -> Iterator[tuple[str, str]]:
    """Each number of this machine, after the names of its interface."""
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            yield (
                f"{adapter.nice_name} {ip.nice_name}",
                ip.ip if isinstance(ip.ip, str) else ip.ip[0],
            )
