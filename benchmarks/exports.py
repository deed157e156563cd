"""The size of a page and of a film, for a usual game and for very long ones."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from benchmarks.measuring import compare, seconds
from p2pludo.cli.main import main as p2pludo
from p2pludo.rules import Rules
from p2pludo.ui.screens.frames import frames
from tests.ui.games import played, saved

# Of 150 random sets of rules for four players, this one gave the longest games.
ENDLESS = Rules.preset(
    "ludo",
    must_enter=True,
    clear_start=True,
    three_tries=True,
    play_on=True,
    dice="balanced",
    goal_bonus=True,
    backward_capture=True,
)


def exported(log: Path, name: str) -> tuple[float, float]:
    """Its size in kB, and the seconds that it took."""
    path = log.with_name(name)
    taken = seconds(lambda: p2pludo(["export", str(log), "-o", str(path)]), 1)
    return path.stat().st_size / 1000, taken


def main() -> None:
    folder = Path(os.environ["P2PLUDO_HOME"])
    for title, players, rules in [
        ("Four players", 4, Rules()),
        ("Six players", 6, Rules()),
        ("Four players, endless rules", 4, ENDLESS),
    ]:
        ledger = played(players - 1, **asdict(rules))
        log = saved(ledger, folder)
        size, taken = exported(log, "game.html")
        print(f"{title}, {ledger.state.length:,} steps: a page of {size:.0f} kB in {taken:.1f} s")
        whole = sum(len(json.dumps(frame)) for frame in frames(ledger)) / 1000
        film = exported(log, "game.cast")[0]
        compare("Its film", film, whole, "whole frames", "kB", "under 0.1")
