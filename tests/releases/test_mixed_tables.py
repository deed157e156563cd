"""Real peers of the first release at one table with today's."""

import json
import subprocess

import pytest

from tests.processes import FAST, LOCAL, finish, verify
from tests.spec.rough_games import rough_game
from tests.tables import write_log

pytestmark = pytest.mark.slow

FLAGS = "--code", "c", "--pace", 0, *LOCAL


def old_verdicts(old, *logs):
    done = subprocess.run([*old, "verify", "--json", *logs], capture_output=True, text=True)
    return list(map(json.loads, done.stdout.splitlines()))


def test_old_and_new_peers_change_a_table_together_and_finish(old, spawn):
    table = "--seats", 3, "--rules", "casual", "--timer", "off", "--no-auto-move"
    host = spawn("host", *table, "--name", "A", *FLAGS, *FAST, program=old)
    address = host.expect("listening")["address"]
    new = spawn("join", address, "--name", "B", *FLAGS)
    upgrading = spawn("join", address, "--name", "C", *FLAGS, program=old)
    for guest in (new, upgrading):
        guest.expect("lobby", where=lambda lobby: len(lobby["players"]) == 3)
        guest.type("ready")
    upgrading.expect("roll")
    upgrading.type("quit")
    assert upgrading.wait()[0] == 0 and host.expect("away", player="C")
    upgraded = spawn("resume", "--name", "C", *FAST)
    host.expect("back", player="C")  # the game cannot end before that, for B has made no move
    new.react = lambda event: event["event"] == "choose" and new.type("1")
    new.type("1")
    ends = [peer.expect("over") for peer in (host, new, upgraded)]
    assert len({end["head"] for end in ends}) == 1 and verify(ends[2]["log"])["finished"]


def test_an_old_guest_makes_a_new_host_play_version_1_which_an_old_spectator_can_watch(old, spawn):
    host = spawn("host", "--seats", 3, "--bots", 1, "--rules", "casual", "--name", "A", *FLAGS)
    host.react = lambda event: event["event"] == "choose" and host.type("1")
    address = host.expect("listening")["address"]
    spectator = spawn("watch", address, "--code", "c", *LOCAL, program=old)
    spectator.expect("lobby")
    guest = spawn("join", address, "--name", "B", *FLAGS, *FAST, program=old)
    host.expect("lobby", protocol=1, outdated=["B"])
    host.type("ready")
    ends = [peer.expect("over") for peer in (host, guest, spectator)]
    assert len({end["head"] for end in ends}) == 1 and verify(ends[0]["log"])["protocol"] == 1
    assert old_verdicts(old, ends[0]["log"])[0]["finished"]


def test_an_old_spectator_does_not_hold_a_table_back_and_is_told_to_upgrade(old, spawn):
    host = spawn("host", "--seats", 2, "--name", "A", "--no-auto-move", *FLAGS)
    address = host.expect("listening")["address"]
    early, new = (
        spawn("watch", address, "--code", "c", *LOCAL, **p) for p in ({"program": old}, {})
    )
    guest = spawn("join", address, "--name", "B", *FLAGS)
    for peer in (early, new, host, guest):
        peer.expect("lobby", where=lambda lobby: len(lobby["players"]) == 2)
    host.type("ready")
    guest.type("ready")
    assert verify(host.expect("started")["log"])["protocol"] == 2 and new.expect("roll")
    assert "Upgrade to watch it" in early.expect("chat")["text"] and early.wait()[0] == 1

    status, errors = spawn("watch", address, "--code", "c", *LOCAL, program=old).wait()
    assert status == 1 and "speaks protocol 2, and this p2pludo 1. Upgrade" in errors


def test_an_old_guest_is_told_to_upgrade_for_an_option_that_it_lacks(old, spawn):
    host = spawn("host", "--rules", "mobile", "--name", "A", *FLAGS)
    address = host.expect("listening")["address"]
    status, errors = spawn("join", address, "--name", "B", *FLAGS, program=old).wait()
    assert status == 1 and "Upgrade" in errors


def test_a_game_of_old_peers_goes_on_when_all_have_upgraded(old, spawn):
    table = "--seats", 2, "--rules", "casual", "--no-auto-move"
    host = spawn("host", *table, "--name", "A", *FLAGS, *FAST, program=old)
    guest = spawn("join", host.expect("listening")["address"], "--name", "B", *FLAGS, program=old)
    guest.expect("lobby")
    guest.type("ready")
    guest.expect("choose")
    for peer in (host, guest):
        peer.kill()
    finish(*(spawn("resume", "--name", name, *FAST) for name in "AB"))


def test_the_first_release_agrees_on_rough_logs_of_version_1(old, tmp_path):
    games = [rough_game(seed, version=1) for seed in range(12)]
    logs = [write_log(tmp_path / f"{n}.ludo", game.ledger) for n, game in enumerate(games)]
    heads = [(game.state.deciding_head or game.state.head).hex() for game in games]
    assert [(v["valid"], v["head"]) for v in old_verdicts(old, *logs)] == [(True, h) for h in heads]


def test_the_first_release_says_to_upgrade_for_a_log_of_version_2(old, tmp_path):
    (verdict,) = old_verdicts(old, write_log(tmp_path / "log", rough_game(0).ledger))
    assert "from a newer p2pludo. Upgrade" in verdict["error"]


def test_a_spectators_chat_passes_an_old_peer_by(old, spawn):
    host = spawn("host", "--seats", 2, "--no-auto-move", "--name", "A", *FLAGS)
    address = host.expect("listening")["address"]
    guest = spawn("join", address, "--name", "B", *FLAGS, *FAST, program=old)
    host.expect("lobby", outdated=["B"])
    spectator = spawn("watch", address, "--name", "Zoe", *FLAGS)
    host.expect("spectator", player="Zoe")
    host.type("ready")
    spectator.expect("started")
    spectator.type("say hi")
    host.expect("chat", player="Zoe", text="hi", spectator=True)
    host.type("say hello")
    assert guest.expect("chat")["text"] == "hello" and not guest.all("waiting")
