"""Removes each guard that a promise rests on, one at a time, and checks that a test notices.

    python -m tests.guards [PART_OF_A_PATH...]

It works on copies of the package, and runs only the quick tests that are nearest to the guard.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path

from tests import soak
from tests.guards.removals import removals

ROOT = Path(__file__).parents[2]
TIME_LIMIT = 300  # seconds; a test that hangs has noticed

LOG = "tests/protocol/log tests/protocol/wire/test_crypto.py tests/protocol/wire/test_charter.py"
TABLE = "tests/protocol/table tests/simulation/test_traces.py"
DISK = (
    "tests/session/test_power_cuts.py tests/store/games/test_journal.py tests/store/test_folder.py"
)

# Each module, with the tests that should notice and the functions whose conditions are guards.
MODULES = {
    "protocol/wire/charter.py": (
        f"{LOG} tests/simulation/test_lobby.py::test_a_mistake_names_the_limit",
        "",
    ),
    "protocol/log/ledger.py": (LOG, ""),
    "protocol/log/play_steps.py": (LOG, ""),
    "protocol/log/change_steps.py": (LOG, "continues consenting may_vacate_seats"),
    "protocol/log/motion_steps.py": (
        "tests/protocol/log/test_motion_steps.py",
        "is_in_order open_seats",
    ),
    "protocol/wire/start.py": (LOG, "fits"),
    "protocol/wire/rule_records.py": (LOG, ""),
    "protocol/log/seating.py": (LOG, "is_quorum remembers_enough"),
    "protocol/log/proofs.py": (LOG, "conflict goes_back_on _shows_false_box"),
    "protocol/table/play/signer.py": (TABLE, "is_member may_play may_leave leave"),
    "protocol/table/play/fork_choice.py": (TABLE, "prefers who_split_off"),
    "protocol/table/change/proposals.py": (
        f"{TABLE} tests/simulation/test_taking_back.py",
        "objection",
    ),
    "protocol/table/change/policy.py": (TABLE, "approves"),
    "net/link/handshake.py": ("tests/net/link/test_handshake.py", ""),
    "net/link/link.py": ("tests/net/link/test_handshake.py", ""),
    "net/link/compressed_link.py": ("tests/net/link/test_compressed_link.py", ""),
    "session/game_files.py": (DISK, ""),
    "session/peer.py": (DISK, ""),
    "store/disk.py": (DISK, ""),
    "store/games/journal.py": (DISK, ""),
    "store/games/saved_game.py": (DISK, ""),
    "store/games/logfile.py": (f"{DISK} tests/store/games/test_logfile.py", ""),
}


def passes(module, source):
    """Whether the module's tests pass if it has this source."""
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("p2pludo", "tests", "benchmarks"):
            shutil.copytree(ROOT / folder, Path(scratch, folder))
        shutil.copy(ROOT / "pyproject.toml", scratch)
        Path(scratch, "p2pludo", module).write_text(source, encoding="utf-8")
        command = [sys.executable, "-m", "pytest", "-x", "-q", f"--basetemp={scratch}/temp"]
        try:
            done = subprocess.run(
                [*command, *MODULES[module][0].split()],
                cwd=scratch,
                env={**os.environ, "PYTHONPATH": scratch},
                capture_output=True,
                timeout=TIME_LIMIT,
            )
        except subprocess.TimeoutExpired:
            return False
    return done.returncode == 0


def main(wanted):
    tried = unnoticed = 0
    with ThreadPool() as pool:
        for module, (_, predicates) in MODULES.items():
            if wanted and not any(part in module for part in wanted):
                continue
            source = (ROOT / "p2pludo" / module).read_text(encoding="utf-8")
            found = list(removals(source, predicates.split()))
            sources = [source, *(removal.source for removal in found)]
            whole, *without = soak.results(module, partial(passes, module), sources, pool)
            if not whole:
                sys.exit(f"The tests of {module} fail with all its guards in place.")
            for removal, passed in zip(found, without, strict=True):
                verdict = "UNNOTICED" if passed else "noticed"
                print(f"{verdict:10}{module}:{removal.line}  {removal.guard}", flush=True)
            tried, unnoticed = tried + len(found), unnoticed + sum(without)
    print(f"{tried} guards removed, {unnoticed} unnoticed")
    return int(unnoticed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
