"""The size of a page and of a film, for a usual game and for a very long one."""

import contextlib
import io
import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from benchmarks.report import Figure, under
from p2pludo.cli.main import main as p2pludo
from p2pludo.rules import Rules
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


def kilobytes(log: Path, name: str) -> float:
    path = log.with_name(name)
    with contextlib.redirect_stdout(io.StringIO()):
        p2pludo(["export", str(log), "-o", str(path)])
    return path.stat().st_size / 1000


def figures() -> Iterator[Figure]:
    """The games are seeded, so each run gives the same sizes."""
    folder = Path(os.environ["P2PLUDO_HOME"])
    usual = played(3, **asdict(Rules()))
    for title, ledger in [
        ("four players", usual),
        ("four players and endless rules", played(3, **asdict(ENDLESS))),
    ]:
        size = kilobytes(saved(ledger, folder), "game.html")
        yield Figure(
            f"The page for {title}, {ledger.state.position:,} positions", [size], "kB", under(300)
        )
    yield Figure("The film for four players", [kilobytes(saved(usual, folder), "game.cast")], "kB")
