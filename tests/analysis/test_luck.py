import pytest

from p2pludo.analysis.luck import HIGHLIGHTS, analyze
from p2pludo.bots.evaluation import CERTAIN
from p2pludo.rules import Game, Move, Rules, notation
from p2pludo.rules.course import PlayedRoll
from p2pludo.scripting.matches import Match

LAST_PIECE = notation.read("official 38,b,c,d/-/39,b,c,d/- red")
HUNT = notation.read("official y,y,4,25/37,b,c,d/y,y,y,0/- red")


def analysed(*course):
    return analyze(course, course[-1].outcome())


@pytest.fixture(scope="module")
def course():
    return Match(Rules(), ("hard", "random"), seed=1).course(0)


@pytest.fixture(scope="module")
def analysis(course):
    return analysed(*course)


def test_chances_run_from_the_first_roll_to_the_result(course, analysis):
    winner = course[-1].outcome().ranking[0]
    assert analysis.steps == tuple(roll.step for roll in course)
    for account in analysis.accounts:
        assert len(account.chances) == len(course) + 1
        assert account.chances[-1] == CERTAIN * (account.side == winner)
    assert sum(sum(account.dice.counts) for account in analysis.accounts) == len(course)
    hash(analysis)


def test_only_the_careless_player_pays(analysis):
    careful, careless = analysis.accounts
    assert careful.choices and careful.cost == 0 < careless.cost
    assert {moment.roll.side for moment in analysis.worst_moves} == {careless.side}
    costs = [moment.cost for moment in analysis.worst_moves]
    assert len(costs) == HIGHLIGHTS and costs == sorted(costs, reverse=True)


def test_luck_and_choices_explain_most_of_the_result(analysis):
    one, other = analysis.accounts
    explained = one.luck + one.luck_from_others - one.cost + other.cost
    assert explained == pytest.approx(one.chances[-1] - one.chances[0], abs=CERTAIN / 4)


def test_the_first_turning_point_is_the_greatest_change(analysis):
    chances = analysis.accounts[0].chances
    changes = {step: abs(chances[i + 1] - chances[i]) for i, step in enumerate(analysis.steps)}
    assert analysis.turning_points[0].roll.step == max(changes, key=changes.get)


def test_luck_is_measured_against_the_faces_in_the_bag():
    def luck(faces):
        return analysed(PlayedRoll(1, LAST_PIECE, 2, faces, Move(38, 40))).accounts[0].luck

    assert luck(None) > luck((2, 2, 5)) > luck((2,)) == 0


def test_luck_averages_to_nothing():
    rolls = [PlayedRoll(1, HUNT, die) for die in range(1, 7)]
    lucks = [analysed(roll).accounts[0].luck for roll in rolls]
    assert max(lucks) == lucks[2] > 0
    assert abs(sum(lucks)) < 6


@pytest.mark.parametrize("deed", [{"move": Move(25, 28)}, {"passed": True}])
def test_a_missed_capture_is_named_with_its_step(deed):
    (moment,) = analysed(PlayedRoll(17, HUNT, 3, **deed)).worst_moves
    assert (moment.roll.step, moment.better) == (17, (4, 7))
    assert moment.cost > CERTAIN // 20


def test_a_move_that_is_still_due_costs_nothing():
    account = analysed(PlayedRoll(1, HUNT, 3)).accounts[0]
    assert (account.cost, account.choices) == (0, 0)


def test_a_side_may_retire_between_rolls():
    first = PlayedRoll(1, HUNT, 1, move=Move(4, 5))
    second = PlayedRoll(5, first.outcome().retire(1), 2, move=Move(0, 2))
    red, blue, green = analyze([first, second], second.outcome().retire(0)).accounts
    assert blue.chances[0] > 0 and blue.chances[1:] == (0, 0)
    assert (red.chances[-1], green.chances[-1]) == (0, CERTAIN)


def test_rolls_after_the_win_count_only_as_dice():
    game = notation.read("official y,y,4,25/a,b,c,d/y,y,y,27/- red")
    found = analysed(PlayedRoll(1, game, 3, move=Move(25, 28)))
    red = found.accounts[0]
    assert (red.luck, red.cost, red.dice.counts) == (0, 0, (0, 0, 1, 0, 0, 0))
    assert found.turning_points == ()


def test_a_game_without_rolls_has_only_its_opening_chances():
    found = analyze([], Game.new(Rules()))
    assert [len(account.chances) for account in found.accounts] == [1, 1, 1, 1]


def test_the_worst_move_costs_all_that_is_at_stake_and_the_best_nothing():
    by_cost = sorted(
        (account.cost, account.at_stake)
        for move in HUNT.roll(2).moves
        for account in analysed(PlayedRoll(1, HUNT, 2, move=move)).accounts[:1]
    )
    (least, at_stake), *_, (most, _) = by_cost
    assert least == 0 < most == at_stake
