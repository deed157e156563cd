"""Commit, then reveal: how values that nobody could foresee become a die."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.rules import Bag


class Commitment(NamedTuple):
    """A commitment to a secret value, which its author derives again from `epoch` and `roll`."""

    digest: Hash
    epoch: int
    roll: int  # 0 in a charter or a handover


class OpenRoll(NamedTuple):
    """The roll that is due. A change can take contributors away from it, but never add one."""

    commitments: Mapping[Key, Commitment]
    recorded: Mapping[Key, Hash]  # values that were revealed before a change
    ignored: frozenset[Key] = frozenset()  # who signs a share whose value does not go into the die
    held_die: int = 0  # a die kept from an earlier roll, or 0. With one, all shares are ignored

    @property
    def counted(self) -> set[Key]:
        """Whose values decide the die."""
        return self.commitments.keys() - self.ignored

    @property
    def unrevealed(self) -> set[Key]:
        """Whose values decide the die, and are not yet recorded."""
        return self.counted - self.recorded.keys()


def commit(author: Key, value: Hash) -> Hash:
    """The commitment to a value. It names its author, so a copy is of no use to anyone else."""
    return crypto.digest("commitment", author, value)


def mix(game: Hash, roll: int, values: Iterable[Hash]) -> Hash:
    """The hash that decides a die. Nothing goes in that a player could still choose."""
    return crypto.digest("die", game, crypto.number(roll), *values)


def limit(faces: int) -> int:
    """The lowest byte that `draw` rejects, since using it would favour the first faces."""
    return 256 - 256 % faces


def draw(block: Hash, faces: int) -> int:
    """An index below `faces`, each equally likely."""
    while True:
        for byte in block:
            if byte < limit(faces):
                return byte % faces
        block = crypto.digest("die", block)


def roll(game: Hash, number: int, values: Iterable[Hash], bag: Bag) -> tuple[int, Bag]:
    """The die that these values give, in the charter's order, and the bag after it."""
    return bag.draw(draw(mix(game, number, values), len(bag.faces)))
