"""Both verifiers agree on which positions a game may start from, and on how it goes on."""

import random

import pytest

from tests.spec.any_rules import any_options, seeds
from tests.spec.board import YARD
from tests.spec.crowds import crowded_game
from tests.spec.encoding import InvalidLogError
from tests.spec.handmade import (
    ANN,
    BOB,
    CY,
    DI,
    ED,
    ELSEWHERE,
    FLO,
    Writer,
    charter_fields,
    signed,
    start_at,
)
from tests.spec.ludo import FACES
from tests.spec.signing import pack_file

OUT, WAITING, HOME, NONE = (YARD, 1), (YARD, YARD), (42, 43), ()
TRIES, SIXES, BALANCED = {"three_tries": True}, {"three_sixes": True}, {"dice": "balanced"}
FIRST_WINS, LUDO, STACKS = {"play_on": False}, {"board": "ludo"}, {"stacks": "safe"}
ORIGIN = [ELSEWHERE, ELSEWHERE]


def trio(red=OUT, blue=OUT, green=OUT, yellow=NONE, **fields):
    return start_at([red, blue, green, yellow], **fields)


def with_bag(*faces):
    return trio(bags=[faces, FACES, FACES, FACES])


GOOD = {
    **{f"try {n}": (TRIES, trio(WAITING, attempt=n)) for n in range(4)},
    "two sixes": (SIXES, trio(sixes=2)),
    "a second six is showing": (SIXES, trio(sixes=1, die=6)),
    "a roll-off": (TRIES | SIXES, trio(WAITING, attempt=3, sixes=2, roll_off=True)),
    "a roll-off without one who is home": ({}, trio(HOME, turn=1, ranking=[0], roll_off=True)),
    "a retired side": ({}, trio(NONE, turn=2, retired=[0])),
    "over with two home": ({}, trio(HOME, HOME, ranking=[1, 0, 2])),
    "over with two retired": ({}, trio(NONE, NONE, ranking=[2, 1, 0], retired=[0, 1])),
    "over with one home and one retired": ({}, trio(NONE, HOME, ranking=[1, 2, 0], retired=[0])),
    "over with one home": (FIRST_WINS, trio(HOME, turn=3, ranking=[0], roll_off=True)),
    "a stack": (STACKS, trio((3, 3))),
    "a stack in the lane": (LUDO | STACKS, trio((52, 52))),
    "rivals in a shelter": ({"stars": True}, trio((YARD, 10), (0, 0))),
    "the last face of a bag": (BALANCED, with_bag(6)),
    "a continuation": ({}, trio(purpose="continuation", origin=ORIGIN)),
    "practice from a game": ({}, trio(origin=ORIGIN)),
}
BAD = {
    "three colours": ({}, start_at([OUT] * 3), "pieces for each colour"),
    "pieces without a seat": ({}, trio(yellow=OUT), "number of pieces"),
    "a seat without pieces": ({}, trio(green=NONE), "number of pieces"),
    "a third piece": ({}, trio((YARD, 1, 2)), "number of pieces"),
    "retired, with pieces": ({}, trio(turn=1, retired=[0]), "number of pieces"),
    "retired twice": ({}, trio(NONE, turn=1, retired=[0, 0]), "bad retired"),
    "retired without a seat": ({}, trio(retired=[3]), "bad retired"),
    "falling pieces": ({}, trio((5, 1)), "do not rise"),
    "past the goal": ({}, trio((YARD, 44)), "off the board"),
    "a stack": ({}, trio((3, 3)), "shared field"),
    "a stack in the goal": (STACKS, trio((41, 41)), "shared field"),
    "a stack in the lane": (LUDO, trio((52, 52)), "shared field"),
    "rivals on one field": (STACKS, trio((YARD, 11)), "shared field"),
    "the turn of no seat": ({}, trio(turn=3), "cannot move"),
    "the turn of one who is home": ({}, trio(HOME, ranking=[0]), "cannot move"),
    "the turn of no colour": (FIRST_WINS, trio(HOME, turn=4, ranking=[0]), "not on the board"),
    "a fourth try": (TRIES, trio(WAITING, attempt=4), "try that is not due"),
    "a try without the option": ({}, trio(WAITING, attempt=1), "try that is not due"),
    "a try with a piece out": (TRIES, trio(attempt=1), "try that is not due"),
    "a try after the end": (
        TRIES | FIRST_WINS,
        trio(WAITING, HOME, attempt=1, ranking=[1]),
        "not due",
    ),
    "three sixes": (SIXES, trio(sixes=3), "too many sixes"),
    "sixes without the option": ({}, trio(sixes=1), "too many sixes"),
    "sixes after the end": (SIXES | FIRST_WINS, trio(HOME, ranking=[0], sixes=1), "many sixes"),
    "home without a place": ({}, trio(HOME, turn=1), "without a place"),
    "a place while racing": ({}, trio(ranking=[1]), "not the ranking"),
    "an early last place": ({}, trio(NONE, turn=1, ranking=[0], retired=[0]), "not the ranking"),
    "the last place left out": ({}, trio(HOME, HOME, turn=2, ranking=[1, 0]), "not the ranking"),
    "two winners": (FIRST_WINS, trio(HOME, HOME, ranking=[1, 0]), "after the end"),
    "a racer before one who is home": ({}, trio(HOME, HOME, ranking=[1, 2, 0]), "not the ranking"),
    "the first to go is not last": (
        {},
        trio(NONE, NONE, ranking=[2, 0, 1], retired=[0, 1]),
        "not the ranking",
    ),
    "all gone": ({}, trio(NONE, NONE, NONE, ranking=[2, 1, 0], retired=[0, 1, 2]), "no side on"),
    "all home": ({}, trio(HOME, HOME, HOME, ranking=[0, 1, 2]), "no side on"),
    "all home or gone": ({}, trio(HOME, HOME, NONE, ranking=[0, 1, 2], retired=[2]), "no side on"),
    "a seven": ({}, trio(die=7), "cannot be showing"),
    "a die and a try": (TRIES, trio(WAITING, die=6, attempt=1), "cannot be showing"),
    "a die after the end": (FIRST_WINS, trio(HOME, turn=1, die=2, ranking=[0]), "be showing"),
    "a die without a move": ({}, trio(WAITING, die=2), "allows no move"),
    "a third six": (SIXES, trio(sixes=2, die=6), "allows no move"),
    "a die and a roll-off": ({}, trio(die=2, roll_off=True), "before the roll-off"),
    "three bags": ({}, trio(bags=[FACES] * 3), "bag for each colour"),
    "a part of a uniform bag": ({}, with_bag(6), "bad bag"),
    "an empty bag": (BALANCED, with_bag(), "bad bag"),
    "a falling bag": (BALANCED, with_bag(2, 1), "bad bag"),
    "three of a face": (BALANCED, with_bag(1, 1, 1), "bad bag"),
    "a seven in the bag": (BALANCED, with_bag(7), "bad bag"),
    "an unknown purpose": ({}, trio(purpose="rematch", origin=ORIGIN), "malformed"),
    "a continuation of nothing": ({}, trio(purpose="continuation"), "of no game"),
    "unwitnessed, of nothing": ({}, trio(purpose="unwitnessed"), "of no game"),
}


