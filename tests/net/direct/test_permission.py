"""macOS is only pretended here."""

import errno
import sys

import pytest
import trio

from p2pludo.net.address import Address
from p2pludo.net.direct import sockets
from p2pludo.problem import Problem


@pytest.mark.parametrize(
    ("platform", "host", "is_named"),
    [("darwin", "192.168.1.5", True), ("darwin", "11.0.0.5", False), ("linux", "10.0.0.5", False)],
)
async def test_a_mac_that_cannot_reach_its_own_network_names_the_permission(
    monkeypatch, platform, host, is_named
):
    async def no_route(*arguments, **options):
        raise OSError(errno.EHOSTUNREACH, "No route to host")

    monkeypatch.setattr(trio, "open_tcp_stream", no_route)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(Problem, match="Cannot reach") as failure:
        await sockets.connect(Address(host, 47406), True)
    assert ("Local Network" in str(failure.value)) == is_named
