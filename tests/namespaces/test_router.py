"""`--upnp`, with miniupnpd as the home router."""

import shlex
import signal

from tests.namespaces.lab import read_until
from tests.net.needs import need_programs
from tests.processes import DEADLINE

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
secure_mode=yes
uuid=00000000-0000-0000-0000-000000000001
upnp_table_name=filter
upnp_nat_table_name=filter
"""


def test_a_friend_gets_in_through_a_borrowed_port_that_is_then_given_back(lab, peer, tmp_path):
    need_programs("miniupnpd")
    internet = lab.network()
    router, anns = lab.home(internet, f"{ROUTER}/24")
    router.nft(CHAINS)
    (tmp_path / "settings").write_text(SETTINGS)
    daemon = lab.daemon(
        router, "miniupnpd", "-d", "-f", tmp_path / "settings", "-P", tmp_path / "pid"
    )
    read_until(daemon, lambda line: "HTTP listening" in line)

    ann, lines = lab.host(anns, "--upnp", "--name", "Ann", "--code", "apple-zebra")
    assert lines[:2] == [
        "To join from the internet, if no firewall is in the way:",
        f"  p2pludo join {ROUTER}:47406 --code apple-zebra",
    ]
    bob = peer(lab.machine(internet, f"{FRIEND}/24"), *shlex.split(lines[1])[1:], "--name", "Bob")
    bob.expect("lobby", host="Ann")

    assert "47406" in router.run("nft", "list", "ruleset")
    ann.send_signal(signal.SIGINT)
    assert ann.wait(DEADLINE) == 130
    assert "47406" not in router.run("nft", "list", "ruleset")


def test_without_a_router_the_table_opens_all_the_same(lab, peer):
    ann = peer(lab.machine(), "host", "--upnp")
    ann.expect("listening")
    assert "No router answers to UPnP" in ann.expect("error")["message"]
    ann.expect("lobby")
