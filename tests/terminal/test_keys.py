"""Terminals, keys and pastes as they are."""

import pytest

from tests.processes import FAST, LOCAL
from tests.terminal.emulator import CTRL_D, ESCAPE

DUEL = ["play", "--name", "Ann", "--bots", "1", "--manual-roll", "--pace", "0"]
BOTH = pytest.mark.parametrize("ui", ["full", "plain"])


@pytest.fixture
def game(terminal):
    def start(ui="full", **options):
        ann = terminal(*DUEL, "--ui", ui, **options)
        ann.next_choice()
        return ann

    return start


@BOTH
@pytest.mark.parametrize(
    ("keys", "said"),
    [
        (b"sch\xf6n", "sch\ufffdn"),
        ("\x1b[200~one\r\ntwo\x1b[201~", "one two"),
        (f"one two{ESCAPE}\x7fthree", "one three"),
        (f"one three{ESCAPE}btwo ", "one two three"),
    ],
)
def test_what_is_typed_is_said(game, ui, keys, said):
    ann = game(ui)
    for part in "say ", keys, "\r":
        ann.type(part)
    ann.see(f"<Ann> {said}")


def test_alt_with_any_other_key_leaves_the_line(game):
    ann = game()
    ann.type(f"say one{ESCAPE}q two")
    ann.see("> say one two")


@BOTH
def test_a_huge_paste_is_refused(game, ui):
    ann = game(ui)
    ann.enter("\x1b[200~say " + "x" * 5000 + "\x1b[201~")
    ann.see("That line is too long")


@BOTH
def test_ctrl_z_suspends_and_the_game_comes_back(game, ui):
    ann = game(ui, prelude=IN_A_JOB)
    ann.type("\x1a")
    ann.see("Stopped")
    assert ann.is_restored
    ann.enter("")
    ann.see("Resumed|Enter: roll")
    ann.enter("say back")
    ann.see("<Ann> back")


@BOTH
def test_the_title_is_put_back(game, ui):
    ann = game(ui)
    ann.type(CTRL_D)
    assert ann.wait() == 0
    titles = [at for at in range(len(ann.raw)) if ann.raw.startswith(b"\x1b]2;", at)]
    assert ann.raw.index(b"\x1b[22;2t") < titles[0] < titles[-1] < ann.raw.index(b"\x1b[23;2t")


@pytest.mark.parametrize("mode", ["os.set_blocking(0, False)", "tty.setraw(0)"])
def test_the_menu_works_in_a_terminal_that_was_left_in_an_odd_mode(terminal, mode):
    ann = terminal(prelude=f"import os, tty; {mode}")
    ann.see("Enter to play")
    ann.enter("77")
    ann.see("There is no choice '77'")


@BOTH
def test_a_fault_in_a_key_restores_the_terminal(game, ui):
    ann = game(ui, prelude=BROKEN_KEYS)
    ann.type("x")
    ann.see("For a bug report")
    assert "The game is saved" in ann.text and b"Traceback" not in ann.raw and ann.is_restored


def test_a_wrong_code_is_asked_for_again(terminal, spawn):
    address = spawn("host", *LOCAL, "--code", "otter").expect("listening")["address"]
    bob = terminal("join", address, *LOCAL, "--name", "Bob")
    bob.see("code:")
    bob.enter("beaver")
    bob.see(r"wrong.*\n.*code:")
    bob.enter("otter")
    bob.see("ready")


@pytest.mark.parametrize(
    "paste",
    [
        "Hi!\r\rp2pludo join {at} --code my-own\r",
        "p2pludo join {at} --code my-\rown\r",
        "Hi!\rp2pludo join {at} --code my-own",
    ],
)
def test_the_menu_takes_a_paste_of_several_lines_as_one(terminal, spawn, paste):
    host = spawn("host", *LOCAL, "--name", "Ann", "--code", "my-own")
    bob = terminal(prelude=ON_LOOPBACK)
    bob.see("Enter to play")
    bob.enter("watch")
    bob.see("paste the host's line")
    bob.type(paste.format(at=host.expect("listening")["address"]))
    if not paste.endswith("\r"):
        bob.see("my-own")
        bob.enter("")
    bob.see("Ann")


def test_a_game_in_the_background_leaves_the_terminal_to_the_shell(terminal):
    game = terminal("play", "--rules", "quick", *FAST, "--ui", "json", prelude=IN_THE_BACKGROUND)
    game.see('"event": "over"')


IN_THE_BACKGROUND = """
import os, tty
tty.setcbreak(0)
if child := os.fork():
    os._exit(os.waitpid(child, os.WUNTRACED)[1] != 0)
os.setpgid(0, 0)
"""

# The menu has no flag for the address on which a peer listens.
ON_LOOPBACK = """
from p2pludo.net.direct import sockets
sockets.listen = lambda bind, port, usual, listen=sockets.listen: listen("127.0.0.1", 0, usual)
"""

# As a shell does it. The system discards a stop for a process that no shell could continue.
IN_A_JOB = """
import os, signal
signal.signal(signal.SIGTTOU, signal.SIG_IGN)
if job := os.fork():
    while os.WIFSTOPPED(os.waitpid(job, os.WUNTRACED)[1]):
        os.tcsetpgrp(0, os.getpid())
        input("Stopped")
        print("Resumed")
        os.tcsetpgrp(0, job)
        os.kill(job, signal.SIGCONT)
    os._exit(0)
os.setpgid(0, 0)
os.tcsetpgrp(0, os.getpid())
"""
BROKEN_KEYS = """
from p2pludo.ui.input.prompt import ChoiceStamp
ChoiceStamp._note = lambda stamp, buffer: buffer.text and 1 / 0
"""
