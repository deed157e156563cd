"""`p2pludo simulate`: play bots against each other, to see what a level or a house rule does."""

import argparse
import json
import math
import multiprocessing
import os
import random
import signal
import statistics
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from p2pludo.bots import LEVELS, choose, read_level
from p2pludo.bots.course import Chooser, PlayedRoll, play_out
from p2pludo.cli.options import as_usage, rules_of
from p2pludo.rules import Game, Rules
from p2pludo.rules.options import OPTIONS, spell
from p2pludo.ui.screens import output
from p2pludo.ui.words import rulebook
from p2pludo.ui.words.language import _

BASELINE = "random"
BATCH = 10  # games that a process takes at a time
BAR = 30  # characters


class Result(NamedTuple):
    winner: int  # an index into the match's bots; under `teams`, that of the first partner
    rolls: int


class Match(NamedTuple):
    """A series of games, each of which depends only on the seed and its own number."""

    rules: Rules
    bots: tuple[str, ...]
    seed: int

    def course(self, number: int) -> list[PlayedRoll]:
        rng = random.Random(f"{self.seed} {number}")
        players = {seat: _player(self.bots[bot], rng) for seat, bot in self.seating(number).items()}
        return list(play_out(self.opening(), players, rng.randrange))

    def result(self, number: int) -> Result:
        course = self.course(number)
        return Result(self.seating(number)[course[-1].outcome().ranking[0]], len(course))

    def side_of(self, bot: int) -> tuple[int, ...]:
        """This bot, and under `teams` the one that sits opposite it in every game."""
        count = len(self.bots)
        return (bot, (bot + count // 2) % count) if self.rules.teams else (bot,)

    def opening(self) -> Game:
        return Game.new(self.rules, len(self.bots))

    def seating(self, number: int) -> dict[int, int]:
        """Which bot plays each seat. They move on by one seat a game, so each begins in turn."""
        seats = self.opening().seats
        return {seat: (place + number) % len(seats) for place, seat in enumerate(seats)}


class Standing(NamedTuple):
    level: str
    wins: int
    rate: float
    interval: tuple[float, float]


class Length(NamedTuple):
    """Of a game, in rolls. Eight games in ten lie between `short` and `long`."""

    mean: float
    short: int
    median: int
    long: int


def run(args: argparse.Namespace) -> int:
    with as_usage():
        levels = tuple(read_level(level, (*LEVELS, BASELINE)) for level in args.bots)
        match = Match(rules_of(args), levels, args.seed)
        match.opening()  # refuses a table that the rules do not allow
    with _playing(match, args.games, args.jobs or _cores()) as playing:
        results = _gather(playing, args.games)

    wins = Counter(bot for result in results for bot in match.side_of(result.winner))
    standings = [
        Standing(level, wins[bot], wins[bot] / args.games, interval(wins[bot], args.games))
        for bot, level in enumerate(match.bots)
    ]
    length = _length([result.rolls for result in results])
    if args.json:
        print(_as_json(match, args.games, standings, length))
    else:
        output.write(_as_text(match, args.games, standings, length))
    return 0


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a win rate."""
    z = 1.96
    middle = wins + z * z / 2
    reach = z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return max((middle - reach) / (games + z * z), 0), min((middle + reach) / (games + z * z), 1)


def _player(level: str, rng: random.Random) -> Chooser:
    return (lambda game: rng.choice(game.moves)) if level == BASELINE else partial(choose, level)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def _playing(match: Match, games: int, jobs: int) -> Iterator[Iterable[Result]]:
    """The results as they come, from processes that end with this context."""
    jobs = min(jobs, math.ceil(games / BATCH))
    if jobs == 1:
        yield map(match.result, range(games))
        return
    # Only this process may react to Ctrl-C, or each worker would print a traceback. So it ignores
    # the signal while it starts them, and they inherit that. On Windows nothing is inherited, so
    # each worker also ignores the signal as the first thing that it does.
    deaf = (signal.SIGINT, signal.SIG_IGN)
    handler = signal.signal(*deaf)
    try:
        pool = multiprocessing.get_context("spawn").Pool(jobs, signal.signal, deaf)
    finally:
        signal.signal(signal.SIGINT, handler)
    with pool:
        yield pool.imap_unordered(match.result, range(games), BATCH)


def _gather(playing: Iterable[Result], games: int) -> list[Result]:
    """All the results, with a progress bar meanwhile if somebody is watching."""
    if not sys.stderr.isatty():
        return list(playing)
    results, shown = [], ""
    try:
        for done, result in enumerate(playing, 1):
            results.append(result)
            bar = f"[{'#' * (BAR * done // games):{BAR}}] {100 * done // games:3}%"
            if bar != shown:
                shown = bar
                print(f"\r{bar}", end="", file=sys.stderr, flush=True)
    finally:
        print(f"\r{'':{len(shown) + len('^C')}}\r", end="", file=sys.stderr, flush=True)
    return results


def _length(rolls: list[int]) -> Length:
    rolls = sorted(rolls)
    return Length(statistics.fmean(rolls), *(rolls[len(rolls) * k // 10] for k in (1, 5, 9)))


def _as_json(match: Match, games: int, standings: list[Standing], length: Length) -> str:
    return json.dumps(
        {
            "games": games,
            "seed": match.seed,
            "rules": {option: spell(getattr(match.rules, option)) for option in OPTIONS},
            "bots": [
                {"level": level, "wins": wins, "rate": rate, "interval": span}
                for level, wins, rate, span in standings
            ],
            "rolls": {
                "mean": length.mean,
                "short": length.short,
                "median": length.median,
                "long": length.long,
            },
        }
    )


def _as_text(match: Match, games: int, standings: list[Standing], length: Length) -> list[str]:
    heading = _(
        "Games: {games}. Seed: {seed}. Rules: {rules}.",
        games=games,
        seed=match.seed,
        rules=rulebook.title(match.rules),
    )
    rows = [(_("Bot"), _("Wins"), _("Win rate"), _("{level} interval", level="95%"))]
    rows += [
        (level, str(wins), f"{rate:.1%}", f"{low:.1%} - {high:.1%}")
        for level, wins, rate, (low, high) in standings
    ]
    table = [f"{bot:8}{wins:>8}{rate:>12}{span:>18}" for bot, wins, rate, span in rows]
    footing = _(
        "A game takes {mean} rolls on average; 8 in 10 take {short} to {long}.",
        mean=round(length.mean),
        short=length.short,
        long=length.long,
    )
    return [heading, "", *table, "", footing]
