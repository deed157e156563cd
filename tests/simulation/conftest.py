import pytest

from tests.simulation import starts
from tests.simulation.shortcuts import cheap_signatures, shortcuts


@pytest.fixture(autouse=True)
def short_games():
    with shortcuts():
        yield


@pytest.fixture
def whole_game(short_games):
    with shortcuts(starts.usual):
        yield


@pytest.fixture
def half_a_game(short_games):
    with shortcuts(starts.half_way), cheap_signatures():
        yield
