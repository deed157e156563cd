"""What a screen knows of the running game, and all that it can do to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from p2pludo.net.invitation.listening import Listening
from p2pludo.protocol.commands import Command
from p2pludo.protocol.events import Choice, Event
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.views import Route, View
from p2pludo.protocol.wire.crypto import Key


@dataclass(frozen=True, slots=True)
class ServePhones(Command):
    """Start to serve phones if need be, and show the link for the table or for a person's seat."""

    name: str | None = None


@dataclass(frozen=True, slots=True)
class PhoneLink(Event):
    url: str
    player: str | None = None  # whoever opens the link gets this person's seat
    others: tuple[str, ...] = ()  # the same link at this machine's further addresses
    is_local: bool = False  # no network was found, so only this machine can open it


@dataclass(frozen=True, slots=True)
class AwaitingPhones(Event):
    """The terminal has said ready or yes, and these people must still do so on their phones."""

    players: tuple[str, ...]


class Snapshot(NamedTuple):
    view: View | None  # None until this peer has reached a table
    ledger: Chronicle | None  # of the latest game; show none of its positions beyond the view's
    log: Path | None  # the file of that game
    routes: Callable[[], Mapping[Key, Route]]  # found on demand, as each redraw takes snapshots
    pace: float
    autoplay: bool  # a bot makes the choices for the people here
    invitation: Callable[[], Listening] | None = None  # None if it listens on no port
    attended: bool = False  # a person sits at a terminal, and can be asked things
    watching: bool = False
    auto: str | None = None  # the level of the bot that moves since the command `auto`
    spectators: Callable[[], Sequence[str]] = tuple
    winners: Sequence[Sequence[str]] = ()  # of each finished game at this table
    choice: Choice | None = None  # the move or roll due here, from a person or their own bot
    people: tuple[str, ...] = ()  # who plays at this keyboard, or after a game would in a rematch


class Session(Protocol):
    """A screen's handle on the game: a `Peer` or a `Household`. No method waits for a link."""

    def look(self) -> Snapshot:
        """How things stand now. This changes nothing, so it may be called outside trio's tasks."""

    def command(self, command: Command) -> None:
        """Carry out what a person asks. Call it from one of trio's tasks.

        A command that makes no sense now is answered with a `Failed` event. A `Problem` is raised
        only if the peer cannot go on at all, as when the disk is full.
        """

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        """Call `listener` with each event from now on, in order.

        Events come in batches, so `look` may already show what a later one will report.
        """
