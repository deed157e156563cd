"""What travels over a link, and what a peer writes in its journal."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import Claim
from p2pludo.protocol.wire.codec import MAX_ITEMS, Size
from p2pludo.protocol.wire.crypto import NO_HASH, Hash
from p2pludo.protocol.wire.statement import Statement
from p2pludo.protocol.wire.steps import Seals, Step

MAX_STEPS = 30  # so many of the largest steps still fit one message
TAG = 8  # the bytes of a statement's hash that name it in a status


@dataclass(frozen=True, slots=True)
class Tip:
    """Where a log ends."""

    epoch: int = 0
    length: int = 0
    head: Hash = NO_HASH
    settled: int = 0  # the steps that can never be dropped
    settled_head: Hash = NO_HASH  # the head after those

    @property
    def rank(self) -> tuple[int, int, Hash]:
        """Of two logs, peers keep the higher in rank. `table.play.fork_choice` says why."""
        return self.epoch, self.length, self.head


@dataclass(frozen=True, slots=True)
class Status:
    """What the sender has, so that the receiver can send what it lacks."""

    kind: ClassVar = "status"
    room: Hash  # the id of its lobby or game; all zeros before it has one
    tip: Tip | None  # None in a lobby, but in a reunion the end of the older game's log
    holds: Annotated[tuple[Annotated[bytes, Size(TAG, TAG)], ...], Size(0, MAX_ITEMS)]
    watching: bool
    timer: int | None = None  # the milliseconds for which a timed choice has been open


@dataclass(frozen=True, slots=True)
class Ping:
    kind: ClassVar = "ping"
    milliseconds: int
    is_echo: bool


@dataclass(frozen=True, slots=True)
class Said:
    kind: ClassVar = "said"
    statement: Statement[Claim]


@dataclass(frozen=True, slots=True)
class Steps:
    """Part of a log."""

    kind: ClassVar = "steps"
    steps: Annotated[tuple[Step, ...], Size(0, MAX_STEPS)]
    seals: Seals = ()

    @property
    def parent(self) -> Hash:
        first = self.steps or self.seals
        return first[0].head if first else NO_HASH


@dataclass(frozen=True, slots=True)
class OlderSteps:
    """Part of a log of an older version, in that version's encoding."""

    kind: ClassVar = "older"
    encoded: bytes


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why the sender is about to close the link."""

    kind: ClassVar = "refusal"
    reason: Literal["running", "unwitnessed", "crowded", "forked", "newer"]


@dataclass(frozen=True, slots=True)
class Floor:
    """Notes that the journal holds all that this player has signed from this epoch on.

    An epoch of None withdraws any earlier such note: the journal has turned out to be stale.
    """

    kind: ClassVar = "floor"
    epoch: int | None


@dataclass(frozen=True, slots=True)
class Launch:
    """Notes one start of the program. Its number keeps serials rising across restarts."""

    kind: ClassVar = "launch"
    number: int


Message = Status | Ping | Said | Steps | OlderSteps | SignedCharter | Refusal
Record = Said | Steps | Floor | Launch
