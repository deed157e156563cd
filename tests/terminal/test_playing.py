"""One person at the full screen and at the plain prompt."""

import re
import signal

import pytest

from p2pludo import read_log
from p2pludo.store.games import logfile
from tests.terminal.emulator import CTRL_C, CTRL_D, ENTER, ESCAPE, LEFT, PAGE_DOWN, TAB, UP

PLAY = ("play", "--name", "Ann", "--pace", "0")
DUEL = (*PLAY, "--bots", "1", "--rules", "casual")


@pytest.mark.parametrize(("ui", "keys"), [("full", TAB), ("plain", "1")])
def test_a_whole_game_by_keys_and_a_rematch(terminal, tmp_path, ui, keys):
    log = tmp_path / "game.ludo"
    ann = terminal(*DUEL, "--ui", ui, "--log", log)
    while ann.next_choice():
        ann.answer(keys)
    ledger = logfile.read(log).valid()
    assert ledger.finished
    ann.see(rf"1\. (\(.\) )?{ledger.state.ranking[0]}")
    ann.see("captured")
    ann.see("Type rematch or quit")

    ann.enter("rematch")
    ann.see("Ann, you rolled a")
    ann.type(CTRL_D)
    assert ann.wait() == 0


def test_autoplay_ends_by_itself_and_leaves_the_result_in_sight(terminal):
    ann = terminal(*DUEL, "--autoplay", "easy", size=(200, 24))
    ann.until(lambda: b"A bot plays for you" in ann.raw)
    ann.enter("quit")
    assert ann.wait() == 0
    assert ann.is_restored
    assert "The game is over." in ann.text
    assert "The turning point" in ann.text
    assert read_log(re.search(r"p2pludo export (\S+)", ann.text)[1]).finished


def test_the_seed_of_a_terminal_decides_its_game(terminal, tmp_path):
    def head(seed, home):
        log = tmp_path / f"{home}.ludo"
        ann = terminal(*DUEL, "--log", log, seed=seed, P2PLUDO_HOME=str(tmp_path / home))
        ann.next_choice()
        ann.type(CTRL_D)
        assert ann.wait() == 0
        return logfile.read(log).valid().state.head

    assert head(1, "first") == head(1, "again") != head(2, "other")


def test_keys_answers_and_resizing(terminal):
    ann = terminal(*PLAY, "--bots", "5")
    ann.next_choice()
    assert ann.screen.title == "Your turn, Ann! - p2pludo"
    assert all(f"({letter}) " in ann.text for letter in "RBGYPC")
    assert "Too small" not in ann.text

    ann.type(TAB)
    ann.see("»1« 3 ahead of ")
    ann.type(TAB)
    ann.see("»2« ")
    ann.type(LEFT)
    assert ann.until(lambda: ann.prompt == "> 1")
    ann.type(ESCAPE)
    ann.until(lambda: "»" not in ann.text)

    ann.enter("rulse")
    ann.see(r"mean(\s.*\n.*)? rules\?")
    ann.enter("rules")
    ann.see("A six rolls again")
    ann.enter("help")
    ann.see("Page 1 of 2")
    ann.type(PAGE_DOWN)
    ann.see("the last move")
    ann.enter("hint")
    assert "a━━━b" in ann.see("Your chance at place 1").string

    ann.type(ENTER)
    ann.resize(110, 40)
    ann.see("a━━━━━b")
    ann.resize(40, 12)
    ann.see("Too small: this needs 80x24")
    ann.see(r"\[2\] ")
    ann.enter("board")
    ann.see("Ann, red: ")
    ann.answer("2")
    assert ann.next_choice()


def test_completion_and_history(terminal):
    ann = terminal("host", "--name", "Ann", "--bind", "127.0.0.1", "--port", "0")
    ann.see("At the table")
    ann.type("set three")
    ann.see("three_tries")
    ann.type(TAB)
    ann.see("^> set three_tries$")
    ann.enter(" on")
    ann.see("Rules: official, three_tries=on")
    ann.type(UP)
    ann.see("^> set three_tries on$")


def test_manual_roll(terminal):
    ann = terminal(*DUEL, "--manual-roll")
    ann.see("Ann, press Enter to roll")
    assert "Ann rolls" not in ann.text
    ann.type(ENTER)
    ann.see("Ann rolls a . for who begins")


@pytest.mark.parametrize(
    ("ui", "leave", "status"),
    [
        ("full", CTRL_C, 130),
        ("full", signal.SIGTERM, 130),
        ("full", signal.SIGHUP, 130),
        ("plain", CTRL_C, 130),
    ],
)
def test_leaving_restores_the_terminal_and_says_how_to_resume(terminal, ui, leave, status):
    ann = terminal(*DUEL, "--ui", ui)
    ann.next_choice()
    ann.type(leave) if isinstance(leave, str) else ann.child.kill(leave)
    assert ann.wait() == status
    assert ann.is_restored
    assert "p2pludo resume" in ann.text


