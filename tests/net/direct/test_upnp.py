"""Routers that misbehave, played on loopback. A real one is among the tests in namespaces."""

import re
import socketserver
import threading
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import trio

from p2pludo.net.address import Address
from p2pludo.net.direct import upnp
from p2pludo.problem import Problem
from tests.processes import DEADLINE

BOUND = Address("127.0.0.1", 5000)
DESCRIPTION = """<root xmlns="urn:schemas-upnp-org:device-1-0"><device><serviceList><service>
<serviceType>urn:schemas-upnp-org:service:{service}:1</serviceType><controlURL>{url}</controlURL>
</service></serviceList></device></root>"""


class Device:
    def __init__(self):
        self.outside, self.taken, self.is_permanent = "11.0.0.1", set(), False
        self.service, self.url, self.description = "WANIPConnection", "/control", DESCRIPTION
        self.location = "http://127.0.0.1:{port}/about"
        self.lent, self.searches_to_miss = [], 0
        self.errors, self.slow_at = {}, None  # by action
        self.asked = []  # the port and the seconds of each request for one
        self.has_given_up = threading.Event()

    def answer(self, action, values):
        """The text of a reply, or an error's code."""
        port, seconds = int(values.get("ExternalPort", 0)), int(values.get("LeaseDuration", 0))
        if action == "AddPortMapping":
            self.asked.append((port, seconds))
        if action in self.errors:
            return self.errors[action]
        if action == "DeletePortMapping":
            self.lent = [loan for loan in self.lent if loan[0] != port]
        elif action == "AddPortMapping":
            if port in self.taken:
                return 718
            if seconds and self.is_permanent:
                return 725
            inside = Address(values["InternalClient"], int(values["InternalPort"]))
            self.lent.append((port, inside, seconds))
        if action == self.slow_at:
            self.has_given_up.wait(DEADLINE)
        return f"<a><NewExternalIPAddress>{self.outside}</NewExternalIPAddress></a>"


class Borrower:
    """What the loan has published and told."""

    def __init__(self):
        self.outside, self.told = None, []

    def loan(self):
        return upnp.borrowed_port(BOUND, partial(setattr, self, "outside"), self.told.append)


async def until(condition):
    with trio.fail_after(DEADLINE):
        while not condition():
            await trio.sleep(0.01)


@pytest.fixture
def borrower(monkeypatch):
    monkeypatch.setattr(upnp, "LOOK_EVERY", 0.01)
    return Borrower()


@pytest.fixture
def router(monkeypatch):
    device = Device()

    class Web(BaseHTTPRequestHandler):
        def do_GET(self):
            self.reply(device.description.format(**vars(device)).format(port=web.server_port))

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            action = self.headers["SOAPAction"].strip('"').partition("#")[2]
            self.reply(device.answer(action, dict(re.findall(r"<New(\w+)>([^<]*)", body))))

        def reply(self, text):
            is_error = isinstance(text, int)
            with suppress(OSError):  # the caller has not waited
                self.send_response(500 if is_error else 200)
                self.end_headers()
                self.wfile.write((f"<errorCode>{text}</errorCode>" if is_error else text).encode())

        def log_message(self, *_):
            pass

    def answer_search(request, searcher, server):
        device.searches_to_miss -= 1
        if device.searches_to_miss >= 0:
            return
        location = device.location.format(port=web.server_port)
        request[1].sendto(f"HTTP/1.1 200 OK\r\nLocation: {location}\r\n\r\n".encode(), searcher)

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Web) as web,
        socketserver.UDPServer(("127.0.0.1", 0), answer_search) as searches,
    ):
        monkeypatch.setattr("p2pludo.net.direct.router.SEARCH_AT", searches.server_address)
        monkeypatch.setattr("p2pludo.net.direct.router.SEARCH_SECONDS", 1)
        monkeypatch.setattr(upnp, "is_loopback", lambda host: False)
        for server in web, searches:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield device
        device.has_given_up.set()
        web.shutdown()
        searches.shutdown()


