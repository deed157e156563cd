"""Everything that a statement can say. A claim's *author* is whoever signs the statement."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from p2pludo.problem import Problem
from p2pludo.protocol.wire.charter import Commitment, Keys, Name, PerSeat, Player, Seats, Settings
from p2pludo.protocol.wire.codec import Size
from p2pludo.protocol.wire.crypto import BoxSecret, Hash, Key, Signature
from p2pludo.protocol.wire.start import Start
from p2pludo.protocol.wire.statement import Statement
from p2pludo.rules import Move, sides

MAX_CHAT = 200
MAX_ADDRESSES = 4
MAX_REJECTIONS = 8
MAX_BOXES = 5  # at a table of six


# Play. These name the epoch and the head at which they are owed.


@dataclass(frozen=True, slots=True)
class Deal:
    """The author's value for the open draw, in boxes that any majority of the others can open."""

    kind: ClassVar = "deal"
    boxes: Annotated[tuple[Hash, ...], Size(0, MAX_BOXES)]
    commitment: Commitment  # for the next draw


@dataclass(frozen=True, slots=True)
class Confirmation:
    """The author's log holds all deals of the open draw, and the author will not go back on it."""

    kind: ClassVar = "confirmation"
    length: int  # of that log


@dataclass(frozen=True, slots=True)
class Reveal:
    kind: ClassVar = "reveal"
    value: Hash
    box_secret: BoxSecret


@dataclass(frozen=True, slots=True)
class Play:
    kind: ClassVar = "move"
    source: int  # progress plus one, so that the yard is 0
    target: int  # counted in the same way

    @staticmethod
    def of(move: Move) -> "Play":
        return Play(move.source + 1, move.target + 1)


@dataclass(frozen=True, slots=True)
class Pass:
    """The author's own timer ran out."""

    kind: ClassVar = "pass"


@dataclass(frozen=True, slots=True)
class Seal:
    """The game is decided at this head."""

    kind: ClassVar = "seal"


Act = Deal | Confirmation | Reveal | Play | Pass

# Motions: what one person asks for, and every member must agree to.


@dataclass(frozen=True, slots=True)
class TakeBack:
    """The author wants its latest choice back. The statement names the head where that was due."""

    kind: ClassVar = "take-back"
    nonce: Hash  # makes a repeated request a new motion, which earlier answers do not apply to


@dataclass(frozen=True, slots=True)
class Sit:
    """The author wants a bot's seat. The nonce and the commitment are as in a `Player`."""

    kind: ClassVar = "sit"
    name: Name
    colour: int
    nonce: Hash
    commitment: Commitment


Motion = TakeBack | Sit
MotionHashes = Annotated[tuple[Hash, ...], PerSeat]

# Table changes. A handover, a proposal and an endorsement name the epoch that they would begin.


@dataclass(frozen=True, slots=True)
class Handover:
    """The author promises not to play or endorse in earlier epochs, and says where its log ends."""

    kind: ClassVar = "handover"
    log_epoch: int
    log_length: int
    deals: Annotated[tuple[Statement[Deal], ...], PerSeat]  # those that it holds of the open draw
    commitment: Commitment  # for the next draw to open in the new epoch
    forgot: bool = False  # the author's journal may lack something that it has signed
    agreed: MotionHashes = ()  # the motions that this epoch's change may carry out

    @property
    def quoted(self) -> tuple[Statement[Any], ...]:
        return self.deals


@dataclass(frozen=True, slots=True)
class Endorsement:
    """The author's one signature on a change for this epoch."""

    kind: ClassVar = "endorsement"
    proposal: Hash


@dataclass(frozen=True, slots=True)
class Resignation:
    """The author gives up one of its seats, and stays at the table."""

    kind: ClassVar = "resignation"
    colour: int
    to_bot: bool


@dataclass(frozen=True, slots=True)
class Leave:
    """The author leaves the table, and takes part in no later change.

    The statement's epoch is the latest in which the author may have played or endorsed.
    """

    kind: ClassVar = "leave"
    to_bot: bool
    kicked: bool  # the author agrees to a kick, and did not leave of its own accord


@dataclass(frozen=True, slots=True)
class Opener:
    """A member's part in opening a box."""

    member: Key
    box_secret: BoxSecret


@dataclass(frozen=True, slots=True)
class Proof:
    """One illegal statement, or two that conflict, or a deal with the openers of a false box."""

    kind: ClassVar = "proof"
    quoted: Annotated[tuple[Statement[Act | Handover | Endorsement], ...], Size(1, 2)]
    openers: Annotated[tuple[Opener, ...], PerSeat] = ()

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


Exits = Annotated[tuple[Exit, ...], PerSeat]


@dataclass(frozen=True, slots=True)
class Proposal:
    """A change of the table, to follow the statement's head."""

    kind: ClassVar = "proposal"
    handovers: Annotated[tuple[Statement[Handover], ...], PerSeat]  # of those who will be present
    host: Key
    exits: Exits = ()
    leaves: Annotated[tuple[Statement[Leave], ...], PerSeat] = ()
    proofs: Annotated[tuple[Proof, ...], PerSeat] = ()
    resignations: Annotated[tuple[Statement[Resignation], ...], PerSeat] = ()
    unwitnessed: bool = False
    motion: Statement[Motion] | None = None

    @property
    def present(self) -> tuple[Key, ...]:
        return tuple(handover.author for handover in self.handovers)

    @property
    def vacates_seats(self) -> bool:
        """Whether anyone leaves the table or gives up a seat."""
        return bool(self.exits or self.resignations)

    @property
    def proves_fork(self) -> bool:
        """Whether the proposal proves that a cheat signed two conflicting statements."""
        return any(proof.is_conflict for proof in self.proofs)

    @property
    def quoted(self) -> tuple[Statement[Any], ...]:
        evidence = (statement for proof in self.proofs for statement in proof.quoted)
        motions = [self.motion] if self.motion else []
        return (*self.handovers, *self.leaves, *self.resignations, *evidence, *motions)


