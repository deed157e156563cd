import sys

import pytest

collect_ignore_glob = ["*"] if sys.platform == "win32" else []  # it has no pseudo-terminals


@pytest.fixture
def terminal():
    """Starts the program in a terminal, each with a seed, and kills what outlives the test."""
    from tests.terminal.emulator import Terminal

    started = []

    def start(*arguments, **options):
        started.append(Terminal(*arguments, **{"seed": len(started), **options}))
        return started[-1]

    yield start
    for one in started:
        one.close()
