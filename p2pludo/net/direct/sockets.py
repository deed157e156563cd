"""The TCP transport: listening and connecting, with each failure put in words."""

import errno
import os
import socket
import sys
from contextlib import suppress

import trio

from p2pludo.net.address import DEFAULT_PORT, Address, ip_of, is_relative
from p2pludo.problem import Problem, together


class UnknownName(Problem):
    pass


def listen(bind: str | None, port: int | None, usual: int = DEFAULT_PORT) -> list[socket.socket]:
    """Listen at `port`, or else at the `usual` one, which gives way to a free one if it is busy."""
    host = (bind or "0.0.0.0").strip("[] ")
    try:
        first = _listen(host, usual if port is None else port)
    except OSError as error:
        if port is None and error.errno in (errno.EADDRINUSE, errno.EACCES) and usual:
            return listen(bind, None, usual=0)
        if error.errno == errno.EADDRINUSE:
            raise Problem(
                "Port {port} is in use. Take another, or leave out --port.", port=port
            ) from None
        raise Problem(
            "Cannot listen at {address}: {cause}. Check --bind and --port.",
            address=Address(host, port or usual),
            cause=(error.strerror or "").partition(" (")[0],
        ) from None
    sockets = [first]
    if bind is None:
        with suppress(OSError):  # this machine has no IPv6
            sockets.append(_listen("::", first.getsockname()[1]))
    return sockets


async def connect(address: Address, is_typed: bool) -> trio.SocketStream:
    """The `Dialler` for TCP."""
    try:
        host = address.host if is_typed or ip_of(address.host) else await _look_up(address)
        return await trio.open_tcp_stream(host, address.port)
    except (socket.gaierror, UnicodeError):
        raise UnknownName(
            "The name {host} is unknown. Check its spelling, or use the host's number.",
            host=address.host,
        ) from None
    except OSError as error:
        causes = getattr(error.__cause__, "exceptions", [error])
        if any(isinstance(cause, ConnectionRefusedError) for cause in causes):
            raise Problem(
                "{address} refused the connection. Is the host still running, and the port right?",
                address=address,
            ) from None
        problem = Problem(
            "Cannot reach {address}: {cause}. Are you on the same network as the host?",
            address=address,
            cause=getattr(causes[0], "strerror", None) or causes[0],
        )
        raise (may_be_denied(problem) if _may_be_local(address) else problem) from None


def _may_be_local(address: Address) -> bool:
    number = ip_of(address.host)
    return number is None or number.version == 6 or not number.is_global


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        where = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
    except UnicodeError:
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL)) from None
    return socket.create_server(where, family=family, backlog=socket.SOMAXCONN)


async def _look_up(address: Address) -> str:
    """Resolve a name that another player gave. The result must not be loopback or the like."""
    found = await trio.socket.getaddrinfo(*address, type=socket.SOCK_STREAM)
    for *_, where in found:
        if not is_relative(host := str(where[0])):
            return host
    raise socket.gaierror


def may_be_denied(problem: Problem) -> Problem:
    """On a Mac, add to a failure on the local network that macOS may be denying access.

    A denial looks like a missing route, or like silence, so it cannot be told for certain.
    """
    if sys.platform != "darwin":
        return problem
    advice = Problem(
        "macOS may be keeping your terminal off the local network. "
        "Allow it in System Settings, under Privacy & Security, Local Network."
    )
    return together([problem, advice])
