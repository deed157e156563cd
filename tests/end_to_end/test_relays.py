"""Real peers and the real relay, on loopback. There a peer dials no address that it was told."""

import socket

import pytest

from tests.processes import FAST, LOCAL, finish, run

QUICK = ("--rules", "casual", "--timer", "off")
BY_HAND = ("--pace", 0, *LOCAL)


@pytest.fixture
def peer(spawn, tmp_path):
    """Starts a real peer with a data folder of its own."""
    return lambda name, *arguments: spawn(*arguments, "--name", name, home=tmp_path / name)


def sit_down(*peers):
    for one in peers:
        one.expect("lobby", lambda lobby: len(lobby["players"]) == len(peers))
    for one in peers:
        one.type("ready")
    for one in peers:
        one.expect("roll")


def test_seven_words_seat_a_guest_and_resume_needs_no_flags(peer, real_relay, monkeypatch):
    monkeypatch.setenv("P2PLUDO_RELAYS", real_relay().address)
    ann = peer("Ann", "host", "--internet", *QUICK, *BY_HAND)
    words = ann.expect("listening")["invitation"]
    bob = peer("Bob", "join", *words.split("-"), *BY_HAND)
    sit_down(ann, bob)
    bob.type("who")
    assert "relayed" in bob.expect("who")["lines"][0]
    bob.type("invite")
    assert f"p2pludo join {words} --relay" in bob.expect("invite")["lines"][1]
    for one in (ann, bob):
        one.kill()

    monkeypatch.setenv("P2PLUDO_RELAYS", "127.0.0.1:9")
    finish(peer("Ann", "resume", "--port", 0, *FAST), peer("Bob", "resume", "--port", 0, *FAST))


@pytest.mark.slow
def test_a_game_from_one_network_goes_on_through_a_relay(peer, real_relay):
    ann = peer("Ann", "host", "--code", "c", *QUICK, *BY_HAND)
    listening = ann.expect("listening")
    bob = peer("Bob", "join", listening["address"], "--code", "c", *BY_HAND)
    sit_down(ann, bob)
    assert listening["invitation"] is None
    for one in (ann, bob):
        one.kill()
    flags = "--relay", real_relay().address, "--port", 0, *FAST
    finish(peer("Ann", "resume", *flags), peer("Bob", "resume", *flags))


@pytest.mark.slow
def test_a_spectator_and_a_returning_player_come_in_without_the_host(peer, real_relay):
    flags = "--relay", real_relay().address, *BY_HAND
    ann = peer("Ann", "host", *QUICK, *flags)
    words = ann.expect("listening")["invitation"]
    bob, cy = peer("Bob", "join", words, *flags), peer("Cy", "join", words, *flags)
    sit_down(ann, bob, cy)
    for one in (ann, cy):
        one.kill()
    di, cy = peer("Di", "watch", words, *flags), peer("Cy", "join", words, *flags)
    assert di.expect("away", player="Ann") and cy.expect("away", player="Ann")


@pytest.mark.slow
def test_each_failure_has_its_own_advice(peer, real_relay):
    relay = real_relay().address
    words = (
        peer("Ann", "host", "--relay", relay, *LOCAL).expect("listening")["invitation"].split("-")
    )
    other = ["wolf" if word == "zebra" else "zebra" for word in words]
    with socket.create_server(("127.0.0.1", 0)) as silent:
        cases = {
            "No table is waiting": (other[:1] + words[1:], relay),
            "the code is wrong": (words[:6] + other[6:], relay),
            "is down, or this network blocks it": (words, "127.0.0.1:9"),
            "Something other than a working": (words, f"127.0.0.1:{silent.getsockname()[1]}"),
        }
        guests = [
            peer(f"Guest{n}", "join", *typed, "--relay", at, *LOCAL)
            for n, (typed, at) in enumerate(cases.values())
        ]
        for guest, advice in zip(guests, cases, strict=True):
            status, complaint = guest.wait()
            assert status == 1 and advice in complaint and complaint.count("\n") == 1


def test_a_host_whose_relay_is_down_is_told_so_and_the_table_opens(peer):
    ann = peer("Ann", "host", "--internet", *LOCAL)
    assert "is down" in ann.expect("error", relay="127.0.0.1:9")["message"]
    assert ann.all("lobby")


def test_at_one_keyboard_there_is_no_invitation():
    assert "To invite friends, use: p2pludo host" in run("play", stdin=b"invite\n").stdout
