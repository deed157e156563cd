"""Games that were saved when the bots were of an earlier version."""

import sys

import pytest

from tests.processes import FAST, LOCAL, finish, verify

pytestmark = pytest.mark.slow

FLAGS = "--code", "c", "--pace", 0, *LOCAL
OLDER = [
    sys.executable,
    "-c",
    "import sys, p2pludo.bots, p2pludo.cli.main; "
    "p2pludo.bots.VERSION = 1; sys.exit(p2pludo.cli.main.main())",
]


def table(level):
    return "--rules", "mobile", "--rule", "pieces=2", "--level", level, "--no-auto-move"


def play_a_little(peer):
    """Returns how the game started, and the choice at which it stands."""
    started = peer.expect("started")
    for _ in range(3):
        peer.expect("choose")
        peer.type("1")
    return started, peer.expect("choose")


@pytest.mark.parametrize(("level", "is_continued"), [("hard", True), ("normal", False)])
def test_a_table_goes_on_as_a_new_game_only_if_its_bots_have_changed(
    spawn, tmp_path, level, is_continued
):
    def sit(*words, name, **how):
        return spawn(*words, "--name", name, *FLAGS, home=tmp_path / name, **how)

    seats = "--seats", 3, "--bots", 1, "--timer", "off"
    a = sit("host", *seats, *table(level), *FAST, name="A", program=OLDER)
    b = sit("join", a.expect("listening")["address"], name="B", program=OLDER)
    b.expect("lobby", where=lambda lobby: len(lobby["players"]) == 3)
    b.type("ready")
    before, choice = play_a_little(b)
    for peer in a, b:
        peer.kill()

    b = spawn("resume", home=tmp_path / "B")
    if is_continued:
        a = spawn("resume", home=tmp_path / "A", program=OLDER)
        assert "must upgrade" in b.expect("error")["message"]
        a.kill()
    a = spawn("resume", *FAST, home=tmp_path / "A")
    after = b.expect("started")
    assert b.expect("choose")["moves"] == choice["moves"]
    assert after["continues"] == (before["game"] if is_continued else None)
    b.kill()
    finish(a, spawn("resume", *FAST, home=tmp_path / "B"))
    assert verify(before["log"])["valid"]


def test_at_one_keyboard_the_same_game_goes_on_with_todays_bots(spawn):
    peer = spawn("play", "--bots", 2, *table("hard"), "--pace", 0, program=OLDER)
    before, _choice = play_a_little(peer)
    peer.kill()
    finish(spawn("resume", *FAST))
    assert verify(before["log"])["finished"]
