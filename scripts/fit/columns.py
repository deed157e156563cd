"""The kinds of table, their features, and how to count those in a position."""

import random
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from p2pludo.bots.danger import Hunters
from p2pludo.bots.evaluation import Evaluator, family_of
from p2pludo.bots.features import features, further_features
from p2pludo.rules import Board, Game, Rules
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


class Column(NamedTuple):
    """One set of weights: for a family of rules, or None for the basic ones, and a table."""

    family: str | None
    table: str

    def __str__(self) -> str:
        return " ".join(filter(None, self))

    @property
    def rounds(self) -> tuple[int, int]:
        """How many games each round of the fit has."""
        first, second = ROUNDS[self.table]
        return first, FAMILIES[self.family][1][self.table] if self.family else second

    @property
    def most_sides(self) -> int:
        return 3 if self.family and self.table == "pairs" else max(SEATS[self.table])

    def opening(self, rng: random.Random) -> Game:
        if self.family:
            return _further_opening(self.family, self.table, rng)
        return _basic_opening(self.table, rng)


BASIC = [Column(None, table) for table in SEATS]
FURTHER = [Column(family, table) for family, (_, games) in FAMILIES.items() for table in games]


class Tally:
    """Collects how much of each feature the sides have, position by position."""

    def __init__(self, names: list[str], sides: int) -> None:
        # These weights are 16 bits apart, so that a need spells out each feature's amount.
        spread = {name: 1 << 16 * index for index, name in enumerate(names)}
        self._evaluator = lru_cache(maxsize=8)(lambda rules, board: Evaluator(rules, board, spread))
        self._shape = sides, len(names)
        self._rows: list[bytes] = []

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, game: Game, sides: tuple[int, ...]) -> None:
        needs, (most, count) = self._evaluator(game.rules, game.board).needs(game), self._shape
        row = b"".join(needs[side].to_bytes(2 * count, "little") for side in sides)
        self._rows.append(row.ljust(2 * count * most, b"\0"))

    def amounts(self) -> NDArray[np.uint16]:
        """By position, side and feature. A side that a smaller table lacks has none of any."""
        return np.frombuffer(b"".join(self._rows), "<u2").reshape(-1, *self._shape)


def by_name(names: list[str], weights: Floats) -> dict[str, int]:
    return dict(zip(names, map(round, weights.tolist()), strict=True))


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


def _basic_opening(table: str, rng: random.Random) -> Game:
    """Half the games are official, a quarter casual, and a quarter have any options at all."""
    anything = Rules().changed(**{name: rng.choice(values_of(name)) for name in BASIC_OPTIONS})
    rules = rng.choice([PRESETS["official"], PRESETS["official"], PRESETS["casual"], anything])
    rules = rules.changed(play_on=False, two_colours=table == "pairs")
    return Game.new(rules, rng.choice(SEATS[table]))


def _further_opening(family: str, table: str, rng: random.Random) -> Game:
    """Four games in five have the family's preset, if it has one, and the rest any of its rules."""
    fixed = {"play_on": False, "two_colours": False, "teams": table == "pairs"}
    preset = FAMILIES[family][0]
    rules = PRESETS[preset].changed(**fixed) if preset and rng.random() < 0.8 else None
    while rules is None or rules.is_basic or family_of(rules) != family:
        rules = Rules().changed(**{name: rng.choice(values_of(name)) for name in OPTIONS} | fixed)
    sizes = (4, 4, table_sizes(rules)[-1]) if rules.teams else SEATS[table]
    return Game.new(rules, rng.choice(sizes))
