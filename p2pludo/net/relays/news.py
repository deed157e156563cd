"""What a person is told about the relays while they are at a table."""

from p2pludo.net.address import RelayAddress
from p2pludo.problem import Problem
from p2pludo.protocol.events import Event
from p2pludo.protocol.wire.records import frozen


@frozen
class RelayLost(Event):
    relay: RelayAddress
    cause: Problem
    was_last: bool  # no other relay works either


@frozen
class RelayBack(Event):
    relay: RelayAddress
