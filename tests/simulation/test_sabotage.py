"""The simulator can fail: each way of breaking the protocol is caught, as the promise it breaks."""

import pytest

from p2pludo.protocol.log import absences
from p2pludo.protocol.log.seating import Seating
from p2pludo.protocol.table.change.local_votes import LocalVotes
from p2pludo.protocol.table.change.view_change import ViewChange
from p2pludo.protocol.table.liveness.standstill import Standstill
from p2pludo.protocol.table.play import signer
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.table.play.turns import Turns
from p2pludo.protocol.wire import crypto
from tests.simulation import calm
from tests.simulation.promises import Broken
from tests.simulation.storms import weather


def send_before_sync(patch):
    patch(signer, "Sync", object)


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
    secret = Signer.secret
    patch(Signer, "secret", lambda self, epoch, roll: secret(self, 0, roll))


def an_unchecked_signature(patch):
    patch(crypto, "verify", lambda *arguments: True)


def a_yes_that_nobody_gave(patch):
    patch(LocalVotes, "review", lambda self, group: setattr(self, "alone_with", group))


def no_table_change(patch):
    patch(calm, "LONGEST", 100)  # time enough for this seed, and less to sit through
    patch(ViewChange, "act", lambda self: False)


def no_way_out_of_a_standstill(patch):
    patch(Standstill, "culprits", lambda self: set())


def no_held_roll(patch):
    patch(absences, "leave_short", lambda state, seat, roll, events: (state, "reduced"))


@pytest.mark.parametrize(
    ("sabotage", "seed", "promise", "how"),
    [
        (send_before_sync, 0, "Nothing is lost", "before it was on its disk"),
        (no_majority, 2, "One history", "another history"),
        (the_roller_not_last, 0, "Fair dice", "rolled, but not last"),
        (a_revealed_value_reused, 1, "Fair dice", "value serves twice"),
        (an_unchecked_signature, 442, "The host is a player", "never made"),
        (a_yes_that_nobody_gave, 2, "One history", "unwitnessed unasked"),
        (no_table_change, 2, "No peer is needed", "does not finish"),
        (no_held_roll, 66, "No lone gain", "without a member"),
        (no_way_out_of_a_standstill, 183, "No trap", "six minutes"),
    ],
)
def test_sabotage_is_caught(sabotage, seed, promise, how, monkeypatch):
    """Each of these seeds holds without the sabotage: see `test_storms`, and the next test."""
    sabotage(monkeypatch.setattr)
    with pytest.raises(Broken, match=f'seed {seed}\nThe promise "{promise}" is broken: .*{how}'):
        weather(seed)


def test_the_seed_that_no_other_test_reaches_holds():
    weather(442)
