"""Measures what greedy cheats win: python -m tests.greedy [GAMES [NUMBER_OF_A_CASE...]]

Each case is held against the same cheats using nothing but their choice of moves. It fails if a
minority gets a second die or surely gains without a proof, or a majority more than one restart
each.
"""

import multiprocessing
import sys
from functools import partial
from math import hypot, sqrt

from tests import soak
from tests.greedy.cases import CASES

Z = 2.576  # for intervals of 99%


def measure(case, means, games, pool):
    """The rate of wins, its error, and the most second dice in one game."""
    played = soak.results(f"{case} {means}", partial(case.play, means), range(games), pool)
    wins, tries, second_dice = zip(*played, strict=True)
    rate = sum(wins) / games
    error = Z * sqrt(rate * (1 - rate) / games)
    print(
        f"{case}, by {means}: {100 * rate:.1f} ± {100 * error:.1f}%. A game had "
        f"{sum(tries) / games:.1f} tries and {sum(second_dice) / games:.2f} second dice, "
        f"and at most {max(second_dice)}.",
        flush=True,
    )
    return rate, error, max(second_dice)


def main(games=3000, *numbers):
    broken = False
    with multiprocessing.get_context("spawn").Pool() as pool:
        for case in [CASES[number] for number in numbers] or CASES:
            by_moves, its_error, _ = measure(case, "moves", games, pool)
            for means in case.means[1:]:
                rate, error, most = measure(case, means, games, pool)
                gain, error = rate - by_moves, hypot(error, its_error)
                print(f"    a gain of {100 * gain:+.1f} ± {100 * error:.1f} points", flush=True)
                is_promised = case.is_minority and means == "dropping out"
                broken |= (most > 0 or gain > error) if is_promised else most > case.cheats
    return int(broken)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
