"""The envelope of everything that a player says: a claim, where it was made, and a signature."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, TypeVar

from p2pludo.protocol import crypto
from p2pludo.protocol.codec import Reader, Size, decode, encode, frozen, reader
from p2pludo.protocol.crypto import Hash, Identity, Key, Signature

C = TypeVar("C", covariant=True)
D = TypeVar("D")


@frozen
class _Signed:
    body: Annotated[bytes, Size(1, 32768)]
    signature: Signature


@dataclass(slots=True, unsafe_hash=True, repr=False)
class Statement(Generic[C]):
    """A signed claim. Two statements are equal if their bodies are."""

    game: Hash = field(compare=False)
    epoch: int = field(compare=False)
    head: Hash = field(compare=False)
    author: Key = field(compare=False)
    claim: C = field(compare=False)
    body: bytes
    signature: Signature = field(compare=False)
    _authentic: bool | None = field(default=None, compare=False)
    digest: Hash = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.digest = crypto.digest("statement", self.body)

    @staticmethod
    def sign(identity: Identity, game: Hash, epoch: int, head: Hash, claim: D) -> "Statement[D]":
        body = encode((game, epoch, head, identity.key, claim))
        signature = identity.sign("statement", body)
        return Statement(game, epoch, head, identity.key, claim, body, signature, True)

    @property
    def authentic(self) -> bool:
        """Whether the author signed it. The signature is checked once, however often this is."""
        if self._authentic is None:
            self._authentic = crypto.verify(self.author, self.signature, "statement", self.body)
        return self._authentic

    def unfold(self) -> Iterator["Statement[Any]"]:
        """This statement, and all that it quotes."""
        yield self
        for quoted in getattr(self.claim, "quoted", ()):
            yield from quoted.unfold()

    def __repr__(self) -> str:
        return f"<{type(self.claim).__name__} by {self.author[:2].hex()} in epoch {self.epoch}>"

    def to_wire(self) -> tuple[bytes, bytes]:
        return self.body, self.signature

    @staticmethod
    def wire_reader(claims: Any) -> Reader:
        @frozen
        class Body:
            game: Hash
            epoch: int
            head: Hash
            author: Key
            claim: claims

        read_signed = reader(_Signed)

        def read(raw: object) -> Statement[Any]:
            signed = read_signed(raw)
            body = decode(Body, signed.body)
            where = body.game, body.epoch, body.head
            return Statement(*where, body.author, body.claim, signed.body, signed.signature)

        return read
