"""What all parts of one node share: who it is, its time, its links, and its list of effects."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from p2pludo.protocol.clock import Clock
from p2pludo.protocol.codec import frozen
from p2pludo.protocol.crypto import Identity, Key
from p2pludo.protocol.effects import Drop, Effect, Send
from p2pludo.protocol.messages import Message, Refusal, Status


@frozen
class Preferences:
    """How the people at one keyboard take part. With no names, they only watch."""

    names: tuple[str, ...] = ()
    numbered: bool = False  # the names are defaults, and may get a number if they are taken
    pace: float = 0.0
    autoplay: str | None = None  # the level of a bot that makes their choices
    manual_roll: bool = False

    @property
    def watching(self) -> bool:
        return not self.names


@dataclass(slots=True)
class Neighbour:
    heard: float
    status: Status | None = None
    delay: float = 0.0  # of a round trip, in seconds


@dataclass(slots=True)
class Context:
    identity: Identity
    preferences: Preferences
    clock: Clock
    entropy: Callable[[int], bytes]
    addresses: tuple[str, ...] = ()  # where others can dial this peer
    neighbours: dict[Key, Neighbour] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)

    @property
    def me(self) -> Key:
        return self.identity.key

    def emit(self, *effects: Effect) -> None:
        self.effects += effects

    def send(self, message: Message, to: Iterable[Key]) -> None:
        if recipients := tuple(to):
            self.effects.append(Send(recipients, message))

    def refuse(self, link: Key, refusal: Refusal) -> None:
        self.send(refusal, to=[link])
        self.drop(link)

    def drop(self, link: Key) -> None:
        self.neighbours.pop(link, None)
        self.emit(Drop(link))

    def hears_directly(self, key: Key, within: float = 5.0) -> bool:
        return key in self.neighbours and self.clock.now - self.neighbours[key].heard < within
