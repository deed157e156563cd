"""`verify`, against its bare signature checks and against a log ten times as long."""

import contextlib
import io
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import bare_costs, compare, seconds
from p2pludo.cli.main import main as p2pludo
from p2pludo.protocol.log import audit
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Pass
from p2pludo.rules import Rules
from tests.tables import Signers, write_log

PEAK = "import re; print(re.search(r'VmHWM:\\s+(\\d+)', open('/proc/self/status').read())[1])"


def dawdle(steps: int) -> Ledger:
    """A four-player game that has so many steps in which everyone passes before it begins."""
    signers = Signers(4, settings=Settings(Rules(), timer=15, auto_move=False))
    while (state := signers.state).length < steps:
        passing = (signers.sign(state.actor, Pass()),)
        signers.ledger.append(passing if state.game.moves else signers.next_step())
    return signers.play().ledger


def verifying(path: Path) -> float:
    with contextlib.redirect_stdout(io.StringIO()):
        return seconds(lambda: p2pludo(["verify", str(path)]), 3)


def main() -> None:
    folder = Path(os.environ["P2PLUDO_HOME"])
    usual = dawdle(0)
    long = dawdle(9 * usual.state.length)
    checks, many = audit.signatures(usual), audit.signatures(long)
    paths = write_log(folder / "usual.ludo", usual), write_log(folder / "long.ludo", long)
    del usual, long

    taken = verifying(paths[0])
    compare("verify", taken, checks * bare_costs()[1], f"its {checks:,} checks", "s", "at most 1.5")
    target = f"at most {1.1 * many / checks:.1f}"
    compare(
        f"verify of a log {many / checks:.1f} times as long",
        verifying(paths[1]),
        taken,
        "the usual one",
        "s",
        target,
    )
    script = f"from p2pludo.cli.main import main; main(['verify', {str(paths[1])!r}]); {PEAK}"
    kibibytes = subprocess.run([sys.executable, "-c", script], capture_output=True).stdout.split()[
        -1
    ]
    print(f"Its peak memory: {int(kibibytes) * 1024 / 1e6:.0f} MB (under 100)")
