import hashlib
import random
from functools import partial

import pytest

from p2pludo.bots import LEVELS, VERSION, are_unchanged_since, choose, read_level
from p2pludo.bots.further_weights import FURTHER_WEIGHTS
from p2pludo.bots.weights import WEIGHTS
from p2pludo.problem import Problem
from p2pludo.rules import Game, Rules, notation
from p2pludo.rules.course import play_out
from p2pludo.rules.sides import table_sizes
from p2pludo.scripting.matches import Match
from tests.rules.any_rules import any_rules

TABLES = [
    (Rules(), 4),
    (Rules.preset("casual"), 2),
    (Rules(capture="penalty", three_tries=True, goal_jump=False), 3),
    (Rules(safe_starts=True, capture_bonus=True), 6),
    (Rules(two_colours=True, capture="must"), 2),
]

FURTHER_TABLES = [
    (Rules.preset("quick"), 4),
    (Rules.preset("ludo"), 3),
    (Rules.preset("mobile"), 4),
    (Rules(teams=True, backward_capture=True, stacks="barrier"), 4),
]

# Peers check each other's bots. If a choice must change, add an entry for a new VERSION.
# Each row is for one of the tables above, and has a fingerprint of each level's choices there.
FIRST_CHOICES = [
    ("d03e3413b3e9", "e02bd8794d4b", "04e39b8885f2"),
    ("1b332f86299f", "cda49c3a6e59", "029ae79c1a9a"),
    ("931329002bbb", "ba791a8b92e9", "906d8374700a"),
    ("bad4f4e0e135", "4780328ce6b0", "61f02e61902c"),
    ("a6843bd36099", "e33fa4beffcb", "bc72be823c6e"),
    ("bc186e459ac7", "3582b4fb5ba7", "f97eee136b6f"),
    ("a3e910533b1e", "381727529606", "b1d6680f2d65"),
    ("f80c13b4ea7f", "2e2c53fd94c5", "b08a11b6bf08"),
    ("789bbbae0a5b", "e2ce524c15fd", "2976a27100ee"),
]
CHOICES = {
    1: FIRST_CHOICES,
    2: [*FIRST_CHOICES[:7], ("f80c13b4ea7f", "2e2c53fd94c5", "79c3c652ed6d"), FIRST_CHOICES[8]],
}
ALL_WEIGHTS = {1: "7ca42252e10c", 2: "58fda8cbd51a"}


def fingerprint(thing):
    return hashlib.sha256(repr(thing).encode()).hexdigest()[:12]


def choices(rules, players, seed):
    """The positions with a choice in a game of random moves."""
    rng = random.Random(seed)
    game = Game.new(rules, players)
    anyone = dict.fromkeys(game.seats, lambda game: rng.choice(game.moves))
    rolled = (roll.game.roll(roll.die) for roll in play_out(game, anyone, rng.randrange))
    return [game for game in rolled if len(game.moves) > 1]


@pytest.mark.parametrize(("row", "table"), list(enumerate([*TABLES, *FURTHER_TABLES])))
def test_the_bots_choose_as_in_each_version_that_they_claim_to_match(row, table):
    games = choices(*table, seed=1)[::3]
    for column, level in enumerate(LEVELS):
        today = fingerprint([tuple(choose(level, game)) for game in games])
        for version, then in CHOICES.items():
            assert are_unchanged_since(version, table[0], [level]) == (then[row][column] == today)


def test_the_weights_change_only_with_the_version():
    assert fingerprint((WEIGHTS, FURTHER_WEIGHTS)) == ALL_WEIGHTS[VERSION]


@pytest.mark.parametrize("seed", range(30))
def test_every_level_moves_legally_under_any_rules(seed):
    rng = random.Random(seed)
    rules = any_rules(rng)
    for game in choices(rules, rng.choice(table_sizes(rules)), seed)[::-25]:
        rival = next(side for side in game.racing if side != game.side(game.turn))
        for position in (game, game.retire(rival)):
            if position.moves:
                assert all(choose(level, position) in position.moves for level in LEVELS)


