"""The charter: what the players agree on before the first roll. Its hash is the game's id."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import Annotated, Any, ClassVar

from p2pludo.bots import LEVELS, are_unchanged_since
from p2pludo.problem import Problem
from p2pludo.protocol.wire import crypto, rule_records
from p2pludo.protocol.wire.codec import Reader, Size, building, decode, fields_reader, unpack
from p2pludo.protocol.wire.crypto import BoxKey, Hash, Key, Signature
from p2pludo.protocol.wire.errors import Illegal, Malformed, TooNew
from p2pludo.protocol.wire.start import Start
from p2pludo.rules import COLOURS, Game, Rules
from p2pludo.rules.board import MAX_SEATS
from p2pludo.rules.options import OPTIONS, read_option, read_value

VERSION = 3
"""The version of the protocol. Tables play no other."""

MAX_NAME = 20
MIN_TIMER, MAX_TIMER = 15, 60
SETTINGS = (*OPTIONS, "preset", "timer", "auto_move", "hints")

PerSeat = Size(0, MAX_SEATS)
Name = Annotated[str, Size(1, MAX_NAME)]
Keys = Annotated[tuple[Key, ...], PerSeat]


def read_timer(text: str) -> int:
    """The seconds of a timer as typed; 0 for `off`."""
    word = text.strip().lower()
    if word in ("off", "no", "false"):
        return 0
    seconds = word.removesuffix("s").strip()
    if seconds not in map(str, range(MIN_TIMER, MAX_TIMER + 1)):
        raise Problem("The timer is off, or 15 to 60 seconds, not {value!r}.", value=text)
    return int(seconds)


@dataclass(frozen=True, slots=True)
class Settings:
    rules: Rules
    timer: int = 0  # seconds for a choice; 0 is off
    auto_move: bool = True
    hints: bool = True

    def __post_init__(self) -> None:
        if self.timer:
            read_timer(str(self.timer))  # raises if it is out of range

    def changed(self, name: str, value: str) -> "Settings":
        """A copy with one of `SETTINGS` changed. `name` and `value` are as a person typed them."""
        match read_option(name, SETTINGS):
            case "preset":
                return replace(self, rules=Rules.preset(value))
            case "timer":
                return replace(self, timer=read_timer(value))
            case "auto_move":
                return replace(self, auto_move=bool(read_value("auto_move", value)))
            case "hints":
                return replace(self, hints=bool(read_value("hints", value)))
            case option:
                return replace(self, rules=self.rules.changed(**{option: value}))

    def to_wire(self) -> tuple[Any, ...]:
        return rule_records.write(self.rules), self.timer, self.auto_move, self.hints

    @staticmethod
    def wire_reader() -> Reader:
        return building(
            lambda rules, *rest: Settings(rule_records.read(rules), *rest),
            fields_reader(tuple, int, bool, bool),
        )


@dataclass(frozen=True, slots=True)
class Seat:
    """A place at the board, played by the holder of a key or by a bot."""

    name: Name
    colour: int  # under `two_colours`, the first of the two
    key: Key | None = None
    bot: str | None = None  # its level

    def __post_init__(self) -> None:
        if self.colour >= MAX_SEATS or self.bot not in ((None,) if self.key else LEVELS):
            raise Problem("a seat needs a colour of the board, and either a key or a bot")


Seats = Annotated[tuple[Seat, ...], PerSeat]


@dataclass(frozen=True, slots=True)
class Commitment:
    """What a player is bound to for their next draw of the dice."""

    digest: Hash  # of their secret value
    box_key: BoxKey


@dataclass(frozen=True, slots=True)
class Player:
    """A player's key, with the nonce and dice commitment that it makes anew for each charter."""

    key: Key
    nonce: Hash
    commitment: Commitment


Players = Annotated[tuple[Player, ...], PerSeat]


