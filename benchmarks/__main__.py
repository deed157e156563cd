"""`make bench`, or python -m benchmarks [PART...]: each figure beside its target. Linux only."""

import os
import sys
import tempfile
import time
from importlib import import_module

from benchmarks import PARTS
from tests import fence  # noqa: F401

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no part {min(unknown)}. The parts are: {', '.join(PARTS)}.")

began, figures = time.monotonic(), []
for part in sys.argv[1:] or PARTS:
    print(f"\n{part} (at {time.monotonic() - began:.0f} s)", flush=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["P2PLUDO_HOME"] = home
        for figure in import_module(f"benchmarks.{part}").figures():
            print(f"  {figure}", flush=True)
            figures.append(figure)

targets = [figure for figure in figures if figure.target]
missed = [figure for figure in targets if figure.is_missed]
print(f"\n{len(missed)} of {len(targets)} targets missed, in {time.monotonic() - began:.0f} s.")
for figure in missed:
    print(f"  {figure}")
