"""A link in service: a bounded queue on the way out, and a deadline on the way in."""

from collections.abc import Callable
from contextlib import suppress

import trio

from p2pludo.net.link import BROKEN, Link
from p2pludo.protocol.codec import decode
from p2pludo.protocol.messages import Message

DEAD_AFTER = 8.0
"""A live peer sends its status every two seconds."""

MAX_QUEUED = 2 << 20
_GOODBYE = 1.0


class Connection:
    def __init__(self, link: Link, dialled: bool) -> None:
        self.link = link
        self.dialled = dialled  # by this peer
        self.opened = trio.current_time()
        self.local_host: str = link.stream.socket.getsockname()[0]
        self._queue: list[bytes] = []
        self._queued = 0  # in bytes, with those that are being sent
        self._work = trio.Event()
        self._closing = False
        self._scope = trio.CancelScope()

    def send(self, message: bytes) -> None:
        self._queue.append(message)
        self._queued += len(message)
        self._work.set()
        if self._queued > MAX_QUEUED:  # it does not read
            self._scope.cancel()

    def close(self) -> None:
        """Send what is queued, and give the other end a moment to read it."""
        self._closing = True
        self._work.set()
        self._scope.deadline = min(self._scope.deadline, trio.current_time() + _GOODBYE)

    async def run(self, deliver: Callable[[Message], None]) -> None:
        """Serve the link until it ends, whatever the cause."""
        with self._scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write)
                await self._read(deliver)
                nursery.cancel_scope.cancel()

    async def _read(self, deliver: Callable[[Message], None]) -> None:
        while True:
            if not self._closing:
                self._scope.deadline = trio.current_time() + DEAD_AFTER
            try:
                message = decode(Message, await self.link.receive())
            except BROKEN:
                return
            if not self._closing:
                deliver(message)

    async def _write(self) -> None:
        with suppress(*BROKEN):
            while self._queue or not self._closing:
                if not self._queue:
                    self._work = trio.Event()
                    await self._work.wait()
                    continue
                batch, self._queue = self._queue, []
                await self.link.send(batch)
                self._queued -= sum(map(len, batch))
            await self.link.stream.send_eof()
