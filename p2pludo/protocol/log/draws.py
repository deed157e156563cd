"""A draw: how the players' secret values come out so that nobody can keep theirs back.

If players simply revealed their values, the last one would know the dice first, and could take them
away by going silent. So each first *deals* its value, in one box for every majority of the other
members. A box opens only with the box secrets of its whole group. Nobody reveals a value or a box
secret until all have dealt and confirmed that. From then on any majority can finish the draw, and
until then no minority knows anything.

This is the recovery step of secure aggregation (Bonawitz et al., 2017), with replicated shares.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import Commitment
from p2pludo.protocol.wire.claims import Deal, Opener, Reveal
from p2pludo.protocol.wire.crypto import BoxKey, BoxSecret, Hash, Identity, Key
from p2pludo.protocol.wire.statement import Statement

Group = tuple[Key, ...]


class DatedCommitment(NamedTuple):
    """A commitment, with the `epoch` and `draw` from which its author derives its secrets again."""

    digest: Hash
    box_key: BoxKey
    epoch: int
    draw: int  # 0 in a charter or a handover

    @staticmethod
    def of(commitment: Commitment, epoch: int, draw: int) -> "DatedCommitment":
        return DatedCommitment(commitment.digest, commitment.box_key, epoch, draw)


class Draw(NamedTuple):
    game: Hash
    number: int
    commitments: Mapping[Key, DatedCommitment]  # of all members, in the charter's order
    dealers: tuple[Key, ...]
    owing: tuple[Key, ...]  # the dealers whose deals the log does not have yet

    @property
    def is_dealt(self) -> bool:
        return not self.owing

    @property
    def majority(self) -> int:
        """How many members it takes to open a box."""
        return len(self.commitments) // 2 + 1

    def groups(self, dealer: Key) -> list[Group]:
        """Each smallest majority that the dealer is not part of."""
        others = [member for member in self.commitments if member != dealer]
        return list(combinations(others, self.majority))

    def is_value_of(self, member: Key, value: Hash) -> bool:
        return _digest(member, value) == self.commitments[member].digest

    def is_box_secret_of(self, member: Key, secret: BoxSecret) -> bool:
        return crypto.box_key(secret) == self.commitments[member].box_key

    def boxes(self, dealer: Key, secrets: Reveal) -> tuple[Hash, ...]:
        """The dealer's value, locked once for each of its groups."""

        def shared_with(member: Key) -> bytes:
            return crypto.shared_secret(secrets.box_secret, self.commitments[member].box_key)

        return tuple(
            self._masked(secrets.value, dealer, group, map(shared_with, group))
            for group in self.groups(dealer)
        )

    def unbox(self, deal: Statement[Deal], openers: Sequence[Opener]) -> Hash:
        """The value in this group's box. If the dealer cheated, it is not the one committed to."""
        dealer, group = deal.author, tuple(opener.member for opener in openers)
        box = deal.claim.boxes[self.groups(dealer).index(group)]
        box_key = self.commitments[dealer].box_key
        shared = (crypto.shared_secret(opener.box_secret, box_key) for opener in openers)
        return self._masked(box, dealer, group, shared)

    def _masked(self, data: Hash, dealer: Key, group: Group, shared: Iterable[bytes]) -> Hash:
        box_keys = (self.commitments[member].box_key for member in group)
        place = self.game, crypto.number(self.number), dealer
        mask = crypto.digest("box", *place, *group, *box_keys, *shared)
        return (int.from_bytes(data) ^ int.from_bytes(mask)).to_bytes(len(mask))


def secrets_of(identity: Identity, nonce: Hash, epoch: int, draw: int) -> Reveal:
    """The value and the box secret that a player commits to at this point of a game."""
    return Reveal(
        identity.secret("value", nonce, epoch, draw),
        identity.secret("box secret", nonce, epoch, draw),
    )


def commit(author: Key, secrets: Reveal) -> Commitment:
    return Commitment(_digest(author, secrets.value), crypto.box_key(secrets.box_secret))


def _digest(author: Key, value: Hash) -> Hash:
    """The hash of a value. It includes the author, so nobody can copy another's commitment."""
    return crypto.digest("commitment", author, value)
