"""The time per roll over slow links, against the one round trip that a server needs too."""

import os
import queue
import socket
import threading
import time
from contextlib import suppress
from unittest.mock import patch

from benchmarks.measuring import compare, seconds, table
from tests.processes import Process

DELAY = 0.05
SKIPPED, TIMED = 40, 150  # rolls: the mesh is complete after the first


def in_background(work, *arguments) -> None:
    def quietly() -> None:
        with suppress(OSError):
            work(*arguments)

    threading.Thread(target=quietly, daemon=True).start()


def delay(source: socket.socket, target: socket.socket, by: float = DELAY) -> None:
    """Copy from one to the other, late."""
    underway = queue.SimpleQueue()

    def deliver() -> None:
        for due, data in iter(underway.get, None):
            time.sleep(max(0, due - time.monotonic()))
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)

    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    in_background(deliver)
    try:
        while data := source.recv(1 << 16):
            underway.put((time.monotonic() + by, data))
    finally:
        underway.put(None)


def proxy(listener: socket.socket) -> None:
    """A caller names a port on loopback in two bytes, and gets a slow link to it."""
    while caller := listener.accept()[0]:
        with suppress(OSError):
            port = int.from_bytes(caller.recv(2, socket.MSG_WAITALL))
            called = socket.create_connection(("127.0.0.1", port))
            in_background(delay, caller, called)
            in_background(delay, called, caller)


def echo_time(near: socket.socket, far: socket.socket) -> float:
    def exchange() -> None:
        near.sendall(b"?")
        far.sendall(far.recv(1))
        near.recv(1)

    return seconds(exchange, 21, time.monotonic)


def roll_time(host: Process) -> float:
    host.expect("roll", number=SKIPPED)
    start = time.monotonic()
    host.expect("roll", number=SKIPPED + TIMED)
    return (time.monotonic() - start) / TIMED


def round_trip(proxy_port: int) -> float:
    with socket.create_server(("127.0.0.1", 0)) as server:
        client = socket.create_connection(("127.0.0.1", proxy_port))
        client.sendall(server.getsockname()[1].to_bytes(2))
        with client, server.accept()[0] as served:
            return echo_time(client, served)


def per_roll(players: int) -> float:
    with table(players) as (host, *_):
        return roll_time(host)


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        in_background(proxy, listener)
        port = listener.getsockname()[1]
        with patch.dict(os.environ, PROXY=str(port)):
            for players, target in ((4, 1.15), (6, 1.25)):
                what, figures = (
                    f"Time per roll, {players} peers",
                    (per_roll(players), round_trip(port)),
                )
                compare(
                    what, *(1000 * f for f in figures), "one round trip", "ms", f"at most {target}"
                )
