"""Routers that misbehave, played on loopback. A real one is among the tests in namespaces."""

import re
import socketserver
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trio

from p2pludo.net import upnp
from p2pludo.net.address import Address
from p2pludo.rules import Problem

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

    def answer(self, action, values):
        port, seconds = int(values.get("ExternalPort", 0)), int(values.get("LeaseDuration", 0))
        if action == "DeletePortMapping":
            self.lent = [loan for loan in self.lent if loan[0] != port]
        elif action == "AddPortMapping":
            if port in self.taken or (seconds and self.is_permanent):
                return None
            inside = Address(values["InternalClient"], int(values["InternalPort"]))
            self.lent.append((port, inside, seconds))
        return f"<a><NewExternalIPAddress>{self.outside}</NewExternalIPAddress></a>"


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
            self.send_response(200 if text else 500)
            self.end_headers()
            self.wfile.write((text or "<fault/>").encode())

    def answer_search(request, searcher, server):
        device.searches_to_miss -= 1
        if device.searches_to_miss >= 0:
            return
        location = device.location.format(port=web.server_port)
        request[1].sendto(f"HTTP/1.1 200 OK\r\nLocation: {location}\r\n\r\n".encode(), searcher)

    with (
        HTTPServer(("127.0.0.1", 0), Web) as web,
        socketserver.UDPServer(("127.0.0.1", 0), answer_search) as searches,
    ):
        monkeypatch.setattr("p2pludo.net.router.SEARCH_AT", searches.server_address)
        monkeypatch.setattr("p2pludo.net.router.SEARCH_SECONDS", 1)
        monkeypatch.setattr(upnp, "is_loopback", lambda host: False)
        for server in web, searches:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield device
        web.shutdown()
        searches.shutdown()


async def test_a_port_that_is_taken_gives_way_and_a_cancelled_loan_is_given_back(router):
    router.taken, router.is_permanent = {5000}, True
    with trio.CancelScope() as scope:
        async with upnp.borrowed_port(BOUND) as outside:
            assert outside == Address("11.0.0.1", 5001)
            assert router.lent == [(5001, BOUND, 0)]
            scope.cancel()
    assert router.lent == []


async def test_a_search_that_is_lost_is_sent_again(router):
    router.searches_to_miss = 3
    async with upnp.borrowed_port(BOUND) as outside:
        assert outside == Address("11.0.0.1", 5000)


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
    ("state", "advice"),
    [
        ({"service": "AVTransport"}, "No router answers"),  # a television
        ({"description": "<html><br>"}, "No router answers"),
        ({"description": '<!DOCTYPE a [<!ENTITY b "c">]>' + DESCRIPTION}, "No router answers"),
        ({"location": "http://localhost:{port}/about"}, "No router answers"),
        ({"location": "http://["}, "No router answers"),
        ({"url": "http://localhost:{port}/control"}, "No router answers"),
        ({"outside": "100.64.0.1"}, "no public address"),
        ({"outside": ""}, "no public address"),
        ({"taken": range(65536)}, "Forward port 5000 by hand"),
    ],
)
async def test_each_failure_says_what_to_try(router, state, advice):
    vars(router).update(state)
    with pytest.raises(Problem, match=advice):
        async with upnp.borrowed_port(BOUND):
            pass
    assert router.lent == []


async def test_loopback_has_no_router():
    with pytest.raises(Problem, match="Leave out --bind"):
        async with upnp.borrowed_port(BOUND):
            pass
