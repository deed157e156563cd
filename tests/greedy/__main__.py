"""Measures what greedy cheats win: python -m tests.greedy [GAMES [NUMBER_OF_A_CASE...]]

It fails if a lone cheat surely gains more under version 2 than the protocol promises.
"""

import multiprocessing
import sys
from math import sqrt

from tests import soak
from tests.greedy.cases import CASES

PROMISED = 0.03


def main(games=3000, *numbers):
    broken = False
    with multiprocessing.get_context("spawn").Pool() as pool:
        for case in [CASES[number] for number in numbers] or CASES:
            played = soak.results(repr(case), case.play, range(games), pool)
            wins, tricks = map(sum, zip(*played, strict=True))
            rate = wins / games
            error = 1.96 * sqrt(rate * (1 - rate) / games)
            figures = f"{100 * rate:.1f} ± {100 * error:.1f}%, fair {100 * case.fair:.1f}%"
            print(f"{case}: {figures}, {tricks / games:.1f} tricks a game", flush=True)
            is_promised = case.version > 1 and case.cheats == 1
            broken |= is_promised and rate - error > case.fair + PROMISED
    return int(broken)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
