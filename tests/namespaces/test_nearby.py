"""`host --announce`, and `join` with no address."""

import sys

import pytest

pytestmark = pytest.mark.slow

LISTEN = """
from zeroconf import ServiceBrowser, Zeroconf
import queue
service, names = "_p2pludo._tcp.local.", queue.Queue()
with Zeroconf() as responder:
    ServiceBrowser(responder, service, handlers=[lambda name, **_: names.put(name)])
    print(responder.get_service_info(service, names.get(timeout=60), timeout=60_000))
"""


@pytest.mark.parametrize(
    ("numbers", "address"), [("10.0.0.{}/24", "10.0.0.1:47406"), ("fd00::{}/64", "[fd00::1]:47406")]
)
def test_a_guest_finds_the_table_and_is_asked_for_its_code(lab, peer, numbers, address):
    network = lab.network()
    anns, bobs = (lab.machine(network, numbers.format(number)) for number in (1, 2))
    ann = peer(anns, "host", "--announce", "--name", "Ann", "--code", "apple-zebra")
    ann.expect("listening")
    bob = peer(bobs, "join", "--name", "Bob")
    assert bob.expect("tables")["tables"] == [{"address": address, "open": False}]
    for line in ("7", "1", "apple zebra"):
        bob.type(line)
    bob.expect("lobby", host="Ann")
    ann.type("quit")
    assert ann.wait() == (0, "")


def test_an_announcement_tells_no_secret_and_stays_on_the_bound_network(lab, peer):
    office, cafe = lab.network(), lab.network()
    anns = lab.machine(office, "10.0.0.1/24")
    lab.plug(anns, "eth1", cafe, "10.9.0.1/24")
    flags = ("--bind", "10.0.0.1", "--name", "Ann", "--code", "apple-zebra")
    peer(anns, "host", "--announce", *flags).expect("listening")
    outsider = peer(lab.machine(cafe, "10.9.0.2/24"), "join")

    heard = lab.machine(office, "10.0.0.2/24").run(sys.executable, "-c", LISTEN)
    assert "47406" in heard
    assert "Ann" not in heard and "zebra" not in heard
    status, complaint = outsider.wait()
    assert status == 1 and "No table is announced" in complaint


def test_a_guest_with_both_kinds_of_address_hears_a_table_on_either(lab, peer):
    network = lab.network()
    bobs = lab.machine(network, "10.0.0.2/24")
    bobs.ip("address add 2a00:1::2/64 dev eth0")
    for address in "10.0.0.1/24", "2a00:1::1/64":
        peer(lab.machine(network, address), "host", "--announce").expect("listening")
    tables = peer(bobs, "join").expect("tables")["tables"]
    assert [table["address"] for table in tables] == ["10.0.0.1:47406", "[2a00:1::1]:47406"]


def test_the_invitation_and_the_announcement_follow_the_machines_address(lab, peer):
    network = lab.network()
    anns, bobs = (lab.machine(network, f"10.0.0.{number}/24") for number in (1, 2))
    ann = peer(anns, "host", "--announce")
    ann.expect("lobby")
    anns.ip("address del 10.0.0.1/24 dev eth0", "address add 10.0.0.9/24 dev eth0")
    ann.expect("listening")
    ann.type("invite")
    lines = str(ann.expect("invite")["lines"])
    assert "10.0.0.9" in lines and "10.0.0.1" not in lines
    assert peer(bobs, "join").expect("tables")["tables"][0]["address"] == "10.0.0.9:47406"
