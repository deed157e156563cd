"""`make bench`, or python -m benchmarks [NAME...]: each figure beside its baseline. Linux only."""

import os
import sys
import tempfile
from importlib import import_module

from tests import fence  # noqa: F401

NAMES = (
    "engine",
    "evening",
    "startup",
    "logs",
    "exports",
    "latency",
    "relays",
    "load",
    "screen",
    "strangers",
)

for name in sys.argv[1:] or NAMES:
    with tempfile.TemporaryDirectory() as home:
        os.environ["P2PLUDO_HOME"] = home
        import_module(f"benchmarks.{name}").main()
