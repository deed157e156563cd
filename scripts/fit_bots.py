"""Fit the evaluator's weights by self-play, and write them into p2pludo/bots.

`weights.py` is for the basic rules, and `further_weights.py` for all others.

Each kind of table starts from nothing and goes through the same rounds: play games, then move the
predicted chances towards what came later in those games (temporal differences). The first round is
played by `normal`; in the second, half the seats play by the weights so far. Needs numpy.
"""

import argparse
import multiprocessing
import random
import sys
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from p2pludo import bots
from p2pludo.bots.danger import Hunters
from p2pludo.bots.evaluation import POWER, Evaluator, family_of
from p2pludo.bots.features import features, further_features
from p2pludo.bots.levels import normal
from p2pludo.rules import Board, Game, Move, Rules
from p2pludo.rules.course import Chooser, play_out
from p2pludo.rules.options import BASIC_OPTIONS, OPTIONS, PRESETS, values_of
from p2pludo.rules.sides import table_sizes

Floats = NDArray[np.float64]

SEATS = {"two": (2,), "four": (4, 4, 4, 3), "six": (6, 6, 5), "pairs": (2,)}
ROUNDS = {"two": (600, 4000), "four": (600, 5000), "six": (400, 1600), "pairs": (400, 1200)}
FAMILIES = {  # the rules of most of a family's games, and the games in its second round
    "house": (None, {"two": 2000, "four": 2000, "six": 800, "pairs": 800}),
    "quick": ("quick", {"two": 10000, "four": 12000, "six": 4000, "pairs": 3000}),
    "ludo": ("ludo", {"two": 4000, "four": 5000, "pairs": 800}),
    "mobile": ("mobile", {"two": 4000, "four": 6000, "pairs": 800}),
}
STRIDE = 5  # one position in so many rolls is kept
LAMBDA = 0.9  # how much a kept position's target owes to the next one's target
STEPS = 20  # of Gauss-Newton in each round
MEAN_NEED = 100_000  # only the ratios of needs matter, so this sets the precision

# The weights that predict best do not always choose best: under `mobile` they leave a shelter too
# readily. So these amounts are added after the fit. They come from a separate search for the
# highest win rate against `random` and `normal`, and are worth about two points against `random`.
NUDGES = {
    "mobile four": {
        "goal a": -650,
        "goal b": -600,
        "goal f": 2300,
        "ways into the goal": 200,
        "progress of the leader": -50,
        "progress of the hindmost": 30,
        "waiting without must_enter": 5700,
        "sheltered": -150,
        "progress in shelters": -70,
        "stacked": 2200,
        "progress in stacks": -85,
        "near, waiting": 2300,
        "near, waiting, per field": 20,
        "far, waiting": 1000,
        "far, waiting, per field": -15,
        "distant, waiting": 700,
        "distant, waiting, per field": -20,
        "distant, to roll": 500,
        "distant, to roll, per field": -30,
        "turns to wait": 350,
    }
}


def feature_names(basic: bool) -> list[str]:
    """The name of every weight that the evaluator looks up."""
    rules = Rules()
    board = Board.seating(4, rules if basic else PRESETS["ludo"])
    goals = product(*((-1, field) for field in range(board.last - 3, board.last + 1)))
    singles = ((-1, -1, -1, progress) for progress in range(board.last))
    samples = [tuple(sorted(own)) for own in (*goals, *singles, (board.last,) * 4)]
    samples += [(-1,) * n + (board.last,) * (4 - n) for n in range(4)]
    kinds = (features,) if basic else (features, further_features)
    own = {name for kind in kinds for pieces in samples for name, _ in kind(rules, board, pieces)}
    risks = product(Hunters._fields, (", to roll", ", waiting"), ("", ", per field"))
    return [
        *sorted(own),
        *map("".join, risks),
        "colours in the race",
        "turns to wait",
        "tries used",
    ]


class Column(NamedTuple):
    """One set of weights: for a family of rules, or None for the basic ones, and a table."""

    family: str | None
    table: str

    def __str__(self) -> str:
        return " ".join(filter(None, self))

    @property
    def rounds(self) -> tuple[int, int]:
        first, second = ROUNDS[self.table]
        return first, FAMILIES[self.family][1][self.table] if self.family else second


class Sample(NamedTuple):
    """Kept positions, game after game, padded to the same number of sides."""

    amounts: NDArray[np.uint16]  # by position, side and feature
    seated: NDArray[np.bool_]  # by position and side
    ends: list[tuple[int, int]]  # for each game: where its positions end, and the winner


def basic_opening(table: str, rng: random.Random) -> Game:
    """Half the games are official, a quarter casual, and a quarter have any options at all."""
    anything = Rules().changed(**{name: rng.choice(values_of(name)) for name in BASIC_OPTIONS})
    rules = rng.choice([PRESETS["official"], PRESETS["official"], PRESETS["casual"], anything])
    rules = rules.changed(play_on=False, two_colours=table == "pairs")
    return Game.new(rules, rng.choice(SEATS[table]))


