"""A link in service: a bounded queue for sending, and a timeout and rate limit for receiving."""

from contextlib import suppress
from typing import Protocol

import trio

from p2pludo.net.link.limits import PLAYER, UNSEATED, Allowance, Ration
from p2pludo.net.link.link import BROKEN, Link, cause_of
from p2pludo.protocol.wire.codec import decode
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.errors import Malformed, TooNew
from p2pludo.protocol.wire.messages import Message, Refusal

DEAD_AFTER = 8.0
"""The seconds of silence that end a link. A live peer sends its status every two seconds."""

_GOODBYE = 1.0  # seconds to send the last messages, so that leaving never hangs on a dead link


class Owner(Protocol):
    """The peer that the links serve: it is told of each link and each message."""

    def link_up(self, key: Key) -> None: ...
    def link_down(self, key: Key) -> None: ...
    def receive(self, key: Key, message: Message) -> None: ...

    def is_unseated(self, key: Key) -> bool:
        """Whether that peer is known to have no seat."""

    def steps(self) -> int:
        """The length of the log."""


class Connection:
    def __init__(self, link: Link, dialled: bool, owner: Owner, ration: Ration) -> None:
        self.link = link
        self.dialled = dialled  # by this peer
        self.opened = self.heard = trio.current_time()
        self.has_flooded = False
        self.ending: str | None = None  # why it ends, in words for the debug log
        self._owner = owner
        self._ration = ration
        self._allowance = Allowance(link.key, owner.steps)
        self._terms = PLAYER
        self._queue: list[bytes] = []
        self._unread = 0  # in bytes: the queue, and what is being sent
        self._writer = trio.lowlevel.ParkingLot()  # where `_write` waits while the queue is empty
        self._rest = trio.CancelScope()  # `_write`'s pause after a write to an unseated peer
        self._scope = trio.CancelScope()

    def send(self, message: bytes) -> None:
        if self._unread > self._terms.most_unread:
            self._cut("the other end does not read")
            return
        if not self._queue:
            self._writer.unpark()
        self._queue.append(message)
        self._unread += len(message)

    def close(self) -> None:
        """Send what is queued, and give the other end a moment to read it."""
        self.ending = self.ending or "this peer closed it"
        self._writer.unpark()
        self._scope.deadline = min(self._scope.deadline, trio.current_time() + _GOODBYE)

    async def run(self) -> None:
        """Serve the link until it ends, whatever the cause."""
        with self._scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write)
                nursery.start_soon(self._read)
                while trio.current_time() < self.heard + DEAD_AFTER:
                    await trio.sleep_until(self.heard + DEAD_AFTER)
                self._cut("nothing came over it for too long")

    def _cut(self, reason: str) -> None:
        self.ending = self.ending or reason
        self._scope.cancel()

    async def _read(self) -> None:
        while True:
            self._terms = UNSEATED if self._owner.is_unseated(self.link.key) else PLAYER
            try:
                messages = await self.link.receive(self._terms.longest)
            except BROKEN as error:
                self._cut(cause_of(error))
                return
            for message in messages:
                self.heard = trio.current_time()
                if self._terms is UNSEATED:
                    async with self._ration.turn():
                        self._deliver(message)
                    self._rest.cancel()  # the sender may be waiting for an answer
                else:
                    self._deliver(message)

    def _deliver(self, data: bytes) -> None:
        if self.ending:
            return
        try:
            message = decode(Message, data)
        except Malformed as error:
            # The sender cannot know that this peer is too old, so the refusal is made up here.
            if isinstance(error, TooNew):
                self._owner.receive(self.link.key, Refusal("newer"))
            self._cut(cause_of(error))
            return
        if self._allowance.covers(message, len(data)):
            self._owner.receive(self.link.key, message)
        else:
            self.has_flooded = True
            self._cut("the other end flooded it")

    async def _write(self) -> None:
        with suppress(*BROKEN):
            while self._queue or not self.ending:
                if not self._queue:
                    await self._writer.park()
                    continue
                batch, size, self._queue = self._queue, self._unread, []
                await self.link.send(batch)
                self._unread -= size
                if self._terms.rest:
                    with trio.move_on_after(self._terms.rest) as self._rest:
                        await trio.sleep_forever()
            await self.link.finish_sending()
