"""What a game that follows an upgrade keeps of the games before it."""

from dataclasses import replace

import pytest

from p2pludo.protocol import best_log
from p2pludo.protocol.wire.claims import Pulse, Stance
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.messages import Said
from p2pludo.store.games import saved_game
from p2pludo.store.games.game_list import GameList
from p2pludo.store.games.older_game import OlderGame
from tests.tables import Signers, take_back, write_log


def test_a_game_is_found_again_after_two_upgrades():
    signers = Signers(2)
    first = saved_game.first_bookmark(signers.charter, signers.keys[0], "Ann")
    second = replace(first, game="b", continues=first.game)
    third = replace(first, game="c", continues="b")
    assert GameList([third], [], [first, second]).continuing(first.game) == [third]


def test_a_continuation_remembers_take_backs_and_who_was_replaced(tmp_path):
    signers = Signers(2, bot="normal").play(lambda state: state.last_choice and not state.dealt)
    take_back(signers)
    before = saved_game.first_bookmark(signers.charter, signers.keys[0], "Ann")
    before.log, before.replaced = str(write_log(tmp_path / "log", signers.ledger)), ["Botho"]
    before.save()
    later = Signers(2, bot="normal", seed=1).play()
    after = saved_game.first_bookmark(later.charter, later.keys[0], "Ann")
    OlderGame(signers.charter, before, None).pass_on(after, later.state.charter)
    saved_game.note_result(after, later.ledger)
    assert after.replaced == ["Botho"] and len(after.took_back) == 1


@pytest.mark.parametrize(("waits", "is_paused"), [(False, True), (True, False)])
def test_a_pause_is_kept_and_a_wait_is_not(waits, is_paused):
    signers = Signers(2)
    pulse = Pulse(1, (), None, (), (), False, 0, Stance(pause=1, waits=waits))
    said = encode(Said(signers.sign(signers.keys[0], pulse)))
    assert best_log.is_paused_by(signers.keys[0], [said]) == is_paused
