"""`--upnp`, with miniupnpd as the home router."""

import re
import shlex
import signal
import sys
import threading

import pytest

from tests.namespaces.lab import read_until
from tests.net.needs import need_programs
from tests.processes import DEADLINE

pytestmark = pytest.mark.slow

# miniupnpd forwards nothing from a reserved address, such as those for documentation.
ROUTER, FRIEND = "11.0.0.1", "11.0.0.2"

CHAINS = """
table inet filter {
    chain miniupnpd {}
    chain prerouting_miniupnpd {}
    chain postrouting_miniupnpd {}
    chain prerouting { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
}
"""
SETTINGS = """
ext_ifname=eth0
listening_ip=lan0
http_port=5000
secure_mode=yes
uuid=00000000-0000-0000-0000-000000000001
upnp_table_name=filter
upnp_nat_table_name=filter
"""


# It stands between miniupnpd and the home. Each request for a port is carried out at once, and
# answered late.
DELAYER = """
import socket, socketserver, time

class Delay(socketserver.BaseRequestHandler):
    def handle(self):
        request = self.request.recv(9999)
        while request.startswith(b"POST") and b"</s:Envelope>" not in request:
            request += self.request.recv(9999)
        with socket.create_connection(("192.168.1.1", 5000)) as router:
            router.sendall(request)
            reply = router.makefile("rb").read()
        if b"AddPortMapping" in request:
            print("asked", flush=True)
            time.sleep(3.5)
        self.request.sendall(reply)

with socketserver.ThreadingTCPServer(("", 5001), Delay) as server:
    print("ready", flush=True)
    server.serve_forever()
"""
DETOUR = """
table ip detour {
    chain in { type nat hook prerouting priority -110; tcp dport 5000 redirect to 5001; }
}
"""


@pytest.fixture
def upnp_home(lab, tmp_path):
    """Makes the internet, a router with miniupnpd, and the machine behind it."""
    need_programs("miniupnpd")

    def make(chains=CHAINS, settings=SETTINGS, **kind):
        internet = lab.network()
        router, machine = lab.home(internet, f"{ROUTER}/24", **kind)
        router.nft(chains)
        (tmp_path / "settings").write_text(settings)
        files = "-f", tmp_path / "settings", "-P", tmp_path / "pid"
        daemon = lab.daemon(router, "miniupnpd", "-d", *files)
        read_until(daemon, lambda line: "HTTP listening" in line)
        threading.Thread(target=daemon.stdout.read, daemon=True).start()
        return internet, router, machine

    return make


def open_ports(router):
    return re.findall(r"dport (\d+) dnat", router.run("nft", "list", "ruleset"))


def test_a_friend_gets_in_through_a_borrowed_port_that_is_then_given_back(lab, peer, upnp_home):
    internet, router, anns = upnp_home()
    ann, lines = lab.host(anns, "--upnp", "--name", "Ann", "--code", "apple-zebra")
    assert lines[:2] == [
        "To join from the internet, if no firewall is in the way:",
        f"  p2pludo join {ROUTER}:47406 --code apple-zebra",
    ]
    bob = peer(lab.machine(internet, f"{FRIEND}/24"), *shlex.split(lines[1])[1:], "--name", "Bob")
    bob.expect("lobby", host="Ann")

    assert open_ports(router) == ["47406"]
    ann.send_signal(signal.SIGINT)
    assert ann.wait(DEADLINE) == 130
    assert not open_ports(router)


def test_a_slow_router_is_asked_once_and_keeps_no_port_open(lab, peer, upnp_home):
    _, router, anns = upnp_home(CHAINS + DETOUR, SETTINGS.replace("mode=yes", "mode=no"))
    delayer = lab.daemon(router, sys.executable, "-c", DELAYER)
    read_until(delayer, lambda line: line == "ready")
    ann = peer(anns, "host", "--upnp")
    assert "Your router takes too long" in ann.expect("error")["message"]
    ann.expect("lobby")
    assert not open_ports(router)
    delayer.kill()
    assert delayer.stdout.read().count("asked") == 1


@pytest.mark.parametrize(
    ("router", "cause"),
    [
        ({"settings": SETTINGS + "deny 0-65535 0.0.0.0/0 0-65535\n"}, "refuses, with error"),
        ({"double": True}, "behind another router"),
    ],
)
def test_a_router_that_cannot_help_says_why(peer, upnp_home, router, cause):
    _, router, anns = upnp_home(**router)
    message = peer(anns, "host", "--upnp").expect("error")["message"]
    assert cause in message and "--internet" in message and not open_ports(router)


def test_the_invitation_follows_the_routers_address(lab, peer, upnp_home):
    internet, router, anns = upnp_home()
    ann = peer(anns, "host", "--upnp", "--name", "Ann", "--code", "apple-zebra")
    ann.expect("lobby")
    router.ip(f"address del {ROUTER}/24 dev eth0", "address add 11.0.0.9/24 dev eth0")
    ann.expect("listening")
    ann.type("invite")
    lines = ann.expect("invite")["lines"]
    assert "11.0.0.9" in lines[1] and ROUTER not in str(lines)
    bob = peer(lab.machine(internet, f"{FRIEND}/24"), *shlex.split(lines[1])[1:], "--name", "Bob")
    bob.expect("lobby", host="Ann")


def test_without_a_router_the_table_opens_all_the_same(lab, peer):
    ann = peer(lab.machine(), "host", "--upnp")
    ann.expect("listening")
    assert "No router answers to UPnP" in ann.expect("error")["message"]
    ann.expect("lobby")
