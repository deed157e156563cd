"""The menu's way to a table, and the invitation on the screen."""

import re
from base64 import b64decode
from dataclasses import replace

import pytest

from p2pludo.cli.display import Display
from p2pludo.cli.menu import main_menu
from p2pludo.cli.menu.setup_menu import SetupMenu
from p2pludo.cli.options import HostOptions, JoinOptions, NetworkOptions, TableOptions
from p2pludo.net.invitation import join_line
from p2pludo.rules import Rules
from p2pludo.store import settings
from tests.processes import LOCAL

AT_HOME = HostOptions(Display(), TableOptions(Rules()), network=NetworkOptions(announce=True))
ON_THE_INTERNET = replace(AT_HOME, network=NetworkOptions(internet=True))


@pytest.fixture
def answer(monkeypatch, capsys):
    """Types these lines at the menu. Gives the options that it chose, and what it printed."""

    def typing(*lines):
        monkeypatch.setattr("p2pludo.ui.input.stdin.read_line", iter(lines).__next__)
        return main_menu.ask(SetupMenu(Display())), " ".join(capsys.readouterr().out.split())

    return typing


def test_the_menu_explains_relays_once_and_remembers_the_answer(answer):
    settings.save_name("Ann")
    chosen, shown = answer("host", "2")
    assert chosen == ON_THE_INTERNET and "On this network, or over the internet?" in shown
    assert "relays that you have set: 127.0.0.1:9" in shown and "IP addresses" in shown

    chosen, shown = answer("host", "")
    assert chosen == ON_THE_INTERNET and "IP addresses" not in shown
    assert answer("host", "network")[0] == answer("host", "")[0] == AT_HOME
    assert settings.load().name == "Ann"


def test_enter_alone_never_chooses_the_internet_the_first_time(answer):
    assert answer("host", "")[0] == AT_HOME


def test_a_mistake_in_the_relays_does_not_keep_anyone_from_hosting_at_home(answer, monkeypatch):
    monkeypatch.setenv("P2PLUDO_RELAYS", "a b")
    assert answer("host", "1")[0] == AT_HOME


def test_after_a_word_that_is_past_mending_the_menu_asks_again(answer):
    words = "lemon robot garden apple zebra wolf tulip"
    chosen, shown = answer("join", words.replace("tulip", "tullipp"), words)
    assert chosen == JoinOptions(Display(), words) and "Did you mean tulip?" in shown


def test_the_menu_asks_only_for_the_word_that_it_cannot_mend(answer):
    chosen, shown = answer("join", "lemn robt gardn aple ZEBBBRA wolff tulp", "zebra")
    assert shown.count("misspelt") == 1 and "in place of 'zebbbra'" in shown
    assert (
        str(join_line.read(chosen.invitation).table) == "lemon-robot-garden-apple-zebra-wolf-tulip"
    )


def test_a_line_that_the_window_wrapped_can_be_pasted_at_the_menu(terminal, answer):
    ann = terminal("host", "--relay", "127.0.0.1:9", *LOCAL, size=(60, 24))
    ann.see("^>")
    ann.enter("invite")
    ann.see("on your clipboard")
    wrapped = ann.see(r"p2pludo join(.*\\\n)+.*")[0].splitlines()
    assert join_line.read(answer("join", *wrapped)[0].invitation).relays == ("127.0.0.1:9",)


@pytest.mark.parametrize("ui", ["full", "plain"])
def test_invite_shows_the_line_again_and_copies_it(terminal, ui):
    ann = terminal("host", "--internet", "--ui", ui, *LOCAL, size=(120, 30))
    line = ann.see(r"p2pludo join [a-z-]+ --relay 127\.0\.0\.1:9$")[0]
    ann.see(r"is down, or(.|\n)*other\s+homes\s+cannot\s+reach\s+you")
    assert b"\x1b]52" not in ann.raw
    ann.enter("invite")
    ann.see(rf"{line}(.|\n)*on your clipboard")
    assert b64decode(re.search(rb"\x1b\]52;c;(.*?)\x1b\\", ann.raw)[1]).decode() == line


@pytest.mark.slow
def test_an_outage_is_shown_while_it_lasts_and_nobody_is_blamed(terminal, spawn, real_relay):
    relay = real_relay()
    relay.kill()
    flags = "--relay", relay.address, *LOCAL
    ann = terminal("host", "--name", "Ann", "--no-auto-move", *flags)
    ann.see("! The relay .* is down")
    relay = real_relay("127.0.0.1", relay.port)
    ann.see("works again")
    assert "is down" not in ann.text

    spawn("join", ann.see(r"p2pludo join (\S+) --relay")[1], "--autoplay", "easy", *flags)
    ann.see("Is everyone here")
    ann.enter("ready")
    ann.see("rolled")
    relay.kill()
    ann.see("No relay works. The game goes on by itself")
