"""What a node asks of the world. Whoever drives it carries these out in order."""

from dataclasses import dataclass

from p2pludo.problem import Problem
from p2pludo.protocol.events import Event
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.messages import Message, Record


@dataclass(frozen=True, slots=True)
class Reserve:
    """Note this game on the disk, with an empty journal, before anything that follows is sent.

    The player is about to sign its charter, which has no signatures yet. The others can then begin
    without another word from this peer, so it must be able to find the game after a crash.
    """

    charter: SignedCharter


@dataclass(frozen=True, slots=True)
class Begin:
    """Open this game's journal, and pass its records to `Node.begin`."""

    charter: SignedCharter


@dataclass(frozen=True, slots=True)
class Save:
    record: Record


@dataclass(frozen=True, slots=True)
class Sync:
    """Nothing that follows may leave the machine until all that was saved is on the disk."""


@dataclass(frozen=True, slots=True)
class Send:
    to: tuple[Key, ...]
    message: Message


@dataclass(frozen=True, slots=True)
class Drop:
    """Close this link, after sending what is queued."""

    link: Key


@dataclass(frozen=True, slots=True)
class Stop:
    """This peer cannot take part in the lobby or the game, and `problem` says why."""

    problem: Problem


Effect = Reserve | Begin | Save | Sync | Send | Drop | Stop | Event
