"""Run many seeds: python -m tests.simulation COUNT [FIRST]. One seed prints its transcript."""

import multiprocessing
import sys

from tests.simulation.storms import failure, weather


def main(count, first=0):
    if count == 1:
        print(weather(first).report())
        return 0
    failed = 0
    with multiprocessing.Pool() as pool:
        for line in filter(None, pool.imap(failure, range(first, first + count), chunksize=10)):
            failed += 1
            print(line, flush=True)
    print(f"{count - failed} seeds held, {failed} did not")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
