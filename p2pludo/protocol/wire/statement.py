"""The envelope of everything that a player says: a claim, where it was made, and a signature."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any, Generic, TypeVar, cast

from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.codec import Reader, Size, encode, fields_reader, unpack
from p2pludo.protocol.wire.crypto import Hash, Identity, Key, Signature

C = TypeVar("C", covariant=True)
D = TypeVar("D")

MAX_BODY = 1 << 15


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
        """Whether the author signed it. The signature is checked only the first time."""
        if self._authentic is None:
            self._authentic = crypto.verify(self.author, self.signature, "statement", self.body)
        return self._authentic

    def narrowed(self, kind: type[D]) -> "Statement[D] | None":
        """This statement, if its claim is of that kind."""
        return cast("Statement[D]", self) if isinstance(self.claim, kind) else None

    def __repr__(self) -> str:
        return f"<{type(self.claim).__name__} by {self.author[:2].hex()} in epoch {self.epoch}>"

    def to_wire(self) -> tuple[bytes, bytes]:
        return self.body, self.signature

    @staticmethod
    def wire_reader(claims: Any) -> Reader:
        read_signed = fields_reader(Annotated[bytes, Size(1, MAX_BODY)], Signature)
        read_body = fields_reader(Hash, int, Hash, Key, claims)

        def read(raw: object) -> Statement[Any]:
            body, signature = read_signed(raw)
            game, epoch, head, author, claim = read_body(unpack(body))
            return Statement(
                _shared(game), epoch, _shared(head), _shared(author), claim, body, signature
            )

        return read


@lru_cache(maxsize=64)
def _shared(value: bytes) -> bytes:
    """Intern a hash or key that many statements name. That spares a long game megabytes."""
    return value
