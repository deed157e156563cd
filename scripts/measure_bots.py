"""Measure the bots on fresh games: strength, speed, and how well the chances are calibrated.

The games are those of `p2pludo simulate` with the same bots, rules and seed, played on one core.
"""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from p2pludo.analysis.luck import analyze
from p2pludo.analysis.win_rates import interval
from p2pludo.bots import LEVELS, choose
from p2pludo.bots.evaluation import CERTAIN, chances
from p2pludo.rules import Rules
from p2pludo.rules.course import PlayedRoll
from p2pludo.scripting.matches import Match

STRIDE = 7  # one position in so many rolls is checked


def calibration(match: Match, games: int) -> None:
    """Predicted against real win rates, for each tenth of the range of chances."""
    seen, predicted, won = Counter[int](), Counter[int](), Counter[int]()
    per_game: list[Counter[int]] = []
    wins = 0
    for number in range(games):
        course = match.course(number)
        winner = course[-1].outcome().ranking[0]
        seats = match.seating(number).items()
        wins += any(bot == 0 and course[0].game.side(seat) == winner for seat, bot in seats)
        misses = Counter[int]()
        per_game.append(misses)
        for roll in course[number % STRIDE :: STRIDE]:
            if roll.game.ranking:
                break
            for side, chance in chances(roll.game).items():
                decile = min(10 * chance // CERTAIN, 9)
                seen[decile] += 1
                predicted[decile] += chance
                won[decile] += CERTAIN * (side == winner)
                misses[decile] += CERTAIN * (side == winner) - chance

    low, high = interval(wins, games)
    print(f"The first bot wins {wins / games:.1%} ({low:.1%} - {high:.1%}).")
    print("decile  positions  predicted    real     gap  standard error")
    for decile, count in sorted(seen.items()):
        # The positions of one game share its result, so the error is taken over whole games.
        error = statistics.pstdev(misses[decile] for misses in per_game) * games**0.5
        expected, real, error = (
            x / count / CERTAIN for x in (predicted[decile], won[decile], error)
        )
        figures = f"{expected:11.1%}{real:8.1%}{real - expected:+8.1%}{error:16.1%}"
        print(f"{decile + 1:6}{count:11}{figures}")


def speed(match: Match, games: int) -> None:
    """Processor time for a choice between several moves, and for the analysis of a game."""
    courses: list[list[PlayedRoll]] = [match.course(number) for number in range(games)]
    rolled = (roll.game.roll(roll.die) for course in courses for roll in course)
    choices = [game for game in rolled if len(game.moves) > 1]
    for level in LEVELS:
        report(level, (partial(choose, level, game) for game in choices))
    report("analysis", (partial(analyze, course, course[-1].outcome()) for course in courses))


def report(name: str, calls: Iterable[Callable[[], object]]) -> None:
    times = []
    for call in calls:
        start = time.process_time()
        call()
        times.append(1000 * (time.process_time() - start))
    times.sort()
    print(
        f"{name}: {len(times)} calls, mean {statistics.fmean(times):.3f} ms,"
        f" 99th percentile {times[len(times) * 99 // 100]:.3f} ms, longest {times[-1]:.3f} ms"
    )


def main() -> None:
    measures = {"calibration": calibration, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--bots", default="normal,normal,normal,normal")
    parser.add_argument("--rules", default="official")
    parser.add_argument("--rule", action="append", default=[], metavar="OPTION=VALUE")
    parser.add_argument("--games", type=int, required=True)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rules = Rules.preset(args.rules, **dict(rule.split("=") for rule in args.rule))
    measures[args.measure](Match(rules, tuple(args.bots.split(",")), args.seed), args.games)


if __name__ == "__main__":
    main()