def further_opening(family: str, table: str, rng: random.Random) -> Game:
    """Four games in five have the family's preset, if it has one, and the rest any of its rules."""
    fixed = {"play_on": False, "two_colours": False, "teams": table == "pairs"}
    preset = FAMILIES[family][0]
    rules = PRESETS[preset].changed(**fixed) if preset and rng.random() < 0.8 else None
    while rules is None or rules.is_basic or family_of(rules) != family:
        rules = Rules().changed(**{name: rng.choice(values_of(name)) for name in OPTIONS} | fixed)
    sizes = (4, 4, table_sizes(rules)[-1]) if rules.teams else SEATS[table]
    return Game.new(rules, rng.choice(sizes))


def greedy(names: list[str], weights: Floats) -> Chooser:
    """A player who takes the move that these weights like best, without looking ahead."""
    whole = dict(zip(names, map(round, weights.tolist()), strict=True))
    evaluator_for = lru_cache(maxsize=8)(lambda rules, board: Evaluator(rules, board, whole))

    def choose(game: Game) -> Move:
        evaluator, side = evaluator_for(game.rules, game.board), game.side(game.turn)
        return max(game.moves, key=lambda move: evaluator.chances(game.play(move), 0)[side])

    return choose


def self_play(
    column: Column, names: list[str], count: int, player: Chooser, rng: random.Random
) -> Sample:
    # These weights are 16 bits apart, so that a need spells out each feature's amount.
    spread = {name: 1 << 16 * index for index, name in enumerate(names)}
    counter = lru_cache(maxsize=8)(lambda rules, board: Evaluator(rules, board, spread))
    family, table = column
    width = 3 if family and table == "pairs" else max(SEATS[table])
    packed, ends, kept = bytearray(), [], 0
    for _ in range(count):
        opening = further_opening(family, table, rng) if family else basic_opening(table, rng)
        sides, evaluator = opening.sides, counter(opening.rules, opening.board)
        players = {seat: rng.choice((player, normal)) for seat in opening.seats}
        course = list(play_out(opening, players, rng.randrange))
        for roll in course[rng.randrange(STRIDE) :: STRIDE]:
            needs = evaluator.needs(roll.game)
            row = b"".join(needs[side].to_bytes(2 * len(names), "little") for side in sides)
            packed += row.ljust(2 * len(names) * width, b"\0")
            kept += 1
        ends.append((kept, sides.index(course[-1].outcome().ranking[0])))
    amounts = np.frombuffer(packed, "<u2").reshape(kept, width, len(names))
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


def fit(column: Column, seed: int) -> list[int]:
    rng, names = random.Random(f"fit {seed} {column}"), feature_names(not column.family)
    # Exactly one feature counts a colour's pieces in the goal, so at first all needs are equal.
    weights = np.array([MEAN_NEED * name[1:].startswith(" in the goal") for name in names], float)
    player: Chooser = normal
    for count in column.rounds:
        print(f"{column}: {count} games", file=sys.stderr)
        sample = self_play(column, names, count, player, rng)
        for _ in range(STEPS):
            weights = improve(sample, weights)
        player = greedy(names, weights)
    nudges = NUDGES.get(str(column), {})
    return [round(w) + nudges.get(name, 0) for name, w in zip(names, weights.tolist(), strict=True)]


def source(basic: bool, seed: int) -> str:
    further = [Column(family, table) for family, (_, games) in FAMILIES.items() for table in games]
    columns = [Column(None, table) for table in SEATS] if basic else further
    with multiprocessing.Pool() as pool:
        fitted = pool.starmap(fit, product(columns, [seed]), chunksize=1)
    rows = zip(feature_names(basic), zip(*fitted, strict=True), strict=True)
    prefix = "" if basic else "FURTHER_"
    command = f"scripts/fit_bots.py{'' if basic else ' --further'} --seed {seed}"
    lines = [
        f'"""What each feature adds to a need. Written by `{command}`."""',
        "",
        *([] if basic else ["# fmt: off", "# ruff: noqa: E501"]),
        f"{prefix}TABLES = {tuple(map(str, columns))}".replace("'", '"'),
        f"{prefix}WEIGHTS{'' if basic else ': dict[str, tuple[int, ...]]'} = {{",
        *(f'    "{name}": {row},' for name, row in rows),
        "}",
    ]
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--further", action="store_true", help="fit further_weights.py")
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    args = parser.parse_args()
    path = Path(bots.__file__).with_name("further_weights.py" if args.further else "weights.py")
    text = source(not args.further, args.seed)
    if not args.check:
        path.write_text(text, encoding="utf-8")
        return 0
    same = path.read_text(encoding="utf-8") == text
    print("The weights are the same." if same else "The weights differ.")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
