import pytest

from tests.simulation.shortcuts import shortcuts


@pytest.fixture(autouse=True)
def short_games():
    with shortcuts():
        yield
