"""What makes thousands of simulated games affordable. Neither changes what the protocol does."""

from contextlib import contextmanager
from functools import lru_cache
from unittest.mock import patch

from p2pludo.protocol import crypto
from p2pludo.protocol.charter import Charter
from p2pludo.rules import Game

_opening = Charter.opening


@contextmanager
def shortcuts(endgame=True):
    """Check each signature once for all peers and, if `endgame`, begin near the goal."""
    with (
        patch.object(crypto, "verify", lru_cache(maxsize=4096)(crypto.verify)),
        patch.object(Charter, "opening", _endgame if endgame else _opening),
    ):
        yield


def _endgame(charter):
    game = _opening(charter)
    lap = game.board.lap
    near = (lap - 7, lap - 3, lap + 2, lap + 3)
    return Game.at(game.rules, [own and near for own in game.pieces], game.turn)
