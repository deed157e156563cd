"""Links that hold their data back for a while, and the time that a roll takes over them."""

import queue
import socket
import statistics
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from benchmarks.measuring import seconds
from tests.processes import Process


def in_background(work: Callable[..., None], *arguments: object) -> None:
    def quietly() -> None:
        with suppress(OSError):
            work(*arguments)

    threading.Thread(target=quietly, daemon=True).start()


def delay(source: socket.socket, target: socket.socket, by: float) -> None:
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


def echo_time(near: socket.socket, far: socket.socket) -> float:
    """A round trip, in milliseconds."""

    def exchange() -> None:
        near.sendall(b"?")
        far.sendall(far.recv(1))
        near.recv(1)

    return 1000 * statistics.median(seconds(exchange, time.monotonic) for _ in range(9))


def roll_time(host: Process) -> float:
    """The mean milliseconds for a roll. It takes a whole game, whose start has few choices."""
    marks = []
    host.react = lambda event: event["event"] == "roll" and marks.append(time.monotonic())
    host.expect("over", patience=600)
    return 1000 * (marks[-1] - marks[0]) / (len(marks) - 1)
