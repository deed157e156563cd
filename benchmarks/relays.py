"""Joining and playing through the real relay, when each player is 40 ms away from it."""

import signal
import socket
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import pairwise
from unittest.mock import patch

import trio.testing

from benchmarks.latency import SKIPPED, delay, echo_time, in_background, roll_time
from benchmarks.measuring import compare
from p2pludo.protocol.events import Over, Rolled
from tests.net.relays.homes import Homes
from tests.net.wires import Wires, seen, until
from tests.processes import FAST, LOCAL, Process
from tests.relays import RealRelay

DELAY = 0.04
JOINS = 5


class FarRelay:
    """The real relay, behind a proxy that delays all that passes."""

    def __init__(self) -> None:
        self.arrivals: list[float] = []  # of connections
        self.real = RealRelay()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        in_background(self._serve)

    def close(self) -> None:
        self._listener.close()
        self.real.kill()

    def _serve(self) -> None:
        while caller := self._listener.accept()[0]:
            self.arrivals.append(time.monotonic())
            with suppress(OSError):
                called = socket.create_connection(("127.0.0.1", self.real.port))
                in_background(self._carry_in, caller, called)
                in_background(delay, called, caller, DELAY)

    def _carry_in(self, caller: socket.socket, called: socket.socket) -> None:
        time.sleep(2 * DELAY)  # over a real line, connecting takes a round trip
        delay(caller, called, DELAY)


@contextmanager
def table(seats: int, guests: int, *relays: FarRelay) -> Iterator[list[Process]]:
    """Bound to loopback, the peers sign no address that another would dial, so all is relayed."""
    flags = (*(f"--relay=127.0.0.1:{relay.port}" for relay in relays), *LOCAL, *FAST)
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
        return echo_time(*ends)


def seating(relay: FarRelay) -> float:
    with table(3, 1, relay) as (_, guest):
        launched = time.monotonic()
        guest.expect("lobby")
        return time.monotonic() - min(t for t in relay.arrivals if t > launched)


def per_roll(relay: FarRelay, players: int) -> float:
    with table(players, players - 1, relay) as (host, *_):
        return roll_time(host)


def pause_after(blow: signal.Signals) -> float:
    """The longest wait for a roll, when the first of two relays gets this signal."""
    times = []
    with (
        closing(FarRelay()) as first,
        closing(FarRelay()) as second,
        table(4, 3, first, second) as (host, *_),
    ):
        host.react = lambda event: event["event"] == "roll" and times.append(time.monotonic())
        host.expect("roll", number=SKIPPED)
        first.real.popen.send_signal(blow)
        host.expect("roll", lambda roll: roll["number"] > 2 * SKIPPED)
    return max(later - earlier for earlier, later in pairwise(times))


async def traffic(pace: float) -> None:
    """A whole game in memory and on a simulated clock, so that it need not take an evening."""
    async with trio.open_nursery() as nursery:
        homes = Homes(Wires(nursery))
        peers = await homes.table(4, autoplay="normal", pace=pace)
        await until(lambda: all(isinstance(peer.events[-1], Over) for peer in peers), 3 * 3600)
        rolls, minutes = len(seen(peers[0], Rolled)), trio.current_time() / 60
        print(
            f"A four-player game of {rolls} rolls in {minutes:.0f} minutes: "
            f"{homes.relay.copied / 1e6:.2f} MB through the relay (at most 5)"
        )
        nursery.cancel_scope.cancel()


def main() -> None:
    with closing(FarRelay()) as relay:
        trip = round_trip(relay)
        times = [seating(relay) for _ in range(JOINS)]
        print(
            f"From a guest's first connection to its seat: {statistics.median(times):.2f} s, "
            f"and {max(times):.2f} s at worst in {JOINS} (at most 2)"
        )
        for players in (4, 6):
            what = f"Time per roll through a relay, {players} peers"
            taken = per_roll(relay, players)
            compare(what, 1000 * taken, 1000 * trip, "one round trip", "ms", "at most 1.25")
    for blow, how in (signal.SIGKILL, "killed"), (signal.SIGSTOP, "frozen"):
        print(f"The pause when one of two relays is {how}: {pause_after(blow):.1f} s (under 10)")
    with patch("os.fsync"):
        for pace in (1.2, 4):
            trio.run(traffic, pace, clock=trio.testing.MockClock(autojump_threshold=0))
