"""`standings` over many of one's own games, from their entries."""

import random
import subprocess
import time
from collections.abc import Iterator
from statistics import median
from unittest.mock import patch

from benchmarks.measuring import seconds
from benchmarks.report import Figure, at_most, ratio, under
from p2pludo.store.games.bookmarks import Bookmark
from tests.processes import PROGRAM

GAMES = 1000
KEYS = {name: name.encode().hex().ljust(64, "0") for name in ("Ann", "Bob", "Cy", "Di", "Ed")}


def save_games(numbers: range) -> None:
    """The entries of finished games of Ann, two others and a bot."""
    for number in numbers:
        rng = random.Random(number)
        players = ["Ann", *rng.sample(list(KEYS)[1:], 2), "Botho"]
        entry = Bookmark(rng.randbytes(32).hex(), KEYS["Ann"], "Ann", f"{number}.ludo", time.time())
        entry.resumable, entry.seat, entry.players = False, "Ann", players
        entry.keys, entry.bots = {name: KEYS[name] for name in players[:3]}, {"Botho": "normal"}
        entry.ranking = rng.sample(players, len(players))
        with patch("os.fsync"):
            entry.save()


def ranking(games: int) -> float:
    def run() -> None:
        printed = subprocess.check_output([*PROGRAM, "standings", "--lang", "en"], text=True)
        assert f"after {games} games" in printed

    return seconds(run, time.monotonic)


def figures() -> Iterator[Figure]:
    save_games(range(GAMES))
    few = [ranking(GAMES) for _ in range(3)]
    yield Figure(f"standings of {GAMES:,} games, from launch to exit", few, "s", under(2))
    save_games(range(GAMES, 10 * GAMES))
    pairs = [(ranking(10 * GAMES), median(few))]
    yield ratio("Ten times as many", f"{GAMES:,}", pairs, "s", at_most(10))
