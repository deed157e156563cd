import pytest

from tests.simulation import starts
from tests.simulation.shortcuts import shortcuts


@pytest.fixture(autouse=True)
def short_games():
    with shortcuts():
        yield


@pytest.fixture
def whole_game(short_games):
    with shortcuts(starts.usual):
        yield
