"""Real peers in homes that let nothing in, and real relays on the internet between them."""

import re
import time
from itertools import count

import pytest

from tests.processes import FAST, verify

pytestmark = pytest.mark.slow

SLOW = ("--autoplay", "easy", "--pace", "0.2")


@pytest.fixture
def internet(lab):
    return lab.network()


@pytest.fixture
def relays(lab, internet, real_relay, monkeypatch):
    """Two machines with a relay each, which stand in for the default ones."""
    machines = [lab.machine(internet, f"203.0.113.{number}/24") for number in (1, 2)]
    running = [real_relay(f"203.0.113.{n}", 4001, m.prefix) for n, m in enumerate(machines, 1)]
    monkeypatch.setenv("P2PLUDO_RELAYS", ",".join(relay.address for relay in running))
    return list(zip(machines, running, strict=True))


@pytest.fixture
def new_home(lab, internet):
    numbers = count(11)
    return lambda **kind: lab.home(internet, f"203.0.113.{next(numbers)}/24", **kind)


def routes(player):
    player.type("who")
    lines = player.expect("who")["lines"]
    return dict(re.findall(r"(\w+) \[.*\] - (\w+)", "\n".join(lines)))


def wait_for_routes(player, **wanted):
    for _ in range(600):
        if (found := routes(player)) == wanted:
            return
        time.sleep(0.1)
    raise AssertionError(found)


def test_six_homes_of_every_kind_play_to_the_end_though_the_host_is_killed(relays, new_home, peer):
    kinds = [{}, {"double": True}, {"random_ports": True}, {"double": True, "random_ports": True}]
    anns, *others = (new_home(**kinds[number % 4])[1] for number in range(6))
    ann = peer(
        anns, "host", "--internet", "--name", "Ann", "--seats", 6, "--rules", "casual", *FAST
    )
    words = ann.expect("listening")["invitation"].split("-")
    guests = [peer(at, "join", *words, "--name", f"G{n}", *FAST) for n, at in enumerate(others)]
    guests[0].expect("roll", number=30)
    ann.kill()
    guests[0].expect("away", player="Ann")
    ann = peer(anns, "resume", *FAST)
    guests[0].expect("back", player="Ann")
    ends = [player.expect("over") for player in (ann, *guests)]
    assert len({end["head"] for end in ends}) == 1 and verify(ends[0]["log"])["finished"]


def test_two_in_one_home_link_directly_and_the_invitation_outlives_the_host(
    lab, relays, new_home, peer
):
    _, anns = new_home()
    router, bobs = new_home(random_ports=True)
    cys = lab.machine(router.inside, "192.168.1.6/24", gateway="192.168.1.1")
    ann = peer(anns, "host", "--internet", "--name", "Ann")
    words = ann.expect("listening")["invitation"]
    bob, cy = peer(bobs, "join", words, "--name", "Bob"), peer(cys, "join", words, "--name", "Cy")
    cy.expect("lobby")
    wait_for_routes(cy, Ann="relayed", Bob="direct")

    ann.kill()
    di = peer(new_home(double=True)[1], "join", words, "--name", "Di")
    di.expect("lobby")
    wait_for_routes(di, Bob="relayed", Cy="relayed")
    assert not bob.all("error")


def test_a_game_outlasts_lost_relays_and_a_changed_address(relays, new_home, peer, real_relay):
    (_, anns), (router, bobs) = new_home(), new_home(random_ports=True)
    ann = peer(anns, "host", "--internet", "--name", "Ann", "--seats", 2, *SLOW)
    bob = peer(bobs, "join", ann.expect("listening")["invitation"], "--name", "Bob", *SLOW)

    def play_on_together():
        number = max(roll["number"] for roll in ann.all("roll")) + 5
        roll = ann.expect("roll", lambda roll: roll["number"] >= number)
        assert bob.expect("roll", number=roll["number"]) == roll

    ann.expect("roll", number=5)
    (first, _), (second, running) = relays
    first.ip("link set eth0 down")
    play_on_together()

    router.ip("address del 203.0.113.12/24 dev eth0", "address add 203.0.113.99/24 dev eth0")
    play_on_together()

    running.kill()
    ann.expect("error", relay=running.address)
    real_relay("203.0.113.2", 4001, second.prefix)
    play_on_together()


def test_a_host_who_waits_alone_is_found_at_a_new_address(relays, new_home, peer):
    router, anns = new_home()
    ann = peer(anns, "host", "--internet", "--name", "Ann")
    words = ann.expect("listening")["invitation"]
    while anns.run("ss", "-Htn", "state", "established").count(":4001") != 4:
        time.sleep(0.1)
    router.ip("address del 203.0.113.11/24 dev eth0", "address add 203.0.113.99/24 dev eth0")
    peer(new_home()[1], "join", words, "--name", "Bob").expect("lobby")
