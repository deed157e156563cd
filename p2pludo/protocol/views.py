"""A snapshot of a node's lobby or table, with all that a screen needs to draw it."""

from dataclasses import dataclass

from p2pludo.protocol.events import Asked, Choice, Confirm, KickWanted, LobbyView
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.charter import Seat, Settings
from p2pludo.protocol.wire.crypto import Key


@dataclass(frozen=True, slots=True)
class TableView:
    state: State  # as far as this peer's playback has got
    me: Key | None = None
    choice: Choice | None = None
    countdown: float | None = None
    question: Confirm | Asked | None = None
    stalled: tuple[str, ...] = ()  # whose statements are late
    waiting: tuple[str, ...] = ()  # without whom there is no majority
    paused: tuple[str, ...] = ()  # who has paused the table
    finished: bool = False
    awaited: tuple[str, ...] = ()  # whose return will end the pause, if `wait` began it
    missing: tuple[str, ...] = ()  # who is in the race and has dropped out
    deserted: bool = False  # this peer has resumed, and has found nobody at the table
    stale: bool = False  # this peer's files may be older than what it has signed
    votes: tuple[KickWanted, ...] = ()  # the votes to kick that are still open
    hold: float = 0.0  # the seconds for which this position is shown before the next
    can_skip: bool = False
    undoable: Asked | None = None  # the latest choice made here, if it can be taken back
    free_seats: tuple[str, ...] = ()  # the bots whose seat a person here may ask for
    asked: Asked | None = None  # what a person here has asked, while the others have yet to answer

    @property
    def is_playing(self) -> bool:
        """Whether this peer has a say at the table, unlike a spectator or someone who has left."""
        return self.me in self.state.seating.members

    @property
    def can_undo(self) -> bool:
        return self.undoable is not None

    @property
    def has_company(self) -> bool:
        """Whether the game is played at more than one keyboard."""
        return len(self.state.charter.players) > 1

    @property
    def settings(self) -> Settings:
        return self.state.charter.settings

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.state.seating.seats

    @property
    def host(self) -> Key:
        return self.state.seating.host


View = LobbyView | TableView


def choice_in(view: View | None) -> Choice | None:
    return view.choice if isinstance(view, TableView) else None


def is_own(view: View, seat: Seat) -> bool:
    """Whether the seat is played at this keyboard. Never true for a bot, or in a replay."""
    return seat.key is not None and seat.key == view.me


@dataclass(frozen=True, slots=True)
class Route:
    """How this peer hears of a player."""

    direct: bool  # there is a link to them, and no other player has to forward
    delay: float | None  # of a round trip in seconds; None if no path is known
    silence: float  # the seconds since their last sign of life, by any path
    relayed: bool = False  # the direct link runs through a relay
