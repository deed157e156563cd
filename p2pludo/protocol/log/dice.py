"""How values that nobody could foresee become dice. `draws` says how they come to be known."""

from collections.abc import Iterable

from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.crypto import Hash


def seed(game: Hash, draw: int, values: Iterable[Hash]) -> Hash:
    """The hash that decides a run's dice. Nothing goes in that a player could still choose."""
    return crypto.digest("seed", game, crypto.number(draw), *values)


def block(seed: Hash, roll: int) -> Hash:
    """The hash that decides one die."""
    return crypto.digest("die", seed, crypto.number(roll))


def limit(faces: int) -> int:
    """The lowest byte that `index` rejects, since using it would favour the first faces."""
    return 256 - 256 % faces


def index(block: Hash, faces: int) -> int:
    """An index below `faces`, each equally likely."""
    while True:
        for byte in block:
            if byte < limit(faces):
                return byte % faces
        block = crypto.digest("die", block)
