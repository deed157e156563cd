"""Each way in which listening or calling fails, in words."""

import errno
import socket

import pytest
import trio

from p2pludo.net.address import Address
from p2pludo.net.direct import dialling, sockets
from p2pludo.net.link import handshake
from p2pludo.problem import Problem
from p2pludo.protocol.wire.charter import VERSION
from tests.net.wires import CODE, identity, pair

HERE = "127.0.0.1"


class Resolver(trio.abc.HostnameResolver):
    """Knows one name, and asks nobody."""

    async def getaddrinfo(self, host, port, family=0, type=0, proto=0, flags=0):
        if host != b"home.test":
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (HERE, port))]

    async def getnameinfo(self, sockaddr, flags):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")


@pytest.fixture
def busy():
    with socket.create_server((HERE, 0)) as listener:
        yield listener.getsockname()[1]


async def failure(address, is_typed=True):
    trio.socket.set_custom_hostname_resolver(Resolver())
    with pytest.raises(Problem) as raised:
        async with dialling.calling(address, is_typed) as stream:
            await handshake.dial(stream, identity(), CODE)
    return str(raised.value)


def test_a_busy_usual_port_gives_way(busy):
    (listener,) = sockets.listen(HERE, None, usual=busy)
    with listener:
        assert listener.getsockname()[1] not in (0, busy)


def test_a_busy_port_that_was_asked_for_is_a_problem(busy):
    with pytest.raises(Problem, match=f"Port {busy} is in use.*--port"):
        sockets.listen(HERE, busy)


@pytest.mark.parametrize("bind", ["192.0.2.1", "a" * 70])
def test_an_address_that_is_not_this_machines_is_a_problem(bind):
    with pytest.raises(Problem, match=r"Cannot listen.*--bind"):
        sockets.listen(bind, 0)


async def test_an_unknown_name():
    assert "The name nobody.test is unknown. Check" in await failure(Address("nobody.test"))


async def test_a_refusal():
    with socket.create_server((HERE, 0)) as gone:
        port = gone.getsockname()[1]
    assert "refused the connection. Is the host" in await failure(Address("home.test", port))


async def test_a_signed_name_cannot_lead_back_to_this_machine():
    with socket.create_server((HERE, 0)) as listener:
        await failure(Address("home.test", listener.getsockname()[1]), is_typed=False)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


async def test_a_time_out(monkeypatch, autojump_clock):
    monkeypatch.setattr(trio, "open_tcp_stream", lambda *address: trio.sleep_forever())
    assert "does not answer in time. Check" in await failure(Address(HERE))


async def test_no_route(monkeypatch):
    async def connect(*address):
        raise OSError(errno.ENETUNREACH, "Network is unreachable")

    monkeypatch.setattr(trio, "open_tcp_stream", connect)
    assert "Network is unreachable. Are you on" in await failure(Address(HERE))


@pytest.mark.parametrize(
    ("reply", "hangs_up", "advice"),
    [
        (b"SSH-2.0-OpenSSH\r\n", False, "other program answers"),
        (b"", False, "other program answers"),
        (b"no", True, "other program may be there"),
        (handshake.MAGIC + bytes([VERSION + 1, 1]), True, "a newer p2pludo"),
    ],
)
async def test_something_else_at_that_port(monkeypatch, autojump_clock, reply, hangs_up, advice):
    near, far = pair()

    async def connect(*address):
        await far.send_all(reply)
        if hangs_up:
            await far.send_eof()
        return near

    monkeypatch.setattr(trio, "open_tcp_stream", connect)
    assert advice in await failure(Address(HERE))
