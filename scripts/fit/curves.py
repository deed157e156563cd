"""Measures by how much a column's chances are too high, in games of `normal` bots.

A curve is straight between its knots, and zero at both ends and outside them. What it takes from a
side that is ahead goes to the others. So the corrected chances are linear in its heights, and least
squares can find those.
"""

import random
from collections.abc import Iterator

import numpy as np

from p2pludo.bots.evaluation import CERTAIN, Evaluator
from p2pludo.bots.levels import normal
from p2pludo.rules.course import play_out
from scripts.fit.columns import Column, Floats

# In percent. With lower knots, what all sides take from each other could cancel out.
KNOTS = (30, 50, 70, 85, 95, 100)
LEAST_GAMES = 3000
STRIDE = 11  # one position in so many rolls is kept
CAUTION = 5  # in games; it keeps a knot low that few positions lie near


def fit(column: Column, seed: int) -> list[int]:
    """The height at each knot, in millionths, rounded to a tenth of a point."""
    inner, lengths = len(KNOTS) - 2, []
    curvature, gradient = np.zeros((inner, inner)), np.zeros(inner)
    for chances, won in _games(column, seed):
        losses = _losses(chances)
        curvature += np.einsum("psk,psl->kl", losses, losses)
        gradient += np.einsum("psk,ps->k", losses, chances - won)
        lengths.append(len(chances))
    heights = np.linalg.solve(curvature + CAUTION * np.mean(lengths) * np.eye(inner), gradient)
    return [0, *(round(height * 1000) * CERTAIN // 1000 for height in heights), 0]


def _games(column: Column, seed: int) -> Iterator[tuple[Floats, Floats]]:
    """For each game: the formula's chances by position and side, and by side whether it won."""
    rng = random.Random(f"curve {seed} {column}")
    for _ in range(max(LEAST_GAMES, column.rounds[1])):
        opening = column.opening(rng)
        sides, evaluator = opening.sides, Evaluator.of(opening)
        course = list(play_out(opening, dict.fromkeys(opening.seats, normal), rng.randrange))
        kept = course[rng.randrange(min(STRIDE, len(course))) :: STRIDE]
        found = (evaluator.chances(roll.game, 0) for roll in kept)
        chances = np.array([[each[side] for side in sides] for each in found]) / CERTAIN
        yield chances, np.equal(sides, course[-1].outcome().ranking[0]).astype(float)


def _losses(chances: Floats) -> Floats:
    """By position, side and inner knot: what the side loses for each unit of that knot's height."""
    peaks = np.eye(len(KNOTS))[1:-1]
    taken = np.stack([np.interp(100 * chances, KNOTS, peak) for peak in peaks], axis=2)
    shared = taken / (1 - chances[:, :, None])
    return taken - chances[:, :, None] * (shared.sum(axis=1, keepdims=True) - shared)
