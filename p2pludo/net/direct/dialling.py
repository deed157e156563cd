"""Dialling over any transport, with time limits and with each failure put in words."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import trio

from p2pludo.net.address import Address
from p2pludo.net.direct import sockets
from p2pludo.net.link.link import BROKEN
from p2pludo.problem import Problem

Dialler = Callable[[Address, bool], Awaitable[trio.abc.Stream]]
"""Opens a stream to an address, or raises a `Problem` that says why not. It may be cancelled.

The flag says that a person here typed the address. One that another player gave is less trusted.
"""

CONNECT_SECONDS = 8.0
"""The time limit for connecting, as a firewall never answers. It lets TCP try four times."""

HANDSHAKE_SECONDS = 10.0
"""As long as the listener gives its callers, who may have to queue (see `net.link.admission`)."""


@asynccontextmanager
async def calling(
    address: Address, is_typed: bool = True, dialler: Dialler = sockets.connect
) -> AsyncIterator[trio.abc.Stream]:
    """Open a stream for a handshake with a time limit. It stays open only if the block succeeds."""
    stream: trio.abc.Stream | None = None
    try:
        with trio.fail_after(CONNECT_SECONDS):
            stream = await dialler(address, is_typed)
        with trio.fail_after(HANDSHAKE_SECONDS):
            yield stream
        stream = None
    except trio.TooSlowError:
        raise Problem(
            "{address} does not answer in time. Check the address, and any firewall on the way.",
            address=address,
        ) from None
    except BROKEN:
        raise Problem(
            "{address} hung up, so some other program may be there. "
            "Check the port that the host printed.",
            address=address,
        ) from None
    finally:
        if stream:
            await trio.aclose_forcefully(stream)
