"""Real peers on machines that cannot all reach each other, or not all the time."""

import re
import shlex
import time

import pytest

from tests.processes import FAST

pytestmark = pytest.mark.slow

CODE = ("--code", "apple-zebra")
SLOW = ("--autoplay", "easy", "--pace", "0.2")


def seated(count):
    return lambda lobby: len(lobby["players"]) == count


def test_two_players_behind_nat_play_through_the_one_who_is_reachable(lab, peer):
    internet = lab.network()
    ann = peer(
        lab.machine(internet, "203.0.113.1/24"), "host", "--name", "Ann", *CODE, "--seats", 3, *FAST
    )
    ann.expect("listening")
    _, bobs = lab.home(internet, "203.0.113.2/24")
    _, cys = lab.home(internet, "203.0.113.3/24")
    bob = peer(bobs, "join", "203.0.113.1", "--name", "Bob", *CODE, *FAST)
    cy = peer(cys, "join", "203.0.113.1", "--name", "Cy", *CODE)
    cy.expect("lobby", seated(3))
    cy.type("who")
    routes = "\n".join(cy.expect("who")["lines"])
    assert re.search("Ann.*direct", routes) and re.search("Bob.*forwarded", routes)

    cy.type("quit")
    cy.wait()
    cy = peer(cys, "join", "203.0.113.1", "--name", "Cy", *CODE, *FAST)
    assert len({player.expect("over")["head"] for player in (ann, bob, cy)}) == 1
    assert not ann.all("away")


def test_a_network_with_only_ipv6(lab, peer):
    network = lab.network()
    anns, bobs, cys = (lab.machine(network, f"fd00::{number}/64") for number in (1, 2, 3))
    _, lines = lab.host(anns, "--name", "Ann", *CODE)
    assert lines[:2] == [
        "To join from this network:",
        '  p2pludo join "[fd00::1]:47406" --code apple-zebra',
    ]
    bob = peer(bobs, *shlex.split(lines[1])[1:], "--name", "Bob")
    bob.expect("lobby", seated(2))
    cy = peer(cys, "join", "fd00::2", "--name", "Cy", *CODE)  # through a guest
    cy.expect("lobby", seated(3), host="Ann")
    for _ in range(600):
        cy.type("who")
        if "direct" in cy.expect("who")["lines"][0]:  # to the address that Ann signed
            break
        time.sleep(0.1)
    else:
        raise AssertionError("Cy found no link to Ann")


def test_a_partition_heals_and_an_address_changes(lab, peer):
    network = lab.network()
    anns, bobs, cys = (lab.machine(network, f"10.0.0.{number}/24") for number in (1, 2, 3))
    ann = peer(anns, "host", "--name", "Ann", "--seats", 3, *CODE, *SLOW)
    ann.expect("listening")
    peer(bobs, "join", "10.0.0.1", "--name", "Bob", *CODE, *SLOW)
    cy = peer(cys, "join", "10.0.0.1", "--name", "Cy", *CODE, *SLOW)
    cy.expect("roll", number=3)

    def play_on_together():
        roll = ann.expect("roll", player="Cy")
        assert cy.expect("roll", number=roll["number"]) == roll

    cys.nft("""
        table inet cut {
            chain in { type filter hook input priority 0; policy drop; }
            chain out { type filter hook postrouting priority 0; policy drop; }
        }
    """)
    ann.expect("away", player="Cy")
    cys.nft("delete table inet cut")
    ann.expect("back", player="Cy")
    play_on_together()

    cys.ip("address del 10.0.0.3/24 dev eth0", "address add 10.0.0.99/24 dev eth0")
    last = max(roll["number"] for roll in ann.all("roll"))
    ann.expect("roll", number=last + 3)
    play_on_together()


def test_a_machine_without_a_network_is_told_so(lab, peer):
    status, complaint = peer(lab.machine(), "join", "10.0.0.1", *CODE).wait()
    assert status == 1 and "Are you on the same network" in complaint


def test_an_interface_that_is_down_or_unplugged_is_not_offered(lab):
    machine = lab.machine(lab.network(), "10.1.0.1/24")
    machine.ip(
        "link add off type veth peer name unplugged",
        "address add 10.2.0.1/24 dev off",
        "address add 10.3.0.1/24 dev unplugged",
        "link set unplugged up",
    )
    _ann, lines = lab.host(machine)
    assert [net for net in ("10.1.", "10.2.", "10.3.") if net in "".join(lines)] == ["10.1."]
