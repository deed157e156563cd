"""Both verifiers agree on games of version 3 that the program plays, calm and rough."""

import random

import msgpack
import pytest

from p2pludo.protocol.commands import Sit, Undo
from p2pludo.protocol.events import Choice, SeatOffered, Undone
from p2pludo.rules import Rules
from tests.processes import run
from tests.simulation.scenes import table
from tests.spec.any_rules import any_options, any_seat_count, seeds
from tests.spec.board import OFFICIAL
from tests.spec.charter import SPELLINGS
from tests.spec.lockstep import BOT, Lockstep
from tests.spec.log import Log
from tests.spec.rough_games import any_step, rough_game
from tests.tables import Signers, write_log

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
    "casual": CASUAL,
    "quick": {"pieces": 2, "three_tries": True, "play_on": False},
    "ludo": LUDO,
    "mobile": LUDO | {"stacks": "safe", "stars": True, "capture_bonus": True, "goal_bonus": True},
}
SINGLE_OPTIONS = [
    (name, value)
    for name, official in OFFICIAL.items()
    for value in SPELLINGS[name].values()
    if value != official
]


def played(rng, options, holders, roughness=0, steps=WHOLE_GAME):
    lockstep = Lockstep(options, holders, rng.randrange(256), timer=rng.choice([0, 15, 15]))
    return lockstep.play(lambda signers: any_step(signers, rng, roughness), steps)


def any_holders(rng, seats):
    """Mostly a player for each seat, but often also a bot, or a player with two seats."""
    holders = list(range(seats))
    if seats > 3:
        holders[-1] = rng.choice([seats - 1, BOT, rng.randrange(seats - 1)])
    return holders


@pytest.mark.parametrize(
    ("players", "bots"),
    [(1, 3), (2, 0), (3, 1), (4, 0), (5, 1), (6, 0)]
    + [pytest.param(*t, marks=pytest.mark.slow) for t in [(1, 0), (2, 1), (3, 0), (4, 2), (5, 0)]],
)
def test_agrees_on_a_whole_game_at_each_size_of_table(players, bots, assert_same_result):
    holders = [*range(players), *[BOT] * bots] if players + bots > 1 else [0, 0]
    lockstep = played(random.Random(players), PRESETS["quick"], holders)
    assert lockstep.log.finished
    assert_same_result(lockstep)


@pytest.mark.parametrize(
    "steps", [30, pytest.param(WHOLE_GAME, marks=pytest.mark.slow)], ids=["opening", "whole"]
)
@pytest.mark.parametrize(("name", "value"), SINGLE_OPTIONS)
def test_agrees_under_each_option(name, value, steps, assert_same_result):
    # One key holds all the seats of people, which saves most of the signatures.
    holders = [0, BOT] if name == "two_colours" else [0, 0, 0, BOT]
    assert_same_result(played(random.Random(f"{name}={value}"), {name: value}, holders, 0, steps))


@pytest.mark.parametrize("seed", seeds(quick=1, slow=8))
def test_agrees_on_whole_games_under_any_options(seed, assert_same_result):
    rng = random.Random(seed)
    options = any_options(rng)
    lockstep = played(rng, options, [0] * any_seat_count(rng, options))
    assert lockstep.log.finished
    assert_same_result(lockstep)


@pytest.mark.parametrize("seed", seeds(quick=2, slow=12))
def test_agrees_on_rough_games_under_any_options(seed, assert_same_result):
    rng = random.Random(f"rough {seed}")
    options = any_options(rng)
    holders = any_holders(rng, any_seat_count(rng, options))
    assert_same_result(played(rng, options, holders, roughness=0.3, steps=100))


@pytest.mark.parametrize("seed", seeds(quick=1, slow=8))
def test_agrees_on_rough_games(seed, tmp_path, assert_agrees):
    assert_agrees(write_log(tmp_path / "rough.ludo", rough_game(seed).ledger))


def test_agrees_on_motions_that_peers_carry_out(tmp_path, assert_agrees):
    a, b = world = table(2, bots=["normal"])
    z = world.add("Z")
    for peer in world:
        peer.answers = lambda: True
    world.until(lambda: z.saw(SeatOffered))
    z.do(Sit())
    world.until(lambda: z.saw(Choice), 300)
    z.thinks = lambda: None
    world.run(1)
    z.do(Undo())
    world.until(lambda: a.saw(Undone))
    assert_agrees(write_log(tmp_path / "motions.ludo", b.table.ledger))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_charter_holds_the_documented_options_of_a_preset(preset):
    charter = Signers(2, Rules.preset(preset)).charter
    rules = Log(msgpack.packb(["charter", charter.body, charter.signatures])).charter.rules
    assert rules._asdict() == OFFICIAL | PRESETS[preset]


@pytest.mark.parametrize(
    "options",
    [
        "--bots 1 --rule capture=must --rule capture_bonus=on --rule goal_jump=off",
        pytest.param(
            "--players Ann,Bob --bots 0 --rules casual --rule two_colours=on",
            marks=pytest.mark.slow,
        ),
        pytest.param("--rules quick --rule teams=on --bots 3", marks=pytest.mark.slow),
        pytest.param("--rules mobile --bots 1", marks=pytest.mark.slow),
    ],
)
def test_agrees_on_a_fresh_game(options, tmp_path, assert_agrees):
    path = tmp_path / "fresh.ludo"
    command = f"play --autoplay easy --pace 0 --ui json {options}"
    assert run(*command.split(), "--log", str(path)).returncode == 0
    assert_agrees(path)
