"""What all parts of one node share: who it is, its time, its links, and its list of effects."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from p2pludo.protocol.effects import Drop, Effect, Send
from p2pludo.protocol.timeouts import LINK_SILENCE, LONGEST_CLOCK_STEP
from p2pludo.protocol.wire.crypto import Identity, Key
from p2pludo.protocol.wire.messages import Message, Refusal, Status

OWN_BOT = "own"
"""The level of a bot that runs outside the node. That bot is asked, and answers, as a person is."""

Trace = Callable[[str], None]
"""Takes a sentence about what the node does, and why. Never give it a key, a secret or chat."""

_ROUNDING = 1e-6  # sums of floats may fall just short of the moment for which a tick was set


class Clock:
    """Counts only the time during which this peer was awake.

    A peer that slept or was frozen heard nothing meanwhile, and must not blame the others for that.
    So `now` counts at most `LONGEST_CLOCK_STEP` of a gap between two readings. `play` counts like
    `now`, but also stands still during a pause; the players' deadlines are measured on it.
    """

    def __init__(self, reading: float) -> None:
        self.now = 0.0
        self.play = 0.0
        self.paused = False
        self.alarm = 0.0  # the `now` at which the node wants its next tick
        self._reading = reading

    def advance(self, reading: float) -> None:
        step = min(reading - self._reading, LONGEST_CLOCK_STEP)
        self._reading = reading
        self.now += step
        if not self.paused:
            self.play += step

    def has_reached(self, time: float) -> bool:
        return self.now >= time - _ROUNDING

    def wake_at(self, time: float) -> None:
        """Ask for a tick when `now` reaches `time`. A time that is past is ignored."""
        if not self.has_reached(time):
            self.alarm = min(self.alarm, time)

    def wake_now(self) -> None:
        self.alarm = self.now


def no_trace(sentence: str) -> None:
    pass


@dataclass(frozen=True, slots=True)
class Preferences:
    """How the people at one keyboard take part. With no names, they only watch."""

    names: tuple[str, ...] = ()
    numbered: bool = False  # the names are defaults, and may get a number if they are taken
    pace: float = 0.0
    autoplay: str | None = None  # the level of a bot that makes their choices, or `OWN_BOT`
    manual_roll: bool = False
    # A person sits at a terminal. Only then does the pace vary, or the peer pause for absentees.
    attended: bool = False
    auto: str | None = None  # like `autoplay`, but only for the moves, and only for a while
    spectator_name: str | None = None  # the name that a spectator goes by
    has_network: bool = True  # False at one keyboard, where nobody else can come

    @property
    def bot(self) -> str | None:
        """The level of the bot that chooses the moves of the people here, if one does."""
        return self.autoplay or self.auto

    @property
    def watching(self) -> bool:
        return not self.names


@dataclass(slots=True)
class Neighbour:
    """The peer at the other end of a link."""

    heard: float  # when its last message came
    status: Status | None = None
    delay: float = 0.0  # of a round trip, in seconds
    relayed: bool = False  # the link runs through a relay
    next_ping: float = 0.0


@dataclass(slots=True)
class Context:
    identity: Identity
    preferences: Preferences
    clock: Clock
    entropy: Callable[[int], bytes]
    addresses: tuple[str, ...] = ()  # where others can dial this peer
    door: str | None = None  # the secret by which they can call it through a relay
    neighbours: dict[Key, Neighbour] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)
    trace: Trace = no_trace

    @property
    def me(self) -> Key:
        return self.identity.key

    def emit(self, *effects: Effect) -> None:
        self.effects += effects

    def send(self, message: Message, to: Iterable[Key]) -> None:
        if recipients := tuple(to):
            self.effects.append(Send(recipients, message))

    def refuse(self, link: Key, refusal: Refusal) -> None:
        self.trace(f"Refusing a link: {refusal.reason}.")
        self.send(refusal, to=[link])
        self.drop(link)

    def drop(self, link: Key) -> None:
        self.neighbours.pop(link, None)
        self.emit(Drop(link))

    def hears_directly(self, key: Key, within: float = LINK_SILENCE) -> bool:
        return key in self.neighbours and self.clock.now - self.neighbours[key].heard < within
