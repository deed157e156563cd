"""Routers that misbehave, played by a stand-in. A real one is among the tests in namespaces."""

import sys
from types import SimpleNamespace

import pytest
import trio

from p2pludo.net import upnp
from p2pludo.net.address import Address
from p2pludo.rules import Problem

BOUND = Address("0.0.0.0", 5000)


class Router:
    lanaddr = "192.168.1.5"

    def __init__(self):
        self.outside, self.devices, self.taken, self.is_permanent = "11.0.0.1", 1, set(), False
        self.lent = []

    def discover(self):
        return self.devices

    def selectigd(self):
        return "its address"

    def externalipaddress(self):
        return self.outside

    def addportmapping(self, port, protocol, host, inside, description, remote, seconds):
        if port in self.taken or (seconds and self.is_permanent):
            raise Exception("refused")
        self.lent.append((port, Address(host, inside), seconds))
        return True

    def deleteportmapping(self, port, protocol):
        self.lent = [loan for loan in self.lent if loan[0] != port]


@pytest.fixture
def router(monkeypatch):
    stand_in = Router()
    monkeypatch.setitem(sys.modules, "miniupnpc", SimpleNamespace(UPnP=lambda *_: stand_in))
    return stand_in


async def test_a_port_that_is_taken_gives_way_and_a_cancelled_loan_is_given_back(router):
    router.taken, router.is_permanent = {5000}, True
    with trio.CancelScope() as scope:
        async with upnp.borrowed_port(BOUND) as outside:
            assert outside == Address("11.0.0.1", 5001)
            assert router.lent == [(5001, Address("192.168.1.5", 5000), 0)]
            scope.cancel()
    assert router.lent == []


async def test_the_lease_is_renewed_before_it_ends(router, mock_clock):
    async with upnp.borrowed_port(BOUND):
        await trio.testing.wait_all_tasks_blocked()
        mock_clock.jump(upnp.LEASE / 2)
        mock_clock.rate = 1
        with trio.fail_after(60):
            while len(router.lent) < 2:
                await trio.sleep(0.01)
        assert router.lent[0] == router.lent[1]


@pytest.mark.parametrize(
    ("state", "bound", "advice"),
    [
        ({"devices": 0}, BOUND, "No router answers"),
        ({"outside": "100.64.0.1"}, BOUND, "no public address"),
        ({"outside": ""}, BOUND, "no public address"),
        ({"taken": range(65536)}, BOUND, "Forward port 5000 by hand"),
        ({}, Address("127.0.0.1"), "Leave out --bind"),
    ],
)
async def test_each_failure_says_what_to_try(router, state, bound, advice):
    vars(router).update(state)
    with pytest.raises(Problem, match=advice):
        async with upnp.borrowed_port(bound):
            pass
    assert router.lent == []
