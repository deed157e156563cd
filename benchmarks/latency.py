"""The time per roll over slow links, against the one round trip that a server needs too."""

import os
import socket
from collections.abc import Iterator
from contextlib import suppress
from unittest.mock import patch

from benchmarks.measuring import table
from benchmarks.report import Figure, at_most, ratio
from benchmarks.slow_links import delay, echo_time, in_background, roll_times

DELAY = 0.05
ROLLS = 24  # in a round


def proxy(listener: socket.socket) -> None:
    """A caller names a port on loopback in two bytes, and gets a slow link to it."""
    while caller := listener.accept()[0]:
        with suppress(OSError):
            port = int.from_bytes(caller.recv(2, socket.MSG_WAITALL))
            called = socket.create_connection(("127.0.0.1", port))
            in_background(delay, caller, called, DELAY)
            in_background(delay, called, caller, DELAY)


def round_trip(proxy_port: int) -> float:
    with socket.create_server(("127.0.0.1", 0)) as server:
        client = socket.create_connection(("127.0.0.1", proxy_port))
        client.sendall(server.getsockname()[1].to_bytes(2))
        with client, server.accept()[0] as served:
            return echo_time(client, served)


def figures() -> Iterator[Figure]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        in_background(proxy, listener)
        port = listener.getsockname()[1]
        trip = round_trip(port)
        for players, limit in (4, 1.10), (6, 1.15):
            with patch.dict(os.environ, PROXY=str(port)), table(players) as (host, *_):
                pairs = [(taken, trip) for taken in roll_times(host, ROLLS)]
            yield ratio(f"A roll, {players} peers", "a round trip", pairs, "ms", at_most(limit))
