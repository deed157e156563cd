"""Fit the evaluator's weights by self-play, and write them to p2pludo/bots/weights.py.

Each kind of table starts from nothing and goes through the same rounds: play games, then move the
predicted chances towards what came later in those games (temporal differences). The first round is
played by `normal`; in the second, half the seats play by the weights so far. Needs numpy.
"""

import argparse
import random
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from p2pludo.bots import weights as shipped
from p2pludo.bots.course import Chooser, play_out
from p2pludo.bots.danger import Hunters
from p2pludo.bots.evaluation import POWER, Evaluator
from p2pludo.bots.features import features
from p2pludo.bots.habits import normal
from p2pludo.rules import Board, Game, Move, Rules
from p2pludo.rules.options import OPTIONS, PRESETS, values_of

Floats = NDArray[np.float64]

SEATS = {"two": (2,), "four": (4, 4, 4, 3), "six": (6, 6, 5), "pairs": (2,)}
ROUNDS = {"two": (600, 4000), "four": (600, 5000), "six": (400, 1600), "pairs": (400, 1200)}
STRIDE = 5  # one position in so many rolls is kept
LAMBDA = 0.9  # how much a kept position's target owes to the next one's target
STEPS = 20  # of Gauss-Newton in each round
MEAN_NEED = 100_000  # only the ratios of needs matter, so this sets the precision


def feature_names() -> list[str]:
    """The name of every weight that the evaluator looks up."""
    rules, board = Rules(), Board.seating(4)
    goals = product(*((-1, field) for field in range(board.lap, board.last + 1)))
    samples = [*goals, *((progress,) for progress in range(board.lap))]
    own = {name for pieces in samples for name, _ in features(rules, board, tuple(sorted(pieces)))}
    risks = product(Hunters._fields, (", to roll", ", waiting"), ("", ", per field"))
    return [
        *sorted(own),
        *map("".join, risks),
        "colours in the race",
        "turns to wait",
        "tries used",
    ]


NAMES = feature_names()


class Sample(NamedTuple):
    """Kept positions, game after game, padded to the same number of sides."""

    amounts: NDArray[np.uint16]  # by position, side and feature
    seated: NDArray[np.bool_]  # by position and side
    ends: list[tuple[int, int]]  # for each game: where its positions end, and the winner


def openings(table: str, count: int, rng: random.Random) -> Iterator[Game]:
    """Half the games are official, a quarter casual, and a quarter have any options at all."""
    for _ in range(count):
        anything = Rules().changed(**{name: rng.choice(values_of(name)) for name in OPTIONS})
        rules = rng.choice([PRESETS["official"], PRESETS["official"], PRESETS["casual"], anything])
        rules = rules.changed(play_on=False, two_colours=table == "pairs")
        yield Game.new(rules, rng.choice(SEATS[table]))


def greedy(weights: Floats) -> Chooser:
    """A player who takes the move that these weights like best, without looking ahead."""
    whole = dict(zip(NAMES, map(round, weights.tolist()), strict=True))
    evaluator_for = lru_cache(maxsize=8)(lambda rules, board: Evaluator(rules, board, whole))

    def choose(game: Game) -> Move:
        evaluator, side = evaluator_for(game.rules, game.board), game.side(game.turn)
        return max(game.moves, key=lambda move: evaluator.chances(game.play(move), 0)[side])

    return choose


@lru_cache(maxsize=8)
def counter(rules: Rules, board: Board) -> Evaluator:
    """Its weights are 16 bits apart, so that a need spells out each feature's amount."""
    return Evaluator(rules, board, {name: 1 << 16 * index for index, name in enumerate(NAMES)})


def self_play(table: str, count: int, player: Chooser, rng: random.Random) -> Sample:
    width = max(SEATS[table])
    packed, ends, kept = bytearray(), [], 0
    for opening in openings(table, count, rng):
        sides, evaluator = opening.sides, counter(opening.rules, opening.board)
        players = {side: rng.choice((player, normal)) for side in sides}
        course = list(play_out(opening, players, rng.randrange))
        for roll in course[rng.randrange(STRIDE) :: STRIDE]:
            needs = evaluator.needs(roll.game)
            row = b"".join(needs[side].to_bytes(2 * len(NAMES), "little") for side in sides)
            packed += row.ljust(2 * len(NAMES) * width, b"\0")
            kept += 1
        ends.append((kept, sides.index(course[-1].outcome().ranking[0])))
    amounts = np.frombuffer(packed, "<u2").reshape(kept, width, len(NAMES))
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
    gradient, curvature = np.zeros(len(NAMES)), np.zeros((len(NAMES), len(NAMES)))
    for start in range(0, len(needs), 1000):
        part = slice(start, start + 1000)
        slopes = sample.amounts[part] * (-POWER / needs[part, :, None])
        slopes -= np.einsum("ps,psf->pf", chances[part], slopes)[:, None]
        gradient += np.einsum("ps,psf->f", errors[part], slopes)
        weighted = (slopes * np.sqrt(chances[part, :, None])).reshape(-1, len(NAMES))
        curvature += weighted.T @ weighted
    damping = np.diag(1e-4 * curvature.diagonal() + MEAN_NEED**-2)
    change = np.linalg.solve(curvature + damping, gradient)
    while (np.einsum("psf,f->ps", sample.amounts, change) < -needs / 2).any():
        change /= 2  # a need must stay positive
    scaled: Floats = (weights + change) * MEAN_NEED / needs[sample.seated].mean()
    return scaled


def fit(table: str, seed: int) -> list[int]:
    rng = random.Random(f"fit {seed} {table}")
    # Exactly one feature counts a colour's pieces in the goal, so at first all needs are equal.
    weights = np.array([MEAN_NEED * name[0].isdigit() for name in NAMES], dtype=float)
    player: Chooser = normal
    for count in ROUNDS[table]:
        print(f"{table}: {count} games", file=sys.stderr)
        sample = self_play(table, count, player, rng)
        for _ in range(STEPS):
            weights = improve(sample, weights)
        player = greedy(weights)
    return [round(weight) for weight in weights.tolist()]


def source(seed: int) -> str:
    rows = zip(NAMES, zip(*(fit(table, seed) for table in SEATS), strict=True), strict=True)
    lines = [
        f'"""What each feature adds to a need. Written by `scripts/fit_bots.py --seed {seed}`."""',
        "",
        f"TABLES = {tuple(SEATS)}".replace("'", '"'),
        "WEIGHTS = {",
        *(f'    "{name}": {row},' for name, row in rows),
        "}",
    ]
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    args = parser.parse_args()
    path, text = Path(shipped.__file__), source(args.seed)
    if not args.check:
        path.write_text(text, encoding="utf-8")
        return 0
    same = path.read_text(encoding="utf-8") == text
    print("The weights are the same." if same else "The weights differ.")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
