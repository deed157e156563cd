import pytest

from p2pludo.bots.curves import CURVES, KNOTS
from p2pludo.bots.evaluation import CERTAIN, chances, tempered
from p2pludo.bots.further_weights import FURTHER_TABLES
from p2pludo.bots.weights import TABLES
from p2pludo.rules import Game, Rules, notation
from p2pludo.scripting.matches import Match

FURTHER = [(Rules.preset(name), n) for name in ("quick", "ludo", "mobile") for n in (2, 4)]


def red(position):
    return chances(notation.read(position))[0] / CERTAIN


@pytest.mark.parametrize(
    ("rules", "players"),
    [*((Rules(), n) for n in range(2, 7)), (Rules(two_colours=True), 2), *FURTHER],
)
def test_chances_begin_about_even_and_always_add_up(rules, players):
    course = Match(rules, ("normal",) * players, seed=1).course(0)
    opening = chances(course[0].game)
    assert list(opening.values()) == pytest.approx([CERTAIN / players] * players, rel=0.1)
    for roll in course[::5]:
        found = chances(roll.game)
        assert sorted(found) == list(roll.game.sides)
        assert CERTAIN - players < sum(found.values()) <= CERTAIN


def test_the_winner_is_certain_while_the_rest_play_on():
    game = notation.read("official y,y,y,3/a,b,c,d/y,y,y,3/- red")
    assert chances(game) == {0: 0, 1: CERTAIN, 2: 0}


def test_a_retired_side_leaves_its_chance_to_the_others():
    found = chances(Game.new(Rules(), 3).retire(1))
    assert found == pytest.approx({0: CERTAIN / 2, 2: CERTAIN / 2}, rel=0.1)


def test_progress_helps_and_a_hunter_hurts():
    assert red("official y,y,y,5/-/y,y,y,5/- green") < red("official y,y,y,35/-/y,y,y,5/- green")
    assert red("official y,y,y,35/-/y,y,y,12/- green") < red("official y,y,y,35/-/y,y,y,16/- green")
    assert red("official 38,b,c,d/-/y,y,y,y/- red") > 0.95


def test_favourites_win_about_as_often_as_predicted():
    match = Match(Rules(), ("normal", "normal"), seed=1)
    predicted = won = 0
    for number in range(200):
        course = match.course(number)
        found = chances(course[min(100, len(course) - 1)].game)
        favourite = max(found, key=found.get)
        predicted += found[favourite] / CERTAIN
        won += favourite == course[-1].outcome().ranking[0]
    assert predicted > 130
    assert won == pytest.approx(predicted, abs=18)  # three standard errors


@pytest.mark.parametrize(
    ("safe", "hunted"),
    [
        ("mobile y,y,y,34/-/y,y,y,5/- green", "mobile y,y,y,35/-/y,y,y,5/- green"),
        ("ludo y,y,35,35/-/y,y,y,5/- green", "ludo y,y,35,36/-/y,y,y,5/- green"),
        (
            "casual,backward_capture=on y,y,y,24/-/y,y,y,12/- green",
            "casual,backward_capture=on y,y,y,28/-/y,y,y,12/- green",
        ),
    ],
)
def test_safety_is_worth_more_than_a_few_fields(safe, hunted):
    assert red(safe) > red(hunted)


@pytest.mark.parametrize(
    ("rules", "players"), [(Rules(), 4), (Rules(two_colours=True), 2), *FURTHER]
)
def test_tempering_keeps_the_order_of_chances_and_their_sum(rules, players):
    game = Game.new(rules, players)
    first, *others = game.sides
    shown = []
    for chance in range(0, CERTAIN + 1, 6000):
        found = {first: chance} | dict.fromkeys(others, (CERTAIN - chance) // len(others))
        after = tempered(game, found)
        assert sum(after.values()) == sum(found.values()) and min(after.values()) >= 0
        shown.append(after[first])
    assert shown == sorted(shown) != list(range(0, CERTAIN + 1, 6000))


@pytest.mark.parametrize("column", [*TABLES, *FURTHER_TABLES])
def test_each_column_has_a_curve_that_keeps_the_order_of_chances(column):
    shown = [knot - height for knot, height in zip(KNOTS, CURVES[column], strict=True)]
    assert shown == sorted(shown) and (shown[0], shown[-1]) == (KNOTS[0], CERTAIN)
