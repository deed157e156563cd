import random

import pytest

from p2pludo.analysis.dice import count_dice
from p2pludo.rules import Game, Rules
from p2pludo.rules.course import PlayedRoll

UNIFORM = Game.new(Rules())


def dice(faces, game=UNIFORM):
    return count_dice([PlayedRoll(step, game, die) for step, die in enumerate(faces)])


def test_even_counts_are_no_surprise():
    assert dice([1, 2, 3, 4, 5, 6] * 10) == ((10,) * 6, 10, 1, 5)


def test_a_die_without_sixes_is_a_surprise():
    found = dice([1, 2, 3, 4, 5] * 12)
    assert found.as_uneven == pytest.approx(0.0348, abs=1e-4)  # chi-squared is 12
    assert found.longest_wait == 60


def test_fair_dice_surprise_as_often_as_claimed():
    rng = random.Random(1)
    found = [dice(rng.choices(range(1, 7), k=90)).as_uneven for _ in range(1000)]
    assert 30 <= sum(chance < 0.05 for chance in found) <= 70


def test_few_rolls_and_balanced_dice_get_no_verdict():
    assert dice([]).as_uneven is None
    assert dice([6] * 29).as_uneven is None
    assert dice([1, 2, 3, 4, 5, 6] * 10, Game.new(Rules(dice="balanced"))).as_uneven is None
