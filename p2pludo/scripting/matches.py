"""Tournaments: many games between the same bots, with seeded dice."""

import random
import sys
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from p2pludo.bots import LEVELS, choose, read_level
from p2pludo.problem import Problem
from p2pludo.progress import Progress, unwatched
from p2pludo.rules import Game, Rules
from p2pludo.rules.course import Chooser, PlayedRoll, play_out
from p2pludo.scripting import own_bots, workers

BASELINE = "random"
KNOWN_LEVELS = (*LEVELS, BASELINE)


class Scores(NamedTuple):
    """How a tournament went."""

    wins: list[int]  # for each bot, in the order given; under `teams` both partners count a win
    rolls: list[int]  # the length of each game


class Result(NamedTuple):
    winner: int  # an index into the match's bots; under `teams`, that of the first partner
    rolls: int


class Match(NamedTuple):
    """A series of games, each of which depends only on the seed and its own number."""

    rules: Rules
    bots: tuple[str | Chooser, ...]
    seed: int

    def course(self, number: int) -> list[PlayedRoll]:
        rng = random.Random(f"{self.seed} {number}")
        players = {seat: _player(self.bots[bot], rng) for seat, bot in self.seating(number).items()}
        with own_bots.random_seeded(f"{self.seed} {number} bots"):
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
        """Which bot plays each seat in this game. The bots rotate, so that each begins in turn."""
        seats = self.opening().seats
        return {seat: (place + number) % len(seats) for place, seat in enumerate(seats)}


def _print_warning(problem: Problem) -> None:
    print(problem, file=sys.stderr)


def tournament(
    bots: Sequence[str | Chooser],
    rules: Rules | None = None,
    games: int = 1000,
    seed: int = 0,
    *,
    jobs: int = 1,
    progress: Progress = unwatched,
    warn: workers.Warn = _print_warning,
) -> Scores:
    """Let bots play each other, by the official rules unless others are given.

    A bot is a level (`easy`, `normal`, `hard` or `random`), or a function that takes a `Game` and
    returns one of its `moves`. It is asked only when there are several. The same seed gives the
    same games, also if a bot uses the module `random`, and whatever the number of `jobs`.

    Several `jobs` are processes of `multiprocessing`. A function must then be one that they can
    import, and a script must call this under `if __name__ == "__main__":`. `progress` is called
    after each game with the share that is done, from 0 to 1. If a bot takes seconds for one
    choice, `warn` is given its line and the position; by default they go to standard error.

    Raises a `ValueError` for a table that the rules do not allow, and for a bot that raises or
    returns something else than a legal move. That error names the line and the position.
    """
    if games < 1 or jobs < 1:
        raise Problem("A tournament needs at least one game and one job.")
    entered = (bot if callable(bot) else read_level(str(bot), KNOWN_LEVELS) for bot in bots)
    match = Match(rules or Rules(), tuple(entered), seed)
    match.opening()  # refuses a table that the rules do not allow
    scores = Scores([0] * len(bots), [])
    with workers.mapped(match.result, games, jobs, warn) as results:
        for winner, rolls in results:
            for bot in match.side_of(winner):
                scores.wins[bot] += 1
            scores.rolls.append(rolls)
            progress(len(scores.rolls) / games)
    return scores


def _player(bot: str | Chooser, rng: random.Random) -> Chooser:
    if not isinstance(bot, str):
        return partial(own_bots.ask, bot)
    return (lambda game: rng.choice(game.moves)) if bot == BASELINE else partial(choose, bot)
