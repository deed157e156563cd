"""All times here are the mock clock's."""

import time

import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from p2pludo.net.link import limits
from p2pludo.net.link.connection import DEAD_AFTER, Connection
from p2pludo.net.link.limits import PLAYER, UNSEATED, Allowance, Ration
from p2pludo.protocol.wire.claims import Chat
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.crypto import NO_HASH
from p2pludo.protocol.wire.messages import Ping, Said
from p2pludo.protocol.wire.statement import Statement
from tests.net.wires import identity, linked

PING = encode(Ping(1, is_echo=False))


class Served:
    """A connection with its owner, and the bare link at its `far` end."""

    async def start(self, nursery, unseated=False):
        self.received, self.unseated, self.ended = [], unseated, trio.Event()
        self.far, near = await linked()
        self.connection = Connection(near, False, self, Ration())
        nursery.start_soon(self._run)
        await wait_all_tasks_blocked()
        return self

    async def _run(self):
        await self.connection.run()
        self.ended.set()

    def receive(self, key, message):
        self.received.append(message)

    def is_unseated(self, key):
        return self.unseated

    def steps(self):
        return 0


async def test_a_link_lives_while_messages_come_and_not_on_single_bytes(nursery, autojump_clock):
    served = await Served().start(nursery)
    for _ in range(5):
        await trio.sleep(DEAD_AFTER - 1)
        await served.far.send([PING])
    last = trio.current_time()
    await trio.sleep(DEAD_AFTER - 1)
    await served.far.stream.send_all(b"\xff")
    await served.ended.wait()
    assert (len(served.received), trio.current_time()) == (5, last + DEAD_AFTER)


async def test_nothing_is_delivered_after_a_malformed_message(nursery, autojump_clock):
    served = await Served().start(nursery)
    await served.far.send([PING, b"\xc1", PING])
    await served.ended.wait()
    assert (len(served.received), trio.current_time()) == (1, 0)


async def test_an_unseated_peer_cannot_make_a_peer_hold_a_long_message(nursery, autojump_clock):
    served = await Served().start(nursery, unseated=True)
    send_all = served.far.stream.send_all
    served.far.stream.send_all = lambda data: send_all(data[:-1])  # it never ends
    await served.far.send([bytes(2 * UNSEATED.longest)])
    await served.ended.wait()
    assert (served.received, trio.current_time()) == ([], 0)


@pytest.mark.parametrize("terms", [PLAYER, UNSEATED])
async def test_a_peer_that_never_reads_is_cut_off(nursery, autojump_clock, terms):
    served = await Served().start(nursery, unseated=terms is UNSEATED)
    served.connection.link.stream.send_all = lambda data: trio.sleep_forever()
    for _ in range(terms.most_unread // 1024 + 1):
        served.connection.send(bytes(1024))
    await wait_all_tasks_blocked()
    assert not served.ended.is_set()
    served.connection.send(b"x")
    await wait_all_tasks_blocked()
    assert served.ended.is_set()


async def test_closing_sends_what_is_queued(nursery, autojump_clock):
    served = await Served().start(nursery)
    served.connection.send(PING)
    served.connection.close()
    assert await served.far.receive() == [PING]
    with pytest.raises(EOFError):
        await served.far.receive()


async def test_an_unseated_peer_gets_many_messages_in_one_write_but_an_answer_at_once(
    nursery, autojump_clock
):
    served = await Served().start(nursery, unseated=True)
    served.connection.send(PING)
    assert await served.far.receive() == [PING]
    for _ in range(10):
        served.connection.send(PING)
        await wait_all_tasks_blocked()
    assert await served.far.receive() == [PING] * 10
    assert trio.current_time() == UNSEATED.rest

    served.connection.send(PING)
    await served.far.send([PING])
    assert await served.far.receive() == [PING]
    assert trio.current_time() == UNSEATED.rest


async def test_a_flood_is_cut_off(nursery, autojump_clock):
    served = await Served().start(nursery)
    await served.far.send([PING] * limits.BURST)
    await served.ended.wait()
    assert served.connection.has_flooded
    assert 0 < len(served.received) < limits.BURST / 4


async def test_the_allowance_grows_with_time_and_with_the_log(autojump_clock):
    author, steps = identity(), 0
    said = Said(Statement.sign(author, NO_HASH, 0, NO_HASH, Chat(1, "hello")))

    def drain(allowance):
        return next(count for count in range(10**6) if not allowance.covers(said, 0))

    allowance = Allowance(author.key, lambda: steps)
    assert drain(allowance) == limits.BURST
    await trio.sleep(2)
    assert drain(allowance) == 2 * limits.PER_SECOND - 1
    steps = 10
    assert drain(allowance) == 10 * limits.PER_STEP - 1
    await trio.sleep(3600)
    assert drain(allowance) == limits.BURST - 1
    assert drain(Allowance(identity().key, lambda: 0)) == 8 * limits.BURST  # it only forwards


async def test_unseated_peers_together_get_a_fifth_of_the_time(autojump_clock, monkeypatch):
    ration, used = Ration(), [0.0]
    monkeypatch.setattr(time, "thread_time", lambda: used[0])

    async def spectator():
        for _ in range(20):
            async with ration.turn():
                used[0] += 0.01

    async with trio.open_nursery() as nursery:
        for _ in range(10):
            nursery.start_soon(spectator)
    assert used[0] / trio.current_time() == pytest.approx(limits.UNSEATED_TIME, rel=0.01)
