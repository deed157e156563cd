"""Run many seeds: python -m tests.simulation COUNT [FIRST]. One seed prints its transcript."""

import sys
from functools import partial

from tests.simulation.census import KINDS
from tests.simulation.storms import weather
from tests.simulation.sweep import sweep


def main(count, first=0):
    if count == 1:
        print(weather(first).world.report())
        return 0
    found = sweep(range(first, first + count), on_broken=partial(print, flush=True))
    for kind in KINDS:
        print(f"{found.counts[kind]:8}  {kind}")
    print(f"{found.waived:8}  seeds that allowed an unwitnessed result")
    print(f"{count - len(found.broken)} seeds held, {len(found.broken)} did not")
    for complaint in found.complaints()[len(found.broken) :]:
        print(complaint)
    return int(bool(found.complaints()))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