def charter_from(start, options):
    fields = charter_fields([ANN, BOB, CY], {"pieces": 2, **options}, start=start)
    return pack_file([signed(fields)], version=3)


@pytest.mark.parametrize(("options", "start"), GOOD.values(), ids=GOOD)
def test_plays_on_from_a_start(options, start, judge_ahead):
    writer = Writer([ANN, BOB, CY], {"pieces": 2, **options}, start=start)
    assert not judge_ahead(writer).unwitnessed


@pytest.mark.parametrize(("options", "start", "complaint"), BAD.values(), ids=BAD)
def test_refuses_a_start(options, start, complaint, judge):
    with pytest.raises(InvalidLogError, match=complaint):
        judge(charter_from(start, options))


def test_a_start_can_make_the_result_unwitnessed(judge):
    assert judge(charter_from(trio(purpose="unwitnessed", origin=ORIGIN), {})).unwitnessed


def test_a_die_that_is_showing_is_roll_1_at_position_0(judge):
    result = judge(charter_from(trio(die=2), {}))
    assert (result.rolls, result.positions) == (1, 0)


def test_a_seat_whose_lower_colour_is_home_begins_with_the_other(judge_ahead):
    start = start_at([HOME, HOME, OUT, OUT], turn=2, roll_off=True)
    options = {"pieces": 2, "two_colours": True}
    for bots in range(1000, 1004):  # Each seat wins the roll-off in some of these games.
        judge_ahead(Writer([ANN, BOB], options, start=start, bots=bots))


def test_a_retired_side_is_known_by_its_lower_colour(judge_ahead):
    start = start_at([NONE, OUT, OUT] * 2, turn=1, retired=[0])
    judge_ahead(Writer([ANN, BOB, CY, DI, ED, FLO], {"pieces": 2, "teams": True}, start=start))


@pytest.mark.parametrize("seed", seeds(quick=8, slow=40))
def test_plays_on_from_a_crowded_position(seed, judge_ahead):
    rng = random.Random(seed)
    options = any_options(rng)
    game = crowded_game(rng, options)
    pieces = [sorted(game.position.pieces.get(c, ())) for c in range(game.board.colours)]
    die = rng.choice([0, *(face for face in FACES if game.position.moves(game.turn, face))])
    is_balanced = options["dice"] == "balanced"
    bags = [
        sorted(rng.sample(FACES * 2, rng.randint(1, 12))) if is_balanced else FACES for _ in pieces
    ]
    seats = [rng.choice([ANN, BOB, f"Bot {seat}"]) if seat else ANN for seat in game.racing]
    start = start_at(pieces, game.turn, die, bags=bags)
    judge_ahead(Writer(seats, options, start=start, auto_move=rng.random() < 0.7))
