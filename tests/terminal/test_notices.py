"""What the screen says is true now, and is whole."""

import re
import unicodedata

import pytest

from tests.processes import LOCAL
from tests.terminal.family import begin, gathered

DUEL = "play", "--name", "Ann", "--bots", 1, "--rules", "casual", "--pace", 0
OFFER = "That is no command. To send it as chat, press Enter."


def test_an_offer_to_send_chat_does_not_hide_the_turn(person):
    people, _way = gathered(person, "Ann", "Bob", table=("--rules", "casual", "--no-auto-move"))
    begin(people)
    ann = people[0]
    ann.enter("good luck")
    ann.reads(OFFER)
    people[1].commands("auto")
    ann.see(r"^Ann, .*\d")
    ann.enter("")
    people[1].see("<Ann> good luck")


def test_once_a_roll_is_due_enter_rolls(person):
    people, _way = gathered(person, "Ann", "Bob", table=("--rules", "casual", "--manual-roll"))
    ann, bob = people
    ann.commands("ready")
    ann.enter("good luck")
    ann.reads(OFFER)
    bob.commands("ready")
    bob.commands("auto")
    ann.reads("{name}, press Enter to roll.", name="Ann")
    assert ann.sentence(OFFER) not in ann.text
    ann.enter("good luck")
    ann.reads("That is no command. To send it as chat, type yes.")
    ann.commands("yes")
    bob.see("<Ann> good luck")


def test_whoever_was_kicked_is_not_told_that_they_choose_again(terminal, spawn, tmp_path):
    table = "--code", "c", "--pace", 0, *LOCAL
    ann = spawn("host", "--name", "Ann", "--seats", 3, "--timer", "off", "--no-auto-move", *table)
    address = ann.expect("listening")["address"]
    bob = spawn("join", address, "--name", "Bob", *table, home=tmp_path / "bob")
    # The window is tall, or else the rolls that follow could push the notice out of it.
    kid = terminal("join", address, "--name", "Kid", "--ui", "plain", *table, size=(80, 150))
    ann.expect("lobby", lambda lobby: len(lobby["players"]) == 3)
    bob.expect("lobby", lambda lobby: len(lobby["players"]) == 3)
    kid.see("Bob")
    kid.enter("ready")
    for line, event in ("ready", "started"), ("kick Kid --bot", "removed"):
        for peer in ann, bob:
            peer.type(line)
        for peer in ann, bob:
            peer.expect(event)
    kid.see("A bot (takes|plays)")
    kid.enter("auto off")
    kid.see("can only look on")
    kid.enter("score")
    kid.see("No game")
    assert "choose your moves again" not in kid.text


@pytest.mark.parametrize("arguments", [("rules",), ("join", "lemon robot garden")])
def test_a_long_line_breaks_between_words(terminal, arguments):
    wide, narrow = (terminal(*arguments, size=(columns, 90)) for columns in (300, 37))
    assert wide.wait() == narrow.wait()
    assert narrow.text.split() == wide.text.split() and narrow.text != wide.text


@pytest.mark.parametrize("locale", ["ja_JP.UTF-8", "ko_KR.UTF-8"])
def test_in_east_asia_no_sign_has_an_uncertain_width(terminal, locale):
    ann = terminal(*DUEL, "--name", "さくら", LC_ALL="", LC_CTYPE="", LANG=locale)
    ann.see("さくら, you rolled")
    shown = set(ann.raw.decode(errors="ignore"))
    assert not [sign for sign in shown if unicodedata.east_asian_width(sign) == "A"]


@pytest.mark.parametrize("ui", ["full", "plain"])
def test_a_huge_paste_that_comes_key_by_key_is_refused(terminal, ui):
    ann = terminal(*DUEL, "--ui", ui)
    ann.next_choice()
    for _ in range(10):
        ann.type("x" * 900)
        ann.until(lambda: re.search("x{70}", ann.text))
    if ui == "full":
        ann.see("That line is too long")
    ann.enter("")
    ann.until(lambda: "That line is too long" in ann.text and ann.prompt.endswith(">"))
