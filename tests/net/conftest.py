import os

import pytest
import trio

from tests.net.wires import Wires


@pytest.fixture
def wires(nursery, monkeypatch):
    """A test that takes it must take `autojump_clock` too."""
    network = Wires(nursery)
    monkeypatch.setattr(trio, "open_tcp_stream", network.connect)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    return network