def test_hard_bots_play_on_for_every_place():
    game = notation.read("official 30,35,c,d/y,38,c,d/39,b,c,d/20,a,b,d red")
    players = dict.fromkeys(game.sides, partial(choose, "hard"))
    *_, last = play_out(game, players, random.Random(1).randrange)
    assert sorted(last.outcome().ranking) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("position", "move"),
    [
        pytest.param("y,y,4,20/-/y,y,y,27/- red die=3", (4, 7), id="captures"),
        pytest.param("y,y,4,22/-/y,y,5,27/- red die=3", (4, 7), id="captures the furthest"),
        pytest.param("y,y,y,36/-/y,y,y,y/- red die=6", (-1, 0), id="enters"),
        pytest.param("y,5,38,a/-/y,y,y,23/- red die=3", (38, 41), id="reaches the goal"),
        pytest.param("y,y,8,30/-/y,y,y,24/- red die=4", (8, 12), id="escapes"),
        pytest.param("y,y,5,17/-/y,y,y,y/- red die=3", (5, 8), id="keeps off a start"),
        pytest.param("y,y,5,17/-/a,b,c,15/- red die=3", (17, 20), id="unless nobody waits"),
        pytest.param("y,5,30,a/-/y,y,y,y/- red die=2", (30, 32), id="moves the leader"),
    ],
)
def test_normal_follows_the_usual_advice(position, move):
    assert choose("normal", notation.read(f"casual {position}")) == move


@pytest.mark.parametrize(
    ("position", "move"),
    [
        pytest.param("mobile y,y,5,30/-/y,y,y,y/- red die=3", (5, 8), id="seeks a shelter"),
        pytest.param("ludo y,5,8,30/-/y,y,y,y/- red die=3", (5, 8), id="makes a stack"),
        pytest.param("mobile y,y,2,34/-/y,y,y,6/- red die=3", (2, 5), id="stays in a shelter"),
        pytest.param("ludo y,2,30,30/-/y,y,y,2/- red die=3", (2, 5), id="stays in a stack"),
        pytest.param(
            "casual,backward_capture=on y,y,16,30/-/y,y,y,39/- red die=5",
            (16, 21),
            id="flees ahead",
        ),
        pytest.param(
            "casual,teams=on y,y,8,31/y,y,y,y/y,y,y,24/y,y,y,y red die=4",
            (31, 35),
            id="trusts a partner",
        ),
    ],
)
def test_normal_knows_the_further_options(position, move):
    assert choose("normal", notation.read(position)) == move


def test_normal_makes_room_in_a_goal_without_jumping():
    game = notation.read("casual,goal_jump=off y,5,30,a/-/y,y,y,y/- red die=2")
    assert choose("normal", game) == (40, 42)


@pytest.mark.parametrize(
    ("position", "move"),
    [
        ("official y,y,5,38/y,y,y,26/y,y,y,y/y,y,y,y red die=3", (38, 41)),
        ("official y,y,4,20/37,b,c,d/y,y,y,y/y,y,y,y red die=3", (4, 7)),
        ("official,capture=penalty y,y,28,39/y,y,y,y/y,y,y,y/y,y,y,1 red die=3", (28, 31)),
    ],
)
def test_hard_finds_the_clear_best_move(position, move):
    assert choose("hard", notation.read(position)) == move


@pytest.mark.parametrize(("strong", "weak"), [("normal", "easy"), ("hard", "random")])
def test_a_better_level_wins_most_games(strong, weak):
    match = Match(Rules(), (strong, weak), seed=1)
    assert sum(match.result(number).winner == 0 for number in range(40)) > 24


def test_an_unknown_level_lists_the_levels():
    assert read_level(" Hard ") == "hard"
    with pytest.raises(Problem, match="easy, normal, hard"):
        choose("random", Game.new(Rules()).roll(3))


def test_there_is_no_choice_before_the_roll():
    with pytest.raises(Problem, match="no move"):
        choose("hard", Game.new(Rules()))
