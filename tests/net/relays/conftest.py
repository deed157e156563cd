import random

import pytest

from tests.net.relays.homes import Homes


@pytest.fixture
def homes(wires, monkeypatch):
    """With one relay. Keys, doors, dice and the rests between calls are seeded."""
    random.seed(0)
    monkeypatch.setattr("secrets.token_bytes", random.randbytes)
    return Homes(wires)
