"""Starting without flags."""

import socket

from p2pludo.store import settings, setup
from tests.processes import FAST, run
from tests.terminal.emulator import CTRL_D

PROMPT = "Type a number, or Enter to play:"


def test_a_game_is_set_up_once_and_enter_then_starts_it(person):
    ann = person()
    ann.reads(PROMPT)
    for line in "4", "1", "3", "2", "1", "3", "3", "4", "Ann, Bob", "5", "3", "6", "8", "quit":
        ann.enter(line)
    assert ann.wait() == 0
    assert setup.load() == setup.Setup("quick", 1, "hard", ["Ann", "Bob"], 0.8, True)

    ann = person()
    ann.see(r"1  .* \(Ann (and|und) Bob; (hard|schwer); quick\)")
    ann.enter("")
    ann.reads("{name}, press Enter to roll.", name="Ann")
    ann.see(r"\(G\) Botho .*(hard|schwer)")
    ann.commands("pace")
    ann.reads("The pace is {seconds:g} s.", seconds=0.8)
    assert "Botfried" in run("play", "--name", "Cy").stdout  # a command line is not affected


def test_the_language_is_chosen_in_the_menu_or_by_flag(terminal):
    terminal("--lang", "de").see("Gegen drei Bots spielen")
    ann = terminal("--screen-reader")
    for line in "setup", "7", "2", "":
        ann.enter(line)
    ann.see("Rot: 3 im Haus und Start")
    assert settings.load().language == "de" and "Aufruf: p2pludo" in run("help").stdout


def test_how_to_play_and_a_past_game_lead_back_to_the_menu(person):
    run("play", "--name", "Ann", "--bots", 1, "--rules", "quick", *FAST)
    ann = person()
    ann.enter("5")
    ann.reads("The highest roll begins. A roll moves one piece by the whole number.")
    ann.enter("")
    ann.reads("Enter goes back:")
    for line in "", "6":
        ann.enter(line)
    ann.see(r"1  .*Ann, Botho \(al?s Ann")
    ann.enter("1")
    ann.reads("q: quit")
    ann.type("q")
    ann.reads(PROMPT)
    ann.type(CTRL_D)
    assert ann.wait() == 0


def test_a_failed_join_returns_to_the_menu(person):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ann = person()
        ann.reads(PROMPT)
        ann.enter("3")
        ann.reads("Type the seven words, or paste the host's line (Enter looks nearby):")
        ann.enter(f"127.0.0.1:{closed.getsockname()[1]}")
        ann.reads(
            "{address} refused the connection. Is the host still running, and the port right?"
        )
    ann.enter("")
    ann.reads("way done")


def test_a_damaged_set_up_is_named_and_costs_no_game(terminal, home):
    home.mkdir()
    setup.path().write_text('{"version": 1, "bots": "many"}')
    ann = terminal()
    ann.see(r"is\s+damaged")
    ann.enter("")
    ann.see("way done")


def test_resuming_from_the_menu_keeps_the_screen_reader(terminal):
    ann = terminal("--screen-reader", "play", "--name", "Ann", "--pace", 0)
    ann.see("Ann, you rolled")
    ann.enter("quit")
    assert ann.wait() == 0

    ann = terminal()
    ann.enter("resume")
    ann.see("Fields are counted from the start of red")


def test_an_item_can_be_typed_as_it_is_shown(terminal):
    ann = terminal("--lang", "de")
    for line in "4", "3", "Schwer", "quit":
        ann.enter(line)
    assert ann.wait() == 0 and setup.load().level == "hard"


def test_unfinished_games_are_listed_and_shift_no_number(terminal):
    for name in "Ann", "Bob":
        run("play", "--name", name, "--bots", 1, "--ui", "json")
    ann = terminal(size=(100, 40))
    ann.see(r"0  Resume one of your unfinished games\n +1  Play(.*\n){3} +4  Set up")
    ann.enter("0")
    ann.see(r"1  .*as Bob.*\n +2  .*as Ann")
    ann.enter("2")
    ann.see(r"\(R\) Ann")


def test_a_past_game_that_is_unfinished_goes_on(terminal):
    run("play", "--name", "Ann", "--bots", 1, "--rules", "casual", "--ui", "json")
    ann = terminal()
    for line in "6", "1", "":
        ann.enter(line)
    ann.see("Ann, you rolled")
