"""The size of a log and the time for `verify`, against version 2, and for a very long game."""

import contextlib
import io
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import MEASURED, seconds
from benchmarks.report import Figure, at_most, ratio, under
from p2pludo import bots
from p2pludo.cli.main import main as p2pludo
from p2pludo.protocol.wire.charter import Seat, Settings
from p2pludo.protocol.wire.claims import Pass
from p2pludo.protocol.wire.steps import Signed
from p2pludo.rules import Rules
from tests import older_tables
from tests.tables import Signers, write_log

LONGER = 10
GAMES = 3


def dawdle(path: Path, passing: int) -> int:
    """Write a game in which everyone passes until there are so many signatures. Count them all."""
    signers = Signers(4, settings=Settings(Rules(), timer=15, auto_move=False))
    while passing > 0:
        state = signers.state
        passes = (signers.sign(state.chooser, Pass()),) if state.chooser else ()
        signers.ledger.append(Signed(passes) if passes else signers.next_step())
        passing -= signers.ledger.entries[-1].signatures
    write_log(path, signers.play().ledger)
    return signers.ledger.signatures()


def verifying(path: Path) -> float:
    with contextlib.redirect_stdout(io.StringIO()):
        return seconds(lambda: p2pludo(["verify", str(path)]))


def peak_memory(path: Path) -> float:
    printed = subprocess.check_output([*MEASURED, "verify", path])
    return json.loads(printed.splitlines()[-1])["peak"]


def per_roll(signers: type, people: int, measure: Callable[[Path], float]) -> float:
    """The mean over whole games of four, in which the people choose as the `normal` bot does."""
    path, total, rolls = Path(os.environ["P2PLUDO_HOME"], "game.ludo"), 0.0, 0
    seats = signers(4).state.charter.seats
    seats = (*seats[:people], *(Seat(s.name, s.colour, bot="normal") for s in seats[people:]))
    for seed in range(GAMES):
        game = signers(people, seed=seed, seats=seats).play(choose=partial(bots.choose, "normal"))
        total, rolls = total + measure(write_log(path, game.ledger)), rolls + game.ledger.rolls()
    return total / rolls


def against_version_2() -> Iterator[Figure]:
    versions = Signers, older_tables.Signers
    sizes = [per_roll(each, 4, lambda path: path.stat().st_size) for each in versions]
    yield ratio("Log for each roll, four peers", "version 2", [sizes], "bytes", at_most(0.6))
    pairs = [[1000 * per_roll(each, 1, verifying) for each in versions] for _ in range(3)]
    yield ratio("verify for each roll, against three bots", "version 2", pairs, "ms", at_most(0.5))


def figures() -> Iterator[Figure]:
    yield from against_version_2()
    usual, long = (Path(os.environ["P2PLUDO_HOME"], name) for name in ("usual.ludo", "long.ludo"))
    checks = dawdle(usual, 0)
    dawdle(long, (LONGER - 1) * checks)
    yield Figure("verify of a game of four", [verifying(usual) for _ in range(3)], "s")
    yield Figure(f"A log about {LONGER} times as long", [verifying(long)], "s")
    yield Figure("Its peak memory", [peak_memory(long)], "MB", under(100))