# The lobby. Its statements name the lobby's id in place of a game's.


@dataclass(frozen=True, slots=True)
class Plan:
    """The table as the host has set it. Players say `ready` to one plan."""

    term: int  # how often the lobby has passed to another host
    revision: int
    host: Key
    settings: Settings
    size: int  # the seats that must be taken; 0 for any number
    seats: Seats  # in the order of arrival
    start: Start | None = None

    def __post_init__(self) -> None:
        rules, taken = self.settings.rules, len(self.seats)
        sides.next_size(rules, taken, self.size)  # which refuses too many
        if self.size and (problem := sides.objection(rules, self.size)):
            raise problem
        if taken > self.capacity:
            raise Problem(
                "The table has {size} seats, too few for {count}.", size=self.size, count=taken
            )

    @property
    def capacity(self) -> int:
        return sides.capacity(self.settings.rules, self.size)


@dataclass(frozen=True, slots=True)
class Rejection:
    ticket: Hash
    reason: Literal["full", "name", "removed", "bots"]


@dataclass(frozen=True, slots=True)
class Roster:
    kind: ClassVar = "roster"
    serial: int
    plan: Plan
    rejections: Annotated[tuple[Rejection, ...], Size(0, MAX_REJECTIONS)] = ()


@dataclass(frozen=True, slots=True)
class CharterSignature:
    """The author's signature on the charter whose hash is the statement's head."""

    kind: ClassVar = "consent"
    serial: int
    signature: Signature


# Notes. They never enter a log, and later ones replace earlier ones.


@dataclass(frozen=True, slots=True)
class Person:
    name: Name
    colour: int | None = None  # the colour that this person picked


@dataclass(frozen=True, slots=True)
class Readiness:
    plan: Hash
    player: Player


@dataclass(frozen=True, slots=True)
class Application:
    """What a peer wants in the lobby."""

    kind: ClassVar = "application"
    ticket: Hash  # new each time that the program runs
    host: Key  # the host whose roster the author follows
    bots: int  # the version of its bots
    people: Annotated[tuple[Person, ...], Size(1, 6)]
    numbered: bool  # a name that is taken may get a number
    ready: Readiness | None = None


@dataclass(frozen=True, slots=True)
class PauseId:
    player: Key
    number: int  # in a vote to continue, 0 stands for every pause of that player


@dataclass(frozen=True, slots=True)
class Stance:
    """What a peer wants at the table. None of it binds the peer."""

    kind: ClassVar = "stance"
    request: int = 0  # the epoch that the author asks for
    silent: Keys = ()  # the players whom the author would set away
    kicks: Exits = ()
    takeover: bool = False
    alone_with: Keys = ()  # with whom its person agreed to go on unwitnessed
    pause: int = 0  # the number of its own pause, new each time
    waits: bool = False  # that pause ends once nobody is missing, or its take-back is answered
    honours: PauseId | None = None  # a pause that it sees standing
    overrulings: Annotated[tuple[PauseId, ...], PerSeat] = ()  # the pauses that it votes to end
    manual_roll: bool = False
    stopped: bool = False  # the author cannot play until a change, so gets no time for a choice
    forgot: bool = False  # the author's journal is stale, and no change has made up for that yet
    take_back: Statement[TakeBack] | None = None  # what the author asks of the others
    agreed: MotionHashes = ()  # the motions to which its person has said yes
    declined: MotionHashes = ()


@dataclass(frozen=True, slots=True)
class Watching:
    """What a spectator wants: to be known by this name, and perhaps a seat."""

    kind: ClassVar = "watching"
    name: Name
    sit: Statement[Sit] | None = None
    plays: bool = False  # in a goodbye: the author leaves the gallery in order to play


@dataclass(frozen=True, slots=True)
class Pulse:
    """A sign of life, every two seconds and whenever its content changes."""

    kind: ClassVar = "pulse"
    serial: int
    addresses: Annotated[tuple[Annotated[str, Size(1, 270)], ...], Size(0, MAX_ADDRESSES)]
    door: Annotated[str, Size(32, 32)] | None  # the secret of the author's door on relays
    links: Keys  # the players whom the author hears directly
    delays: Annotated[tuple[int, ...], PerSeat]  # each link's round trip, in milliseconds
    gone: bool  # the author's person has quit
    shown: int  # the position on the author's screen
    wish: Application | Stance | Watching


@dataclass(frozen=True, slots=True)
class Chat:
    kind: ClassVar = "chat"
    serial: int
    text: Annotated[str, Size(1, MAX_CHAT)]


@dataclass(frozen=True, slots=True)
class Hurry:
    """The author's person wants the rest of the game played at once."""

    kind: ClassVar = "hurry"


Claim = (
    Act
    | Seal
    | Handover
    | Proposal
    | Endorsement
    | Resignation
    | Leave
    | Proof
    | Roster
    | CharterSignature
    | Pulse
    | Chat
    | Hurry
)
