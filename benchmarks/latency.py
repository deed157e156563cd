"""The time per roll over slow links, against the one round trip that a server needs too."""

import os
import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unittest.mock import patch

from benchmarks.measuring import table
from benchmarks.report import Figure, at_most, ratio
from benchmarks.slow_links import delay, echo_time, in_background, roll_time

DELAY = 0.05
LIMITS = {"mobile": 1.55, "official": 0.9}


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
    """Each figure is the mean of a whole game. The two are mostly waiting, so they run together."""

    def game(preset: str) -> float:
        """`easy` would flatter `mobile`: it keeps few pieces out, and so has few choices."""
        with table(4, "--rules", preset, level="normal") as (host, *_):
            return roll_time(host)

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        in_background(proxy, listener)
        port = listener.getsockname()[1]
        trip = round_trip(port)
        with patch.dict(os.environ, PROXY=str(port)):
            for (preset, limit), taken in zip(LIMITS.items(), pool.map(game, LIMITS), strict=True):
                what, pairs = f"A roll of four peers, {preset}", [(taken, trip)]
                yield ratio(what, "a round trip", pairs, "ms", at_most(limit))
