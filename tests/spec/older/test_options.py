"""Both verifiers agree on rough games of version 2 under combinations of options."""

import random

import pytest

from tests.spec.any_rules import any_options, any_seat_count, seeds
from tests.spec.encoding import InvalidLogError
from tests.spec.older.handmade import ANN, BOB, Writer, signed_charter
from tests.spec.older.option_games import rough_game_under


@pytest.mark.parametrize("seed", seeds(quick=1, slow=18))
def test_agrees_on_rough_games_under_any_options(seed, assert_same_result):
    rng = random.Random(f"rough {seed}")
    options = any_options(rng)
    assert_same_result(rough_game_under(rng, options, any_seat_count(rng, options), 200))


def test_refuses_a_move_back_that_captures_nothing(judge):
    settings = [[["backward_capture", "on"]], 0, True, True]
    writer = Writer(signed_charter(2, settings, {0: ANN, 2: BOB}))
    game = writer.table.game

    def foremost():
        return max(game.position.pieces[game.turn])

    writer.play_until(lambda: game.die and foremost() >= game.die)
    with pytest.raises(InvalidLogError, match="illegal"):
        judge(writer.file(writer.decision("move", foremost() + 1, foremost() + 1 - game.die)))
