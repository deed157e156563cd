"""What a peer tells its guests: the addresses at which they can reach it, and the code."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from p2pludo.net.address import Address, RelayAddress, ip_of
from p2pludo.net.invitation.word_invitation import WordInvitation
from p2pludo.protocol.events import Event


class Reach(Enum):
    """From where an address can be dialled."""

    NETWORK = "network"
    VPN = "vpn"
    INTERNET = "internet"
    MACHINE = "machine"
    NAMED = "named"  # it is a host's name, which does not say how far it reaches


class Invitation(NamedTuple):
    address: Address
    reach: Reach

    @staticmethod
    def at(address: Address) -> "Invitation":
        """An invitation with the reach that the address itself suggests."""
        number = ip_of(address.host)
        if number is None:
            return Invitation(address, Reach.NAMED)
        if number.is_loopback:
            return Invitation(address, Reach.MACHINE)
        is_public = number.is_global and not getattr(number, "is_site_local", False)
        return Invitation(address, Reach.INTERNET if is_public else Reach.NETWORK)


class NearbyTable(NamedTuple):
    """A table that is announced on this network."""

    address: Address
    is_open: bool


@dataclass(frozen=True, slots=True)
class Listening(Event):
    address: Address  # as bound
    code: str | None
    invitations: tuple[Invitation, ...] = ()  # the likeliest first
    words: WordInvitation | None = None  # if this peer knows the table's name on the relays
    relays: tuple[RelayAddress, ...] = ()  # that a guest must name; none if all are built in
    beside_words: tuple[Invitation, ...] = ()  # the addresses to show even beside `words`
