"""Fits a column's weights by self-play, so that its chances predict who wins.

A column starts from nothing and goes through two rounds. Each plays games, and then moves the
predicted chances towards what came later in those games (temporal differences). The first round is
played by `normal`. In the second, half the seats play by the weights so far.
"""

import random
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from p2pludo.bots.evaluation import POWER, Evaluator
from p2pludo.bots.levels import normal
from p2pludo.rules import Game, Move
from p2pludo.rules.course import Chooser, play_out
from scripts.fit.columns import Column, Floats, Tally, by_name, feature_names

STRIDE = 5  # one position in so many rolls is kept
LAMBDA = 0.9  # how much a kept position's target owes to the next one's target
STEPS = 20  # of Gauss-Newton in each round
MEAN_NEED = 100_000  # only the ratios of needs matter, so this sets the precision


class Sample(NamedTuple):
    """Kept positions, game after game, padded to the same number of sides."""

    amounts: NDArray[np.uint16]  # by position, side and feature
    seated: NDArray[np.bool_]  # by position and side
    ends: list[tuple[int, int]]  # for each game: where its positions end, and the winner


def fit(column: Column, seed: int) -> Floats:
    rng, names = random.Random(f"fit {seed} {column}"), feature_names(not column.family)
    # Exactly one feature counts a colour's pieces in the goal, so at first all needs are equal.
    weights = np.array([MEAN_NEED * name[1:].startswith(" in the goal") for name in names], float)
    player: Chooser = normal
    for count in column.rounds:
        sample = self_play(column, names, count, player, rng)
        for _ in range(STEPS):
            weights = improve(sample, weights)
        player = greedy(by_name(names, weights))
    return weights.round()


def greedy(weights: dict[str, int]) -> Chooser:
    """A player who takes the move that these weights like best, without looking ahead."""
    evaluator_for = lru_cache(maxsize=8)(lambda rules, board: Evaluator(rules, board, weights))

    def choose(game: Game) -> Move:
        evaluator, side = evaluator_for(game.rules, game.board), game.side(game.turn)
        return max(game.moves, key=lambda move: evaluator.chances(game.play(move), 0)[side])

    return choose


def self_play(
    column: Column, names: list[str], count: int, player: Chooser, rng: random.Random
) -> Sample:
    tally, ends = Tally(names, column.most_sides), []
    for _ in range(count):
        opening = column.opening(rng)
        players = {seat: rng.choice((player, normal)) for seat in opening.seats}
        course = list(play_out(opening, players, rng.randrange))
        for roll in course[rng.randrange(STRIDE) :: STRIDE]:
            tally.add(roll.game, opening.sides)
        ends.append((len(tally), opening.sides.index(course[-1].outcome().ranking[0])))
    amounts = tally.amounts()
    return Sample(amounts, amounts.max(axis=2) > 0, ends)


def predict(sample: Sample, weights: Floats) -> tuple[Floats, Floats]:
    """The needs and the chances, by position and side."""
    needs = np.maximum(np.einsum("psf,f->ps", sample.amounts, weights), 1)
    odds = sample.seated * needs**-POWER
    return needs, odds / odds.sum(axis=1, keepdims=True)


def targets(sample: Sample, chances: Floats) -> Floats:
    """For each position, a fading average of the chances that followed it and of the result."""
    found = np.zeros_like(chances)
    ends, winners = np.array(sample.ends).T
    lengths = np.diff(ends, prepend=0)
    found[ends - 1, winners] = 1
    for back in range(1, lengths.max()):
        later = ends[lengths > back] - back
        found[later - 1] = LAMBDA * found[later] + (1 - LAMBDA) * chances[later]
    return found


def improve(sample: Sample, weights: Floats) -> Floats:
    """One damped Gauss-Newton step on the cross-entropy between chances and targets."""
    needs, chances = predict(sample, weights)
    errors = targets(sample, chances) - chances
    gradient, curvature = np.zeros(len(weights)), np.zeros((len(weights), len(weights)))
    for start in range(0, len(needs), 1000):
        part = slice(start, start + 1000)
        slopes = sample.amounts[part] * (-POWER / needs[part, :, None])
        slopes -= np.einsum("ps,psf->pf", chances[part], slopes)[:, None]
        gradient += np.einsum("ps,psf->f", errors[part], slopes)
        weighted = (slopes * np.sqrt(chances[part, :, None])).reshape(-1, len(weights))
        curvature += weighted.T @ weighted
    damping = np.diag(1e-4 * curvature.diagonal() + MEAN_NEED**-2)
    change = np.linalg.solve(curvature + damping, gradient)
    while (np.einsum("psf,f->ps", sample.amounts, change) < -needs / 2).any():
        change /= 2  # a need must stay positive
    scaled: Floats = (weights + change) * MEAN_NEED / needs[sample.seated].mean()
    return scaled
