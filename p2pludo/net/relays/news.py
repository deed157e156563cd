"""What a person is told about the relays while they are at a table."""

from dataclasses import dataclass

from p2pludo.net.address import RelayAddress
from p2pludo.problem import Problem
from p2pludo.protocol.events import Event


@dataclass(frozen=True, slots=True)
class RelayLost(Event):
    relay: RelayAddress
    cause: Problem
    was_last: bool  # no other relay works either


@dataclass(frozen=True, slots=True)
class RelayBack(Event):
    relay: RelayAddress
