"""What makes thousands of simulated games affordable. Neither changes what the protocol does."""

from contextlib import contextmanager
from functools import lru_cache
from unittest.mock import patch

from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import Charter
from tests.simulation.starts import near_the_goal

_opening = Charter.opening


@contextmanager
def shortcuts(start=near_the_goal):
    """Check each signature once for all peers, and begin each game at `start(opening)`."""
    with (
        patch.object(crypto, "verify", lru_cache(maxsize=4096)(crypto.verify)),
        patch.object(Charter, "opening", lambda charter: start(_opening(charter))),
    ):
        yield
