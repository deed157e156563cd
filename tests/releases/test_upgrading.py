"""Real peers of each earlier release, and what becomes of their games after an upgrade."""

import json
import subprocess

import pytest

from p2pludo import read_log
from tests.processes import FAST, LOCAL, finish, run, verify
from tests.spec.older.rough_games import rough_game
from tests.tables import Signers, write_log

pytestmark = pytest.mark.slow

FLAGS = "--code", "c", "--pace", 0, *LOCAL


def old_verdicts(old, *logs):
    done = subprocess.run([*old, "verify", "--json", *logs], capture_output=True, text=True)
    return list(map(json.loads, done.stdout.splitlines()))


def test_whichever_side_is_older_is_to_upgrade(old, spawn):
    for host, guest, advice in [
        ({}, {"program": old}, "speaks protocol 3"),
        ({"program": old}, {}, "older p2pludo than yours"),
    ]:
        table = spawn("host", "--name", "A", *FLAGS, **host)
        address = table.expect("listening")["address"]
        status, errors = spawn("join", address, "--name", "B", *FLAGS, **guest).wait()
        table.kill()
        assert status == 1 and advice in errors and "pgrade" in errors


def test_a_release_and_today_agree_on_rough_logs(old, protocol, tmp_path):
    games = [rough_game(seed, version=protocol) for seed in range(12)]
    logs = [write_log(tmp_path / f"{n}.ludo", game.ledger) for n, game in enumerate(games)]
    heads = [(game.state.deciding_head or game.state.head).hex() for game in games]
    assert [(v["valid"], v["head"]) for v in old_verdicts(old, *logs)] == [(True, h) for h in heads]


def test_a_release_says_to_upgrade_for_a_log_of_today(old, tmp_path):
    (verdict,) = old_verdicts(old, write_log(tmp_path / "log", Signers().ledger))
    assert "from a newer p2pludo. Upgrade" in verdict["error"]


@pytest.fixture
def interrupted(old, spawn, tmp_path):
    """A game of A, B and C under the release. C quit early, and B was choosing when all stopped."""
    homes = {name: tmp_path / name for name in "ABC"}

    def sit(*words, name):
        return spawn(*words, "--name", name, *FLAGS, home=homes[name], program=old)

    table = "--seats", 3, "--rules", "casual", "--timer", "off", "--no-auto-move"
    a = sit("host", *table, *FAST, name="A")
    address = a.expect("listening")["address"]
    b, c = (sit("join", address, name=name) for name in "BC")
    for guest in (b, c):
        guest.expect("lobby", where=lambda lobby: len(lobby["players"]) == 3)
    for guest in (b, c):
        guest.type("ready")
    c.expect("started")
    c.type("quit")
    c.wait()
    log = b.expect("started")["log"]
    for _ in range(20):
        b.expect("choose")
        b.type("1")
    choice = b.expect("choose")
    for peer in (a, b):
        peer.kill()
    return homes, log, choice


def test_an_unfinished_game_goes_on_once_all_have_upgraded(old, interrupted, spawn, monkeypatch):
    homes, log, choice = interrupted
    (before,) = old_verdicts(old, log)
    b, c = spawn("resume", home=homes["B"]), spawn("resume", *FAST, home=homes["C"])
    b.expect("lobby", missing=["A"])
    a = spawn("resume", *FAST, home=homes["A"])
    started = b.expect("started", continues=before["game"])
    again = b.expect("choose")
    assert again["moves"] == choice["moves"]
    b.kill()
    finish(a, c, spawn("resume", before["game"][:8], *FAST, home=homes["B"]))

    assert verify(log)["head"] == before["head"]
    assert verify(started["log"])["continues"] == before["game"]
    monkeypatch.setenv("P2PLUDO_HOME", str(homes["C"]))
    (listed,) = map(json.loads, run("games", "--json").stdout.splitlines())
    assert listed["finished"] and listed["game"] == started["game"]
    assert read_log(before["game"][:8]).head == before["head"]  # C was sent what it had missed
    assert not list(homes["C"].glob("games/*.journal"))


def test_a_bot_can_take_the_seat_of_one_who_does_not_come(interrupted, spawn):
    homes, _log, _choice = interrupted
    a, b = spawn("resume", *FAST, home=homes["A"]), spawn("resume", "--pace", 0, home=homes["B"])
    b.expect("lobby", missing=["C"])
    b.type("kick A")
    assert "missing player" in b.expect("error")["message"]
    b.type("kick C")
    b.expect("lobby", missing=[])
    b.type("ready")
    b.expect("started")
    spawn("resume", home=homes["C"]).expect("offer", player="C", seats=["C"])
    b.type("auto easy")
    assert not a.expect("over")["unwitnessed"]


def test_one_player_alone_goes_on_unwitnessed(interrupted, spawn, monkeypatch):
    homes, _log, _choice = interrupted
    b = spawn("resume", "--pace", 0, home=homes["B"])
    b.expect("lobby", missing=["A", "C"])
    for line in "kick A", "kick C", "ready":
        b.type(line)
    b.expect("started")
    b.type("auto easy")
    assert b.expect("over")["unwitnessed"]
    monkeypatch.setenv("P2PLUDO_HOME", str(homes["B"]))
    assert sorted(json.loads(run("games", "--json").stdout)["replaced"]) == ["A", "C"]


def test_a_friends_finished_log_closes_the_game(old, interrupted, spawn):
    homes, _log, _choice = interrupted
    a, b = (spawn("resume", *FAST, home=homes[name], program=old) for name in "AB")
    seen = a.expect("over")
    b.wait()
    assert spawn("resume", seen["log"], home=homes["C"]).expect("over")["head"] == seen["head"]
    assert not list(homes["C"].glob("games/*.journal"))


def test_a_game_against_bots_that_have_changed_since_goes_on(old, protocol, spawn):
    rules = "mobile" if protocol > 1 else "casual"  # the first release had no `mobile`
    table = "--rules", rules, "--level", "hard", "--no-auto-move", "--pace", 0
    peer = spawn("play", *table, program=old)
    before = peer.expect("started")
    for _ in range(40):
        peer.expect("choose")
        peer.type("1")
    peer.expect("choose")
    peer.kill()
    finish(spawn("resume", *FAST))
    assert verify(before["log"])["valid"]
