"""The simulator can fail: each way of breaking the protocol is caught, as the promise it breaks."""

import pytest

from p2pludo.protocol import crypto, pen
from p2pludo.protocol.pen import Pen
from p2pludo.protocol.seating import Seating
from p2pludo.protocol.turns import Turns
from tests.simulation.promises import Broken
from tests.simulation.storms import weather


def send_before_sync(patch):
    patch(pen, "Sync", object)


def no_majority(patch):
    patch(Seating, "is_majority", lambda self, keys: bool(self.among(keys)))


def the_roller_not_last(patch):
    share = Turns._share

    def eager(self, state):
        with pytest.MonkeyPatch.context() as inner:
            inner.setattr(type(state), "owing", ())
            return share(self, state)

    patch(Turns, "_share", eager)


def a_revealed_value_reused(patch):
    secret = Pen.secret
    patch(Pen, "secret", lambda self, epoch, roll: secret(self, 0, roll))


def an_unchecked_signature(patch):
    patch(crypto, "verify", lambda *arguments: True)


@pytest.mark.parametrize(
    ("sabotage", "seed", "caught_as"),
    [
        (send_before_sync, 0, "P7 is broken: .* before it was on its disk"),
        (no_majority, 2, "P3 is broken: .* another history"),
        (the_roller_not_last, 0, "P1 is broken: .* rolled, but not last"),
        (a_revealed_value_reused, 1, "P1 is broken: .* value serves twice"),
        (an_unchecked_signature, 36, "P5 is broken: .* never made"),
    ],
)
def test_sabotage_is_caught(sabotage, seed, caught_as, monkeypatch):
    """Each of these seeds holds without the sabotage: see `test_storms`."""
    sabotage(monkeypatch.setattr)
    with pytest.raises(Broken, match=f"(?s) sends .*seed {seed}\n{caught_as}"):
        weather(seed)
