"""Corrects the weights for four players under `mobile`, so that they choose better moves.

Weights that predict well do not always choose well. A prediction gains from any feature that goes
with winning, while a choice needs the features that cause it. Only an experiment tells them apart.
So whenever a player's two best moves are close, a coin picks one: that is a *trial*. Over many
trials, what followed shows how much better the first move really was. Least squares then shifts the
weights towards those differences, and the next round plays by the new weights.
"""

import random
from functools import partial
from multiprocessing.pool import Pool
from typing import NamedTuple

import numpy as np

from p2pludo.bots.evaluation import CERTAIN, POWER, Evaluator
from p2pludo.bots.levels import normal
from p2pludo.rules import Game, Move, Rules
from p2pludo.rules.course import Chooser, play_out
from scripts.fit.columns import Column, Floats, Tally, by_name, feature_names

COLUMN = Column("mobile", "four")
OPENING = Game.new(Rules.preset("mobile"), 4)
NAMES = feature_names(basic=False)

STEP_SIZES = (1, 1, 2 / 3, 1 / 2, 2 / 5, 1 / 3)  # one for each round; the later ones average noise
BATCHES, GAMES = 16, 500  # in each round, and in each batch
CLOSE = CERTAIN // 100  # two moves are close if their chances differ by less
STRIDE = 5  # the chances are noted once in so many rolls
LAMBDA = 0.93  # how much an outlook owes to the next one, so that it reaches about 70 rolls ahead
DAMPING = 0.05


class Trial(NamedTuple):
    rolls: int  # made before it
    side: int
    took_first: bool


def corrected(weights: Floats, seed: int, pool: Pool) -> Floats:
    for number, step_size in enumerate(STEP_SIZES):
        seeds = [f"trials {seed} {number} {batch}" for batch in range(BATCHES)]
        curvatures, gradients = zip(*pool.map(partial(_batch, weights), seeds), strict=True)
        curvature = np.sum(curvatures, axis=0)
        # The small term keeps the weights of features that `mobile` never shows.
        curvature += np.diag(DAMPING * curvature.diagonal() + 1e-12)
        weights = weights + step_size * np.linalg.solve(curvature, np.sum(gradients, axis=0))
        weights = weights.round()
    return weights


def _batch(weights: Floats, seed: str) -> tuple[Floats, Floats]:
    """Play some games, and return both sides of the normal equations for their trials."""
    rng, tally = random.Random(seed), Tally(NAMES, len(OPENING.sides))
    evaluator = Evaluator(OPENING.rules, OPENING.board, by_name(NAMES, weights))
    rivals: list[Chooser] = [lambda game: rng.choice(game.moves), normal]
    games = (_play(evaluator, rivals[number % 2], tally, rng) for number in range(GAMES))
    took_first, outlook = np.array([trial for game in games for trial in game]).T

    chances, slopes = _linearised(tally.amounts().reshape(len(outlook), 2, -1, len(NAMES)), weights)
    # On average over the coin, this is how much better the first move is than the second.
    observed = np.where(took_first, 2, -2) * (outlook - chances.mean(axis=1))
    errors = observed - (chances[:, 0] - chances[:, 1])
    differences = slopes[:, 0] - slopes[:, 1]
    return differences.T @ differences, differences.T @ errors


def _play(
    evaluator: Evaluator, rival: Chooser, tally: Tally, rng: random.Random
) -> list[tuple[bool, float]]:
    """One game, in which two seats make trials. For each: the coin, and the outlook after it.

    The `tally` gets the positions after both moves, with the mover as the first side.
    """
    trials: list[Trial] = []
    noted, rolls = [], 0

    def choose(game: Game) -> Move:
        rated = {move: evaluator.chances(game.play(move), 0)[game.turn] for move in game.moves}
        first, second, *_ = sorted(rated, key=rated.__getitem__, reverse=True)
        if rated[first] - rated[second] >= CLOSE or rated[first] == CERTAIN:
            return first
        for move in first, second:
            tally.add(game.play(move), game.sides[game.turn :] + game.sides[: game.turn])
        trials.append(Trial(rolls, game.turn, took_first=rng.random() < 0.5))
        return first if trials[-1].took_first else second

    players = dict.fromkeys(OPENING.seats, rival)
    players |= dict.fromkeys(rng.sample(OPENING.seats, 2), choose)
    for roll in play_out(OPENING, players, rng.randrange):
        if rolls and rolls % STRIDE == 0:
            noted.append(evaluator.chances(roll.game, 0))
        rolls += 1
    noted.append(evaluator.chances(roll.outcome(), 0))

    # An outlook is a fading average of the chances that follow, and of the result.
    outlooks = np.array([[chances[side] for side in OPENING.sides] for chances in noted]) / CERTAIN
    for index in reversed(range(len(outlooks) - 1)):
        outlooks[index] += LAMBDA * (outlooks[index + 1] - outlooks[index])
    return [(trial.took_first, outlooks[trial.rolls // STRIDE, trial.side]) for trial in trials]


def _linearised(amounts: np.ndarray, weights: Floats) -> tuple[Floats, Floats]:
    """The mover's chance by trial and move, and how each weight changes it."""
    needs = np.einsum("tmsf,f->tms", amounts, weights)
    odds = needs**-POWER
    chances = odds / odds.sum(axis=2, keepdims=True)
    own = chances[:, :, :1]
    per_need = own * (chances - np.eye(1, chances.shape[2])) * POWER / needs
    return own[:, :, 0], np.einsum("tms,tmsf->tmf", per_need, amounts)
