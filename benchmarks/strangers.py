"""What strangers and spectators cost a host.

Three real peers play a game at full speed over loopback, once for each kind of company. The company
runs in this process, at the lowest priority, as it would otherwise take the players' cores.
"""

import os
import tempfile
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import trio

from benchmarks.measuring import processes
from benchmarks.report import Figure, under
from benchmarks.usage import Usage, usage
from p2pludo.net.address import Address
from p2pludo.net.link.link import BROKEN, Link
from p2pludo.problem import Problem
from p2pludo.protocol.node import MAX_SPECTATORS
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.crypto import NO_HASH
from p2pludo.protocol.wire.messages import Message, Status, Tip
from tests.net import strangers
from tests.processes import DEADLINE, FAST, LOCAL

ROLLS = 40  # in a round
CODE = "apple-zebra"
PLAYER = ("--code", CODE, *LOCAL, *FAST)

Company = Callable[[trio.Nursery, Address], Awaitable[None]]
"""Starts its tasks, and returns once they are at work."""

_begun = threading.Event()


async def nobody(nursery: trio.Nursery, address: Address) -> None:
    await trio.lowlevel.checkpoint()


async def all_strangers(nursery: trio.Nursery, address: Address) -> None:
    async def again(visit: Callable[..., Awaitable[object]], *arguments: object) -> None:
        for _ in range(10 * DEADLINE):
            with suppress(Problem, *BROKEN):
                await visit(address, *arguments)
            await trio.sleep(0.1)

    await nursery.start(strangers.loiter, address, 500)
    for data in strangers.nonsense():
        nursery.start_soon(again, strangers.babble, data)
    for _ in range(10):
        nursery.start_soon(again, strangers.guess)
    nursery.start_soon(again, strangers.flood, CODE)
    nursery.start_soon(again, strangers.flood, CODE, bytes(1 << 20))


async def greedy_spectators(nursery: trio.Nursery, address: Address) -> None:
    """Once the game is on, they ask for its log over and over, and read no more."""

    async def pester(link: Link) -> None:
        with suppress(*BROKEN):
            status = Status(NO_HASH, None, (), watching=True)
            while status.tip is None:
                await link.send([encode(status)])
                with trio.move_on_after(2):
                    while status.tip is None:
                        for data in await link.receive():
                            theirs = decode(Message, data)
                            if isinstance(theirs, Status) and theirs.tip:
                                status = Status(theirs.room, Tip(), (), watching=True)
            for _ in range(DEADLINE):
                await link.send([encode(status)] * 100)
                await trio.sleep(1)

    await _fill_gallery(nursery, address, pester)


async def _fill_gallery(
    nursery: trio.Nursery, address: Address, act: Callable[[Link], Awaitable[None]]
) -> None:
    """The last player counts as unseated at first, so the last spectator waits for its seat."""

    async def come_last() -> None:
        await trio.to_thread.run_sync(_begun.wait, abandon_on_cancel=True)
        await act(await strangers.enter(address, CODE))

    for _ in range(MAX_SPECTATORS - 1):
        nursery.start_soon(act, await strangers.enter(address, CODE))
    nursery.start_soon(come_last)


class Mark(NamedTuple):
    time: float
    used: Usage  # by the host


def play(company: Company) -> list[Mark]:
    """The marks cut a whole game into rounds."""
    with ExitStack() as held:
        home = held.enter_context(tempfile.TemporaryDirectory())
        start = partial(held.enter_context(processes()), home=home)
        host = start("host", "--seats", 3, "--name", "Ann", *PLAYER)
        address = Address.parse(host.expect("listening")["address"])
        start("join", address, "--name", "Bob", *PLAYER)
        host.expect("lobby", lambda lobby: len(lobby["players"]) == 2)

        at_work, over = threading.Event(), threading.Event()
        held.callback(over.set)
        threading.Thread(target=trio.run, args=(_keep, company, address, at_work, over)).start()
        at_work.wait(DEADLINE)

        start("join", address, "--name", "Cy", *PLAYER)
        host.expect("started")
        _begun.set()
        held.callback(_begun.clear)
        marks = []

        def mark(event: dict) -> None:
            if event["event"] == "roll" and event["number"] % ROLLS == 0:
                marks.append(Mark(time.monotonic(), usage(host.popen.pid)))

        host.react = mark
        host.expect("over")
        return marks


async def _keep(
    company: Company, address: Address, at_work: threading.Event, over: threading.Event
) -> None:
    os.nice(19)  # on Linux, of this thread alone
    async with trio.open_nursery() as nursery:
        await company(nursery, address)
        at_work.set()
        await trio.to_thread.run_sync(over.wait)
        nursery.cancel_scope.cancel()


def figures() -> Iterator[Figure]:
    companies: dict[str, Company] = {
        "alone": nobody,
        "among strangers": all_strangers,
        "with greedy spectators": greedy_spectators,
    }
    for name, company in companies.items():
        marks = play(company)
        stretches = list(pairwise(marks))
        taken = [1000 * (late.time - early.time) / ROLLS for early, late in stretches]
        used = [1000 * (late.used.cpu - early.used.cpu) / ROLLS for early, late in stretches]
        yield Figure(f"A roll, {name}", taken, "ms")
        yield Figure("  the host's processor time for it", used, "ms")
        yield Figure("  the host's peak memory", [marks[-1].used.peak], "MB", under(80))
