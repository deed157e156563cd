"""The limits on browsers' connections. What a browser sends can end only its own connection."""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable

import trio

from p2pludo.net.direct.home_network import is_at_home

MOST_CONNECTIONS = 64
MOST_FROM_ONE = 16  # connections from one address
LONGEST_REQUEST = 16384  # bytes
LONGEST_MESSAGE = 2048  # bytes
MOST_MESSAGES = 40  # in a second
SILENCE = 8.0  # seconds after which a connection is closed, unless it carries a phone's messages

_log = logging.getLogger(__name__)


class Caller:
    """A browser's stream, which is closed once it has used up its time or its bytes.

    Each WebSocket message earns it more of both. Cancelling `patience` closes it at once.
    """

    def __init__(self, stream: trio.SocketStream) -> None:
        self.socket = stream.socket
        self.send_all, self.send_eof, self.aclose = stream.send_all, stream.send_eof, stream.aclose
        self.patience = trio.move_on_after(SILENCE)
        self._stream = stream
        self._allowance = LONGEST_REQUEST  # the bytes that may still be read
        self._second = 0  # of the clock, in which the latest message came
        self._messages = 0  # how many have come in that second

    async def receive_some(self, most: int) -> bytes:
        if self._allowance <= 0:
            self.patience.cancel()
            await trio.sleep_forever()
        data = await self._stream.receive_some(min(most, self._allowance, LONGEST_MESSAGE))
        self._allowance -= len(data)
        return data

    def admits_message(self) -> bool:
        """Count a message, grant time and bytes for the next, and say if the rate is in bounds.

        Unused bytes do not pile up, because a compressed message can swell greatly.
        """
        now = trio.current_time()
        self._messages = self._messages + 1 if int(now) == self._second else 1
        self._second, self.patience.deadline = int(now), now + SILENCE
        self._allowance = min(self._allowance + LONGEST_MESSAGE, 3 * LONGEST_MESSAGE)
        return self._messages <= MOST_MESSAGES


class Callers:
    """Hands connections from the home network to `converse`, as long as there are not too many."""

    def __init__(self, converse: Callable[[Caller], Awaitable[None]]) -> None:
        self._converse = converse
        self._open: Counter[str] = Counter()  # the connections, by address

    async def serve(self, stream: trio.SocketStream) -> None:
        try:
            host = stream.socket.getpeername()[0]
        except OSError:  # it has hung up already
            return
        is_full = self._open.total() >= MOST_CONNECTIONS or self._open[host] >= MOST_FROM_ONE
        if is_full or not is_at_home(host):
            return
        self._open[host] += 1
        try:
            await self._within_patience(Caller(stream))
        except Exception as error:  # noqa: BLE001
            _log.info("A browser's connection ends with %s.", type(error).__name__)
        finally:
            self._open -= {host: 1}

    async def _within_patience(self, caller: Caller) -> None:
        """Converse until the conversation or the caller's time ends, then close the socket."""

        async def converse() -> None:
            await self._converse(caller)
            caller.patience.cancel()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(converse)
            try:
                with caller.patience:
                    await trio.sleep_forever()
            finally:
                # hypercorn's sending cannot be cancelled, and a locked phone may never read.
                caller.socket.close()
            nursery.cancel_scope.cancel()
