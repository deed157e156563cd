"""What a release stored opens whole in every later one. These files never change."""

import shutil
from pathlib import Path

import pytest

from p2pludo.protocol.wire.charter import Seat
from p2pludo.rules import Rules
from p2pludo.store import acquaintances, settings, setup
from p2pludo.store.games import bookmarks
from tests.processes import FAST, LOCAL, run, verify

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.mark.parametrize(
    ("name", "head", "facts"),
    [
        ("casual-pair", "6a5c584dbb70b79d", {"finished": True, "rolls": 142, "ranking": ["B"]}),
        ("stormy-six", "f13d5517a94c475c", {"finished": False, "rolls": 138, "cheats": ["A", "E"]}),
        ("unwitnessed", "73db1e01b43f226b", {"unwitnessed": True, "ranking": ["B", "A", "C"]}),
        ("named-options", "2e357e42f6e5e3c1", {"protocol": 2, "rolls": 146, "ranking": ["Botho"]}),
        ("held-rolls", "cb237f061defa149", {"rolls": 84, "suspects": ["Di", "Ann", "Bob"]}),
        ("mobile-teams", "ecc5d3a83afbec38", {"ranking": ["Botho"], "partners": ["Botilda"]}),
        ("stand-ins", "3834fc11592fc6a5", {"rolls": 208, "cheats": ["D"], "take_backs": 1}),
        ("continued", "e0613dd4b85cf969", {"protocol": 3, "rolls": 206, "ranking": ["Botho"]}),
    ],
)
def test_a_log(name, head, facts):
    verdict = verify(SAMPLES / f"{name}.ludo")
    assert verdict["valid"] and verdict["head"].startswith(head)
    assert verdict.items() >= facts.items()


def test_a_data_folder_with_an_unfinished_game(home, spawn):
    shutil.copytree(SAMPLES / "folder-1", home)
    assert settings.load().rules == Rules.preset("casual", three_tries=True)
    assert acquaintances.changed_keys([Seat("Cy", 0, key=bytes(32))]) == ("Cy",)
    game = spawn("resume")
    assert game.expect("started")["continues"].startswith("345955f2358c5655")
    game.expect("choose", player="Ann", number=1, moves=[[2, 3]])
    game.kill()
    assert verify(spawn("resume", *FAST).expect("over")["log"])["finished"]


def test_a_data_folder_with_an_unfinished_game_of_version_2(home, spawn):
    shutil.copytree(SAMPLES / "folder-3", home)
    game = spawn("resume")
    assert game.expect("started")["continues"].startswith("0fd61da1acab14e2")
    game.expect("choose", player="Ann", number=1, moves=[[7, 8]])
    assert not list(home.glob("games/*.damaged"))


def test_a_data_folder_with_partners_and_the_english_board(home, spawn):
    shutil.copytree(SAMPLES / "folder-4", home)
    assert settings.load().rules == Rules.preset("ludo", pieces=3, stars=True)
    assert "Botho and Botfried won" in run("games").stdout
    game = spawn("resume")
    assert game.expect("started")["continues"].startswith("a25c6429e2a093a1")
    game.expect("choose", player="Ann", number=1, moves=[[9, 12]])


def test_a_data_folder_with_a_set_up_and_a_paused_rematch(home, spawn):
    shutil.copytree(SAMPLES / "folder-5", home)
    assert setup.load() == setup.Setup("quick", 1, "normal", ["Ann"], 0.8)
    assert bookmarks.saved_games()[0].screen_settings == bookmarks.ScreenSettings("de", pace=0.8)
    game = spawn("resume")
    game.expect("paused", players=["Ann"])
    game.type("score")
    assert game.expect("score")["lines"][1].split() == ["Botho", "1", "win"]


def test_a_data_folder_with_a_seat_that_a_bot_took_over(home):
    shutil.copytree(SAMPLES / "folder-6", home)
    (saved,) = bookmarks.saved_games()
    assert saved.replaced == ["Bob"] and saved.played > saved.started
    assert saved.access.advertised == ["127.0.0.1:9"]
    assert verify("last")["head"].startswith("e82fca707f9b459c")


def test_a_data_folder_with_two_people_at_one_keyboard(home):
    shutil.copytree(SAMPLES / "folder-7", home)
    assert "(as Bob and Ann)" in run("games").stdout


def test_a_data_folder_with_a_continued_game_and_a_choice_taken_back(home, spawn):
    shutil.copytree(SAMPLES / "folder-8", home)
    game = spawn("resume")
    assert game.expect("started")["continues"].startswith("0fd61da1acab14e2")
    game.expect("choose", player="Ann", number=4, moves=[[8, 10]])
    assert run("games").stdout.count("Botho") == 1


def test_a_data_folder_with_a_game_through_a_relay(home, spawn, real_relay):
    shutil.copytree(SAMPLES / "folder-2", home)
    (saved,) = bookmarks.saved_games()
    assert settings.load().internet and settings.load().relays == ("127.0.0.1:4001",)
    assert saved.access.relays == ["127.0.0.1:4001"] and len(saved.access.doors) == 2
    flags = "--relay", real_relay().address, *LOCAL
    game = spawn("resume", *flags)
    (missing,) = game.expect("lobby")["missing"]
    for line in f"kick {missing}", "ready":
        game.type(line)
    assert game.expect("started")["players"] == saved.players
    spectator = spawn("watch", "pillow-flute-sponge-recipe-jaguar-carpet-forest", *flags)
    assert spectator.expect("started")["continues"].startswith("613e26dd81e665c8")


def test_resume_says_so_if_the_key_is_gone(home):
    shutil.copytree(SAMPLES / "folder-1", home, ignore=shutil.ignore_patterns("keys"))
    done = run("resume")
    assert done.returncode == 1 and "another key for Ann" in done.stderr