async def test_a_port_that_is_taken_gives_way_and_a_cancelled_loan_is_given_back(router, borrower):
    router.taken, router.is_permanent = {5000}, True
    with trio.CancelScope() as scope:
        async with borrower.loan():
            assert borrower.outside == Address("11.0.0.1", 5001)
            assert router.lent == [(5001, BOUND, 0)]
            scope.cancel()
    assert router.asked == [(5000, upnp.LEASE), (5001, upnp.LEASE), (5001, 0)]
    assert router.lent == []


async def test_a_search_that_is_lost_is_sent_again(router, borrower):
    router.searches_to_miss = 3
    async with borrower.loan():
        assert borrower.outside == Address("11.0.0.1", 5000)


async def test_the_lease_is_renewed_before_it_ends(router, borrower, mock_clock):
    async with borrower.loan():
        mock_clock.jump(upnp.LEASE / 2)
        mock_clock.rate = 1
        await until(lambda: len(router.lent) == 2)
        assert router.lent[0] == router.lent[1]


@pytest.mark.parametrize("code", [501, 606, 402])
async def test_another_error_gets_neither_an_endless_lease_nor_more_ports(router, borrower, code):
    router.errors["AddPortMapping"] = code
    with pytest.raises(Problem, match=f"refuses, with error {code}"):
        async with borrower.loan():
            pass
    assert router.asked == [(5000, upnp.LEASE)]


@pytest.mark.parametrize("action", ["GetExternalIPAddress", "AddPortMapping"])
async def test_a_slow_router_is_named_asked_no_further_and_left_closed(
    router, borrower, monkeypatch, action
):
    monkeypatch.setattr("p2pludo.net.direct.router._REPLY_SECONDS", 1)
    router.slow_at = action
    with pytest.raises(Problem, match=r"takes too long.*--internet"):
        async with borrower.loan():
            pass
    assert len(router.asked) <= 1 and router.lent == []


async def test_what_is_published_follows_the_router(router, borrower):
    async with borrower.loan():
        router.outside, router.lent = "11.0.0.9", []
        await until(lambda: borrower.outside == Address("11.0.0.9", 5000))
        assert router.lent == [(5000, BOUND, upnp.LEASE)] and not borrower.told

        router.outside = "0.0.0.0"
        await until(lambda: borrower.told)
        assert borrower.outside is None and "lost for now" in str(borrower.told[0])
        await until(lambda: not router.lent)


async def test_a_port_that_was_lost_is_borrowed_again(router, borrower, monkeypatch):
    monkeypatch.setattr(upnp, "_BORROW_AGAIN_AFTER", 0.01)
    async with borrower.loan():
        router.errors["GetExternalIPAddress"] = 501
        await until(lambda: borrower.outside is None)
        router.errors.clear()
        await until(lambda: borrower.outside)
        assert len(router.lent) == len(borrower.told) == 1
    assert router.lent == []


@pytest.mark.parametrize(
    ("state", "advice"),
    [
        ({"service": "AVTransport"}, "No router answers"),  # a television
        ({"description": "<html><br>"}, "No router answers"),
        ({"description": '<!DOCTYPE a [<!ENTITY b "c">]>' + DESCRIPTION}, "No router answers"),
        ({"location": "http://localhost:{port}/about"}, "No router answers"),
        ({"location": "http://["}, "No router answers"),
        ({"url": "http://localhost:{port}/control"}, "No router answers"),
        ({"outside": "100.64.0.1"}, "behind another router.*--internet"),
        ({"outside": ""}, "no public address"),
        ({"taken": range(65536)}, "Forward port 5000 by hand"),
    ],
)
async def test_each_failure_says_what_to_try(router, borrower, state, advice):
    vars(router).update(state)
    with pytest.raises(Problem, match=advice):
        async with borrower.loan():
            pass
    assert router.lent == []


async def test_silence_on_a_mac_names_the_permission(router, borrower, monkeypatch):
    monkeypatch.setattr("p2pludo.net.direct.sockets.sys", SimpleNamespace(platform="darwin"))
    router.service = "AVTransport"
    with pytest.raises(Problem, match="Privacy & Security, Local Network"):
        async with borrower.loan():
            pass


async def test_loopback_has_no_router(borrower):
    with pytest.raises(Problem, match="Leave out --bind"):
        async with borrower.loan():
            pass
