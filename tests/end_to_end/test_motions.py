"""Real peers that take moves back and take a bot's seat, through JSON."""

import json
import shutil

import pytest

from tests.processes import FAST, LOCAL, finish, run, verify

BY_HAND = "--code", "c", "--pace", 0, *LOCAL
TABLE = "--rules", "quick", "--no-auto-move", "--timer", "off"


@pytest.fixture
def at_a_choice(spawn, tmp_path):
    """Ann plays two bots, and has yet to make her first move. Gives her, and a way to come in."""
    ann = spawn("host", "--name", "Ann", "--bots", 2, *TABLE, *BY_HAND)
    address = ann.expect("listening")["address"]
    ann.type("ready")
    ann.expect("choose")

    def come(command, *flags, name="Dora"):
        where = [address] * (command != "resume")
        return spawn(command, *where, "--name", name, *BY_HAND, *flags, home=tmp_path / name)

    return ann, come


@pytest.mark.slow
@pytest.mark.parametrize("command", ["join", "watch"])
def test_a_latecomer_gets_a_seat_and_is_a_full_player(command, at_a_choice, tmp_path, monkeypatch):
    ann, come = at_a_choice
    dora = come(command)
    if command == "join":
        dora.expect("offer", player="Dora", seats=["Botho", "Botilda"])
    else:
        dora.expect("roll", number=ann.all("roll")[-1]["number"])
    dora.type("sit botilda")
    ann.expect("confirm", about="sit", player="Dora", replaces="Botilda")
    ann.type("yes")
    for peer in ann, dora:
        peer.expect("seated", player="Dora", replaces="Botilda")
    numbers = [roll["number"] for roll in dora.all("roll")]
    assert numbers == sorted(set(numbers))
    dora.kill()
    dora = come("resume", "--autoplay", "easy")
    assert dora.expect("started")["players"] == ["Ann", "Botho", "Dora"]
    ann.type("auto")
    ann.react = lambda event: event["event"] == "over" and ann.type("quit")
    finish(ann, dora)
    monkeypatch.setenv("P2PLUDO_HOME", str(tmp_path / "Dora"))
    assert "Dora takes Botilda's seat" in verify("last")["notes"][0]
    assert [json.loads(line)["name"] for line in run("games", "--json").stdout.splitlines()] == [
        "Dora"
    ]
    shutil.rmtree(tmp_path / "Dora" / "games")
    assert "(as Dora)" in run("games").stdout


def test_after_a_no_they_watch_and_have_a_bots_seat_in_the_rematch(at_a_choice):
    ann, come = at_a_choice
    dora = come("join")
    dora.expect("offer")
    dora.type("sit")
    ann.expect("confirm")
    ann.type("no")
    dora.expect("declined", about="sit", reason="no", players=["Ann"])
    ann.type("auto")
    dora.expect("over")
    dora.type("rematch")
    ann.expect("rematch", player="Dora")
    ann.type("rematch")
    assert dora.expect("started")["players"] == ["Ann", "Botho", "Dora"]


def test_undo_at_one_keyboard_outlasts_a_resume(spawn):
    game = spawn("play", "--name", "Ann", "--bots", 1, *TABLE, "--pace", 0)
    choice = game.expect("choose")
    game.type("1")
    game.expect("choose")
    game.type("undo")
    game.expect("undone", player="Ann", number=choice["number"])
    assert game.expect("choose") == choice
    game.kill()
    assert spawn("resume").expect("choose") == choice


def test_every_report_shows_a_take_back(spawn):
    game = spawn("play", "--name", "Ann", "--bots", 1, *TABLE, "--pace", 0)
    game.expect("choose")
    for line in "1", "undo", "auto":
        game.type(line)
    game.expect("over")
    game.type("analyze")
    assert "Ann took one move back." in game.expect("analyze")["lines"]
    assert verify("last")["take_backs"] == 1
    for command in ["verify"], ["replay"], ["export", "--format", "html"]:
        assert "Ann takes a move back" in run(*command, "last").stdout


def test_autoplay_says_no_to_a_take_back(spawn):
    ann = spawn("host", "--name", "Ann", "--seats", 2, *TABLE, *BY_HAND)
    spawn("join", ann.expect("listening")["address"], "--name", "Bob", "--code", "c", *LOCAL, *FAST)
    ann.expect("lobby", lambda lobby: len(lobby["players"]) == 2)
    ann.type("ready")
    ann.expect("choose")
    ann.type("1")
    ann.expect("choose")
    ann.type("undo")
    ann.expect("declined", about="undo", reason="no", players=["Bob"])


def test_once_a_bot_has_won_skip_finishes_the_game(spawn):
    position = "official y,y,5,9/a,b,c,d/y,y,y,3/- red die=1"
    game = spawn("play", "--position", position, "--name", "Ann")
    game.expect("choose")
    game.type("skip")
    assert game.expect("over", patience=20)["ranking"][0] == "Botho"
    assert len(game.all("choose")) == 1


def test_undo_takes_the_choice_back_from_auto(spawn):
    position = "official y,y,5,9/y,y,y,y/-/- red die=1"
    game = spawn("play", "--position", position, "--name", "Ann", "--no-auto-move", "--pace", 0.5)
    choice = game.expect("choose")
    game.type("auto")
    game.expect("move", player="Ann")
    game.type("undo")
    game.expect("undone")
    assert game.expect("choose") == choice


def test_an_undo_with_nothing_to_take_back_leaves_auto_on(spawn):
    position = "official y,y,5,9/y,y,y,y/-/- red"
    game = spawn("play", "--position", position, "--name", "Ann", "--no-auto-move", "--manual-roll")
    game.expect("roll-due")
    game.type("auto")
    game.type("undo")
    game.expect("error")
    game.type("roll")
    game.expect("move", player="Ann")


def test_a_spectator_who_asked_in_vain_has_the_game_listed_once(at_a_choice, tmp_path, monkeypatch):
    ann, come = at_a_choice
    dora = come("watch")
    dora.expect("roll", number=ann.all("roll")[-1]["number"])
    dora.type("sit")
    ann.expect("confirm")
    ann.type("no")
    ann.type("auto")
    dora.expect("over")
    monkeypatch.setenv("P2PLUDO_HOME", str(tmp_path / "Dora"))
    (listed,) = map(json.loads, run("games", "--json").stdout.splitlines())
    assert listed["finished"]
