"""What happened, for a screen or a script. Players are given by the names of their seats."""

from dataclasses import dataclass
from typing import Literal

from p2pludo.problem import Problem
from p2pludo.protocol.wire.charter import Charter, Seat, Settings
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.start import Start
from p2pludo.rules import Game, Move


class Event:
    __slots__ = ()


# What a log says. Every peer, and every replay, derives the same events from the same steps.


@dataclass(frozen=True, slots=True)
class Rolled(Event):
    number: int
    player: str
    die: int
    game: Game | None  # the position before the roll; None in the roll-off
    faces: tuple[int, ...] | None = None  # the faces that could have come; None for a uniform die


@dataclass(frozen=True, slots=True)
class Begins(Event):
    """The roll-off is decided."""

    player: str


@dataclass(frozen=True, slots=True)
class Moved(Event):
    player: str
    move: Move
    captured: str | None
    game: Game  # the position before the move
    stand_in: bool = False  # a bot chose it, because the player is away

    @property
    def arrives(self) -> bool:
        """Whether the move brings its piece home."""
        return self.move.source < self.game.board.home <= self.move.target


@dataclass(frozen=True, slots=True)
class Passed(Event):
    player: str
    reason: Literal["no-move", "timeout"]
    cause: Literal["third-six"] | None = None


@dataclass(frozen=True, slots=True)
class Penalised(Event):
    """A piece that could have captured went back to its yard."""

    player: str
    progress: int
    game: Game  # the position before


@dataclass(frozen=True, slots=True)
class Home(Event):
    player: str
    place: int


@dataclass(frozen=True, slots=True)
class Away(Event):
    player: str
    stand_in: bool = False  # a bot now chooses for this seat


@dataclass(frozen=True, slots=True)
class Back(Event):
    player: str


Cause = Literal["resigned", "kicked", "cheated", "unreachable"]


@dataclass(frozen=True, slots=True)
class Removed(Event):
    player: str
    reason: Cause
    to_bot: bool


@dataclass(frozen=True, slots=True)
class Left(Event):
    """Someone who was no longer in the race left the table."""

    player: str


@dataclass(frozen=True, slots=True)
class Seated(Event):
    """A person has taken a bot's seat."""

    player: str
    replaces: str
    is_back: bool = False  # they have had that seat before, by the same key


@dataclass(frozen=True, slots=True)
class Undone(Event):
    """The game is back at the choice that this player had after roll `number`."""

    player: str
    number: int
    game: Game  # with that die showing


@dataclass(frozen=True, slots=True)
class NewHost(Event):
    player: str


@dataclass(frozen=True, slots=True)
class Cheated(Event):
    player: str
    conflict: bool  # the proof is two conflicting statements, not one illegal statement


@dataclass(frozen=True, slots=True)
class Unwitnessed(Event):
    """The table was changed without a majority, and these players went on alone."""

    players: tuple[str, ...]


# What this peer sees.


@dataclass(frozen=True, slots=True)
class LobbyView(Event):
    """The whole lobby, whenever anything in it changes."""

    me: Key
    host: Key
    settings: Settings
    size: int  # the seats that must be taken; 0 for any number
    seats: tuple[Seat, ...]
    ready: tuple[Key, ...]
    hub: Key | None = None  # a player without whom the others could not reach each other
    new_keys: tuple[str, ...] = ()  # names known with another key; the running peer adds them
    kept_colours: frozenset[int] = frozenset()  # the colours that nobody else may pick
    start: Start | None = None  # set if the table continues an older game
    missing: tuple[Key, ...] = ()  # the players of that game who are not here yet
    is_rematch: bool = False  # at a rematch, bots give up their seats to people who come
    # The people at this keyboard who have said ready. Their key is `ready` only once all have.
    ready_here: frozenset[str] = frozenset()

    def name(self, key: Key) -> str:
        return next((seat.name for seat in self.seats if seat.key == key), "")

    def is_ready(self, seat: Seat) -> bool:
        return seat.key is None or seat.key in self.ready or seat.name in self.ready_here


@dataclass(frozen=True, slots=True)
class RematchOffered(Event):
    player: str


@dataclass(frozen=True, slots=True)
class Started(Event):
    game: Hash
    charter: Charter


@dataclass(frozen=True, slots=True)
class Choice(Event):
    """A person at this keyboard must pick a move, or roll if the game has no `moves`."""

    number: int  # of the roll
    player: str
    game: Game


@dataclass(frozen=True, slots=True)
class Stalled(Event):
    """The table waits for late statements from these players. Empty once the stall is over."""

    players: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Waiting(Event):
    """The table cannot go on without these players. Empty once it can again."""

    players: tuple[str, ...]
    deserted: bool = False  # this peer has resumed, and has found nobody at the table
    stale: bool = False  # this peer's files may be older than what it has signed


@dataclass(frozen=True, slots=True)
class Paused(Event):
    """These players have paused the table. Empty once play continues."""

    players: tuple[str, ...]
    awaited: tuple[str, ...] = ()  # whose return will end the pause, if `wait` began it


@dataclass(frozen=True, slots=True)
class SkipWanted(Event):
    player: str


@dataclass(frozen=True, slots=True)
class KickWanted(Event):
    player: str
    target: str


@dataclass(frozen=True, slots=True)
class Confirm(Event):
    """Asks the person whether to go on without these players, and so without a majority."""

    without: tuple[str, ...]
    only_seal: bool = False  # the result stands, and all that is missing is their seal


@dataclass(frozen=True, slots=True)
class Asked(Event):
    """Asks the person whether `player` may have a bot's `seat`, or take a choice back."""

    player: str
    seat: str | None = None
    number: int | None = None  # of the roll that the choice was for
    is_back: bool = False  # the seat has been theirs before, by the same key


@dataclass(frozen=True, slots=True)
class Agreed(Event):
    """Everyone has said yes to a newcomer, whose seat must wait for the next draw of the dice.

    That happens if the members have just changed, because only a draw settles such a change.
    """

    player: str


Refusal = Literal["no", "away", "unanswered", "withdrawn"]


@dataclass(frozen=True, slots=True)
class Declined(Event):
    """A request for a take-back or a seat has failed. `players` are those who caused that."""

    question: Asked
    reason: Refusal
    players: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SeatOffered(Event):
    """A person at this keyboard has no seat, and may ask for one of the bots' `seats`, if any."""

    player: str
    seats: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Rewound(Event):
    """This peer drops its last positions, because the others played on differently without it."""

    steps: int


@dataclass(frozen=True, slots=True)
class SplitOff(Event):
    """A player went on unwitnessed, without this peer."""

    player: str


@dataclass(frozen=True, slots=True)
class Forked(Event):
    """A player's log has a history of this game that can never be joined with this peer's."""

    player: str


@dataclass(frozen=True, slots=True)
class Spoke(Event):
    player: str
    text: str
    is_spectator: bool = False


@dataclass(frozen=True, slots=True)
class Spectating(Event):
    """Someone has begun to watch, or has stopped."""

    player: str
    has_left: bool = False


@dataclass(frozen=True, slots=True)
class Failed(Event):
    """A command could not be carried out."""

    problem: Problem


@dataclass(frozen=True, slots=True)
class Over(Event):
    ranking: tuple[str, ...]
    head: Hash
    unwitnessed: bool
    partners: tuple[str, ...] = ()  # under `teams`, who shares each place of the ranking
