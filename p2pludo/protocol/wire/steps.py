"""The steps of a log, and the chain of heads that they make.

A step that any peer can work out by itself needs no signature. Whoever signs the next step signs
for it too, since each statement names the head before it.
"""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import PerSeat
from p2pludo.protocol.wire.claims import Deal, Endorsement, Pass, Play, Proposal, Seal
from p2pludo.protocol.wire.codec import Size, encode
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.protocol.wire.statement import Statement

LONGEST_RUN = 16  # rolls

Seals = Annotated[tuple[Statement[Seal], ...], PerSeat]


@dataclass(frozen=True, slots=True)
class Signed:
    """The deals of a draw, or a decision, or a proposal with its endorsements."""

    kind: ClassVar = "step"
    statements: Annotated[
        tuple[Statement[Deal | Play | Pass | Proposal | Endorsement], ...], Size(1, 7)
    ]

    @property
    def head(self) -> Hash:
        return self.statements[0].head


@dataclass(frozen=True, slots=True)
class Run:
    """The values of a draw. They decide the rolls up to the next choice, `LONGEST_RUN` at most."""

    kind: ClassVar = "run"
    head: Hash
    values: Annotated[tuple[Hash, ...], PerSeat]  # in the order of the dealers
    # The bots' moves. They are listed so that a program with other bots can still follow the log.
    moves: Annotated[tuple[Play, ...], Size(0, LONGEST_RUN)]


@dataclass(frozen=True, slots=True)
class StandIn:
    """A move that was due, and that no present player had to choose."""

    kind: ClassVar = "stand-in"
    head: Hash
    move: Play


Step = Signed | Run | StandIn


@dataclass(frozen=True, slots=True)
class End:
    """The last record of a finished log."""

    kind: ClassVar = "end"
    seals: Seals


def next_head(step: Step) -> Hash:
    if isinstance(step, Signed):
        return crypto.digest("step", step.head, *[each.digest for each in step.statements])
    return crypto.digest("unsigned", encode(step))
