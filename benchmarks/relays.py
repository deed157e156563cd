"""Joining and playing through the real relay, when each player is 40 ms away from it."""

import socket
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from benchmarks.latency import SKIPPED, TIMED, delay, in_background
from benchmarks.measuring import compare, seconds
from tests.processes import FAST, LOCAL, Process
from tests.relays import RealRelay

DELAY = 0.04
JOINS = 5


class FarRelay:
    """The real relay, behind a proxy that delays all that passes."""

    def __init__(self) -> None:
        self.arrivals: list[float] = []  # of connections
        self._relay = RealRelay()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        in_background(self._serve)

    def close(self) -> None:
        self._listener.close()
        self._relay.kill()

    def _serve(self) -> None:
        while caller := self._listener.accept()[0]:
            self.arrivals.append(time.monotonic())
            with suppress(OSError):
                called = socket.create_connection(("127.0.0.1", self._relay.port))
                in_background(self._carry_in, caller, called)
                in_background(delay, called, caller, DELAY)

    def _carry_in(self, caller: socket.socket, called: socket.socket) -> None:
        time.sleep(2 * DELAY)  # over a real line, connecting takes a round trip
        delay(caller, called, DELAY)


@contextmanager
def table(relay: FarRelay, seats: int, guests: int) -> Iterator[list[Process]]:
    """Bound to loopback, the peers sign no address that another would dial, so all is relayed."""
    flags = ("--relay", f"127.0.0.1:{relay.port}", *LOCAL, *FAST)
    with ExitStack() as running:
        peers = [Process("host", "--seats", seats, *flags)]
        running.callback(peers[0].kill)
        words = peers[0].expect("listening")["invitation"]
        time.sleep(1)  # nobody reads out seven words faster, and the host is at its door by then
        for _ in range(guests):
            peers.append(Process("join", words, *flags))
            running.callback(peers[-1].kill)
        yield peers


def round_trip(relay: FarRelay) -> float:
    """Between two bare sockets that the relay has joined."""
    with ExitStack() as held:
        ends = [
            held.enter_context(socket.create_connection(("127.0.0.1", relay.port))) for _ in "ab"
        ]
        for end, side in zip(ends, "ab", strict=True):
            end.sendall(f"please relay {'0' * 64} for side {side * 16}\n".encode())
        for end in ends:
            end.recv(3, socket.MSG_WAITALL)

        def exchange() -> None:
            ends[0].sendall(b"?")
            ends[1].sendall(ends[1].recv(1))
            ends[0].recv(1)

        return seconds(exchange, 21, time.monotonic)


def seating(relay: FarRelay) -> float:
    with table(relay, seats=3, guests=1) as (_, guest):
        launched = time.monotonic()
        guest.expect("lobby")
        return time.monotonic() - min(t for t in relay.arrivals if t > launched)


def per_roll(relay: FarRelay, players: int) -> float:
    with table(relay, players, players - 1) as (host, *_):
        host.expect("roll", number=SKIPPED)
        start = time.monotonic()
        host.expect("roll", number=SKIPPED + TIMED)
        return (time.monotonic() - start) / TIMED


def main() -> None:
    with closing(FarRelay()) as relay:
        trip = round_trip(relay)
        times = [seating(relay) for _ in range(JOINS)]
        print(
            f"From a guest's first connection to its seat: {statistics.median(times):.2f} s, "
            f"and {max(times):.2f} s at worst in {JOINS} (at most 2)"
        )
        for players in (2, 4, 6):
            what = f"Time per roll through a relay, {players} peers"
            taken = per_roll(relay, players)
            compare(what, 1000 * taken, 1000 * trip, "one round trip", "ms", "at most 1.25")
