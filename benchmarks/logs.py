"""`verify`, against its bare signature checks and against a log many times as long."""

import contextlib
import io
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import MEASURED, bare_costs, seconds
from benchmarks.report import Figure, at_most, ratio, under
from p2pludo.cli.main import main as p2pludo
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Pass
from p2pludo.rules import Rules
from tests.tables import Signers, write_log

LONGER = 9.5


def dawdle(path: Path, passing: int) -> int:
    """Write a game in which everyone passes until there are so many signatures. Count them all."""
    signers = Signers(4, settings=Settings(Rules(), timer=15, auto_move=False))
    while passing > 0:
        state = signers.state
        step = (signers.sign(state.actor, Pass()),) if state.game.moves else signers.next_step()
        signers.ledger.append(step)
        passing -= len(step)
    write_log(path, signers.play().ledger)
    return signers.ledger.signatures()


def verifying(path: Path) -> float:
    with contextlib.redirect_stdout(io.StringIO()):
        return seconds(lambda: p2pludo(["verify", str(path)]))


def peak_memory(path: Path) -> float:
    printed = subprocess.check_output([*MEASURED, "verify", path])
    return json.loads(printed.splitlines()[-1])["peak"]


def figures() -> Iterator[Figure]:
    usual, long = (Path(os.environ["P2PLUDO_HOME"], name) for name in ("usual.ludo", "long.ludo"))
    checks = dawdle(usual, 0)
    longer = dawdle(long, round((LONGER - 1) * checks)) / checks

    pairs = [(verifying(usual), checks * bare_costs().checking) for _ in range(5)]
    yield ratio("verify", f"its {checks:,} bare checks", pairs, "s", at_most(1.5))
    # The last game's length is the dice's doing, so the time is scaled to the length that is meant.
    pairs = [(verifying(long) * LONGER / longer, verifying(usual)) for _ in range(3)]
    yield ratio(f"A log {LONGER} times as long", "the usual one", pairs, "s", at_most(10.5))
    yield Figure("Its peak memory", [peak_memory(long)], "MB", under(100))
