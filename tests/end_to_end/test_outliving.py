"""Real processes that are killed, frozen and starved of disk."""

import shutil
import signal
import sys
from pathlib import Path

import pytest

from tests.processes import FAST, LOCAL, finish, run, verify

unix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix signals and devices")


def table(spawn, players, *flags, manner=FAST):
    """A short game that has had its first rolls."""
    host = spawn(
        "host",
        "--seats",
        players,
        "--rules",
        "casual",
        "--name",
        "A",
        "--code",
        "c",
        *LOCAL,
        *flags,
        *manner,
    )
    address = host.expect("listening")["address"]
    guests = [
        spawn("join", address, "--code", "c", "--name", name, *LOCAL, *manner)
        for name in "BCD"[: players - 1]
    ]
    return host, *guests


SLOW = ["--autoplay", "easy", "--pace", "0.04"]


@pytest.mark.slow
def test_three_finish_when_the_host_is_killed(spawn):
    host, *guests = table(spawn, 4, manner=SLOW)
    host.expect("roll", number=40)
    host.kill()
    guests[0].expect("away", player="A")
    finish(*guests)


@pytest.mark.slow
def test_a_host_who_is_killed_between_its_consent_and_the_charter_resumes(spawn):
    never_begins = (
        "import sys, p2pludo.cli.main as cli, p2pludo.protocol.node as node; "
        "node.Node._ask_to_begin = lambda *_: None; sys.exit(cli.main())"
    )
    flags = "--code", "c", *LOCAL, *FAST
    program = [sys.executable, "-c", never_begins]
    host = spawn("host", "--seats", 2, "--rules", "casual", "--name", "A", *flags, program=program)
    guest = spawn("join", host.expect("listening")["address"], "--name", "B", *flags)
    guest.expect("started")
    host.kill()
    finish(guest, spawn("resume", "--name", "A", *FAST))


@pytest.mark.slow
@unix_only
def test_a_frozen_peer_is_set_away_and_comes_back(spawn):
    a, b, c = table(spawn, 3, manner=SLOW)
    c.expect("roll", number=10)
    c.popen.send_signal(signal.SIGSTOP)
    a.expect("away", player="C")
    c.popen.send_signal(signal.SIGCONT)
    a.expect("back", player="C")
    finish(a, b, c)


def test_all_are_killed_and_all_resume(spawn):
    peers = table(spawn, 3, "--rule", "play_on=on")
    game = peers[0].expect("started")["game"]
    peers[0].expect("roll", number=25)
    for peer in peers:
        peer.kill()
    resumed = [spawn("resume", *FAST) for _ in peers]
    assert {peer.expect("started")["game"] for peer in resumed} == {game}
    finish(*resumed)


@pytest.mark.slow
def test_join_with_the_same_key_returns_to_the_seat_even_without_a_journal(spawn, home):
    a, b = table(spawn, 2, manner=SLOW)
    b.expect("roll", number=10)
    b.kill()
    own = Path(b.all("started")[0]["log"]).stem[-6:]
    next(home.glob(f"games/*-{own}*.journal")).unlink()
    finish(
        a,
        spawn(
            "join", a.all("listening")[0]["address"], "--code", "c", "--name", "b", *LOCAL, *FAST
        ),
    )


def test_a_game_at_one_keyboard_resumes_from_an_older_torn_log(spawn):
    game = spawn("play", "--bots", 1, "--rules", "casual", "--no-auto-move", "--pace", 0)
    log = Path(game.expect("started")["log"])
    for _ in range(3):
        game.expect("choose")
        game.type("1")
    choice = game.expect("choose")
    assert "playing that seat" in run("resume").stderr
    game.kill()
    log.write_bytes(log.read_bytes()[:999])
    again = spawn("resume", log, "--pace", 0)
    assert again.expect("choose") == choice
    again.type("quit")
    assert again.wait()[0] == 0
    finish(spawn("resume", *FAST))
    assert run("resume").returncode == 1


def test_the_unwitnessed_way_out_of_a_game_of_two(spawn):
    a, b = table(spawn, 2, "--no-auto-move", manner=["--pace", "0"])
    for peer in (a, b):
        peer.expect("lobby", where=lambda lobby: len(lobby["players"]) == 2)
        peer.type("ready")
    a.expect("roll")
    a.type("quit")
    b.expect("waiting", players=["A"])
    b.type("takeover")
    b.expect("confirm")
    b.type("yes")
    over = b.expect("over", ranking=["B"], unwitnessed=True)
    assert verify(over["log"])["unwitnessed"]


@pytest.mark.slow
def test_who_slept_through_the_end_closes_the_game_with_a_friends_log(spawn, tmp_path):
    a, b, c = table(spawn, 3, manner=SLOW)
    own = c.expect("started")["log"]
    c.expect("roll", number=10)
    c.kill()
    over = a.expect("over")
    assert a.wait()[0] == b.wait()[0] == 0
    friends = shutil.copy(over["log"], tmp_path / "from a friend.ludo")
    late = spawn("resume", friends, *FAST)
    assert late.expect("over") == {**over, "log": own} and verify(own)["finished"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a disk that is always full")
def test_a_full_disk_stops_a_peer_before_it_sends(spawn):
    host = spawn("host", "--seats", 2, "--open", *LOCAL, *FAST)
    guest = spawn("join", host.expect("listening")["address"], "--log", "/dev/full", *LOCAL, *FAST)
    status, errors = guest.wait()
    assert status == 1 and "Cannot write /dev/full: No space left" in errors
    assert errors.count("\n") == 1 and not host.all("roll")


@pytest.mark.slow
def test_a_restored_folder_forks_no_game(spawn, tmp_path):
    def sit(*words, name):
        flags = "--code", "c", "--pace", 0, *LOCAL
        return spawn(*words, "--name", name, *flags, home=tmp_path / name)

    def play_thirty_rolls():
        for peer in (ann, ben):
            peer.react = lambda event, peer=peer: event["event"] == "choose" and peer.type("1")
            peer.type("1")
        first = ben.expect("roll")["number"]
        ben.expect("roll", lambda roll: roll["number"] > first + 30)
        for peer in (ann, ben):
            peer.kill()

    ann = sit("host", "--seats", 3, "--timer", "off", "--no-auto-move", name="Ann")
    address = ann.expect("listening")["address"]
    ben, cem = (sit("join", address, name=name) for name in ("Ben", "Cem"))
    for peer in (ann, ben, cem):
        peer.expect("lobby", lambda lobby: len(lobby["players"]) == 3)
    for peer in (ann, ben, cem):
        peer.type("ready")
    cem.expect("started")
    cem.type("quit")
    ben.expect("away", player="Cem")
    shutil.copytree(tmp_path / "Ben", tmp_path / "backup")
    play_thirty_rolls()
    shutil.rmtree(tmp_path / "Ben")
    shutil.copytree(tmp_path / "backup", tmp_path / "Ben")

    ben, cem = (spawn("resume", *FAST, home=tmp_path / name) for name in ("Ben", "Cem"))
    cem.expect("waiting", players=["Ann"])
    assert not ben.all("back")
    finish(spawn("resume", *FAST, home=tmp_path / "Ann"), ben, cem)