def test_closing_the_window_is_an_interruption(terminal):
    ann = terminal(*DUEL)
    ann.next_choice()
    ann.child.ptyproc.fileobj.close()
    assert ann.child.wait() == 130


def test_ascii(terminal):
    ann = terminal("play", "--name", "Jürgen", "--pace", "0", "--lang", "de", TERM="linux")
    ann.next_choice()
    ann.type(TAB)
    ann.see(">1< ")
    assert "Juergen, du hast" in ann.text
    assert ann.raw.isascii()


@pytest.mark.parametrize(
    ("environment", "forbidden"),
    [({"NO_COLOR": "1"}, r"[349]\d|10\d"), ({"TERM": "xterm", "COLORTERM": ""}, "38|48")],
)
def test_fewer_colours(terminal, environment, forbidden):
    ann = terminal(*PLAY, **environment)
    ann.next_choice()
    codes = {
        code for sgr in re.findall(r"\x1b\[([\d;]*)m", ann.raw.decode()) for code in sgr.split(";")
    }
    assert "7" in codes  # pieces are still patches
    assert not [code for code in codes if re.fullmatch(forbidden, code)]


def test_a_dumb_terminal_gets_no_escape_sequence(terminal):
    ann = terminal(*PLAY, TERM="dumb")
    ann.see("Type the number of your move")
    ann.enter("quit")
    assert ann.wait() == 0
    assert b"\x1b" not in ann.raw


def test_the_menu_saves_a_name_plays_and_resumes(terminal):
    first = terminal()
    first.see("Play against three bots")
    assert "Resume" not in first.text
    for line, reply in (
        ("19", "There is no choice '19'"),
        ("name", "Your name:"),
        ("Zoë", r"name \(Zoë\)"),
        ("", r"\(R\) Zoë"),
    ):
        first.enter(line)
        first.see(reply)
    first.type(CTRL_D)
    assert first.wait() == 0

    second = terminal()
    second.see("0  Resume")
    second.enter("0")
    second.see(r"\(R\) Zoë")


def test_a_double_click_plays_one_move(terminal, tmp_path):
    """The clock stands still for the screen, so both clicks come at one moment."""
    prelude = (
        "import types, p2pludo.ui.screens.full.game as game\n"
        "game.time = types.SimpleNamespace(monotonic=lambda: 0)\n"
    )
    table = "--players", "Ann,Bob", "--bots", 0, "--rules", "casual", "--no-auto-move"
    ann = terminal("play", *table, "--pace", 0, "--log", tmp_path / "game.ludo", prelude=prelude)
    for bells in 1, 2:
        ann.until(lambda bells=bells: ann.bells == bells and ann.has_mouse)
        ann.click(r"(?<=\[)1\]")
    ann.enter("quit")
    ann.wait()
    assert sum(bool(turn.move) for turn in read_log(tmp_path / "game.ludo").turns) == 1


def test_sigterm_is_heard_if_a_shell_has_turned_sigint_off(terminal):
    ann = terminal(*DUEL, prelude="import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)")
    ann.next_choice()
    ann.child.kill(signal.SIGTERM)
    assert ann.wait() == 130 and ann.is_restored


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("screen", ["--ui=json", "--screen-reader"])
def test_signals_act_as_ctrl_c_without_a_prompt_too(terminal, screen, number):
    ann = terminal(*DUEL, screen, size=(200, 50))
    ann.see('"choose"|Ann, you rolled')
    ann.child.kill(number)
    assert ann.wait() == 130


def test_under_nohup_the_game_outlasts_a_hangup(terminal):
    prelude = "import signal; signal.signal(signal.SIGHUP, signal.SIG_IGN)"
    ann = terminal(*DUEL, "--ui=json", prelude=prelude, size=(200, 50))
    ann.see('"choose"')
    ann.child.kill(signal.SIGHUP)
    ann.enter("who")
    ann.see('"event": "who"')
    ann.enter("quit")
    assert ann.wait() == 0


SLOW_PRINTING = """
import time
from prompt_toolkit.output.vt100 import Vt100_Output

def flush(self, flush=Vt100_Output.flush):
    is_choice = "you rolled" in "".join(self._buffer)
    flush(self)
    time.sleep(is_choice)

Vt100_Output.flush = flush
"""


def test_a_key_that_is_pressed_while_the_plain_screen_prints_is_not_lost(terminal):
    ann = terminal(*DUEL, "--ui", "plain", "--pace", "0.1", prelude=SLOW_PRINTING)
    ann.next_choice()
    printed = ann.raw.count(b"you rolled")
    ann.answer()
    ann.until(lambda: ann.raw.count(b"you rolled") > printed)
    ann.type(CTRL_D)
    assert ann.wait() == 0 and ann.is_restored