@dataclass(frozen=True, slots=True)
class Charter:
    version: int
    bots: int  # the version of the bots
    settings: Settings
    host: Key
    seats: Seats  # in the order of their colours
    players: Players  # in the order of their first seats, and then any latecomers
    start: Start | None = None  # None for a game from the opening

    @property
    def keys(self) -> tuple[Key, ...]:
        return tuple([player.key for player in self.players])

    @property
    def is_practice(self) -> bool:
        return self.start is not None and self.start.purpose == "practice"

    @property
    def has_known_bots(self) -> bool:
        """Whether this program's bots make the moves that this game's bots are to make."""
        return are_unchanged_since(
            self.bots, self.settings.rules, (seat.bot for seat in self.seats)
        )

    def names(self, key: Key) -> tuple[str, ...]:
        """The people who sat down at this key's keyboard."""
        return tuple(seat.name for seat in self.seats if seat.key == key)

    def opening(self) -> Game:
        return Game.new(self.settings.rules, len(self.seats), [seat.colour for seat in self.seats])

    def check(self) -> None:
        """Raise `Illegal` unless a game can be played under this charter."""
        if self.version != VERSION:
            raise Illegal("the charter is of protocol version {version}", version=self.version)
        self.check_seats()
        if not all(crypto.is_sound_box_key(p.commitment.box_key) for p in self.players):
            raise Illegal("a box key is of small order, and would hide nothing")
        if self.start and not self.start.fits(self.opening()):
            raise Illegal("the charter's starting position does not fit its rules and seats")

    def check_seats(self) -> None:
        try:
            seats = self.opening().seats
        except Problem as problem:
            raise Illegal(problem.template, **problem.values) from None
        if (
            tuple(seat.colour for seat in self.seats) != seats
            or len({seat.name for seat in self.seats}) != len(self.seats)
            or self.keys != keys_of(self.seats)
            or self.host not in self.keys
        ):
            raise Illegal("the charter's seats and players do not fit together")
        if not all(map(crypto.is_sound, self.keys)):
            raise Illegal("a player's key is of small order, and would prove nothing")


def keys_of(seats: Seats) -> tuple[Key, ...]:
    return tuple(dict.fromkeys(seat.key for seat in seats if seat.key))


def find_seat(seats: Seats, name: str) -> Seat:
    """The seat with this name, in any letter case, or else with this colour."""
    by_colour = {COLOURS[seat.colour]: seat for seat in seats}
    by_name = {seat.name.casefold(): seat for seat in seats}
    if seat := (by_colour | by_name).get(name.casefold()):
        return seat
    names = ", ".join(seat.name for seat in seats)
    raise Problem("There is nobody called {name!r}. Choose from: {good}.", name=name, good=names)


def numbered(name: str) -> Iterable[str]:
    """A name, then the same with 2, 3 and so on."""
    yield name
    for number in map(str, count(2)):
        yield name[: MAX_NAME - len(number)] + number


def free_name(name: str, taken: Iterable[str]) -> str:
    """The name, with a number if it is taken in any letter case."""
    folded = {other.casefold() for other in taken}
    return next(free for free in numbered(name) if free.casefold() not in folded)


def game_id(charter_body: bytes) -> Hash:
    return crypto.digest("game", charter_body)


@dataclass(frozen=True, slots=True)
class SignedCharter:
    kind: ClassVar = "charter"
    body: Annotated[bytes, Size(1, 4096)]
    signatures: Annotated[tuple[Signature, ...], PerSeat]  # in the order of the players

    @property
    def game(self) -> Hash:
        return game_id(self.body)

    @property
    def version(self) -> int:
        """The protocol's version. It is read alone, as another may lay out the rest differently."""
        raw = unpack(self.body)
        version = raw[0] if type(raw) is tuple and raw else None
        if type(version) is not int or version < 1:
            raise Malformed("the charter has no version")
        return version

    @property
    def terms(self) -> Charter:
        """What the body says, whether or not it is sound and signed."""
        if self.version > VERSION:
            raise TooNew(
                "This game needs a newer p2pludo, for protocol {version}. Upgrade, and try again.",
                version=self.version,
            )
        charter: Charter = decode(Charter, self.body)
        return charter

    def open(self) -> Charter:
        """The charter, if it is sound and every player signed it."""
        charter = self.terms
        charter.check()
        self.check_signatures(charter)
        return charter

    def check_signatures(self, charter: Charter) -> None:
        if len(self.signatures) != len(charter.keys) or not all(
            crypto.verify(key, signature, "charter", self.game)
            for key, signature in zip(charter.keys, self.signatures, strict=True)
        ):
            raise Illegal("a signature on the charter is missing or false")
