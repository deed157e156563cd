"""The statements that an older log can hold. Version 2 added a field to moves and to handovers."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from p2pludo.protocol.wire.charter import PerSeat
from p2pludo.protocol.wire.codec import Size
from p2pludo.protocol.wire.crypto import NO_HASH, Hash, Key
from p2pludo.protocol.wire.statement import Statement

MAX_STEPS = 30  # in one part of a log


@dataclass(frozen=True, slots=True)
class Share:
    """A player's part in a roll: it opens one commitment, and makes the next."""

    kind: ClassVar = "share"
    value: Hash
    commitment: Hash
    seen: Annotated[tuple[Hash, ...], PerSeat]  # the other shares; only the roller fills it


@dataclass(frozen=True, slots=True)
class Play:
    kind: ClassVar = "move"
    source: int  # progress plus one, so that the yard is 0


@dataclass(frozen=True, slots=True)
class Play2(Play):
    target: int


@dataclass(frozen=True, slots=True)
class Pass:
    kind: ClassVar = "pass"


@dataclass(frozen=True, slots=True)
class Seal:
    kind: ClassVar = "seal"


@dataclass(frozen=True, slots=True)
class Handover:
    kind: ClassVar = "handover"
    log_epoch: int
    log_length: int
    shares: Annotated[tuple[Statement[Share], ...], PerSeat]  # the open roll's, as far as held
    commitment: Hash  # for the next roll to open in the new epoch

    @property
    def quoted(self) -> tuple[Statement[Any], ...]:
        return self.shares


@dataclass(frozen=True, slots=True)
class Handover2(Handover):
    values: Annotated[tuple[Hash, ...], Size(0, 2)]  # that earlier rolls had to do without


@dataclass(frozen=True, slots=True)
class Endorsement:
    kind: ClassVar = "endorsement"
    proposal: Hash


@dataclass(frozen=True, slots=True)
class Resignation:
    kind: ClassVar = "resignation"
    colour: int
    to_bot: bool


@dataclass(frozen=True, slots=True)
class Leave:
    kind: ClassVar = "leave"
    to_bot: bool
    kicked: bool


Act = Share | Play | Play2 | Pass


@dataclass(frozen=True, slots=True)
class Proof:
    """One illegal statement, or two that conflict."""

    kind: ClassVar = "proof"
    quoted: Annotated[tuple[Statement[Act | Endorsement], ...], Size(1, 2)]

    @property
    def culprit(self) -> Key:
        return self.quoted[0].author

    @property
    def is_conflict(self) -> bool:
        return len(self.quoted) == 2


@dataclass(frozen=True, slots=True)
class Exit:
    player: Key
    to_bot: bool


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: ClassVar = "proposal"
    handovers: Annotated[tuple[Statement[Handover | Handover2], ...], PerSeat]
    host: Key
    exits: Annotated[tuple[Exit, ...], PerSeat] = ()
    leaves: Annotated[tuple[Statement[Leave], ...], PerSeat] = ()
    proofs: Annotated[tuple[Proof, ...], PerSeat] = ()
    resignations: Annotated[tuple[Statement[Resignation], ...], PerSeat] = ()
    unwitnessed: bool = False

    @property
    def present(self) -> tuple[Key, ...]:
        return tuple(handover.author for handover in self.handovers)

    @property
    def proves_fork(self) -> bool:
        return any(proof.is_conflict for proof in self.proofs)

    @property
    def quoted(self) -> tuple[Statement[Any], ...]:
        evidence = (statement for proof in self.proofs for statement in proof.quoted)
        return (*self.handovers, *self.leaves, *self.resignations, *evidence)


Step = Annotated[tuple[Statement[Act | Proposal | Endorsement], ...], Size(1, 7)]
Seals = Annotated[tuple[Statement[Seal], ...], PerSeat]


@dataclass(frozen=True, slots=True)
class StepRecord:
    """A step as a log file holds it."""

    kind: ClassVar = "step"
    statements: Step


@dataclass(frozen=True, slots=True)
class End:
    kind: ClassVar = "end"
    seals: Seals


@dataclass(frozen=True, slots=True)
class Steps:
    """Part of a log, as a journal holds it."""

    kind: ClassVar = "steps"
    steps: Annotated[tuple[Step, ...], Size(0, MAX_STEPS)]
    seals: Seals = ()

    @property
    def parent(self) -> Hash:
        first = self.steps[0] if self.steps else self.seals
        return first[0].head if first else NO_HASH


def is_of_version(claim: object, version: int) -> bool:
    """Whether a claim has just the fields that this version gives it."""
    if isinstance(claim, Play | Handover):
        return isinstance(claim, Play2 | Handover2) == (version == 2)
    return True
