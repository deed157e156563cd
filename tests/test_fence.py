"""No test can reach a default relay. With `AI_NUMERICHOST` these would not even if that failed."""

import socket
import subprocess
import sys

import pytest

from p2pludo.cli.game import relays
from p2pludo.net.relays.defaults import DEFAULT_RELAYS
from tests.fence import NO_RELAY


def test_the_defaults_are_replaced():
    assert list(map(str, relays.usual())) == [NO_RELAY]


@pytest.mark.parametrize("relay", DEFAULT_RELAYS, ids=str)
def test_a_default_relay_cannot_be_looked_up_here_or_in_a_child(relay):
    with pytest.raises(BaseException, match=relay.host):
        socket.getaddrinfo(*relay, flags=socket.AI_NUMERICHOST)
    script = f"import socket; socket.getaddrinfo(*{tuple(relay)}, flags=socket.AI_NUMERICHOST)"
    child = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "DefaultRelayLookedUp" in child.stderr
