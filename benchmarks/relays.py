"""Joining and playing through the real relay, when each player is 40 ms away from it."""

import signal
import socket
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import pairwise
from unittest.mock import patch

import trio.testing

from benchmarks.measuring import processes
from benchmarks.report import Figure, at_most, under
from benchmarks.slow_links import delay, in_background
from p2pludo.protocol.events import Over, Rolled
from tests.net.relays.homes import Homes
from tests.net.wires import Wires, seen, until
from tests.processes import FAST, LOCAL, Process
from tests.relays import RealRelay
from tests.simulation.shortcuts import cheap_signatures

DELAY = 0.04
ROUNDS = 3
SKIPPED = 20  # rolls, after which the mesh is complete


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
    with processes() as start:
        host = start("host", "--seats", seats, *flags)
        words = host.expect("listening")["invitation"]
        time.sleep(1)  # nobody reads out seven words faster, and the host is at its door by then
        yield [host] + [start("join", words, *flags) for _ in range(guests)]


def seating(relay: FarRelay) -> float:
    with table(3, 1, relay) as (_, guest):
        launched = time.monotonic()
        guest.expect("lobby")
        return time.monotonic() - min(t for t in relay.arrivals if t > launched)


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
        host.expect("roll", lambda roll: roll["number"] > 3 * SKIPPED)
    return max(later - earlier for earlier, later in pairwise(times))


def traffic(pace: float) -> Figure:
    """A whole game in memory and on a simulated clock, so that it need not take an evening."""
    with patch("os.fsync"), cheap_signatures():
        return trio.run(_traffic, pace, clock=trio.testing.MockClock(autojump_threshold=0))


async def _traffic(pace: float) -> Figure:
    async with trio.open_nursery() as nursery:
        homes = Homes(Wires(nursery))
        peers = await homes.table(4, autoplay="normal", pace=pace)
        await until(lambda: all(isinstance(peer.events[-1], Over) for peer in peers), 3 * 3600)
        rolls, minutes = len(seen(peers[0], Rolled)), trio.current_time() / 60
        nursery.cancel_scope.cancel()
    what = f"Traffic of four players, {rolls} rolls in {minutes:.0f} minutes"
    return Figure(what, [homes.relay.copied / 1e6], "MB", at_most(5))


def figures() -> Iterator[Figure]:
    """The traffic is not timed, and the rest is mostly waiting, so they run side by side."""
    with ProcessPoolExecutor() as simulating, ThreadPoolExecutor() as waiting:
        traffics = simulating.map(traffic, (1.2, 4))
        blows = {"is killed": signal.SIGKILL, "freezes": signal.SIGSTOP}
        for how, pause in zip(blows, waiting.map(pause_after, blows.values()), strict=True):
            yield Figure(f"The pause when one of two relays {how}", [pause], "s", under(10))
        with closing(FarRelay()) as relay:
            times = [seating(relay) for _ in range(ROUNDS)]
        yield Figure("From a guest's first connection to its seat", times, "s", at_most(2))
        yield from traffics
