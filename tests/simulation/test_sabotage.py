"""The simulator can fail: each way of breaking the protocol is caught, as the promise it breaks."""

from functools import partial

import pytest

from p2pludo.protocol.log import change_steps, motion_steps, proofs
from p2pludo.protocol.log.seating import Seating
from p2pludo.protocol.log.state import State
from p2pludo.protocol.table.change.local_votes import LocalVotes
from p2pludo.protocol.table.change.view_change import ViewChange
from p2pludo.protocol.table.liveness.standstill import Standstill
from p2pludo.protocol.table.play import signer
from p2pludo.protocol.table.play.dealing import Dealing
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.wire import crypto
from tests.simulation import calm, cheats, gangs, tricks
from tests.simulation.promises import Broken, Promises
from tests.simulation.scenes import lose_power, plotted, table
from tests.simulation.storms import weather

pytestmark = pytest.mark.slow


def send_before_sync(patch):
    patch(signer, "Sync", object)


def no_majority(patch):
    patch(Seating, "is_majority", lambda self, keys: bool(self.among(keys)))


def a_revealed_value_reused(patch):
    secrets = Signer.secrets
    patch(Signer, "secrets", lambda self, epoch, draw: secrets(self, 0, 0))


def no_confirm_round(patch):
    patch(Dealing, "_all_have_confirmed", lambda self: True)
    patch(Dealing, "_confirm", lambda self: False)


def no_conflict_rule(patch):
    patch(proofs, "goes_back_on", lambda handover, confirmation: False)


def no_need_to_remember(patch):
    patch(Seating, "remembers_enough", lambda *arguments: True)


def no_order_of_dealing(patch):
    in_order = State.next_to_deal
    patch(State, "next_to_deal", lambda self, dealt: in_order(self._replace(set_away=()), dealt))


def no_recorded_deals(patch):
    patch(change_steps, "recorded", lambda state, change: [])


def an_unchecked_signature(patch):
    patch(crypto, "verify", lambda *arguments: True)


def a_yes_that_nobody_gave(patch):
    patch(LocalVotes, "review", lambda self, group: setattr(self, "alone_with", group))


def no_table_change(patch):
    patch(calm, "LONGEST", 100)  # time enough for this seed, and less to sit through
    patch(ViewChange, "act", lambda self, is_in_touch: False)


def no_way_out_of_a_standstill(patch):
    patch(Standstill, "culprits", lambda self: set())


def no_need_for_everyones_yes(patch):
    patch(motion_steps, "check", lambda *arguments: None)


def storm(seed):
    return partial(weather, seed)


def trick(cheat, players):
    return partial(tricks.try_out, cheat, players)


def split_in_half():
    a, b, c, d = world = table(4)
    world.run(1)
    world.partition([a, b], [c, d])
    world.run(60)


CAUGHT = [
    (send_before_sync, storm(0), "Nothing is lost", "before it was on its disk"),
    (no_majority, split_in_half, "One history", "another history"),
    (a_revealed_value_reused, storm(1), "No foresight", "value serves twice"),
    (an_unchecked_signature, trick(cheats.forged_passes, 3), "The host is a player", "never made"),
    (a_yes_that_nobody_gave, storm(0), "One history", "unwitnessed unasked"),
    (no_need_for_everyones_yes, trick(cheats.forged_consent, 3), "Only by consent", "never said"),
    (no_table_change, storm(2), "No peer is needed", "does not finish"),
    (no_way_out_of_a_standstill, trick(cheats.sits_on_choices, 2), "No trap", "six minutes"),
]


@pytest.mark.parametrize(("sabotage", "scene", "promise", "how"), CAUGHT)
def test_sabotage_is_caught(sabotage, scene, promise, how, monkeypatch):
    scene()
    sabotage(monkeypatch.setattr)
    with pytest.raises(Broken, match=f'The promise "{promise}" is broken: .*{how}'):
        scene()


@pytest.mark.parametrize(
    ("sabotage", "plot", "players", "cheating", "how"),
    [
        (no_confirm_round, gangs.starve_one_and_rewind, 3, 1, "plays others"),
        (no_confirm_round, gangs.starve_one_and_rewind, 4, 2, "plays others"),
        (no_conflict_rule, gangs.shut_one_out_and_rewind, 3, 1, "plays others"),
        (no_conflict_rule, gangs.shut_one_out_and_rewind, 4, 2, "plays others"),
        (no_need_to_remember, gangs.feign_a_lost_journal, 3, 1, "plays others"),
        (no_order_of_dealing, gangs.drop_out_undealt, 3, 2, "a majority had 3 draws"),
        (no_recorded_deals, gangs.one_deals_and_drops_out, 3, 2, "a majority had 3 draws"),
    ],
)
def test_each_guard_of_the_draw_is_needed(
    sabotage, plot, players, cheating, how, monkeypatch, whole_game
):
    """`test_cheats` has the same plots against the protocol as it is."""
    sabotage(monkeypatch.setattr)
    with pytest.raises(Broken, match=f'"No second die" is broken: .*{how}'):
        plotted(plot, players, cheating)


def test_a_lost_journal_excuses_nothing_that_a_later_crash_takes(monkeypatch, whole_game):
    def power_cut():
        a, b = world = table(2)
        b.crash()
        b.lose_journal()
        b.start()
        world.until(lambda: a.state.rolls > 20, 300)
        for peer in world:
            peer.crash(cleanly=True)
            peer.start()
        world.until(lambda: a.state.rolls > 50, 300)
        for peer in world:
            lose_power(peer)
        for peer in world:
            peer.start()
        world.run(60)

    power_cut()
    send_before_sync(monkeypatch.setattr)
    monkeypatch.setattr(Promises, "before_send", lambda *arguments: None)  # it would object first
    with pytest.raises(Broken, match=r"another history|another die"):
        power_cut()
