import sys
from functools import partial

import pytest

collect_ignore_glob = ["*"] if sys.platform == "win32" else []  # it has no pseudo-terminals


def _starting(make):
    started = []

    def start(*arguments, **options):
        started.append(make(*arguments, **{"seed": len(started), **options}))
        return started[-1]

    yield start
    for one in started:
        one.close()


@pytest.fixture
def terminal():
    """Starts the program in a terminal, each with a seed, and kills what outlives the test."""
    from tests.terminal.emulator import Terminal

    yield from _starting(Terminal)


@pytest.fixture(params=["de", pytest.param("en", marks=pytest.mark.slow)])
def person(request):
    """The same in each language."""
    from tests.terminal.family import Person

    yield from _starting(partial(Person, request.param))
