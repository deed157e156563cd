"""What a node asks of the world. Whoever drives it carries these out in order."""

from p2pludo.protocol.events import Event
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.codec import frozen
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.messages import Message, Record
from p2pludo.rules import Problem


@frozen
class Begin:
    """Open this game's journal, and pass its records to `Node.begin`."""

    charter: SignedCharter


@frozen
class Save:
    record: Record


@frozen
class Sync:
    """Nothing that follows may leave the machine until all that was saved is on the disk."""


@frozen
class Send:
    to: tuple[Key, ...]
    message: Message


@frozen
class Drop:
    """Close this link, after sending what is queued."""

    link: Key


@frozen
class Stop:
    """This peer cannot take part."""

    problem: Problem


Effect = Begin | Save | Sync | Send | Drop | Stop | Event
