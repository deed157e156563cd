"""Real peers on networks that let little out, and a real relay beyond them."""

import sys

import pytest

from tests.namespaces.lab import read_until
from tests.net.needs import need_programs
from tests.processes import FAST, finish

pytestmark = pytest.mark.slow

RELAY, PROXY = "203.0.113.1", "192.168.1.1"
TABLE = "--seats", 2, "--rules", "casual"

# The relay stands in for the default one that has a WebSocket.
WITH_DEFAULT = [
    sys.executable,
    "-c",
    f"""
from p2pludo.cli.main import main
from p2pludo.net.address import parse_relay
from p2pludo.net.relays import defaults
defaults.WEBSOCKETS[parse_relay("{RELAY}")] = parse_relay("wss://{RELAY}")
raise SystemExit(main())
""",
]


@pytest.fixture
def internet(lab, real_relay, certificate, monkeypatch):
    network = lab.network()
    machine = lab.machine(network, f"{RELAY}/24")
    real_relay(RELAY, 4001, machine.prefix, web_port=443, certificate=certificate(RELAY))
    monkeypatch.setenv("P2PLUDO_RELAYS", RELAY)
    return network


def let_out(router, ports):
    """The rest is dropped in silence."""
    allowed = f"tcp dport {ports} accept;" if ports else ""
    router.nft(f"""
        table ip narrow {{
            chain through {{
                type filter hook forward priority 0; policy drop;
                ct state established accept; {allowed}
            }}
        }}
    """)


def play(peer, anns, bobs):
    ann = peer(anns, "host", "--internet", "--name", "Ann", *TABLE, *FAST, program=WITH_DEFAULT)
    words = ann.expect("listening")["invitation"]
    bob = peer(bobs, "join", words, "--name", "Bob", *FAST, program=WITH_DEFAULT)
    finish(ann, bob)
    assert not ann.all("error") and not bob.all("error")


@pytest.mark.parametrize("narrow", ["host", "guest"])
def test_where_only_443_is_open_the_default_falls_back_by_itself(lab, internet, peer, narrow):
    homes = {"host": lab.home(internet, "203.0.113.11/24")}
    homes["guest"] = lab.home(internet, "203.0.113.12/24")
    let_out(homes[narrow][0], 443)
    play(peer, homes["host"][1], homes["guest"][1])


def test_where_only_a_proxy_leads_out_the_relay_is_reached_through_it(
    lab, internet, peer, tmp_path, monkeypatch
):
    need_programs("tinyproxy")
    _, anns = lab.home(internet, "203.0.113.11/24")
    router, bobs = lab.home(internet, "203.0.113.12/24")
    let_out(router, None)
    router.nft("insert rule ip home in ct state established accept")
    (tmp_path / "proxy").write_text(f"Listen {PROXY}\nPort 3128\nConnectPort 443\n")
    daemon = lab.daemon(router, "tinyproxy", "-d", "-c", tmp_path / "proxy")
    read_until(daemon, lambda line: "Accepting connections" in line)
    monkeypatch.setenv("https_proxy", f"http://{PROXY}:3128")  # at Ann's, nothing answers there
    monkeypatch.setenv("no_proxy", "localhost")
    play(peer, anns, bobs)


def test_the_relay_as_the_manual_starts_it_serves_ipv4_and_ipv6(lab, peer, real_relay):
    network = lab.network()
    machine = lab.machine(network, f"{RELAY}/24")
    machine.ip("address add 2001:db8::1/64 dev eth0")
    real_relay(None, prefix=machine.prefix)
    anns, bobs = lab.machine(network, "203.0.113.11/24"), lab.machine(network, "2001:db8::2/64")
    words = peer(anns, "host", "--relay", RELAY, "--name", "Ann").expect("listening")["invitation"]
    peer(bobs, "join", words, "--relay", "2001:db8::1").expect("lobby", host="Ann")
