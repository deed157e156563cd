"""`p2pludo simulate`: play bots against each other, to see what a level or a house rule does."""

import argparse
import json
import math
import statistics
from functools import partial
from typing import NamedTuple

from p2pludo.bots import read_level
from p2pludo.cli import own_bots
from p2pludo.cli.failures import complain
from p2pludo.cli.options import as_usage, rules_of
from p2pludo.cli.progress import Bar, progress_bar
from p2pludo.problem import Problem
from p2pludo.rules import Game, Rules
from p2pludo.rules.options import OPTIONS, spell
from p2pludo.scripting import workers
from p2pludo.scripting.matches import KNOWN_LEVELS, tournament
from p2pludo.scripting.own_bots import BotFile
from p2pludo.ui.drawing.spans import padded
from p2pludo.ui.screens import output
from p2pludo.ui.text import rulebook
from p2pludo.ui.text.language import _


class Standing(NamedTuple):
    level: str  # or the name of a bot's file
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
    rules, bots = rules_of(args), [_bot(word) for word in args.bots]
    with as_usage():
        Game.new(rules, len(bots))  # refuses a table that the rules do not allow
    with progress_bar() as bar:
        jobs, warn = args.jobs or workers.cores(), partial(_warn, bar)
        scores = tournament(
            bots, rules, args.games, args.seed, jobs=jobs, progress=bar.stage(), warn=warn
        )

    names = [bot if isinstance(bot, str) else bot.name for bot in bots]
    standings = [
        Standing(name, wins, wins / args.games, interval(wins, args.games))
        for name, wins in zip(names, scores.wins, strict=True)
    ]
    if args.json:
        print(_as_json(args, rules, standings, _length(scores.rolls)))
    else:
        output.write(_as_text(args, rules, standings, _length(scores.rolls)))
    return 0


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a win rate."""
    z = 1.96
    middle = wins + z * z / 2
    reach = z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return max((middle - reach) / (games + z * z), 0), min((middle + reach) / (games + z * z), 1)


def _warn(bar: Bar, problem: Problem) -> None:
    bar.wipe()
    complain(problem)


def _bot(word: str) -> str | BotFile:
    if file := own_bots.named_by(word):
        return file
    with as_usage():
        return read_level(word, KNOWN_LEVELS)


def _length(rolls: list[int]) -> Length:
    rolls = sorted(rolls)
    return Length(statistics.fmean(rolls), *(rolls[len(rolls) * k // 10] for k in (1, 5, 9)))


def _as_json(
    args: argparse.Namespace, rules: Rules, standings: list[Standing], length: Length
) -> str:
    return json.dumps(
        {
            "games": args.games,
            "seed": args.seed,
            "rules": {option: spell(getattr(rules, option)) for option in OPTIONS},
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


def _as_text(
    args: argparse.Namespace, rules: Rules, standings: list[Standing], length: Length
) -> list[str]:
    heading = _(
        "Games: {games}. Seed: {seed}. Rules: {rules}.",
        games=args.games,
        seed=args.seed,
        rules=rulebook.title(rules),
    )
    rows = [(_("Bot"), _("Wins"), _("Win rate"), _("{level} interval", level="95%"))]
    rows += [
        (level, str(wins), f"{rate:.1%}", f"{low:.1%} - {high:.1%}")
        for level, wins, rate, (low, high) in standings
    ]
    width = max(8, *(len(standing.level) for standing in standings))
    table = [f"{padded(bot, width)}{wins:>8}{rate:>12}{span:>18}" for bot, wins, rate, span in rows]
    footing = _(
        "A game takes {mean} rolls on average; 8 in 10 take {short} to {long}.",
        mean=round(length.mean),
        short=length.short,
        long=length.long,
    )
    return [heading, "", *table, "", footing]
