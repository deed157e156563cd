"""The Draws section of protocol.md: commitments, boxes and deals, and the seed that they give."""

from dataclasses import dataclass, replace
from itertools import combinations

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from tests.spec.encoding import digest, is_sound, u64


def box_key_of(box_secret):
    return X25519PrivateKey.from_private_bytes(box_secret).public_key().public_bytes_raw()


def x25519(box_secret, box_key):
    public = X25519PublicKey.from_public_bytes(box_key)
    return X25519PrivateKey.from_private_bytes(box_secret).exchange(public)


def xor(one, other):
    return bytes(a ^ b for a, b in zip(one, other, strict=True))


@dataclass(frozen=True)
class Draw:
    """It never changes, because a proof may ask what it was at an earlier head."""

    game: bytes
    number: int
    commitments: dict  # by member, in the charter's order
    dealers: list
    owing: list  # the dealers whose deals it does not yet have

    @property
    def is_dealt(self):
        return not self.owing

    def box_key(self, key):
        return self.commitments[key][1]

    def is_value_of(self, key, value):
        return digest("commitment", key, value) == self.commitments[key][0]

    def is_box_secret_of(self, key, box_secret):
        return box_key_of(box_secret) == self.box_key(key)

    def groups(self, dealer):
        others = [key for key in self.commitments if key != dealer]
        return list(combinations(others, len(self.commitments) // 2 + 1))

    def mask(self, dealer, group, shared_secrets):
        """What a box differs by from the value in it."""
        box_keys = map(self.box_key, group)
        return digest(
            "box", self.game, u64(self.number), dealer, *group, *box_keys, *shared_secrets
        )

    def unbox(self, deal, group, box_secrets):
        box = deal.fields[0][self.groups(deal.author).index(group)]
        shared = [x25519(secret, self.box_key(deal.author)) for secret in box_secrets]
        return xor(box, self.mask(deal.author, group, shared))

    def allows(self, deal):
        boxes, (_, next_box_key) = deal.fields
        return (
            deal.author in self.owing
            and len(boxes) == len(self.groups(deal.author))
            and is_sound(next_box_key)
        )

    def with_deal_of(self, dealer):
        return replace(self, owing=[key for key in self.owing if key != dealer])

    def seed(self, values):
        return digest("seed", self.game, u64(self.number), *values)
