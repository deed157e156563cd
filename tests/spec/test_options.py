"""Both verifiers agree on games under each option, under the presets, and under combinations."""

import random

import msgpack
import pytest

from p2pludo.rules import Rules
from tests.processes import run
from tests.spec.board import LATER_OPTIONS, OFFICIAL
from tests.spec.charter import SPELLINGS, read_charter
from tests.spec.encoding import InvalidLogError
from tests.spec.handmade import ANN, BOB, Writer, signed_charter
from tests.spec.option_games import any_options, any_seat_count, calm_game, rough_game_under
from tests.tables import Signers

WHOLE_GAME = 10_000  # steps

CASUAL = {
    "start_out": False,
    "must_enter": False,
    "clear_start": False,
    "play_on": False,
    "dice": "balanced",
}
LUDO = CASUAL | {"dice": "uniform", "board": "ludo", "stacks": "barrier", "three_sixes": True}
PRESETS = {
    "quick": {"pieces": 2, "three_tries": True, "play_on": False},
    "ludo": LUDO,
    "mobile": LUDO | {"stacks": "safe", "stars": True, "capture_bonus": True, "goal_bonus": True},
}
SINGLE_OPTIONS = [
    (name, value)
    for name, official in LATER_OPTIONS.items()
    for value in SPELLINGS[name].values()
    if value != official
]
SELDOM_FELT = ("three_sixes", "goal_bonus")  # A game's opening is mostly the same without them.


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(100 + n, marks=pytest.mark.slow) for n in range(slow))]


@pytest.mark.parametrize(
    ("name", "value", "steps"),
    [(name, value, 150) for name, value in SINGLE_OPTIONS if name not in SELDOM_FELT]
    + [pytest.param(*option, WHOLE_GAME, marks=pytest.mark.slow) for option in SINGLE_OPTIONS],
)
def test_agrees_under_each_option(name, value, steps, assert_same_result):
    assert_same_result(calm_game(random.Random(f"{name}={value}"), {name: value}, 4, steps))


@pytest.mark.parametrize("seed", seeds(quick=1, slow=8))
def test_agrees_on_whole_games_under_any_options(seed, assert_same_result):
    rng = random.Random(seed)
    options = any_options(rng)
    lockstep = calm_game(rng, options, any_seat_count(rng, options), WHOLE_GAME)
    assert lockstep.log.finished
    assert_same_result(lockstep)


@pytest.mark.parametrize("seed", seeds(quick=3, slow=16))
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


@pytest.mark.parametrize("preset", PRESETS)
def test_a_charter_holds_the_documented_options_of_a_preset(preset):
    charter = Signers(2, Rules.preset(preset)).charter
    rules = read_charter(msgpack.packb(["charter", charter.body, charter.signatures])).rules
    assert rules._asdict() == OFFICIAL | PRESETS[preset]


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["quick --rule teams=on --bots 3", "mobile --bots 1"])
def test_agrees_on_a_fresh_game_of_a_preset(rules, tmp_path, assert_agrees):
    path = tmp_path / "fresh.ludo"
    command = f"play --autoplay easy --pace 0 --ui json --rules {rules}"
    assert run(*command.split(), "--log", str(path)).returncode == 0
    assert_agrees(path)
