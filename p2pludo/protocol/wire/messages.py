"""What travels over a link, and what a peer writes in its journal."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import Claim, Seals, Step
from p2pludo.protocol.wire.codec import MAX_ITEMS, Size
from p2pludo.protocol.wire.crypto import NO_HASH, Hash
from p2pludo.protocol.wire.statement import Statement

MAX_STEPS = 30  # so many of the largest steps still fit one message
TAG = 8  # the bytes of a statement's hash that name it in a status

_TIMER_PREFIX = b"timer "


@dataclass(frozen=True, slots=True)
class Tip:
    """Where a log ends."""

    epoch: int = 0
    length: int = 0
    head: Hash = NO_HASH
    settled: int = 0  # the steps that can never be dropped

    @property
    def rank(self) -> tuple[int, int, Hash]:
        """Of two logs, peers keep the higher in rank. `table.play.fork_choice` says why."""
        return self.epoch, self.length, self.head


@dataclass(frozen=True, slots=True)
class Status:
    """What the sender has, so that the receiver can send what it lacks."""

    kind: ClassVar = "status"
    room: Hash  # the id of its lobby or game; all zeros before it has one
    tip: Tip | None  # None in a lobby
    holds: Annotated[tuple[Annotated[bytes, Size(TAG, TAG)], ...], Size(0, MAX_ITEMS)]
    watching: bool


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
        first = self.steps[0] if self.steps else self.seals
        return first[0].head if first else NO_HASH


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why the sender is about to close the link."""

    kind: ClassVar = "refusal"
    reason: Literal["running", "unwitnessed", "crowded", "newer"]


@dataclass(frozen=True, slots=True)
class Floor:
    """Notes that the journal holds all that this player has signed from this epoch on."""

    kind: ClassVar = "floor"
    epoch: int


@dataclass(frozen=True, slots=True)
class Run:
    """Notes one start of the program. The count of these keeps serials rising across restarts."""

    kind: ClassVar = "run"


Message = Status | Ping | Said | Steps | SignedCharter | Refusal
Record = Said | Steps | Floor | Run


def timer_mark(seconds: float) -> bytes:
    """A tag for a status that says how long a choice has been open, for peers who come in late.

    A status has no field for that, and a peer refuses any field that it does not know. So the mark
    stands among the hashes. A timer runs for a minute at most, so the milliseconds fit.
    """
    return _TIMER_PREFIX + int(seconds * 1000).to_bytes(TAG - len(_TIMER_PREFIX))


def timer_seconds_in(tags: Iterable[bytes]) -> float | None:
    marks = (tag.removeprefix(_TIMER_PREFIX) for tag in tags if tag.startswith(_TIMER_PREFIX))
    return next((int.from_bytes(found) / 1000 for found in marks), None)
